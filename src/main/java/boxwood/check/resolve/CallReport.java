package boxwood.check.resolve;

import boxwood.check.match.ArgumentMatcher;
import boxwood.check.match.Callee;
import boxwood.check.match.Reading;
import boxwood.check.scope.Entry;
import boxwood.check.state.Observer;
import boxwood.check.state.Site;
import boxwood.diagnostics.Diagnostic;
import boxwood.diagnostics.Message;
import boxwood.diagnostics.Problem;
import boxwood.diagnostics.Remark;
import boxwood.diagnostics.SourceText;
import boxwood.diagnostics.Span;
import boxwood.syntax.tree.Operator;
import boxwood.types.Aggregate;
import boxwood.types.Bindings;
import boxwood.types.Opened;
import boxwood.types.Type;
import boxwood.types.TypeNames;
import boxwood.types.TypeVariable;
import boxwood.types.Types;
import boxwood.types.ValueTypes;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** Explains a call that has no reading: the nearest candidates, and why each fails. */
final class CallReport {
  private static final int MAXIMUM_CANDIDATES = 5;

  /** A higher {@code nearness} is listed first. */
  private record Explanation(int nearness, List<Diagnostic.Note> notes) {}

  private final Site site;
  private final Span at;
  private final Pruning pruning;

  CallReport(Site site, Span at, Pruning pruning) {
    this.site = site;
    this.at = at;
    this.pruning = pruning;
  }

  Diagnostic notCallable(List<Callee> callOperators, List<List<Reading>> arguments) {
    Type object = Types.referent(arguments.getFirst().getFirst().type());
    if (callOperators.isEmpty() || !(object.bare() instanceof Type.Instance)) {
      return Diagnostic.error(at, Problem.NOT_A_FUNCTION, at, object);
    }
    return noMatch(Operator.CALL.identifier(), callOperators, arguments);
  }

  Diagnostic noMatch(String name, List<Callee> callees, List<List<Reading>> arguments) {
    Operator operator = Operator.named(name);
    List<Callee> relevant = new ArrayList<>(callees);
    List<Aggregate> structs =
        structsAmong(arguments.stream().flatMap(List::stream).map(Reading::type).toList());
    boolean needsOverload =
        operator != null && !Operator.isLifetime(operator) && !structs.isEmpty();
    if (needsOverload) {
      relevant.removeIf(callee -> isUnrelated(callee, structs));
    }
    if (pruning.sawTie()
        || (callees.size() == 1 && relevant.size() == 1 && !pruning.failures().isEmpty())) {
      return pruning.problem();
    }
    var explanations = new ArrayList<Explanation>();
    for (Callee callee : relevant) {
      if (!callee.isIntrinsic() || callees.size() == 1) {
        explanations.add(explain(callee, arguments));
      }
    }
    explanations.sort((left, right) -> right.nearness - left.nearness);
    Diagnostic error = headline(name, arguments);
    for (Explanation explanation :
        explanations.subList(0, Math.min(MAXIMUM_CANDIDATES, explanations.size()))) {
      error = error.withNotes(explanation.notes);
    }
    int omitted = explanations.size() - MAXIMUM_CANDIDATES;
    error = omitted > 0 ? error.withNote(Span.BUILT_IN, Remark.MORE_CANDIDATES, omitted) : error;
    if (needsOverload && explanations.isEmpty()) {
      return error.withHint(Remark.DEFINE_OPERATOR, name);
    }
    if (cannotBeHeld(callees, arguments)) {
      return error.withHint(Remark.SHARE_WHAT_MOVES);
    }
    return passesVoidPointer(arguments) ? error.withHint(Remark.CAST_VOID_POINTER) : error;
  }

  /**
   * Whether the last argument only moves, and may be meant for a {@code function} or a {@code
   * dynamic}.
   */
  private boolean cannotBeHeld(List<Callee> callees, List<List<Reading>> arguments) {
    List<Type> given =
        arguments.stream()
            .map(readings -> Types.referent(readings.getFirst().type()).bare())
            .toList();
    return Stream.concat(
                given.stream(),
                callees.stream()
                    .filter(callee -> callee.declared().forall().isEmpty())
                    .map(Callee::declared))
            .anyMatch(type -> Types.mentions(type, ValueTypes::ownsErased))
        && !given.isEmpty()
        && given.getLast() instanceof Type.Instance last
        && !Types.isOpen(last)
        && !new LifetimeCalls(site, at).canCopy(last);
  }

  private static List<Aggregate> structsAmong(List<Type> types) {
    var structs = new ArrayList<Aggregate>();
    for (Type type : types) {
      if (Types.referent(type).bare() instanceof Type.Instance instance) {
        structs.add(instance.aggregate());
      }
    }
    return structs;
  }

  /** The library has dozens of operators for other types; listing them helps nobody. */
  private static boolean isUnrelated(Callee callee, List<Aggregate> structs) {
    Entry entry = callee.source();
    return entry != null
        && !entry.at().isBuiltIn()
        && entry.at().origin() == SourceText.Origin.LIBRARY
        && Collections.disjoint(structsAmong(callee.declared().parameters()), structs);
  }

  private static boolean passesVoidPointer(List<List<Reading>> arguments) {
    return arguments.stream()
        .anyMatch(
            readings ->
                Types.referent(readings.getFirst().type()).bare().equals(Types.VOID_POINTER));
  }

  private Diagnostic headline(String name, List<List<Reading>> arguments) {
    var types = new ArrayList<Type>();
    for (List<Reading> readings : arguments) {
      types.add(
          Types.referent(
              readings.stream().min(Comparator.comparing(Reading::cost)).orElseThrow().type()));
    }
    Operator operator = Operator.named(name);
    if (operator == Operator.CONSTRUCT && !types.isEmpty()) {
      Type object = types.removeFirst();
      return types.isEmpty()
          ? Diagnostic.error(at, Problem.NO_DEFAULT_CONSTRUCTOR, object)
          : Diagnostic.error(at, Problem.NO_CONSTRUCTOR, object, types);
    }
    if (operator == Operator.DESTROY && types.size() == 1) {
      return Diagnostic.error(at, Problem.NO_DESTRUCTOR, types.getFirst());
    }
    if (operator != null) {
      return Diagnostic.error(at, Problem.NO_OPERATOR, operator.symbol(), types);
    }
    return name.isEmpty()
        ? Diagnostic.error(at, Problem.POINTER_MISMATCH, types)
        : Diagnostic.error(at, Problem.NO_FUNCTION, name, types);
  }

  private static boolean lacksOnlyASize(Type wanted, Type offered) {
    Type variable = Objects.requireNonNullElse(Types.targetOf(wanted), wanted).bare();
    Type value =
        Types.isReference(wanted) || variable == wanted.bare()
            ? Types.referent(offered)
            : Types.targetOf(Types.referent(offered));
    return variable instanceof TypeVariable open
        && open.isOpen()
        && open.isSized()
        && value != null
        && !Types.isComplete(value);
  }

  private Explanation explain(Callee callee, List<List<Reading>> arguments) {
    Entry entry = callee.source();
    Span place = entry == null ? Span.BUILT_IN : entry.at();
    Object candidate = entry == null ? callee.declared() : entry;
    // The user's own declarations come first among equals.
    int bonus = !place.isBuiltIn() && place.origin() == SourceText.Origin.USER ? 1 : 0;
    for (Observer.Failure failure : pruning.failures()) {
      if (entry != null && failure.reading().origin().entry() == entry) {
        var notes = new ArrayList<Diagnostic.Note>();
        notes.add(
            new Diagnostic.Note(
                place, Remark.CANDIDATE_UNMET, candidate, failure.unmet().summary()));
        // A catch-all matches any call, so that it does so says little.
        boolean catchAll =
            entry.isCatchAll() || (Types.mentions(callee.declared(), Types::isPack) && bonus == 0);
        notes.addAll(catchAll ? List.of() : failure.unmet().notes());
        return new Explanation(catchAll ? 1 : 2 * (arguments.size() + 2) + bonus, notes);
      }
    }
    ArgumentMatcher matcher = callee.matcher(at, Opened.of(callee.declared()), arguments);
    matcher.match(Bindings.EMPTY);
    ArgumentMatcher.Mismatch mismatch = matcher.mismatch();
    int count = callee.declared().parameters().size();
    boolean countFits =
        count == arguments.size()
            || callee.declared().variadic()
            || Types.mentions(callee.declared(), Types::isPack)
            || callee.defaults() != null;
    if (mismatch.wanted() == null || mismatch.offered() == null || !countFits) {
      return new Explanation(
          bonus,
          List.of(
              new Diagnostic.Note(
                  place, Remark.CANDIDATE_ARGUMENT_COUNT, candidate, count, arguments.size())));
    }
    int position = mismatch.argument() + 1;
    Message why =
        Remark.CANDIDATE_ARGUMENT.with(
            candidate, mismatch.wanted(), position, Types.referent(mismatch.offered()));
    if (Types.isVariablyModified(mismatch.offered())
        && TypeNames.of(Types.referent(mismatch.wanted()))
            .equals(TypeNames.of(Types.referent(mismatch.offered())))) {
      why = Remark.CANDIDATE_LENGTH.with(candidate, position);
    } else if (lacksOnlyASize(mismatch.wanted(), mismatch.offered())) {
      why = Remark.CANDIDATE_SIZE.with(candidate, position, mismatch.offered());
    }
    return new Explanation(
        2 * (mismatch.argument() + 1) + bonus, List.of(new Diagnostic.Note(place, why)));
  }
}
