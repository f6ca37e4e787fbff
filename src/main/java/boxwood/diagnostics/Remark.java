package boxwood.diagnostics;

/** The notes and hints that go with errors and warnings. */
public enum Remark implements Wording {
  ADD_CASES("add the cases, or a 'default'"),
  ADD_COMMA("write '[value,]'"),
  ADD_INCLUDE("add '#include <{}>'"),
  ADD_INCLUDE_ABOVE("add '#include <{}>' above it"),
  ADVICE("{}"),
  ASSERTED_EVER_LARGER("'{}' is asserted here for ever larger types"),
  ASSERTED_HERE("'{}' is asserted here"),
  ASSERTED_IN_TRAIT("'{}' is asserted here, in the trait '{}'"),
  ASSIGN_INSTEAD("assign to it, or construct what holds it"),
  BEGINS_HERE("that begins here"),
  CALLED_FROM_OTHER_FILES("other files can call '{}' with any type"),
  CANDIDATE("candidate: {}"),
  CANDIDATE_ARGUMENT("candidate '{}' needs '{}' for argument {}, not '{}'"),
  CANDIDATE_ARGUMENT_COUNT("candidate '{}' takes {} argument{s}, not {}"),
  CANDIDATE_LENGTH(
      "candidate '{}' needs the run-time length in argument {} to be the same as another, which only a const variable is sure to be"),
  CANDIDATE_OF_TYPE("candidate of type '{}'"),
  CANDIDATE_SIZE("candidate '{}' needs the size of what argument {}, a '{}', leads to"),
  CANDIDATE_UNMET("candidate '{}' {}"),
  CANNOT_BE_GENERATED("it cannot be generated for this type"),
  CAPTURE_A_COPY("a closure that starts with '[=]' owns copies, and may outlive the function"),
  CAPTURE_BY_REFERENCE("capture it by reference: '&{}'"),
  CAPTURES_SOMETHING(
      "only a closure that captures nothing is a function pointer; 'function(...)' in <function.hfa> holds any"),
  CALL_AS_FUNCTION("a function is no member; write '{}(object, ...)'"),
  CATCH_EVERYTHING("'catch (exception_t *)' catches every exception"),
  CAST_OVERLOADED_ARGUMENTS("cast the overloaded ones"),
  CAST_OVERLOADED_PARTS("cast its overloaded parts"),
  CAST_THE_RESULT("a cast on the result gives it"),
  CAST_TO_CHOOSE("a cast on an argument or on the result chooses one"),
  CAST_VOID_POINTER("'void *' converts to another pointer type only under a cast"),
  CONSTRUCTED_HERE("it is constructed here"),
  COPY_CANNOT_BE_EMPTIED(
      "a move would need a default constructor that asks nothing of the type's arguments"),
  COPY_NOT_OWNED("the original is not this function's to give away"),
  COPY_OF_CHOICE("the original is chosen at run time"),
  COPY_OF_WINDOW("the original may be a window on another object"),
  COPY_READ_AGAIN("'{}' is read again at line {}"),
  COPY_STILL_REACHED("other code may still reach the original"),
  DECLARED_HERE("it is declared here"),
  MOVE_INSTEAD("pass it by reference, or hand it on with 'move(...)' from <move.hfa>"),
  DECLARED_NOT_DEFINED("it is declared here, but not defined"),
  DEFINE_CONDITION("a condition c means 'c != 0', so it needs 'int ?!=?({}, zero_t)'"),
  DEFINE_ITERATE("a range has 'I iterate({} &)', and its iterator has 'E * next(I &)'"),
  DEFINE_NEXT("define 'E * next({} &)', which gives null at the end"),
  DEFINE_IN_EXTERN_C("to define that function, write it in 'extern \"C\"'"),
  DEFINE_OPERATOR("a function named '{}' would give it a meaning"),
  DELETED_HERE("it is deleted here"),
  DID_YOU_MEAN("did you mean '{}'?"),
  EARLIER_DECLARATION("the earlier declaration is here"),
  FIRST_DECLARED_HERE("it is first declared here"),
  FIRST_DEFINED_HERE("it is first defined here"),
  INITIALIZE_PLAINLY("'@=' initializes it as in C, without constructor or destructor"),
  IN_SEVERAL_WITH_ITEMS("several items of the 'with' clause have it"),
  IN_TURN("'{}' in turn {}"),
  IT_IS_HERE("it is here"),
  KEEP_IN_GENERATOR("locals do not survive a 'suspend'; make it a member of the generator"),
  KEYWORD_AS_NAME("'{}' is a Cforall keyword; write ``{} to use it as a name"),
  LOOK_FOR_GROWING_ASSERTION(
      "look for an assertion that a function satisfies by asserting something larger"),
  MAKE_STATIC("make that function 'static'"),
  MATCHING_BRACE("to match this '{'"),
  METHOD_NOT_PLAIN("each assertion must be a plain function that takes a finished '{}'"),
  METHOD_PARAMETERS("it must take exactly one '{}', by value, reference or pointer"),
  METHOD_RESULT("its result cannot mention '{}', which the caller does not know"),
  MORE_CANDIDATES("and {} more, which fit less well"),
  NEEDS_AMBIGUOUS("needs '{}', which several declarations match equally well"),
  NEEDS_CIRCULAR("needs '{}', which is needed to satisfy itself"),
  NEEDS_MISSING("needs '{}', which is not declared"),
  NEEDS_NESTED("needs '{}', whose declaration has an assertion that fails"),
  NEEDS_POLYMORPHIC(
      "needs '{}', but nothing of that name can be called with only what that 'forall' asserts"),
  NEEDS_TOO_DEEP("needs '{}', but assertions nest too deeply"),
  NEEDS_UNINFERRED("needs '{}', but nothing determines its type variables"),
  NO_ELEMENT_LEFT("the loop has no element left when its 'else' runs"),
  NO_GENERATED_CONSTRUCTORS(
      "a type with a constructor of its own has no generated default or field constructors"),
  OTHER_IS_HERE("the other is here"),
  PASS_C_STRING("for '%s', 'c_str(...)' gives the text of a string"),
  PASS_REDUCER_ADDRESS("pass a pointer to it, from '__builtin_addressof'"),
  PERMITTED_HERE("that struct permits it"),
  QUALIFY_TYPE("write '{}.{}'"),
  SHARE_WHAT_MOVES(
      "a 'function' or a 'dynamic' must be able to copy its object; keep what only moves behind a 'counter_ptr'"),
  STATE_RESULT("state the result after the parameters, as in '-> {}'"),
  TYPE_MUST_COPY(
      "the T of a 'forall(T)' is copied and assigned; for a type that only moves, write a struct or function of its own"),
  TAKE_VA_LIST("take a 'va_list', or pass the value by reference"),
  USE_ARROW("use '->' on a pointer"),
  USE_A_LEAF("use one of its leaves, or a pointer or reference to it"),
  WRITE_COMPOUND_LITERAL("write a compound literal, '(T){ ... }'"),
  WRITE_DEFAULT_CAPTURE(
      "'[=]' captures copies, '[&]' captures references, and exceptions follow, as in '[=, &total]'"),
  WRITE_PARAMETER("write '{}{}'");

  private final String template;

  Remark(String template) {
    this.template = template;
  }

  @Override
  public String template() {
    return template;
  }
}
