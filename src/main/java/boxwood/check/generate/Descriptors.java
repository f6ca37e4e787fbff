package boxwood.check.generate;

import boxwood.check.resolve.Calls;
import boxwood.check.resolve.LifetimeCalls;
import boxwood.check.scope.Entry;
import boxwood.check.state.Site;
import boxwood.check.terms.GeneratedRoutine;
import boxwood.diagnostics.Nullable;
import boxwood.diagnostics.Span;
import boxwood.typed.Term;
import boxwood.typed.Terms;
import boxwood.types.Aggregate;
import boxwood.types.Assertion;
import boxwood.types.Basic;
import boxwood.types.Enumeration;
import boxwood.types.Forall;
import boxwood.types.LibraryItem;
import boxwood.types.Lineage;
import boxwood.types.Qualifiers;
import boxwood.types.Type;
import boxwood.types.TypePattern;
import boxwood.types.TypeVariable;
import boxwood.types.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Satisfies the assertions behind the traits {@code described} and {@code extends}, which {@code
 * <bits/type_info.hfa>} declares.
 */
public final class Descriptors {

  private Descriptors() {}

  /** {@code type_of(type)} */
  public static Term of(Site site, Span at, Type type) {
    return new Calls(site, at)
        .call(LibraryItem.DESCRIPTOR, List.of(Terms.cast(new Type.Pointer(type), Terms.ZERO)));
  }

  /**
   * Not every table has a type's identity, so a function that asks for one is specialized where it
   * can be.
   */
  public static Term identity(Site site, Span at, Type type) {
    if (Types.mentionsVariable(type)) {
      site.needConcreteTypes(at, null);
    }
    return new Term.TypeIdentity(type.bare());
  }

  private static Entry identifier(Site home, String name, Type identified) {
    var type = new Type.Function(Types.STRING, List.of(new Type.Pointer(identified)));
    return new GeneratedRoutine(home, Span.BUILT_IN, name, type)
        .entry(
            type,
            (body, _) ->
                GeneratedRoutine.finishWith(
                    body, Span.BUILT_IN, identity(body, Span.BUILT_IN, identified)),
            _ -> {});
  }

  /** The function for these operands, which are pointers to the types in question; null if none. */
  @Nullable
  static Entry entry(Site site, String name, List<List<Type>> operands) {
    Map<List<Type>, Entry> made = site.shared().descriptors();
    var targets = new ArrayList<Type>();
    for (List<Type> operand : operands) {
      if (!(Types.referent(operand.getFirst()).bare() instanceof Type.Pointer(Type target))
          || Types.isOpen(target)) {
        return null;
      }

      targets.add(target);
    }
    if (site.scope().items().isNamed(LibraryItem.EXTENDS, name)) {
      boolean holds =
          targets.size() == 2 && Lineage.distance(stored(targets.get(0)), targets.get(1)) >= 0;
      return holds ? made.computeIfAbsent(targets, _ -> proof(site, name, targets)) : null;
    }
    if (site.scope().items().isNamed(LibraryItem.LEAF, name)) {
      boolean holds = targets.size() == 2 && isOwnedWhole(site, targets.get(0), targets.get(1));
      return holds
          ? SuppliedFunctions.of(
                  site, name, new Type.Tuple(targets), home -> List.of(proof(home, name, targets)))
              .getFirst()
          : null;
    }
    if (site.scope().items().isNamed(LibraryItem.IDENTITY, name)) {
      Type type = targets.getFirst();
      return SuppliedFunctions.of(site, name, type, home -> List.of(identifier(home, name, type)))
          .getFirst();
    }
    boolean describable =
        targets.size() == 1
            && !(targets.getFirst().bare() instanceof TypeVariable)
            && !TypePattern.isStandIn(targets.getFirst());
    return describable
        ? made.computeIfAbsent(targets, _ -> describer(site, name, targets.getFirst()))
        : null;
  }

  /** Whether an owning pointer to {@code target} takes the value by moving it. */
  private static boolean isOwnedWhole(Site site, Type value, Type target) {
    return Lineage.isAbstract(target)
        ? Lineage.distance(value, target) > 0
        : value.equals(target)
            && value instanceof Type.Instance
            && !new LifetimeCalls(site, Span.BUILT_IN).canCopy(value);
  }

  /** An object that is made from the literal 0 or 1 is an int, as one made from 2 is. */
  static Type stored(Type type) {
    return type.bare() instanceof Basic basic && basic.isUnit() ? Basic.INT : type;
  }

  /** That the function exists is all that matters. */
  private static Entry proof(Site site, String name, List<Type> targets) {
    var pattern = new TypePattern(new Type.Tuple(targets));
    List<Type> parameters =
        ((Type.Tuple) pattern.type()).components().stream().<Type>map(Type.Pointer::new).toList();
    var type =
        new Type.Function(
            new Forall(pattern.variables(), List.of()), Basic.VOID, parameters, false);
    return new GeneratedRoutine(site.atFileScope(), Span.BUILT_IN, name, type)
        .entry(type, (_, _) -> {}, _ -> {});
  }

  private static Entry describer(Site site, String name, Type described) {
    var pattern = new TypePattern(described);
    Aggregate info = site.scope().items().struct(Span.BUILT_IN, LibraryItem.TYPE_INFO);
    Type result = new Type.Pointer(Types.qualify(info.self(), Qualifiers.CONST));
    var assertions = new ArrayList<Assertion>();
    for (TypeVariable variable : pattern.variables()) {
      if (variable.kind() != TypeVariable.Kind.DIMENSION) {
        assertions.add(
            new Assertion(
                Span.BUILT_IN,
                name,
                new Type.Function(result, List.of(new Type.Pointer(variable))),
                "described"));
      }
    }
    var type =
        new Type.Function(
            new Forall(pattern.variables(), assertions),
            result,
            List.of(new Type.Pointer(pattern.type())),
            false);
    boolean isLocal =
        Types.mentions(
            pattern.type(),
            part ->
                (part instanceof Type.Instance instance && instance.aggregate().isLocal())
                    || (part instanceof Enumeration enumeration && enumeration.isLocal()));
    Site home = isLocal ? site : site.atFileScope();
    Span at =
        pattern.type().bare() instanceof Type.Instance instance
            ? instance.aggregate().at()
            : info.at();
    var synthesis = new GeneratedRoutine(home, at, name, type);
    // The functions are those visible at the end of the unit, so a type can hold an allocatable of
    // itself.
    site.agenda()
        .defer(
            synthesis.routine(),
            () -> {
              if (stored(described) == described) {
                new DescriptorBodies(home, at, pattern, result).define(synthesis);
              } else {
                synthesis.define(
                    (body, _) ->
                        GeneratedRoutine.finishWith(body, at, of(body, at, stored(described))));
              }
            });
    return Entry.of(Entry.Kind.GENERATED, synthesis.routine(), type);
  }
}
