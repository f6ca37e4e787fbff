package boxwood.lower.objects;

import boxwood.emit.CBasic;
import boxwood.emit.CConstant;
import boxwood.emit.CExpr;
import boxwood.emit.CStmt;
import boxwood.emit.CType;
import boxwood.emit.Name;
import boxwood.lower.build.Code;
import java.util.List;

/**
 * Stack room for any number of objects of one run-time size. The C compiler probes the stack for
 * each allocation of such a size, which costs more than most boxed calls. So the objects share one,
 * and small ones need none.
 */
final class Rooms {
  private static final int USUAL_BYTES_EACH = 80;
  private static final int MOST_FIXED_BYTES = 400;

  private final Code code;
  private final CExpr alignment;
  private final boolean lastsToReturn;
  private final Name stride = Name.constant("stride");
  private final Name room = Name.variable("room");
  private final Name first = Name.constant("first");
  private final List<CStmt> declaration;
  private int count;

  /**
   * Declares the room at this point of the code. Unless it lasts until the C function returns, it
   * ends with the block.
   */
  Rooms(Code code, Measures.Measure measure, long leastAlignment, boolean lastsToReturn) {
    this.code = code;
    this.lastsToReturn = lastsToReturn;
    alignment = Measures.atLeast(measure.alignment(), leastAlignment);
    // Objects of size zero get different addresses too.
    CExpr step = Measures.roundUp(new CExpr.Binary("+", measure.size(), CConstant.ONE), alignment);
    code.add(new CStmt.Declare(CBasic.SIZE, stride, step));
    declaration = code.gap();
    var padding =
        new CExpr.Binary(
            "&",
            new CExpr.Prefix("-", room.as(CBasic.SIZE)),
            new CExpr.Binary("-", alignment, CConstant.ONE));
    code.add(new CStmt.Declare(CBasic.ADDRESS, first, new CExpr.Binary("+", room, padding)));
  }

  /** Declares a variable that holds the address of one more object. */
  Name take(String name) {
    Name address = Name.constant(name);
    code.add(
        CStmt.Declare.optional(
            CBasic.ADDRESS, address, new CExpr.Binary("+", first, strides(count++))));
    declaration.clear();
    declaration.addAll(allocation(new CExpr.Binary("+", strides(count), alignment)));
    return address;
  }

  private List<CStmt> allocation(CExpr bytes) {
    if (!lastsToReturn) {
      return List.of(new CStmt.Declare(new CType.VariableArray(CBasic.CHAR, bytes), room, null));
    }
    int fixedBytes = Math.min(count * USUAL_BYTES_EACH, MOST_FIXED_BYTES);
    Name fixed = Name.variable("fixed");
    CExpr fits =
        Places.builtin(
            "expect", new CExpr.Binary("<=", bytes, CExpr.number(fixedBytes)), CConstant.ONE);
    return List.of(
        new CStmt.Declare(new CType.Array(CBasic.CHAR, fixedBytes), fixed, null),
        new CStmt.Declare(
            CBasic.ADDRESS,
            room,
            new CExpr.Conditional(
                fits, fixed.as(CBasic.ADDRESS), Places.builtin("alloca", bytes))));
  }

  private CExpr strides(int number) {
    return new CExpr.Binary("*", CExpr.number(number), stride);
  }
}
