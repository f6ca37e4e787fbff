package boxwood.types;

/**
 * A {@code forall} parameter. As declared it is opaque; each use of a polymorphic name gets an
 * <em>open</em> copy for unification to bind. No open variable reaches the typed tree.
 */
public final class TypeVariable implements Type {
  public enum Kind {
    OBJECT,
    FUNCTION,
    PACK,
    DIMENSION
  }

  private final String name;
  private final Kind kind;
  private final boolean open;
  private boolean sized;
  private boolean range;
  private boolean admitsConst;

  public TypeVariable(String name, Kind kind, boolean sized) {
    this(name, kind, sized, false);
  }

  private TypeVariable(String name, Kind kind, boolean sized, boolean open) {
    this.name = name;
    this.kind = kind;
    this.sized = sized;
    this.open = open;
  }

  public TypeVariable openCopy() {
    var copy = new TypeVariable(name, kind, sized, true);
    copy.range = range;
    copy.admitsConst = admitsConst;
    return copy;
  }

  public String name() {
    return name;
  }

  public Kind kind() {
    return kind;
  }

  public boolean isOpen() {
    return open;
  }

  /** Whether callers pass its size and alignment. A pack is sized; a dimension passes its value. */
  public boolean isSized() {
    return sized;
  }

  /** For {@code sized(T)}, while the clause that declares it is being read. */
  public void makeSized() {
    sized = true;
  }

  /**
   * Whether its clause asserts {@code iterate} of it, so that a reference to it takes a whole
   * array.
   */
  public boolean isRange() {
    return range;
  }

  public void makeRange() {
    range = true;
  }

  /**
   * Whether a reference to it takes a reference to a const object too. So the library needs only
   * one form of each function that walks a range or calls a closure.
   */
  public boolean admitsConst() {
    return admitsConst;
  }

  public void admitConst() {
    admitsConst = true;
  }
}
