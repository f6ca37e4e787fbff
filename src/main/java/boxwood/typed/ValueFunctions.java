package boxwood.typed;

import boxwood.diagnostics.Nullable;
import boxwood.diagnostics.Span;
import boxwood.syntax.tree.Operator;
import boxwood.types.Aggregate;
import boxwood.types.Attribute;
import boxwood.types.Substitution;
import boxwood.types.Type;
import boxwood.types.TypeVariable;
import boxwood.types.Types;
import boxwood.types.ValueTypes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The functions of marked value types that a move calls, although the program names them nowhere.
 */
public final class ValueFunctions {
  /**
   * Marks {@code bool f(const S &)}, which tells whether another object depends on this one's
   * address.
   */
  private static final String TIED = "cfa_tied";

  private final Map<Aggregate, List<Routine>> constructors = new HashMap<>();
  private final Map<Aggregate, Routine> tiedTests = new HashMap<>();

  /**
   * Takes note of a function that is declared at file scope, and tells whether it is one of these.
   */
  public boolean consider(Routine routine) {
    Type.Function type = routine.type();
    if (type.parameters().size() != 1
        || !type.forall().assertions().isEmpty()
        || !(Types.referent(type.parameters().getFirst()).bare() instanceof Type.Instance object)
        || !ValueTypes.isMarked(object.aggregate())) {
      return false;
    }
    if (routine.operator() == Operator.CONSTRUCT) {
      return constructors.computeIfAbsent(object.aggregate(), _ -> new ArrayList<>()).add(routine);
    }
    boolean isTest =
        Attribute.has(routine.annotations().attributes(), TIED) && type.forall().isEmpty();
    if (isTest) {
      tiedTests.put(object.aggregate(), routine);
    }
    return isTest;
  }

  /** The type's default constructor, if it has one that asks nothing of the type's arguments. */
  @Nullable
  public Use constructor(Type.Instance type) {
    for (Routine routine : constructors.getOrDefault(type.aggregate(), List.of())) {
      var pattern = (Type.Instance) Types.referent(routine.type().parameters().getFirst()).bare();
      List<TypeVariable> variables = routine.type().forall().variables();
      if (pattern.arguments().containsAll(variables)) {
        List<Type> arguments =
            variables.stream()
                .map(variable -> type.arguments().get(pattern.arguments().indexOf(variable)))
                .toList();
        if (Substitution.of(variables, arguments).apply(pattern).equals(type)) {
          return new Use(routine, arguments, List.of());
        }
      }
    }
    return null;
  }

  /** The test of whether another object depends on this one's address, if its struct has one. */
  @Nullable
  public Term tiedTest(Aggregate aggregate, Term object) {
    Routine test = tiedTests.get(aggregate);
    return test == null
        ? null
        : new Term.Call(
            Span.BUILT_IN,
            new Use(test),
            List.of(Terms.addressOf(test.type().parameters().getFirst(), object)));
  }
}
