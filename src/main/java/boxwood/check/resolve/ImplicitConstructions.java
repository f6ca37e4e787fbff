package boxwood.check.resolve;

import boxwood.check.match.Reading;
import boxwood.check.scope.ClosureFunctions;
import boxwood.check.scope.LibraryItems;
import boxwood.check.state.Site;
import boxwood.diagnostics.Nullable;
import boxwood.diagnostics.Span;
import boxwood.syntax.tree.Operator;
import boxwood.typed.Routine;
import boxwood.typed.Term;
import boxwood.typed.Terms;
import boxwood.typed.Variable;
import boxwood.types.Attribute;
import boxwood.types.Basic;
import boxwood.types.Cost;
import boxwood.types.LibraryItem;
import boxwood.types.Type;
import boxwood.types.TypeVariable;
import boxwood.types.Types;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * The conversions that constructors marked {@code cfa_converts}, and those of {@code function} and
 * the trait objects, offer, to a call that has no reading without one.
 */
public final class ImplicitConstructions {
  private static final String MARK = "cfa_converts";

  private final Site site;
  private final Span at;

  public ImplicitConstructions(Site site, Span at) {
    this.site = site;
    this.at = at;
  }

  public static boolean isOffered(Routine routine) {
    return routine.operator() == Operator.CONSTRUCT
        && routine.enclosing() == null
        && routine.type().forall().isEmpty()
        && routine.type().parameters().size() == 2
        && Attribute.has(routine.annotations().attributes(), MARK);
  }

  /**
   * The arguments with their converted readings too, or null if there are none. What is being built
   * or changed is never converted.
   */
  @Nullable
  List<List<Reading>> addTo(List<List<Reading>> arguments, @Nullable Operator operator) {
    var all = new ArrayList<>(arguments);
    boolean found = false;
    boolean changesFirst =
        operator != null
            && (Operator.isLifetime(operator) || operator.isAssignment() || operator.isStep());
    for (int index = changesFirst ? 1 : 0; index < arguments.size(); index++) {
      // Other operators would make a condition, for instance, of anything that can be held.
      boolean holds =
          operator == null || operator == Operator.CALL || Operator.isLifetime(operator);
      List<Reading> converted =
          holds ? of(arguments.get(index)) : byMarkedConstructors(arguments.get(index));
      if (!converted.isEmpty()) {
        found = true;
        all.set(index, Stream.concat(arguments.get(index).stream(), converted.stream()).toList());
      }
    }
    return found ? all : null;
  }

  /**
   * The arguments with an int for each 0 and 1, or null if there are none. A type variable would
   * take their own types, as in {@code new(1, 2)}, where its assertions or its context want an int.
   */
  @Nullable
  static List<List<Reading>> withIntegers(List<List<Reading>> arguments) {
    List<List<Reading>> all = null;
    for (int index = 0; index < arguments.size(); index++) {
      Reading reading = arguments.get(index).getFirst();
      if (reading.type() instanceof Basic basic && basic.isUnit()) {
        all = all == null ? new ArrayList<>(arguments) : all;
        all.set(
            index,
            List.of(
                reading.derive(
                    Basic.INT, false, Cost.UNSAFE, term -> Terms.cast(Basic.INT, term))));
      }
    }
    return all;
  }

  public List<Reading> of(List<Reading> readings) {
    List<Reading> converted = byMarkedConstructors(readings);
    if (!site.scope().tags().implicitHolders().isEmpty()) {
      readings.forEach(reading -> addHolders(reading, converted));
    }
    return converted;
  }

  private List<Reading> byMarkedConstructors(List<Reading> readings) {
    var converted = new ArrayList<Reading>(0);
    for (Type.Function constructor : site.scope().tags().conversions()) {
      Type made = Types.referent(constructor.parameters().getFirst()).bare();
      if (readings.stream()
          .noneMatch(reading -> Types.referent(reading.type()).bare().equals(made))) {
        for (Reading reading : readings) {
          if (isSource(reading.type(), constructor.parameters().getLast())) {
            converted.add(reading.derive(made, false, Cost.UNSAFE, term -> construct(made, term)));
          }
        }
      }
    }
    return converted;
  }

  /**
   * A callable may become a {@code function}, best of its own signature, and an object a {@code
   * dynamic_ref}, or else a {@code dynamic}.
   */
  private void addHolders(Reading reading, List<Reading> converted) {
    Type source = Types.referent(reading.type()).bare();
    Type own = ownFunction(source);
    var holders = new LinkedHashSet<>(site.scope().tags().implicitHolders());
    if (own != null) {
      holders.add(own);
    }
    for (Type holder : holders) {
      if (!holder.equals(source)
          && !Types.isOpen(source)
          && !Types.mentions(holder, this::isForeignVariable)
          && makes(holder, reading)) {
        Cost cost = holder.equals(own) ? Cost.UNSAFE : Cost.UNSAFE.plus(Cost.UNSAFE);
        cost = Types.isItem(holder, LibraryItem.DYNAMIC) ? cost.plus(Cost.UNSAFE) : cost;
        converted.add(reading.derive(holder, false, cost, term -> construct(holder, term)));
      }
    }
  }

  @Nullable
  private Type ownFunction(Type callable) {
    Type.Function signature = Types.functionIn(callable);
    ClosureFunctions closure =
        callable instanceof Type.Instance instance
            ? site.scope().tags().tagOf(instance.aggregate()).closure()
            : null;
    if (closure != null) {
      Type.Function call = Objects.requireNonNull(closure.call().callable());
      signature =
          new Type.Function(call.result(), call.parameters().subList(1, call.parameters().size()));
    }
    LibraryItems items = site.scope().items();
    return signature == null
            || signature.variadic()
            || !signature.forall().isEmpty()
            || !items.has(LibraryItem.FUNCTION)
        ? null
        : new Type.Instance(items.struct(at, LibraryItem.FUNCTION), List.of(signature));
  }

  private boolean isForeignVariable(Type part) {
    return part instanceof TypeVariable && !site.frame().typeVariables().contains(part);
  }

  private boolean makes(Type holder, Reading source) {
    List<Reading> object = List.of(Reading.of(holder, true, _ -> Terms.NOTHING));
    return new Calls(site, at)
        .asWritten(Operator.CONSTRUCT.identifier(), List.of(object, List.of(source)), null)
        .holds();
  }

  /** No other conversion comes first, so a null pointer never becomes a string. */
  private static boolean isSource(Type written, Type parameter) {
    Type given = Types.decay(Types.referent(written)).bare();
    Type wanted = Types.referent(parameter).bare();
    return given.equals(wanted)
        || (given instanceof Type.Pointer(Type from)
            && wanted instanceof Type.Pointer(Type to)
            && from.bare().equals(to.bare()));
  }

  private Term construct(Type type, Term source) {
    var lifetimes = new LifetimeCalls(site, at);
    Variable variable = site.frame().local(at, "converted", type);
    return site.frame()
        .temporary(
            variable,
            null,
            lifetimes.construct(new Term.Load(variable), List.of(List.of(Reading.of(source)))),
            lifetimes.destructor(type));
  }
}
