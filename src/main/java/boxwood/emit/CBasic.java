package boxwood.emit;

/** The C types that generated code uses for its own purposes. */
public final class CBasic {
  public static final CType VOID = new CType.Named("void");
  public static final CType BOOL = new CType.Named("_Bool");
  public static final CType CHAR = new CType.Named("char");
  public static final CType INT = new CType.Named("int");
  public static final CType LONG = new CType.Named("long");
  public static final CType SIZE = new CType.Named("unsigned long");
  public static final CType ADDRESS = VOID.pointer();

  /** The type of a variable's initializer, after promotion. */
  public static final CType PROMOTED = new CType.Named("__auto_type");

  private CBasic() {}
}
