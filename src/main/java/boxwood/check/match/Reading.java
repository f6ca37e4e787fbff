package boxwood.check.match;

import boxwood.check.scope.Entry;
import boxwood.diagnostics.Diagnostic;
import boxwood.diagnostics.Nullable;
import boxwood.diagnostics.Problem;
import boxwood.diagnostics.Rejection;
import boxwood.diagnostics.Remark;
import boxwood.diagnostics.Span;
import boxwood.typed.Term;
import boxwood.typed.Terms;
import boxwood.types.Bindings;
import boxwood.types.Cost;
import boxwood.types.Field;
import boxwood.types.Forall;
import boxwood.types.Substitution;
import boxwood.types.Type;
import boxwood.types.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * One interpretation of an expression. Its term is built only if it wins, and then once.
 *
 * @param type with references and before decay; it may hold open variables
 * @param own the cost of the outermost call or conversion alone, which breaks ties
 * @param bindings empty, but for a reading that is yet to be pruned
 * @param demands clauses whose assertions are yet to be satisfied
 */
public record Reading(
    Type type,
    boolean lvalue,
    Cost cost,
    Cost own,
    Bindings bindings,
    List<Demand> demands,
    Origin origin,
    Builder builder) {

  /** Builds a term, given what the enclosing expressions made of its open variables. */
  public interface Builder {
    public Term build(Substitution outcome);
  }

  /**
   * @param entry the declaration that the outermost name or call stands for
   * @param deleted whether the expression uses any deleted declaration
   * @param operands the arguments of a call, or without an entry, the components of a tuple
   * @param field the member that the expression selects
   */
  public record Origin(
      @Nullable Entry entry, boolean deleted, List<Reading> operands, @Nullable Field field) {
    public static final Origin NONE = new Origin(null, false, List.of());

    private Origin(@Nullable Entry entry, boolean deleted, List<Reading> operands) {
      this(entry, deleted, operands, null);
    }

    private Origin settled(Bindings solved) {
      var known = new ArrayList<Reading>(operands.size());
      for (Reading operand : operands) {
        Type type = solved.apply(operand.type);
        known.add(
            type == operand.type
                ? operand
                : operand.derive(type, operand.lvalue, Cost.ZERO, term -> term));
      }
      return new Origin(entry, deleted, known, field);
    }
  }

  /** A clause and the arguments that it is used with. */
  public record Demand(Forall clause, List<Type> arguments) {}

  public static Reading of(Term term) {
    return of(term.type(), Terms.isLvalue(term), _ -> term);
  }

  public static Reading of(Type type, boolean lvalue, Builder builder) {
    return new Reading(
        type, lvalue, Cost.ZERO, Cost.ZERO, Bindings.EMPTY, List.of(), Origin.NONE, builder);
  }

  /** The reading of a name that is not a function. */
  public static Reading of(Entry entry, boolean lvalue, Builder builder) {
    var origin = new Origin(entry, entry.isDeleted(), List.of());
    return new Reading(
        entry.type(), lvalue, Cost.ZERO, Cost.ZERO, Bindings.EMPTY, List.of(), origin, builder);
  }

  /** A reading made of others, whose costs and demands it takes on. */
  public static Reading combining(
      List<Reading> operands,
      Type type,
      boolean lvalue,
      Cost own,
      Bindings bindings,
      Builder builder) {
    Cost cost = own;
    List<Demand> demands = List.of();
    boolean deleted = false;
    for (Reading operand : operands) {
      cost = cost.plus(operand.cost);
      deleted |= operand.origin.deleted;
      demands = join(demands, operand.demands);
    }
    Entry entry = operands.size() == 1 ? operands.getFirst().origin.entry : null;
    return new Reading(
        type, lvalue, cost, own, bindings, demands, new Origin(entry, deleted, List.of()), builder);
  }

  private static List<Demand> join(List<Demand> first, List<Demand> second) {
    if (first.isEmpty() || second.isEmpty()) {
      return first.isEmpty() ? second : first;
    }
    var all = new ArrayList<>(first);
    all.addAll(second);
    return all;
  }

  public Term build(Substitution outcome) {
    return builder.build(outcome);
  }

  /** Builds a winner, in which no variable may be left undetermined. */
  public Term term(Span at) {
    return build(
        variable -> {
          Type chosen = Substitution.UNSIZED_AS_VOID.lookup(variable);
          if (chosen != null || !variable.isOpen()) {
            return chosen;
          }
          throw new Rejection(
              Diagnostic.error(at, Problem.UNDETERMINED_TYPE, at, variable.name())
                  .withHint(Remark.CAST_THE_RESULT));
        });
  }

  /** The reading of something done to this one. */
  public Reading derive(Type newType, boolean isLvalue, Cost extra, UnaryOperator<Term> step) {
    return new Reading(
        newType,
        isLvalue,
        cost.plus(extra),
        own,
        bindings,
        demands,
        new Origin(origin.entry, origin.deleted, List.of()),
        outcome -> step.apply(build(outcome)));
  }

  public Reading withBuilder(Builder other) {
    return new Reading(type, lvalue, cost, own, bindings, demands, origin, other);
  }

  public Reading withOrigin(@Nullable Entry entry, List<Reading> operands) {
    boolean deleted = origin.deleted || (entry != null && entry.isDeleted());
    return new Reading(
        type, lvalue, cost, own, bindings, demands, new Origin(entry, deleted, operands), builder);
  }

  public Reading selecting(Field field) {
    var member = new Origin(origin.entry, origin.deleted, origin.operands, field);
    return new Reading(type, lvalue, cost, own, bindings, demands, member, builder);
  }

  public Reading demanding(Forall clause, List<Type> arguments) {
    if (clause.assertions().isEmpty()) {
      return this;
    }
    return new Reading(
        type,
        lvalue,
        cost,
        own,
        bindings,
        join(demands, List.of(new Demand(clause, arguments))),
        origin,
        builder);
  }

  /**
   * The reading with these bindings applied for good, and only {@code remaining} still to satisfy.
   */
  public Reading settled(Bindings solved, List<Demand> remaining) {
    if (solved == Bindings.EMPTY) {
      return remaining == demands
          ? this
          : new Reading(type, lvalue, cost, own, solved, remaining, origin, builder);
    }
    var open = new ArrayList<Demand>();
    for (Demand demand : remaining) {
      open.add(new Demand(demand.clause, solved.apply(demand.arguments)));
    }
    return new Reading(
        solved.apply(type),
        lvalue,
        cost,
        own,
        Bindings.EMPTY,
        open,
        origin.settled(solved),
        outer ->
            build(
                variable -> {
                  Type found = solved.lookup(variable);
                  if (found != null) {
                    return outer.apply(found);
                  }
                  return variable.isOpen() ? outer.lookup(variable) : null;
                }));
  }

  public boolean isTuple() {
    return Types.referent(type).bare() instanceof Type.Tuple;
  }

  /** An argument, or one leaf of a tuple argument. */
  public record Piece(Type type, boolean lvalue) {}

  public List<Piece> pieces() {
    if (!isTuple()) {
      return List.of(new Piece(type, lvalue));
    }
    var pieces = new ArrayList<Piece>();
    if (origin.entry == null && !origin.operands.isEmpty()) {
      for (Reading component : origin.operands) {
        pieces.addAll(component.pieces());
      }
      return pieces;
    }
    Type tuple = Types.referent(type);
    for (Type leaf : Types.flatten(List.of(tuple))) {
      pieces.add(new Piece(Terms.memberType(leaf, tuple), lvalue || Types.isReference(type)));
    }
    return pieces;
  }

  private static final int MAXIMUM_COMBINATIONS = 4096;

  /** Every way to take one reading from each list. */
  public static List<List<Reading>> combinations(Span at, List<List<Reading>> choices) {
    List<List<Reading>> combinations = List.of(List.of());
    for (List<Reading> readings : choices) {
      if (combinations.size() * readings.size() > MAXIMUM_COMBINATIONS) {
        throw new Rejection(
            Diagnostic.error(at, Problem.TOO_MANY_MEANINGS, at)
                .withHint(Remark.CAST_OVERLOADED_PARTS));
      }
      var longer = new ArrayList<List<Reading>>();
      for (List<Reading> start : combinations) {
        for (Reading reading : readings) {
          var combination = new ArrayList<>(start);
          combination.add(reading);
          longer.add(combination);
        }
      }
      combinations = longer;
    }
    return combinations;
  }
}
