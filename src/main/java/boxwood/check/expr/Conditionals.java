package boxwood.check.expr;

import boxwood.check.match.Reading;
import boxwood.check.resolve.ImplicitConstructions;
import boxwood.check.resolve.LifetimeCalls;
import boxwood.check.resolve.ReadingChooser;
import boxwood.check.state.Frame;
import boxwood.check.state.Site;
import boxwood.check.terms.Coercions;
import boxwood.diagnostics.Nullable;
import boxwood.diagnostics.Problem;
import boxwood.diagnostics.Rejection;
import boxwood.diagnostics.Span;
import boxwood.syntax.tree.Expr;
import boxwood.typed.Term;
import boxwood.typed.Terms;
import boxwood.types.Basic;
import boxwood.types.Bindings;
import boxwood.types.CommonTypes;
import boxwood.types.Conversions;
import boxwood.types.Cost;
import boxwood.types.Type;
import boxwood.types.TypeVariable;
import boxwood.types.Types;
import boxwood.types.Unifier;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** The operators that decide whether, or after what, an operand is evaluated. */
final class Conditionals {
  private final Site site;
  private final Span at;
  private final Expressions expressions;
  private final ExpressionTerms terms;

  Conditionals(Site site, Span at) {
    this.site = site;
    this.at = at;
    this.expressions = new Expressions(site);
    this.terms = new ExpressionTerms(site);
  }

  private Reading test(Expr expr) {
    return new ReadingChooser(site).conditionReading(expr.at(), expressions.interpret(expr));
  }

  private Term later(Supplier<Term> operand) {
    return site.frame().evaluating(Frame.Evaluation.CONDITIONAL, operand);
  }

  Reading logical(Expr.Logical logical) {
    Reading left = test(logical.left());
    Reading right = test(logical.right());
    return Reading.combining(
        List.of(left, right),
        Basic.INT,
        false,
        Cost.ZERO,
        Bindings.EMPTY,
        outcome ->
            new Term.Logical(
                logical.isAnd(), left.build(outcome), later(() -> right.build(outcome))));
  }

  List<Reading> comma(Expr.Comma comma) {
    Reading first = terms.settle(comma.first());
    var readings = new ArrayList<Reading>();
    for (Reading second : expressions.interpret(comma.second())) {
      readings.add(
          second.withBuilder(
              outcome ->
                  Terms.sequence(
                      List.of(Terms.discard(first.term(at))), later(() -> second.build(outcome)))));
    }
    return readings;
  }

  List<Reading> conditional(Expr.Conditional conditional) {
    Reading test;
    List<Reading> whenTrue;
    if (conditional.whenTrue() != null) {
      test = test(conditional.condition());
      whenTrue = branch(conditional.whenTrue());
    } else {
      Reading value = terms.settle(conditional.condition());
      var held = new ArrayDeque<Term>();
      var effects = new ArrayList<Term>();
      whenTrue = List.of(Reading.of(Types.referent(value.type()), false, _ -> held.getLast()));
      Reading once = new ReadingChooser(site).conditionReading(at, whenTrue);
      test =
          once.withBuilder(
              outcome -> {
                held.add(site.frame().stable(at, Terms.referent(value.term(at)), effects));
                return Terms.sequence(effects, once.build(outcome));
              });
    }
    List<Reading> whenFalse = branch(conditional.whenFalse());
    var readings = new ArrayList<Reading>();
    addPairs(test, whenTrue, whenFalse, readings);
    if (readings.isEmpty()) {
      var conversions = new ImplicitConstructions(site, at);
      addPairs(test, conversions.of(whenTrue), whenFalse, readings);
      addPairs(test, whenTrue, conversions.of(whenFalse), readings);
    }
    if (readings.isEmpty()) {
      throw new Rejection(
          at,
          Problem.NO_COMMON_TYPE,
          Types.referent(whenTrue.getFirst().type()),
          Types.referent(whenFalse.getFirst().type()));
    }
    return readings;
  }

  private List<Reading> branch(Expr expr) {
    return Promotions.promoted(expressions.interpret(expr));
  }

  private void addPairs(
      Reading test, List<Reading> whenTrue, List<Reading> whenFalse, List<Reading> readings) {
    for (Reading left : whenTrue) {
      for (Reading right : whenFalse) {
        addPair(test, left, right, readings);
      }
    }
  }

  private void addPair(Reading test, Reading left, Reading right, List<Reading> readings) {
    CommonTypes.Common common = common(left.type(), right.type());
    if (common == null) {
      return;
    }
    Bindings bindings = common.bindings();
    Type type = bindings.apply(common.type());
    Cost cost =
        Types.isVoid(type) && !(Types.isVoid(left.type()) && Types.isVoid(right.type()))
            ? Conversions.LAST_RESORT
            : Cost.ZERO;
    for (Reading branch : List.of(left, right)) {
      Type bound = bindings.apply(branch.type());
      Cost conversion = Conversions.implicit(bound, branch.lvalue(), type);
      if (conversion == null) {
        return;
      }
      cost = cost.plus(conversion).plus(bound == branch.type() ? Cost.ZERO : Cost.POLYMORPHIC);
    }
    // The bits of an object that owns something must not stand in for it, so the choice is of the
    // object itself.
    boolean isObject =
        (type.bare() instanceof Type.Instance || type.bare() instanceof TypeVariable)
            && !Types.isOpen(type)
            && !new LifetimeCalls(site, at).isPlain(type);
    int qualifiers =
        Types.referent(left.type()).qualifiers() | Types.referent(right.type()).qualifiers();
    Type chosen = isObject ? Types.qualify(type, qualifiers) : type;
    readings.add(
        Reading.combining(
            List.of(test, left, right),
            chosen,
            isObject,
            cost,
            bindings,
            outcome -> {
              var coercions = new Coercions(site, at);
              coercions.acceptTemporaries();
              Type result = outcome.apply(isObject ? new Type.Reference(chosen) : chosen);
              Term choice =
                  new Term.Conditional(
                      result,
                      test.build(outcome),
                      later(() -> coercions.convert(left.build(outcome), result)),
                      later(() -> coercions.convert(right.build(outcome), result)));
              return isObject ? Terms.dereference(choice) : choice;
            }));
  }

  @Nullable
  private static CommonTypes.Common common(Type left, Type right) {
    if (Types.isVoid(left) || Types.isVoid(right)) {
      return new CommonTypes.Common(Basic.VOID, Bindings.EMPTY);
    }
    Type one = Types.referent(left);
    Type other = Types.referent(right);
    if (Types.isReference(left) && Types.isReference(right) && Types.decay(one) == one) {
      Bindings bindings = Unifier.unqualified(one, other, Bindings.EMPTY);
      if (bindings != null) {
        return new CommonTypes.Common(
            new Type.Reference(Types.qualify(one, other.qualifiers())), bindings);
      }
    }
    Type first = Types.decay(one).bare();
    Type second = Types.decay(other).bare();
    if (first != second && meetAsIntegers(first, second)) {
      return new CommonTypes.Common(Basic.INT, Bindings.EMPTY);
    }
    if (first instanceof Basic number
        && second instanceof Basic partner
        && number.isInteger()
        && partner.isInteger()
        && number.usual(partner) == Basic.UNSIGNED_LONG_LONG) {
      return new CommonTypes.Common(Basic.UNSIGNED_LONG_LONG, Bindings.EMPTY);
    }
    return CommonTypes.of(first, second, Bindings.EMPTY);
  }

  /** Neither of these types holds all the values of the other, and C promotes both. */
  private static boolean meetAsIntegers(Type first, Type second) {
    if (first instanceof Basic one && second instanceof Basic other) {
      return isNarrow(one)
          && isNarrow(other)
          && one.isUnsigned() != other.isUnsigned()
          && (one.isUnsigned() ? one.size() >= other.size() : other.size() >= one.size());
    }
    return CommonTypes.isPlainEnum(first) && CommonTypes.isPlainEnum(second);
  }

  private static boolean isNarrow(Basic type) {
    return type.isInteger() && type != Basic.BOOL && type.size() < Basic.INT.size();
  }
}
