package boxwood.check.resolve;

import boxwood.check.match.Reading;
import boxwood.check.scope.Entry;
import boxwood.check.scope.Satisfaction;
import boxwood.check.scope.ScopeMemory;
import boxwood.check.scope.Unmet;
import boxwood.check.scope.Witness;
import boxwood.check.state.Site;
import boxwood.diagnostics.Diagnostic;
import boxwood.diagnostics.Limits;
import boxwood.diagnostics.Nullable;
import boxwood.diagnostics.Problem;
import boxwood.diagnostics.Rejection;
import boxwood.diagnostics.Remark;
import boxwood.diagnostics.Span;
import boxwood.syntax.tree.Operator;
import boxwood.typed.Use;
import boxwood.types.Assertion;
import boxwood.types.Basic;
import boxwood.types.Bindings;
import boxwood.types.Cost;
import boxwood.types.Forall;
import boxwood.types.Substitution;
import boxwood.types.Type;
import boxwood.types.Types;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Finds declarations for assertions, in the scope of the call.
 *
 * <p>It works in two steps. <em>Inference</em> searches for bindings of the variables that the
 * arguments left open: under {@code forall(I, E | { E & *?(I); })} with {@code I = int *}, the only
 * match binds {@code E = int}. A <em>closed</em> assertion, which has no open variable, is then
 * looked up: the cheapest matching declaration whose own assertions hold is its witness. Closed
 * results are remembered until the scope changes, so a repeated subgoal costs one lookup.
 */
public final class AssertionSolver {
  static final int MAXIMUM_DEPTH = 256;

  /**
   * Guesses, unlike forced steps, multiply; a search this many guesses deep is going in circles.
   */
  private static final int MAXIMUM_GUESSES = 8;

  private static final int MAXIMUM_STEPS = 100_000;

  private record Goal(Assertion assertion, int depth) {}

  private record Solution(Bindings bindings, Cost cost, Cost nestedCost) {
    Solution plus(Goal goal, Cost own, Cost nested) {
      return goal.depth == 0
          ? new Solution(bindings, cost.plus(own), nestedCost.plus(nested))
          : new Solution(bindings, cost, nestedCost.plus(own).plus(nested));
    }

    int compareCost(Solution other) {
      int order = cost.compareTo(other.cost);
      return order != 0 ? order : nestedCost.compareTo(other.nestedCost);
    }
  }

  /** The ways to satisfy some clauses. */
  static final class Inference {
    private final List<Type> arguments = new ArrayList<>();
    private final List<Solution> solutions = new ArrayList<>();
    private boolean blocked;
    private int unmetDepth;
    @Nullable private Unmet unmet;

    /** Whether the search needs a type that only the enclosing expression can give. */
    boolean blocked() {
      return blocked && solutions.isEmpty();
    }

    /** Whether each solution needs a witness that only fits through a forwarder. */
    boolean isStrained() {
      for (Solution solution : solutions) {
        if (solution.cost.unsafe() == 0) {
          return false;
        }
      }
      return !solutions.isEmpty();
    }

    Unmet unmet() {
      return Objects.requireNonNull(unmet);
    }

    /** What a caller has asked for says more than what some candidate for it needs. */
    private void fail(Goal goal, Unmet reason) {
      if (unmet == null || goal.depth < unmetDepth) {
        unmet = reason;
        unmetDepth = goal.depth;
      }
    }

    /** The cheapest solutions for each type that they make of {@code result}. */
    List<Bindings> cheapestFor(Type result) {
      if (solutions.size() == 1) {
        return List.of(solutions.getFirst().bindings);
      }
      solutions.sort(Solution::compareCost);
      var best = new HashMap<Type, Solution>();
      var seen = new HashSet<List<Type>>();
      var kept = new ArrayList<Bindings>();
      for (Solution solution : solutions) {
        Solution first = best.computeIfAbsent(solution.bindings.apply(result), _ -> solution);
        if (first.compareCost(solution) == 0 && seen.add(solution.bindings.apply(arguments))) {
          kept.add(solution.bindings);
        }
      }
      return kept;
    }
  }

  private final Site site;
  private final Span at;
  private final ScopeMemory memory;
  private final List<Assertion> active = new ArrayList<>();
  private int steps;

  /** The shallowest active goal that a cycle or the depth limit has led back to. */
  private int reliedOn = Integer.MAX_VALUE;

  public AssertionSolver(Site site, Span at) {
    this.site = site;
    this.at = at;
    this.memory = site.scope().memory();
  }

  Inference infer(List<Reading.Demand> demands, Bindings bindings) {
    var inference = new Inference();
    var goals = new ArrayList<Goal>();
    for (Reading.Demand demand : demands) {
      List<Type> arguments = bindings.apply(demand.arguments());
      inference.arguments.addAll(arguments);
      if (demands.size() > 1 || !memory.witnesses(demand.clause()).containsKey(arguments)) {
        addGoals(demand.clause(), arguments, 0, goals);
      }
    }
    search(goals, new Solution(bindings, Cost.ZERO, Cost.ZERO), 0, inference);
    return inference;
  }

  private static void addGoals(Forall clause, List<Type> arguments, int depth, List<Goal> goals) {
    for (Assertion assertion :
        Substitution.of(clause.variables(), arguments).applyToAssertions(clause.assertions())) {
      goals.add(new Goal(assertion, depth));
    }
  }

  /** The witnesses of a clause that inference has accepted, for its final arguments. */
  public List<Use> witnesses(Forall clause, List<Type> arguments) {
    if (clause.assertions().isEmpty()) {
      return List.of();
    }
    List<Witness> found = memory.witnesses(clause).get(arguments);
    if (found == null) {
      found = new ArrayList<>();
      Unmet unmet = collect(clause, arguments, found);
      if (unmet != null) {
        throw new Rejection(
            Diagnostic.error(at, Problem.UNMET_ASSERTION, at, unmet.summary())
                .withNotes(unmet.notes()));
      }
      // Inference passes over what is remembered here, and must see a strained witness each time.
      if (found.stream()
          .allMatch(witness -> witness.cost().unsafe() == 0 && !witness.isDeleted())) {
        memory.witnesses(clause).put(arguments, found);
      }
    }
    return WitnessUses.of(found, site, at);
  }

  @Nullable
  private Unmet collect(Forall clause, List<Type> arguments, List<Witness> found) {
    for (Assertion assertion :
        Substitution.of(clause.variables(), arguments).applyToAssertions(clause.assertions())) {
      Satisfaction result = solve(assertion);
      if (result.witness() == null) {
        return Objects.requireNonNull(result.unmet()).about(assertion);
      }
      found.add(result.witness());
    }
    return null;
  }

  private void search(List<Goal> goals, Solution start, int guesses, Inference inference) {
    count(1 + goals.size());
    Solution solution = start;
    var open = new ArrayList<Goal>();
    for (Goal goal : goals) {
      Assertion assertion = goal.assertion.withType(start.bindings.apply(goal.assertion.type()));
      if (Types.parts(assertion.type()) > Limits.TYPE_PARTS) {
        // The last is one that the program wrote.
        Assertion growing = goals.getLast().assertion;
        throw new Rejection(
            Diagnostic.error(at, Problem.ASSERTIONS_TOO_LARGE, at, Limits.TYPE_PARTS)
                .withNote(growing.at(), Remark.ASSERTED_EVER_LARGER, growing.name()));
      }
      if (Types.isOpen(assertion.type())) {
        open.add(new Goal(assertion, goal.depth));
        continue;
      }
      Satisfaction result = solve(assertion);
      if (result.witness() == null) {
        inference.fail(goal, Objects.requireNonNull(result.unmet()).about(assertion));
        return;
      }
      // A function that needs a deleted one is the last resort, as one that needs a forwarder is.
      Cost cost =
          result
              .witness()
              .cost()
              .plus(goal.depth == 0 && result.witness().isDeleted() ? Cost.UNSAFE : Cost.ZERO);
      solution = solution.plus(goal, cost, result.witness().nestedCost());
    }
    if (open.isEmpty()) {
      inference.solutions.add(solution);
    } else {
      branch(open, solution, guesses, inference);
    }
  }

  /** Tries each match of the open goal that has the fewest. */
  private void branch(List<Goal> open, Solution solution, int guesses, Inference inference) {
    Goal chosen = null;
    List<WitnessCandidates.Match> fewest = List.of();
    for (int index = 0; index < open.size() && (chosen == null || fewest.size() > 1); index++) {
      Goal goal = open.get(index);
      memory.noteLookup(goal.assertion.name(), goal.assertion.type());
      if (WitnessCandidates.canEnumerate(site, goal.assertion) && !waits(goal, open)) {
        List<WitnessCandidates.Match> matches =
            new WitnessCandidates(site, goal.assertion).all(solution.bindings);
        if (chosen == null || matches.size() < fewest.size()) {
          chosen = goal;
          fewest = matches;
        }
      }
    }
    if (chosen == null) {
      inference.blocked = true;
      inference.fail(open.getFirst(), Unmet.of(open.getFirst().assertion, Unmet.Reason.UNINFERRED));
      return;
    }
    int guessed = guesses + (fewest.size() > 1 ? 1 : 0);
    if (fewest.isEmpty() || chosen.depth >= MAXIMUM_DEPTH || guessed > MAXIMUM_GUESSES) {
      inference.fail(
          chosen,
          Unmet.of(
              chosen.assertion, fewest.isEmpty() ? Unmet.Reason.MISSING : Unmet.Reason.TOO_DEEP));
      return;
    }
    open.remove(chosen);
    // The first failure is the one reported, and that of a catch-all tells nothing.
    fewest.sort(
        (one, other) -> Boolean.compare(one.entry().isCatchAll(), other.entry().isCatchAll()));
    for (WitnessCandidates.Match match : fewest) {
      count(open.size());
      var goals = new ArrayList<>(open);
      addGoals(match.clause(), match.arguments(), chosen.depth + 1, goals);
      search(
          goals,
          new Solution(match.bindings(), solution.cost, solution.nestedCost)
              .plus(chosen, match.cost(), Cost.ZERO),
          guessed,
          inference);
    }
  }

  /** A callable converts its arguments, so it says what they are only if nothing else does. */
  private static boolean waits(Goal goal, List<Goal> open) {
    return isCall(goal.assertion)
        && !lacksOnlyResult(goal)
        && open.stream().anyMatch(AssertionSolver::lacksOnlyResult);
  }

  private static boolean isCall(Assertion assertion) {
    return assertion.name().equals(Operator.CALL.identifier());
  }

  private static boolean lacksOnlyResult(Goal goal) {
    return goal.assertion.type() instanceof Type.Function function
        && !function.parameters().isEmpty()
        && function.parameters().stream().noneMatch(Types::isOpen);
  }

  private void count(int more) {
    steps += more;
    if (steps > MAXIMUM_STEPS) {
      throw new Rejection(
          Diagnostic.error(at, Problem.TOO_MANY_STEPS, at, MAXIMUM_STEPS)
              .withHint(Remark.LOOK_FOR_GROWING_ASSERTION));
    }
  }

  /** Looks up a closed assertion. */
  public Satisfaction solve(Assertion assertion) {
    Map<Type, Satisfaction> results = memory.assertions(assertion.name());
    Satisfaction result = results.get(assertion.type());
    if (result != null) {
      return result;
    }
    count(1);
    int depth = active.size();
    for (int index = 0; index < depth; index++) {
      if (active.get(index).name().equals(assertion.name())
          && active.get(index).type().equals(assertion.type())) {
        reliedOn = Math.min(reliedOn, index);
        return Satisfaction.failure(Unmet.of(assertion, Unmet.Reason.CIRCULAR));
      }
    }
    if (depth >= MAXIMUM_DEPTH) {
      throw new Rejection(
          Diagnostic.error(at, Problem.ASSERTIONS_TOO_DEEP, at, MAXIMUM_DEPTH)
              .withNote(assertion.at(), Remark.ASSERTED_EVER_LARGER, assertion.name()));
    }
    active.add(assertion);
    result = choose(assertion);
    active.removeLast();
    // A failure that a cycle through an outer goal caused may not be one when asked afresh.
    if (result.witness() != null || reliedOn >= depth) {
      results.put(assertion.type(), result);
    }
    reliedOn = reliedOn >= depth ? Integer.MAX_VALUE : reliedOn;
    return result;
  }

  private Satisfaction choose(Assertion assertion) {
    memory.noteLookup(assertion.name(), assertion.type());
    var candidates = new WitnessCandidates(site, assertion);
    Satisfaction exact =
        cheapest(assertion, candidates.matching(Bindings.EMPTY, WitnessCandidates.Fit.EXACT));
    if (exact.unmet() == null || exact.unmet().reason() == Unmet.Reason.AMBIGUOUS) {
      return exact;
    }
    Satisfaction near =
        cheapest(assertion, candidates.matching(Bindings.EMPTY, WitnessCandidates.Fit.NEAR));
    if (near.unmet() != null && near.unmet().reason() != Unmet.Reason.AMBIGUOUS) {
      Satisfaction adapted =
          cheapest(assertion, candidates.matching(Bindings.EMPTY, WitnessCandidates.Fit.ADAPTED));
      near = adapted.witness() != null ? adapted : near;
    }
    return near.witness() != null || exact.unmet().reason() == Unmet.Reason.MISSING ? near : exact;
  }

  private Satisfaction cheapest(Assertion assertion, List<WitnessCandidates.Match> matches) {
    matches.sort((left, right) -> left.cost().compareTo(right.cost()));
    var winners = new ArrayList<Witness>();
    Unmet unmet = null;
    for (WitnessCandidates.Match match : matches) {
      if (!winners.isEmpty() && winners.getFirst().cost().compareTo(match.cost()) < 0) {
        break;
      }
      Unmet cause = complete(assertion, match, winners);
      if (cause != null
          && unmet == null
          && (!match.entry().isCatchAll() || isCall(cause.assertion()))) {
        unmet = new Unmet(assertion, Unmet.Reason.NESTED, List.of(match.entry()), cause);
      }
    }
    if (winners.isEmpty()) {
      return Satisfaction.failure(
          unmet != null ? unmet : Unmet.of(assertion, Unmet.Reason.MISSING));
    }
    winners.sort(AssertionSolver::compareWitnesses);
    if (winners.size() > 1 && compareWitnesses(winners.get(0), winners.get(1)) == 0) {
      return Satisfaction.failure(
          new Unmet(
              assertion,
              Unmet.Reason.AMBIGUOUS,
              List.of(winners.get(0).entry(), winners.get(1).entry()),
              null));
    }
    return new Satisfaction(winners.getFirst(), null);
  }

  private static int compareWitnesses(Witness left, Witness right) {
    int order = left.nestedCost().compareTo(right.nestedCost());
    order =
        order != 0 ? order : Boolean.compare(left.entry().isDeleted(), right.entry().isDeleted());
    return order != 0
        ? order
        : Boolean.compare(
            left.entry().kind() == Entry.Kind.INTRINSIC,
            right.entry().kind() == Entry.Kind.INTRINSIC);
  }

  /** Adds a witness for each way to satisfy the match's own clause, or says why there is none. */
  @Nullable
  private Unmet complete(
      Assertion assertion, WitnessCandidates.Match match, List<Witness> winners) {
    Forall clause = match.clause();
    if (clause.isEmpty()) {
      winners.add(
          new Witness(assertion, match.entry(), List.of(), List.of(), match.cost(), Cost.ZERO));
      return null;
    }
    Inference inference =
        infer(List.of(new Reading.Demand(clause, match.arguments())), match.bindings());
    Unmet unmet = inference.unmet;
    for (Bindings bindings : inference.cheapestFor(Basic.VOID)) {
      List<Type> arguments = Substitution.UNSIZED_AS_VOID.apply(bindings.apply(match.arguments()));
      var nested = new ArrayList<Witness>();
      unmet =
          Types.mentionsAny(arguments, Types::isOpen)
              ? Unmet.of(assertion, Unmet.Reason.UNINFERRED)
              : collect(clause, arguments, nested);
      if (unmet == null) {
        Cost nestedCost = Cost.ZERO;
        for (Witness witness : nested) {
          nestedCost = nestedCost.plus(witness.cost());
        }
        winners.add(
            new Witness(assertion, match.entry(), arguments, nested, match.cost(), nestedCost));
      }
    }
    return unmet;
  }
}
