package boxwood.diagnostics;

/** The warnings, each with the name that {@code -Wno-} takes. Several may share one. */
public enum Warning implements Wording {
  COPY_STAYS("copy", "a '{}' is copied here, because {}"),
  COUNTS_TO_POINTER(
      "pointer-range",
      "{} is a pointer, so this loop counts addresses up to it, and visits no elements"),
  EARLY_PRIORITY(
      "gcc-attributes",
      "with a priority of 200 or less, this may run while the library's objects do not exist"),
  GRAIN_WITH_EQUALS("cilk-grainsize", "write 'grainsize N', without '='"),
  JOINS_CODE(
      "char-join", "this joins a number as one char; write 'tostr(number)' or '(char)number'"),
  MAY_NOT_RETURN("return-type", "this function can end without returning its '{}'"),
  NO_MEMBER_DECLARED("superfluous-decl", "this declares no member"),
  OLD_TRAIT_SYNTAX(
      "depreciated-trait-syntax", "this form is deprecated; write 'forall(...) trait {} { ... }'"),
  REFERENCE_TO_TEMPORARY(
      "reference-conversion", "a reference that is not const is bound to a temporary '{}'"),
  SELF_ASSIGNMENT("self-assign", "{} assigns an object to itself"),
  SERIAL_LOOP(
      "cilk-serial",
      "this loop runs serially: it does not step an integer or pointer towards a limit"),
  SERIAL_SPAWN(
      "cilk-serial", "this spawn is waited for at once, so nothing runs in parallel with it"),
  SHARED_POINTER(
      "shallow-copy",
      "this copy of a '{}' shares its pointers with the original, and its destructor runs for both; write a copy constructor, or move it"),
  STEADY_CONDITION(
      "steady-condition", "{} is evaluated once, before the loop, and the loop cannot change it"),
  SUPERFLUOUS_ELSE("superfluous-else", "this loop has no condition, so its 'else' never runs"),
  UNNAMED_MEMBER(
      "aggregate-forward-decl", "this adds an unnamed member; write 'inline {};' to say so");

  private final String option;
  private final String template;

  Warning(String option, String template) {
    this.option = option;
    this.template = template;
  }

  public String option() {
    return option;
  }

  @Override
  public String template() {
    return template;
  }
}
