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
 * Stack room for any number of objects of one run-time size. They share an array, because the C
 * compiler probes the stack for each array of such a size, which costs more than most boxed calls.
 */
final class Rooms {
  private final Code code;
  private final CExpr alignment;
  private final Name stride = Name.constant("stride");
  private final Name array = Name.variable("room");
  private final Name first = Name.constant("first");
  private final List<CStmt> declaration;
  private int count;

  /** Declares the array at this point of the code. */
  Rooms(Code code, Measures.Measure measure, long leastAlignment) {
    this.code = code;
    alignment = Measures.atLeast(measure.alignment(), leastAlignment);
    // Objects of size zero get different addresses too.
    CExpr step = Measures.roundUp(new CExpr.Binary("+", measure.size(), CConstant.ONE), alignment);
    code.add(new CStmt.Declare(CBasic.SIZE, stride, step));
    declaration = code.gap();
    var padding =
        new CExpr.Binary(
            "&",
            new CExpr.Prefix("-", array.as(CBasic.SIZE)),
            new CExpr.Binary("-", alignment, CConstant.ONE));
    code.add(new CStmt.Declare(CBasic.ADDRESS, first, new CExpr.Binary("+", array, padding)));
  }

  /** Declares a variable that holds the address of one more object. */
  Name take(String name) {
    Name address = Name.constant(name);
    code.add(
        CStmt.Declare.optional(
            CBasic.ADDRESS, address, new CExpr.Binary("+", first, strides(count++))));
    var bytes = new CExpr.Binary("+", strides(count), alignment);
    declaration.clear();
    declaration.add(new CStmt.Declare(new CType.VariableArray(CBasic.CHAR, bytes), array, null));
    return address;
  }

  private CExpr strides(int number) {
    return new CExpr.Binary("*", CExpr.number(number), stride);
  }
}
