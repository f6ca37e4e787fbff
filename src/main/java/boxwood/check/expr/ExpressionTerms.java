package boxwood.check.expr;

import boxwood.check.match.Reading;
import boxwood.check.resolve.Pruning;
import boxwood.check.resolve.ReadingChooser;
import boxwood.check.state.Site;
import boxwood.check.terms.CConversions;
import boxwood.check.terms.Coercions;
import boxwood.diagnostics.Nullable;
import boxwood.diagnostics.Problem;
import boxwood.diagnostics.Rejection;
import boxwood.diagnostics.Span;
import boxwood.syntax.tree.Expr;
import boxwood.syntax.tree.Operand;
import boxwood.typed.Constants;
import boxwood.typed.Term;
import boxwood.typed.Terms;
import boxwood.types.Basic;
import boxwood.types.Type;
import boxwood.types.Types;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;

/** Gives an expression the one term that its context decides on. */
public final class ExpressionTerms {

  private final Site site;
  private final ReadingChooser chooser;

  public ExpressionTerms(Site site) {
    this.site = site;
    this.chooser = new ReadingChooser(site);
  }

  public List<Reading> readings(Expr expr) {
    return readings(expr, null);
  }

  public List<Reading> readings(Expr expr, @Nullable Type target) {
    return site.nested().readings(site, expr, target);
  }

  /** An expression evaluated for its effects. */
  public Term discarded(Expr expr) {
    return chooser.discarded(
        expr.at(), readings(expr, site.isC() || expr instanceof Expr.Call ? Basic.VOID : null));
  }

  public Reading settle(Expr expr) {
    return chooser.settle(expr.at(), readings(expr));
  }

  /** The term of an expression that has no target, with references followed and arrays decayed. */
  public Term value(Expr expr) {
    return new Coercions(site, expr.at()).value(settle(expr).term(expr.at()));
  }

  public Type typeOf(Operand operand) {
    return switch (operand) {
      case Operand.OfType written -> site.type(written.type());
      case Operand.OfExpr written -> typeOf(written.expr());
    };
  }

  /** The type of an expression, which is not evaluated. */
  public Type typeOf(Expr expr) {
    return typeOf(expr, site.frame().withoutEvaluating(() -> settle(expr)));
  }

  private Type typeOf(Expr expr, Reading reading) {
    site.reporter().observer().mentionUnbuilt(expr, reading);
    Type type = Types.isOpen(reading.type()) ? reading.term(expr.at()).type() : reading.type();
    // As in C, typeof(*p) is the object's type, and a comma gives a plain value.
    if (expr instanceof Expr.Comma) {
      return Types.decay(Types.referent(type)).bare();
    }
    return expr instanceof Expr.Operation
            && Pruning.isIntrinsic(reading)
            && type instanceof Type.Reference(Type object)
        ? object
        : type;
  }

  /** The type that a variable must have to hold the expression's value. */
  public Type valueType(Expr expr) {
    return valueType(typeOf(expr));
  }

  private static Type valueType(Type written) {
    Type type = Types.decay(Types.referent(written)).bare();
    return type instanceof Basic basic && basic.isUnit() ? Basic.INT : type;
  }

  /**
   * As {@link #valueType}, for {@code auto} and its kin. A reading with a value comes before one
   * without, and arithmetic means what it does in C, where two chars add up to an int.
   */
  public Type inferredType(Expr expr) {
    Reading reading =
        site.frame()
            .withoutEvaluating(() -> chooser.settle(expr.at(), valued(expr, readings(expr))));
    Type type = valueType(typeOf(expr, reading));
    return isArithmetic(expr, reading) ? ((Basic) type).promoted() : type;
  }

  private static List<Reading> valued(Expr expr, List<Reading> all) {
    if (all.size() == 1) {
      return all;
    }
    List<Reading> best = all.stream().filter(reading -> isArithmetic(expr, reading)).toList();
    boolean joinsCharacters =
        !best.isEmpty()
            && best.getFirst().origin().operands().stream()
                .allMatch(operand -> Types.referent(operand.type()).bare() instanceof Basic);
    if (!joinsCharacters) {
      best = all.stream().filter(reading -> !Types.isVoid(reading.type())).toList();
    }
    return best.isEmpty() ? all : best;
  }

  private static boolean isArithmetic(Expr expr, Reading reading) {
    return expr instanceof Expr.Operation operation
        && !operation.operator().isAssignment()
        && !operation.operator().isStep()
        && Pruning.isIntrinsic(reading)
        && !reading.lvalue()
        && reading.type() instanceof Basic basic
        && basic.isArithmetic();
  }

  public Term converted(Expr expr, Type target) {
    return chooser.converted(expr.at(), readings(expr, target), target);
  }

  /** Any condition {@code c} means {@code c != 0}. */
  public Term condition(Expr expr) {
    if (site.isC()) {
      return new CConversions(site, expr.at()).condition(readings(expr).getFirst().term(expr.at()));
    }
    return chooser.conditionReading(expr.at(), readings(expr)).term(expr.at());
  }

  /** The cheapest reading that is an integer or an enumeration. */
  public Term integral(Expr expr) {
    List<Reading> readings = readings(expr);
    var integers = new ArrayList<Reading>();
    for (Reading reading : readings) {
      if (Types.isIntegral(Types.referent(reading.type()))) {
        integers.add(reading);
      }
    }
    if (integers.isEmpty()) {
      throw new Rejection(
          expr.at(), Problem.NOT_AN_INTEGER, expr.at(), Types.referent(readings.getFirst().type()));
    }
    return Terms.referent(new Pruning(site, expr.at()).choose(integers, false).term(expr.at()));
  }

  public BigInteger constant(Expr expr) {
    return requireConstant(expr.at(), integral(expr));
  }

  public static BigInteger requireConstant(Span at, Term term) {
    BigInteger value = Constants.integer(term);
    value = value != null ? value : Constants.integer(Constants.withoutHints(term));
    if (value == null) {
      throw new Rejection(at, Problem.NOT_A_CONSTANT, at);
    }
    return value;
  }
}
