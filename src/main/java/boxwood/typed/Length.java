package boxwood.typed;

import boxwood.diagnostics.Nullable;
import boxwood.types.Basic;
import boxwood.types.Substitution;
import boxwood.types.Type;
import boxwood.types.TypeVariable;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;

/**
 * An array length or dimension argument that is computed at run time. The value is a {@code size_t}
 * without side effects: it reads constant locals, parameters, dimensions and sizes.
 */
public final class Length implements Type.Computed {
  private final Term value;
  private final String written;
  @Nullable private final Term identity;
  private final boolean inPrototype;

  /**
   * @param identity the expression as written, if it is the same each time it is evaluated
   * @param inPrototype whether it reads parameters, so that the caller's types cannot express it
   */
  public Length(Term value, String written, @Nullable Term identity, boolean inPrototype) {
    this.inPrototype = inPrototype;
    this.value = value;
    this.written = written;
    this.identity = identity;
  }

  public Term value() {
    return value;
  }

  /** The value of any length: constant, computed or a dimension variable. */
  public static Term valueOf(Type length) {
    if (length instanceof Type.Constant(long constant)) {
      return Term.IntegerConstant.of(Basic.SIZE, constant);
    }
    return length instanceof Length computed
        ? computed.value
        : new Term.Dimension((TypeVariable) length);
  }

  @Override
  public Type substitute(Substitution substitution) {
    Term changed = substitute(value, substitution);
    if (changed == value) {
      return this;
    }
    BigInteger constant = Constants.integer(changed);
    return constant != null
        ? new Type.Constant(constant.longValue())
        : new Length(
            changed,
            written,
            identity == null ? null : substitute(identity, substitution),
            inPrototype);
  }

  private static Term substitute(Term term, Substitution substitution) {
    if (term instanceof Term.Dimension(TypeVariable variable)) {
      Type length = substitution.apply(variable);
      return length == variable ? term : valueOf(length);
    }
    if (term instanceof Term.Measure(Type measured, boolean alignment)) {
      Type changed = substitution.apply(measured);
      return changed == measured ? term : Constants.measure(changed, alignment);
    }
    List<Term> operands = operands(term);
    var changed = new ArrayList<Term>();
    boolean same = true;
    for (Term operand : operands) {
      changed.add(substitute(operand, substitution));
      same &= changed.getLast() == operand;
    }
    return same
        ? term
        : switch (term) {
          case Term.Cast cast -> new Term.Cast(cast.type(), changed.get(0));
          case Term.Unary unary -> new Term.Unary(unary.type(), unary.operator(), changed.get(0));
          case Term.Binary binary ->
              new Term.Binary(binary.type(), binary.operator(), changed.get(0), changed.get(1));
          default ->
              new Term.Conditional(term.type(), changed.get(0), changed.get(1), changed.get(2));
        };
  }

  /** The operands of the arithmetic that a length may be made of. */
  public static List<Term> operands(Term term) {
    return switch (term) {
      case Term.Cast cast -> List.of(cast.operand());
      case Term.Unary unary -> List.of(unary.operand());
      case Term.Binary binary -> List.of(binary.left(), binary.right());
      case Term.Conditional choice ->
          List.of(choice.condition(), choice.whenTrue(), choice.whenFalse());
      default -> List.of();
    };
  }

  @Override
  public boolean matches(Type other) {
    return this == other
        || inPrototype
        || (other instanceof Length that && identity != null && identity.equals(that.identity));
  }

  @Override
  public List<Type> mentioned() {
    var found = new ArrayList<Type>();
    collect(value, found);
    return found;
  }

  private static void collect(Term term, List<Type> found) {
    if (term instanceof Term.Dimension(TypeVariable variable)) {
      found.add(variable);
    } else if (term instanceof Term.Measure measure) {
      found.add(measure.measured());
    }
    for (Term operand : operands(term)) {
      collect(operand, found);
    }
  }

  @Override
  public String describe() {
    return written;
  }
}
