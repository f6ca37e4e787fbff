package boxwood.typed;

import boxwood.diagnostics.Nullable;
import boxwood.syntax.tree.Operator;
import boxwood.types.Layout;
import boxwood.types.Type;
import boxwood.types.Types;
import java.math.BigInteger;

/**
 * An address that is a fixed number of bytes from a variable, or with no variable, from null, as in
 * the traditional way to write offsetof.
 */
record ConstantAddress(@Nullable Variable base, BigInteger offset) {
  /** Null unless the pointer is such an address. */
  @Nullable
  static ConstantAddress of(Term pointer) {
    if (pointer instanceof Term.AddressOf address) {
      return ofObject(address.object());
    }
    if (pointer instanceof Term.Binary sum
        && sum.operator() == Operator.ADD
        && Types.isIntegral(sum.right().type())) {
      return element(sum.left(), sum.right());
    }
    if (!(pointer instanceof Term.Cast(Type _, Term operand))) {
      return null;
    }
    if (operand.type().bare() instanceof Type.Array) {
      return ofObject(operand);
    }
    BigInteger number = Constants.integer(operand);
    return number != null ? new ConstantAddress(null, number) : of(operand);
  }

  @Nullable
  private static ConstantAddress ofObject(Term object) {
    return switch (object) {
      case Term.Load load -> new ConstantAddress(load.variable(), BigInteger.ZERO);
      case Term.Dereference target -> of(target.pointer());
      case Term.Subscript subscript -> element(subscript.base(), subscript.index());
      case Term.Member member -> {
        ConstantAddress outer = ofObject(member.object());
        Layout layout = Layout.of(member.object().type());
        yield outer == null || layout == null
            ? null
            : outer.plus(BigInteger.valueOf(layout.offsets().get(member.field().index())));
      }
      default -> null;
    };
  }

  @Nullable
  private static ConstantAddress element(Term pointer, Term index) {
    ConstantAddress start = of(pointer);
    BigInteger count = Constants.integer(index);
    BigInteger stride = strideOf(pointer);
    return start == null || count == null || stride == null
        ? null
        : start.plus(count.multiply(stride));
  }

  @Nullable
  private static BigInteger strideOf(Term pointer) {
    Type target = Types.targetOf(pointer.type());
    Layout layout = target == null ? null : Layout.of(target);
    return layout == null ? null : BigInteger.valueOf(layout.size());
  }

  private ConstantAddress plus(BigInteger bytes) {
    return new ConstantAddress(base, offset.add(bytes));
  }

  /** How many elements {@code left} is past {@code right}, if both are within one variable. */
  @Nullable
  static BigInteger distance(Term left, Term right) {
    ConstantAddress one = of(left);
    ConstantAddress other = of(right);
    BigInteger stride = strideOf(left);
    if (one == null
        || other == null
        || one.base != other.base
        || stride == null
        || stride.signum() == 0) {
      return null;
    }
    BigInteger[] division = one.offset.subtract(other.offset).divideAndRemainder(stride);
    return division[1].signum() == 0 ? division[0] : null;
  }
}
