package boxwood.lower.copies;

import boxwood.diagnostics.Nullable;
import boxwood.diagnostics.Span;
import boxwood.lower.represent.Erasure;
import boxwood.typed.Term;
import boxwood.typed.Terms;
import boxwood.typed.Use;
import boxwood.typed.ValueFunctions;
import boxwood.typed.Variable;
import boxwood.types.Type;
import boxwood.types.Types;
import boxwood.types.ValueTypes;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Writes the terms that move a value bitwise. */
final class Moves {
  private final Callees callees;
  private final ValueFunctions functions;

  Moves(Callees callees, ValueFunctions functions) {
    this.callees = callees;
    this.functions = functions;
  }

  /** Whether the bits of an object of the type may go elsewhere. */
  static boolean isPossible(Type type) {
    return !Erasure.isErased(type)
        && !ValueTypes.isAnchored(type)
        && !(type.bare() instanceof Type.Array);
  }

  /**
   * Whether an assignment replaces all of an object. It passes over what is const, and goes through
   * a reference.
   */
  static boolean isAssignedWhole(Type type) {
    return (type.bare() instanceof Type.Instance instance
            && ValueTypes.isOpaque(instance.aggregate()))
        || ValueTypes.parts(type).stream()
            .allMatch(
                part -> !Types.isReference(part) && !Types.isConst(part) && isAssignedWhole(part));
  }

  /**
   * Moves from an object that can be named twice, and leaves it fit to be destroyed or assigned.
   * Null if that cannot be done.
   */
  @Nullable
  Term from(Term source, Term target) {
    var steps = new ArrayList<>(List.of(Terms.discard(Terms.store(target, source))));
    return isPossible(callees.typeOf(source)) && addEmptying(source, steps)
        ? Terms.sequence(steps, Terms.NOTHING)
        : null;
  }

  private boolean addEmptying(Term object, List<Term> steps) {
    Type type = callees.typeOf(object).bare();
    if (!callees.unit.contents().owns(type)) {
      return true;
    }
    if (type instanceof Type.Instance instance && ValueTypes.isOpaque(instance.aggregate())) {
      Use constructor = functions.constructor(instance);
      if (constructor != null) {
        steps.add(
            new Term.Call(
                Span.BUILT_IN,
                constructor,
                List.of(Terms.addressOf(new Type.Reference(type), object))));
      }
      return constructor != null;
    }
    List<Term> parts = partsOf(object);
    return parts != null
        && parts.stream().allMatch(part -> !isFrozen(part) && addEmptying(part, steps));
  }

  /** No assignment would fill it again. */
  private boolean isFrozen(Term part) {
    return part instanceof Term.Member member
        && Types.isConst(member.field().type())
        && callees.unit.contents().owns(callees.typeOf(part));
  }

  /**
   * Adds the tests of whether another object depends on this one's address, and tells whether they
   * cover all of it. They are needed for an object that other code can reach.
   */
  boolean addTiedTests(Term object, List<Term> tests) {
    Type type = callees.typeOf(object).bare();
    if (!callees.unit.contents().owns(type)) {
      return true;
    }
    if (type instanceof Type.Instance instance && ValueTypes.isOpaque(instance.aggregate())) {
      Term test = functions.tiedTest(instance.aggregate(), object);
      if (test != null) {
        tests.add(test);
      }
      return true;
    }
    List<Term> parts = partsOf(object);
    return parts != null && parts.stream().allMatch(part -> addTiedTests(part, tests));
  }

  static Term anyOf(List<Term> tests) {
    return tests.stream()
        .reduce((left, right) -> new Term.Logical(false, left, right))
        .orElseThrow();
  }

  /** Null for an array. Nothing constructs or destroys the members of a union. */
  @Nullable
  private List<Term> partsOf(Term object) {
    return switch (callees.typeOf(object).bare()) {
      case Type.Instance instance when instance.aggregate().isUnion() -> List.of();
      case Type.Instance instance ->
          instance.aggregate().fields().stream()
              .<Term>map(field -> new Term.Member(instance.typeOf(field), object, field))
              .toList();
      case Type.Tuple(List<Type> components) ->
          IntStream.range(0, components.size())
              .<Term>mapToObj(index -> new Term.Component(components.get(index), object, index))
              .toList();
      default -> null;
    };
  }

  /** A variable that holds the address of an object. */
  Variable pointerTo(Term object) {
    return Variable.automatic(
        callees.definition.at(),
        "place",
        new Type.Pointer(Types.unqualified(object.type())),
        callees.version.target().routine());
  }
}
