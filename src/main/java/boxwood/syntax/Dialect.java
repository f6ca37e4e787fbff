package boxwood.syntax;

/** The two languages that the front end reads. */
public enum Dialect {
  CFORALL,
  /** GNU C, with its own keywords, scopes, conversions and linkage. */
  C
}
