package boxwood.check.match;

import boxwood.diagnostics.Diagnostic;
import boxwood.diagnostics.Nullable;
import boxwood.diagnostics.Problem;
import boxwood.diagnostics.Rejection;
import boxwood.diagnostics.Remark;
import boxwood.diagnostics.Span;
import boxwood.types.Attribute;
import boxwood.types.Basic;
import boxwood.types.Bindings;
import boxwood.types.CommonTypes;
import boxwood.types.Conversions;
import boxwood.types.Cost;
import boxwood.types.Enumeration;
import boxwood.types.Specificity;
import boxwood.types.Type;
import boxwood.types.TypeVariable;
import boxwood.types.Types;
import boxwood.types.Unifier;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Matches each combination of argument readings, flattened, to one function's parameters. */
public final class ArgumentMatcher {
  private static final int MAXIMUM_STEPS = 50_000;
  private static final int MAXIMUM_KEPT_REFERENCES = 4;

  /** {@code missing} trailing parameters are left to their defaults. */
  public record Match(List<Reading> arguments, Bindings bindings, Cost cost, int missing) {}

  /** The furthest that a failed combination got; {@code wanted} is null if the count is wrong. */
  public record Mismatch(int argument, @Nullable Type offered, @Nullable Type wanted) {}

  private record Pairing(int argument, Reading.Piece piece, @Nullable Type slot) {}

  private final Span at;
  private final Type.Function type;
  private final List<Type> slots;
  @Nullable private final Type pack;
  private final int optional;
  private final boolean intrinsic;
  private final List<List<Reading>> arguments;
  private final List<Reading> chosen = new ArrayList<>();
  private final List<Pairing> pairings = new ArrayList<>();
  private final List<Match> matches = new ArrayList<>();
  private Mismatch mismatch = new Mismatch(-1, null, null);
  private int steps;

  /** The last {@code optional} parameters have defaults. */
  ArgumentMatcher(
      Span at, Type.Function type, int optional, boolean intrinsic, List<List<Reading>> arguments) {
    List<Type> all = Types.flatten(type.parameters());
    boolean endsInPack =
        !all.isEmpty() && Types.isPack(all.getLast()) && Types.isOpen(all.getLast());
    this.at = at;
    this.type = type;
    this.pack = endsInPack ? all.getLast() : null;
    this.slots = endsInPack ? all.subList(0, all.size() - 1) : all;
    this.optional = optional;
    this.intrinsic = intrinsic;
    this.arguments = arguments;
  }

  /** A test on counts and the heads of types, made before a candidate's variables are opened. */
  public static boolean mayMatch(Type.Function declared, List<List<Reading>> arguments) {
    List<Type> parameters = declared.parameters();
    for (int index = 0; index < arguments.size(); index++) {
      Type wanted = index < parameters.size() ? Types.referent(parameters.get(index)).bare() : null;
      boolean possible = wanted == null && declared.variadic();
      for (Reading reading : arguments.get(index)) {
        if (reading.isTuple()
            || wanted instanceof Type.Tuple
            || (wanted != null && Types.isPack(wanted))) {
          return true;
        }
        possible |= wanted != null && mayConvert(Types.referent(reading.type()).bare(), wanted);
      }
      if (!possible) {
        return false;
      }
    }
    return true;
  }

  private static boolean mayConvert(Type offered, Type wanted) {
    if (offered instanceof TypeVariable || wanted instanceof TypeVariable) {
      return true;
    }
    if (wanted instanceof Type.Instance instance) {
      return offered instanceof Type.Instance other
          ? other.aggregate() == instance.aggregate()
          : isTransparent(wanted);
    }
    if (wanted instanceof Basic) {
      return offered instanceof Basic || offered instanceof Enumeration;
    }
    return !(offered instanceof Type.Instance)
        && !(wanted instanceof Type.Pointer && offered instanceof Basic && offered != Basic.ZERO);
  }

  public static boolean isTransparent(Type type) {
    return type.bare() instanceof Type.Instance instance
        && instance.aggregate().isUnion()
        && Attribute.has(instance.aggregate().attributes(), "transparent_union");
  }

  public List<Match> match(Bindings start) {
    step(0, 0, start);
    return matches;
  }

  public Mismatch mismatch() {
    return mismatch;
  }

  private void step(int argument, int slot, Bindings bindings) {
    if (++steps > MAXIMUM_STEPS) {
      throw new Rejection(
          Diagnostic.error(at, Problem.TOO_MANY_ARGUMENT_MEANINGS, at)
              .withHint(Remark.CAST_OVERLOADED_ARGUMENTS));
    }
    if (argument == arguments.size()) {
      finish(slot, bindings);
      return;
    }
    for (Reading reading : worthTrying(arguments.get(argument), slot)) {
      int mark = pairings.size();
      Bindings result = bindings;
      int next = slot;
      for (Reading.Piece piece :
          takesWholeTuple(slot, bindings)
              ? List.of(new Reading.Piece(reading.type(), reading.lvalue()))
              : reading.pieces()) {
        result = result == null ? null : pair(argument, piece, next++, result);
      }
      if (result != null) {
        chosen.add(reading);
        step(argument + 1, next, result);
        chosen.removeLast();
      }
      pairings.subList(mark, pairings.size()).clear();
    }
  }

  private boolean takesWholeTuple(int slot, Bindings bindings) {
    Type wanted = slot < slots.size() ? Types.referent(slots.get(slot)).bare() : null;
    return wanted instanceof Type.Tuple
        || (wanted instanceof TypeVariable && bindings.apply(wanted) instanceof Type.Tuple);
  }

  /** Where no variable is involved, one argument's choice is independent of the others'. */
  private List<Reading> worthTrying(List<Reading> readings, int slot) {
    Type wanted = slot < slots.size() ? slots.get(slot) : null;
    if (readings.size() == 1 || (wanted == null ? pack != null : Types.isOpen(wanted))) {
      return readings;
    }
    var best = new ArrayList<Reading>();
    Cost least = null;
    for (Reading reading : readings) {
      if (reading.isTuple() || !reading.demands().isEmpty() || Types.isOpen(reading.type())) {
        return readings;
      }
      var piece = new Reading.Piece(reading.type(), reading.lvalue());
      Cost conversion =
          wanted != null && unify(wanted, piece, Bindings.EMPTY) == null
              ? null
              : conversion(piece, wanted, Bindings.EMPTY);
      Cost cost = conversion == null ? null : conversion.plus(reading.cost());
      if (cost != null && (least == null || cost.compareTo(least) < 0)) {
        best.clear();
        least = cost;
      }
      if (cost != null && cost.equals(least)) {
        best.add(reading);
      }
    }

    return best.isEmpty() ? readings.subList(0, 1) : best;
  }

  @Nullable
  private Bindings pair(int argument, Reading.Piece piece, int slot, Bindings bindings) {
    Type wanted = slot < slots.size() ? slots.get(slot) : null;
    pairings.add(new Pairing(argument, piece, wanted));
    if (wanted == null && pack == null && !type.variadic()) {
      return null;
    }
    Bindings result = wanted == null ? bindings : unify(wanted, piece, bindings);
    if (result == null || Types.isVoid(piece.type())) {
      fail(argument, piece.type(), bindings.apply(wanted == null ? Basic.INT : wanted));
      return null;
    }
    return result;
  }

  @Nullable
  private static Bindings unify(Type wanted, Reading.Piece piece, Bindings bindings) {
    return isTransparent(wanted)
        ? bindings
        : CommonTypes.loose(wanted, Conversions.offered(piece.type(), wanted), bindings);
  }

  private void fail(int argument, Type offered, Type wanted) {
    if (argument > mismatch.argument) {
      mismatch = new Mismatch(argument, offered, wanted);
    }
  }

  private void finish(int filled, Bindings start) {
    int missing = Math.max(0, slots.size() - filled);
    if (missing > optional) {
      return;
    }
    if (pack == null) {
      price(start, Cost.ZERO, missing);
      return;
    }
    List<Pairing> rest = pairings.subList(slots.size() - missing, pairings.size());
    int references = 0;
    for (Pairing pairing : rest) {
      references += Types.isReference(pairing.piece.type()) ? 1 : 0;
    }
    // A pack takes values. Keeping a reference costs more, so it happens only if an assertion needs
    // it.
    int choices =
        Types.isOpen(start.apply(pack)) ? 1 << Math.min(references, MAXIMUM_KEPT_REFERENCES) : 1;
    for (int kept = 0; kept < choices; kept++) {
      Type taken = packOf(rest, kept);
      Bindings bindings = CommonTypes.loose(pack, taken, start);
      if (bindings == null) {
        fail(arguments.size() - 1, taken, start.apply(pack));
      } else {
        price(bindings, Cost.POLYMORPHIC.plus(Cost.references(Integer.bitCount(kept))), missing);
      }
    }
  }

  /** Bit n of {@code kept} says whether the nth reference among the pieces stays one. */
  private static Type packOf(List<Pairing> rest, int kept) {
    var types = new ArrayList<Type>();
    int remaining = kept;
    for (Pairing pairing : rest) {
      Type type = pairing.piece.type();
      boolean isReference = Types.isReference(type);
      types.add(
          isReference && (remaining & 1) != 0 ? type : Types.decay(Types.referent(type)).bare());
      remaining >>= isReference ? 1 : 0;
    }
    return Unifier.packOf(types);
  }

  private void price(Bindings bindings, Cost base, int missing) {
    List<Type> packed = pack == null ? List.of() : Types.flatten(List.of(bindings.apply(pack)));
    Cost total = base;
    for (int index = 0; index < pairings.size(); index++) {
      Pairing pairing = pairings.get(index);
      Type wanted =
          pairing.slot != null || pack == null ? pairing.slot : packed.get(index - slots.size());
      Cost cost = conversion(pairing.piece, wanted, bindings);
      if (cost == null) {
        fail(
            pairing.argument, pairing.piece.type(), bindings.apply(Objects.requireNonNull(wanted)));
        return;
      }
      total =
          pairing.slot == null && pack != null
              ? total.plus(withoutReferences(cost))
              : total.plus(cost).plus(polymorphism(pairing, bindings));
    }
    matches.add(new Match(List.copyOf(chosen), bindings, total, missing));
  }

  private static Cost withoutReferences(Cost cost) {
    return cost.plus(Cost.references(-cost.references()));
  }

  /** A null parameter stands for {@code ...}. */
  @Nullable
  private static Cost conversion(Reading.Piece piece, @Nullable Type wanted, Bindings bindings) {
    Type offered = bindings.apply(piece.type());
    if (wanted == null) {
      return Types.isVoid(offered)
          ? null
          : Cost.UNSAFE.plus(Cost.references(Types.isReference(offered) ? 1 : 0));
    }
    Cost cost = Conversions.implicit(offered, piece.lvalue(), bindings.apply(wanted));
    if (cost == null
        && wanted instanceof Type.Reference(TypeVariable variable)
        && variable.admitsConst()) {
      return Conversions.implicit(Types.referent(offered), true, bindings.apply(wanted));
    }
    if (cost == null
        && isTransparent(wanted)
        && Conversions.acceptingField(offered, (Type.Instance) wanted.bare()) != null) {
      return Cost.SAFE;
    }
    return cost;
  }

  private Cost polymorphism(Pairing pairing, Bindings bindings) {
    Type wanted = pairing.slot;
    if (wanted == null) {
      return Cost.ZERO;
    }
    int bound = bindings.apply(pairing.piece.type()) == pairing.piece.type() ? 0 : 1;
    if (intrinsic) {
      return Cost.generic(bound, 0, 0);
    }
    return Cost.generic(
        bound + (bindings.apply(wanted) == wanted ? 0 : 1), 0, Specificity.of(wanted));
  }
}
