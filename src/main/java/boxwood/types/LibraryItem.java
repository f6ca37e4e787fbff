package boxwood.types;

/**
 * The declarations of the library that the compiler knows. A header says which one plays each part:
 * {@code #pragma boxwood item monitor_guard monitor_guard$}. A program's own declaration of the
 * same name is nothing special.
 */
public enum LibraryItem {
  // Types
  ACTOR("actor.hfa"),
  ALLOCATION("actor.hfa"),
  ARRAY("array.hfa"),
  COFOR("cofor.hfa"),
  COROUTINE("coroutine.hfa"),
  COROUTINE_CANCELLED("coroutine.hfa"),
  CORUN("cofor.hfa"),
  DYNAMIC("dynamic.hfa"),
  DYNAMIC_REFERENCE("dynamic.hfa"),
  EXCEPTION("exception.hfa"),
  FUNCTION("function.hfa"),
  GENERATOR("prelude.hfa"),
  LOCK_ENTRY("mutex_stmt.hfa"),
  LOCK_GUARD("mutex_stmt.hfa"),
  MESSAGE("actor.hfa"),
  MONITOR("monitor.hfa"),
  MONITOR_DESTRUCTOR_GUARD("monitor.hfa"),
  MONITOR_GUARD("monitor.hfa"),
  MOVED("move.hfa"),
  /** Its size, alignment and shape are its first three dimension arguments. */
  STAND_IN("allocatable.hfa"),
  THREAD("thread.hfa"),
  THREAD_CANCELLED("thread.hfa"),
  TYPE_INFO("allocatable.hfa"),
  UNTYPED_ROOM("function.hfa"),
  VIRTUAL_DESTRUCTOR("virtual_dtor.hfa"),
  WAITFOR_CLAUSE("monitor.hfa"),
  WAITUNTIL("select.hfa"),
  WAITUNTIL_NODE("select.hfa"),

  // Members of TYPE_INFO
  TYPE_ALIGNMENT("allocatable.hfa"),
  TYPE_ARGUMENTS("allocatable.hfa"),
  TYPE_SHAPE("allocatable.hfa"),
  TYPE_SIZE("allocatable.hfa"),

  // Assertions that the compiler satisfies
  CANCELLATION("coroutine.hfa"),
  DESCRIPTOR("allocatable.hfa"),
  EXTENDS("allocatable.hfa"),
  LEAF("memory.hfa"),
  MOVE_OUT("move.hfa"),
  TAKE("vector.hfa"),

  IDENTITY("dynamic.hfa"),

  // Functions, each with all its overloads
  ADOPT("virtual_dtor.hfa"),
  CHOSEN_OBJECT("allocatable.hfa"),
  CHOSEN_TYPE("allocatable.hfa"),
  COFOR_ADD("cofor.hfa"),
  COFOR_RUN("cofor.hfa"),
  CURSOR_COUNT("vector.hfa"),
  CURSOR_ELEMENT("vector.hfa"),
  CURSOR_PASS("vector.hfa"),
  /** It gives 0 at the end, 1 for an element, and 2 for one that a filter refuses. */
  CURSOR_PEEK("vector.hfa"),
  DESCENDS("exception.hfa"),
  DESCRIBE("allocatable.hfa"),
  DISPOSE("virtual_dtor.hfa"),
  ERASED_CLONE("function.hfa"),
  ERASED_DISCARD("function.hfa"),
  ERASED_HOLD("function.hfa"),
  ERASED_METHOD("function.hfa"),
  ERASED_OBJECT("function.hfa"),
  ERASED_TYPE("dynamic.hfa"),
  ERASED_UNWRAP("dynamic.hfa"),
  IS_A("exception.hfa"),
  NANOSECONDS("monitor.hfa"),
  RESUME("exception.hfa"),
  SEND("actor.hfa"),
  SUSPEND("coroutine.hfa"),
  THREAD_START("thread.hfa"),
  THROW("exception.hfa"),
  TYPE_EXTENDS("allocatable.hfa"),
  WAITFOR("monitor.hfa"),
  WAITUNTIL_NEXT("select.hfa"),
  WAITUNTIL_OFFER("select.hfa");

  private final String header;

  LibraryItem(String header) {
    this.header = header;
  }

  /** What a program includes to get it. */
  public String header() {
    return header;
  }

  public boolean isType() {
    return compareTo(TYPE_ALIGNMENT) < 0;
  }
}
