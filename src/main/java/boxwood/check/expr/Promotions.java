package boxwood.check.expr;

import boxwood.check.match.Reading;
import boxwood.check.resolve.Pruning;
import boxwood.check.scope.Entry;
import boxwood.diagnostics.Nullable;
import boxwood.syntax.tree.Operator;
import boxwood.typed.Term;
import boxwood.typed.Terms;
import boxwood.types.Basic;
import boxwood.types.CommonTypes;
import boxwood.types.Conversions;
import boxwood.types.Cost;
import boxwood.types.Field;
import boxwood.types.Type;
import boxwood.types.Types;
import java.util.List;

/**
 * The operands in which C's arithmetic sees an {@code int}, though overloading would not: a narrow
 * bit-field, and a shift's count, which has no say in the type of the result.
 */
final class Promotions {
  private Promotions() {}

  /** Beside an operand that is no number, as in {@code sout | field}, the declared type counts. */
  static void promoteOperands(Operator operator, List<List<Reading>> operands) {
    if (!operator.isArithmetic()) {
      return;
    }
    for (List<Reading> readings : operands) {
      if (!mayBeNumber(readings)) {
        return;
      }
    }
    operands.replaceAll(Promotions::promoted);
    if (operator == Operator.SHIFT_LEFT || operator == Operator.SHIFT_RIGHT) {
      operands.set(1, operands.get(1).stream().map(Promotions::asCount).toList());
    }
  }

  static List<Reading> promoted(List<Reading> readings) {
    for (Reading reading : readings) {
      if (isPromoted(reading)) {
        return readings.stream().map(each -> isPromoted(each) ? asInt(each) : each).toList();
      }
    }
    return readings;
  }

  private static boolean mayBeNumber(List<Reading> readings) {
    for (Reading reading : readings) {
      Type type = Types.referent(reading.type()).bare();
      if (Conversions.isNumber(type) || CommonTypes.isPlainEnum(type)) {
        return true;
      }
    }
    return false;
  }

  private static Reading asCount(Reading count) {
    return Types.referent(count.type()).bare() instanceof Basic type
            && type.isInteger()
            && type.promoted() != Basic.INT
        ? asInt(count)
        : count;
  }

  private static Reading asInt(Reading reading) {
    return reading.derive(
        Basic.INT, false, Cost.ZERO, value -> new Term.Cast(Basic.INT, Terms.referent(value)));
  }

  /** A type that is narrower than an int needs no help. */
  private static boolean isPromoted(Reading reading) {
    Field field = fieldOf(reading);
    return field != null
        && field.bitWidth() >= 0
        && field.bitWidth() < Integer.SIZE
        && reading.type().bare() instanceof Basic type
        && !type.isBitPrecise()
        && type.promoted() != Basic.INT;
  }

  /** The value of an assignment or an increment has the width of its object. */
  @Nullable
  private static Field fieldOf(Reading reading) {
    Reading.Origin origin = reading.origin();
    Entry entry = origin.entry();
    if (entry == null || origin.operands().isEmpty() || !Pruning.isIntrinsic(reading)) {
      return origin.field();
    }
    Operator operator = Operator.named(entry.name());
    return operator != null && (operator.isAssignment() || operator.isStep())
        ? origin.operands().getFirst().origin().field()
        : null;
  }
}
