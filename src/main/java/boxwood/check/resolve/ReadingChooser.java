package boxwood.check.resolve;

import boxwood.check.match.Reading;
import boxwood.check.state.Site;
import boxwood.check.terms.CConversions;
import boxwood.check.terms.Coercions;
import boxwood.diagnostics.Diagnostic;
import boxwood.diagnostics.Nullable;
import boxwood.diagnostics.Outcome;
import boxwood.diagnostics.Problem;
import boxwood.diagnostics.Rejection;
import boxwood.diagnostics.Remark;
import boxwood.diagnostics.SourceText;
import boxwood.diagnostics.Span;
import boxwood.syntax.tree.Operator;
import boxwood.typed.Term;
import boxwood.typed.Terms;
import boxwood.types.Basic;
import boxwood.types.Bindings;
import boxwood.types.CommonTypes;
import boxwood.types.Conversions;
import boxwood.types.Cost;
import boxwood.types.Embedding;
import boxwood.types.Type;
import boxwood.types.TypeVariable;
import boxwood.types.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Makes an expression settle on one of its readings, in the places where it must. */
public final class ReadingChooser {
  private final Site site;

  public ReadingChooser(Site site) {
    this.site = site;
  }

  public Term discarded(Span at, List<Reading> readings) {
    return Terms.discard(settle(at, readings).term(at));
  }

  /** The reading that is cheapest when its value is thrown away. */
  public Reading settle(Span at, List<Reading> readings) {
    if (readings.size() == 1) {
      return new Pruning(site, at).choose(readings, false);
    }
    var costed = new ArrayList<Reading>();
    for (Reading reading : readings) {
      int values = reading.isTuple() ? reading.pieces().size() : 1;
      costed.add(
          Types.isVoid(reading.type())
              ? reading
              : reading.derive(
                  reading.type(), reading.lvalue(), Cost.safe(1 + values), term -> term));
    }
    return new Pruning(site, at).choose(costed, false);
  }

  public Term converted(Span at, List<Reading> readings, Type target) {
    if (site.isC()) {
      return new CConversions(site, at).assign(readings.getFirst().term(at), target);
    }
    List<Reading> conversions = conversions(at, readings, target, false);
    if (conversions.isEmpty()
        && (!Types.isReference(target) || Types.isConst(Types.referent(target)))) {
      conversions =
          conversions(at, new ImplicitConstructions(site, at).of(readings), target, false);
    }
    if (conversions.isEmpty()) {
      throw new Rejection(Coercions.noConversion(at, readings, target));
    }
    return new Pruning(site, at).choose(conversions, true).term(at);
  }

  /** Each reading that converts to the target, converted and not yet pruned. */
  public List<Reading> conversions(Span at, List<Reading> readings, Type target, boolean explicit) {
    var converted = new ArrayList<Reading>();
    for (Reading reading : readings) {
      Bindings bindings =
          Objects.requireNonNullElse(
              CommonTypes.loose(
                  target, Conversions.offered(reading.type(), target), Bindings.EMPTY),
              Bindings.EMPTY);
      Type type = bindings.apply(reading.type());
      Cost cost =
          explicit
              ? castCost(type, reading.lvalue(), target)
              : implicitCost(type, reading.lvalue(), target);
      if (cost != null) {
        var coercions = new Coercions(site, at);
        converted.add(
            Reading.combining(
                List.of(reading),
                target,
                (reading.lvalue() || Types.isReference(type)) && !Types.isReference(target),
                cost,
                bindings,
                outcome ->
                    explicit
                        ? coercions.cast(reading.build(outcome), target)
                        : coercions.convert(reading.build(outcome), target)));
      }
    }
    return converted;
  }

  @Nullable
  private static Cost implicitCost(Type type, boolean lvalue, Type target) {
    Type value = Types.decay(Types.referent(type)).bare();
    if (target.bare() == Basic.BOOL && value instanceof Type.Pointer) {
      return Conversions.LAST_RESORT;
    }
    // An open variable that unification left unbound must not pass for the target.
    return value instanceof TypeVariable && Types.isOpen(value)
        ? null
        : Conversions.implicit(type, lvalue, target);
  }

  @Nullable
  private static Cost castCost(Type type, boolean lvalue, Type target) {
    if (Types.isReference(target)
        && Embedding.embeds(Types.referent(type), Types.referent(target))) {
      // The reading that selects the member is the one meant, wherever the member lies.
      return null;
    }
    Cost cost = Conversions.explicit(type, lvalue, target);
    if (cost == null
        && target.bare() instanceof Type.Instance union
        && union.aggregate().isUnion()
        && Conversions.acceptingField(type, union) != null) {
      return Conversions.LAST_RESORT;
    }
    return cost;
  }

  /** For a comparison with 0. Arithmetic on a char can also make a string, which has none. */
  public static List<Reading> withoutJoins(List<Reading> readings) {
    if (readings.size() == 1 || readings.stream().noneMatch(ReadingChooser::isOnNumbers)) {
      return readings;
    }
    return readings.stream()
        .filter(
            reading ->
                !(reading.type().bare() instanceof Type.Instance instance
                    && instance.aggregate().at().origin() == SourceText.Origin.LIBRARY))
        .toList();
  }

  private static boolean isOnNumbers(Reading reading) {
    return Pruning.isIntrinsic(reading) && reading.type() instanceof Basic;
  }

  public Reading conditionReading(Span at, List<Reading> all) {
    List<Reading> readings = withoutJoins(all);
    Outcome<List<Reading>> comparisons =
        new Calls(site, at)
            .probe(
                Operator.NOT_EQUAL.identifier(),
                List.of(readings, List.of(Reading.of(Terms.ZERO))),
                Basic.INT);
    if (!comparisons.holds() && readings.size() == 1) {
      Type type = Types.referent(readings.getFirst().type()).bare();
      throw new Rejection(
          Diagnostic.error(at, Problem.NOT_A_CONDITION, at, type)
              .withHint(Remark.DEFINE_CONDITION, type));
    }
    List<Reading> tests = comparisons.orReject();
    List<Reading> conversions = conversions(at, tests, Basic.INT, false);
    if (conversions.isEmpty()) {
      throw new Rejection(Coercions.noConversion(at, tests, Basic.INT));
    }
    return new Pruning(site, at)
        .choose(conversions, true)
        .derive(Basic.INT, false, Cost.ZERO, ReadingChooser::withoutRedundantTest);
  }

  private static Term withoutRedundantTest(Term test) {
    if (test instanceof Term.Binary(Type _, Operator operator, Term left, Term right)
        && operator == Operator.NOT_EQUAL
        && right instanceof Term.IntegerConstant constant
        && constant.value().signum() == 0) {
      boolean isTruthValue =
          left instanceof Term.Logical
              || (left instanceof Term.Binary inner && inner.operator().isComparison())
              || (left instanceof Term.Unary inner && inner.operator() == Operator.NOT);
      return isTruthValue ? left : test;
    }
    return test;
  }
}
