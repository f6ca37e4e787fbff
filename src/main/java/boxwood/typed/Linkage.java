package boxwood.typed;

/** How other units can name a variable or function. */
public enum Linkage {
  /** They cannot: it is local, nested, {@code static} or generated. */
  INTERNAL,
  /** By its plain name, with C's calling convention. */
  C,
  /** By a name that encodes its type. */
  CFORALL
}
