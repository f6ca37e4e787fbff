package boxwood.emit;

/** The constants that generated code uses for its own purposes. */
public final class CConstant {
  public static final CExpr ZERO = CExpr.number(0);
  public static final CExpr ONE = CExpr.number(1);

  /** The value of an expression of type void, whose effects have already been emitted. */
  public static final CExpr NOTHING = ZERO.as(CBasic.VOID);

  private CConstant() {}
}
