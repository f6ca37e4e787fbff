package boxwood.driver;

/** Where a command stops. When options ask for several, the earliest wins, as in gcc. */
enum Goal {
  PREPROCESSED,
  C_SOURCE,
  SYNTAX_CHECK,
  ASSEMBLY,
  OBJECT,
  PROGRAM;

  /** The option that stops the C compiler here, or at the object file that a link needs. */
  String flag() {
    return switch (this) {
      case PREPROCESSED -> "-E";
      case C_SOURCE -> "--emit-c";
      case SYNTAX_CHECK -> "-fsyntax-only";
      case ASSEMBLY -> "-S";
      case OBJECT, PROGRAM -> "-c";
    };
  }
}
