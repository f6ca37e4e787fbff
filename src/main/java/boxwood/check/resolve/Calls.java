package boxwood.check.resolve;

import boxwood.check.match.Attempt;
import boxwood.check.match.CallMemory;
import boxwood.check.match.Callee;
import boxwood.check.match.Intrinsics;
import boxwood.check.match.Reading;
import boxwood.check.scope.Entry;
import boxwood.check.scope.ScopeMemory;
import boxwood.check.state.Site;
import boxwood.diagnostics.Nullable;
import boxwood.diagnostics.Outcome;
import boxwood.diagnostics.Span;
import boxwood.syntax.tree.Operator;
import boxwood.typed.Term;
import boxwood.types.Aggregate;
import boxwood.types.Basic;
import boxwood.types.Cost;
import boxwood.types.LibraryItem;
import boxwood.types.Type;
import boxwood.types.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;

/**
 * Resolves calls, and so every operator.
 *
 * <p>Resolution is bottom up. In {@code int i = max(1.5, f())} each argument first gets its own
 * readings, say one for every overload of {@code f}. Each overload of {@code max} is then matched
 * against each combination of them, at the cost of its conversions. For every result type only the
 * cheapest reading survives, and the initialization, last, takes the one that is cheapest to turn
 * into an int. The costs are those of cfa-cc, so that programs keep their meaning.
 */
public final class Calls {
  private final Site site;
  private final Span at;

  public Calls(Site site, Span at) {
    this.site = site;
    this.at = at;
  }

  /** The readings of an operator or of a function called by name. */
  public List<Reading> byName(String name, List<List<Reading>> arguments, @Nullable Type target) {
    return probe(name, arguments, target).orReject();
  }

  /** As {@link #byName}, for a call that need not be possible. */
  public Outcome<List<Reading>> probe(
      String name, List<List<Reading>> arguments, @Nullable Type target) {
    Operator operator = Operator.named(name);
    Outcome<List<Reading>> found = orWithIntegers(name, operator, arguments, target);
    if (found.holds()) {
      return found;
    }
    if ((operator == Operator.CONSTRUCT || operator == Operator.ASSIGN) && arguments.size() == 2) {
      List<Reading> moves =
          new Transfers(site, at)
              .withoutFunction(
                  operator,
                  operator == Operator.ASSIGN ? arguments : withUnqualifiedFirst(arguments),
                  found::rejection);
      if (!moves.isEmpty()) {
        return Outcome.of(moves);
      }
    }
    return orConverting(
        found, arguments, operator, converted -> orWithIntegers(name, operator, converted, target));
  }

  /** Adds the readings in which 0 and 1 are ints, if those as written may lead nowhere. */
  private Outcome<List<Reading>> orWithIntegers(
      String name,
      @Nullable Operator operator,
      List<List<Reading>> arguments,
      @Nullable Type target) {
    Outcome<List<Reading>> found = asWritten(name, arguments, target);
    boolean applies = operator == null || (operator == Operator.CONSTRUCT && !found.holds());
    List<List<Reading>> integers = applies ? ImplicitConstructions.withIntegers(arguments) : null;
    if (integers == null) {
      return found;
    }
    var kept = new ArrayList<>(found.holds() ? found.orReject() : List.<Reading>of());
    boolean isSettled =
        found.holds()
            && !kept.removeIf(Calls::holdsUnit)
            && kept.stream().allMatch(call -> call.demands().isEmpty());
    Outcome<List<Reading>> more = isSettled ? null : asWritten(name, integers, target);
    if (more == null || !more.holds()) {
      return found;
    }
    kept.addAll(more.orReject());
    return Outcome.of(kept);
  }

  /** Such as a {@code maybe(one_t)}. */
  private static boolean holdsUnit(Reading call) {
    return call.type().bare() instanceof Type.Instance
        && Types.mentions(call.type(), part -> part instanceof Basic basic && basic.isUnit());
  }

  /** If converting arguments does not help, the error is about them as they were written. */
  private Outcome<List<Reading>> orConverting(
      Outcome<List<Reading>> found,
      List<List<Reading>> arguments,
      @Nullable Operator operator,
      Function<List<List<Reading>>, Outcome<List<Reading>>> retry) {
    List<List<Reading>> converted =
        found.holds() ? null : new ImplicitConstructions(site, at).addTo(arguments, operator);
    Outcome<List<Reading>> second = converted == null ? found : retry.apply(converted);
    return second.holds() ? second : found;
  }

  Outcome<List<Reading>> asWritten(
      String name, List<List<Reading>> written, @Nullable Type target) {
    Operator operator = Operator.named(name);
    boolean makesOrUnmakes = operator == Operator.CONSTRUCT || operator == Operator.DESTROY;
    List<List<Reading>> arguments =
        makesOrUnmakes && !written.isEmpty() ? withUnqualifiedFirst(written) : written;
    CallMemory.Shape shape =
        !site.reporter().observer().listsCandidates()
            ? CallMemory.Shape.of(name, arguments, target)
            : null;
    CallMemory.Precedent precedent = shape == null ? null : site.shared().calls().find(shape);
    if (precedent != null && precedent.isConfirmedIn(site.scope().memory())) {
      List<Reading> repeated = follow(precedent, precedent.winningAttempts(arguments));
      if (!repeated.isEmpty()) {
        return Outcome.of(repeated);
      }
    }
    List<List<Type>> types = typesOf(arguments, Operator.isLifetime(operator));
    Set<Aggregate> structs = hasTuple(arguments) ? null : Overloads.structsIn(types);
    List<Entry> declared = new Overloads(site, structs).declared(name, types, false);
    if (precedent != null && precedent.hasCandidates(declared)) {
      List<Reading> recalled = follow(precedent, precedent.attempts(arguments));
      if (!recalled.isEmpty()) {
        confirm(precedent, operator, types);
        return Outcome.of(recalled);
      }
    }
    List<Entry> likely = Overloads.withIntrinsics(declared, name, types);
    List<Reading> learned =
        shape == null ? List.of() : learn(shape, declared, likely, arguments, target);
    if (!learned.isEmpty()) {
      return Outcome.of(learned);
    }
    Outcome<List<Reading>> found = likely.isEmpty() ? null : among(name, likely, arguments, target);
    if (found != null && (found.holds() || structs == null)) {
      return found;
    }
    // The error must speak of every candidate.
    return among(name, new Overloads(site).callable(name, types, false), arguments, target);
  }

  /** Empty unless the attempts end as they did before. */
  private List<Reading> follow(CallMemory.Precedent precedent, List<Attempt> attempts) {
    List<Reading> survivors = new Pruning(site, at).prune(readingsOfAttempts(attempts));
    return precedent.predicted(survivors) ? survivors : List.of();
  }

  /**
   * Lets later calls skip the search for candidates. Only operators do: watching every name would
   * make each new overload or definition clear the scope's memory.
   */
  private void confirm(
      CallMemory.Precedent precedent, @Nullable Operator operator, List<List<Type>> operands) {
    if (operator == null) {
      return;
    }
    site.scope().noteAsserted(operator.identifier());
    ScopeMemory memory = site.scope().memory();
    for (List<Type> types : operands) {
      for (Type type : types) {
        memory.noteLookup(operator.identifier(), type);
      }
    }
    precedent.confirmIn(memory);
  }

  /**
   * Resolves a call among plain functions, and remembers how. Empty for any other call, and for one
   * that fails.
   */
  private List<Reading> learn(
      CallMemory.Shape shape,
      List<Entry> declared,
      List<Entry> likely,
      List<List<Reading>> arguments,
      @Nullable Type target) {
    var callees = new ArrayList<Callee>();
    for (Entry entry : likely) {
      if (!entry.isFunction()) {
        return List.of();
      }
      callees.add(new Callee(Objects.requireNonNull(entry.callable()), entry, null));
    }
    Type goal = target == null || Types.isVoid(target) ? null : target;
    List<Attempt> attempts = Attempt.all(at, callees, arguments, goal);
    if (attempts.isEmpty() && goal != null) {
      attempts = Attempt.all(at, callees, arguments, null);
    }
    List<Reading> readings = readingsOfAttempts(attempts);
    var pruning = new Pruning(site, at);
    List<Reading> survivors = pruning.prune(withCheapestIntrinsics(new ArrayList<>(readings)));
    if (!survivors.isEmpty()) {
      var decisive = new ArrayList<Attempt>();
      for (int index = 0; index < readings.size(); index++) {
        if (pruning.examined(readings.get(index))) {
          decisive.add(attempts.get(index));
        }
      }
      site.shared().calls().remember(shape, declared, arguments, decisive, survivors);
    }
    return survivors;
  }

  private static boolean hasTuple(List<List<Reading>> arguments) {
    for (List<Reading> readings : arguments) {
      if (readings.getFirst().isTuple()) {
        return true;
      }
    }
    return false;
  }

  private Outcome<List<Reading>> among(
      String name, List<Entry> entries, List<List<Reading>> arguments, @Nullable Type target) {
    Operator operator = Operator.named(name);
    var callees = new ArrayList<Callee>();
    var objects = new ArrayList<Reading>();
    for (Entry entry : entries) {
      if (entry.isFunction()) {
        callees.add(new Callee(Objects.requireNonNull(entry.callable()), entry, null));
      } else {
        objects.add(new NameReadings(site).reading(at, entry));
      }
    }
    if (callees.isEmpty() && objects.isEmpty() && operator == null) {
      Entry builtin = BuiltinPrototypes.find(site, name);
      if (builtin == null) {
        return Outcome.failure(() -> new NameReadings(site).undeclared(at, name));
      }
      callees.add(new Callee(Objects.requireNonNull(builtin.callable()), builtin, null));
    }
    Outcome<List<Reading>> pieceByPiece =
        operator != null && (Operator.isLifetime(operator) || operator.isAssignment())
            ? new TupleAssignments(site, at, operator).readings(arguments)
            : Outcome.of(List.of());
    return pieceByPiece.holds()
        ? resolve(
            name,
            callees,
            new ExtraReadings(site, at).addTo(objects),
            arguments,
            pieceByPiece.orReject(),
            target)
        : pieceByPiece;
  }

  /** The readings of an operator that no function may overload here. */
  public List<Reading> builtIn(Operator operator, List<List<Reading>> operands) {
    return among(
            operator.identifier(),
            Intrinsics.candidates(operator, typesOf(operands, false)),
            operands,
            null)
        .orReject();
  }

  public Term call(LibraryItem function, List<Term> arguments) {
    return call(site.scope().items().name(at, function), arguments);
  }

  /** A call that the compiler makes. */
  public Term call(String name, List<Term> arguments) {
    return probe(name, arguments).orReject();
  }

  public Outcome<Term> probe(String name, List<Term> arguments) {
    return probe(
            name,
            readingsOf(arguments).stream().map(new ExtraReadings(site, at)::addTo).toList(),
            null)
        .map(readings -> new ReadingChooser(site).settle(at, readings).term(at));
  }

  /** As {@link #call}, choosing among these functions alone. */
  public Term callAmong(List<Entry> entries, List<Term> arguments) {
    var callees = new ArrayList<Callee>();
    for (Entry entry : entries) {
      callees.add(new Callee(Objects.requireNonNull(entry.callable()), entry, null));
    }
    return new ReadingChooser(site)
        .settle(
            at,
            resolve(
                    entries.getFirst().name(),
                    callees,
                    List.of(),
                    readingsOf(arguments),
                    List.of(),
                    null)
                .orReject())
        .term(at);
  }

  public static List<List<Reading>> readingsOf(List<Term> terms) {
    return terms.stream().map(term -> List.of(Reading.of(term))).toList();
  }

  /** The readings of a call of an expression. */
  public List<Reading> byValue(
      List<Reading> callee, List<List<Reading>> arguments, @Nullable Type target) {
    Function<List<List<Reading>>, Outcome<List<Reading>>> attempt =
        given -> resolve("", new ArrayList<>(), callee, given, List.of(), target);
    return orConverting(attempt.apply(arguments), arguments, null, attempt).orReject();
  }

  /**
   * Const objects use the same constructors and destructor as any other, but lose to one that is
   * not const.
   */
  private static List<List<Reading>> withUnqualifiedFirst(List<List<Reading>> arguments) {
    var receivers = new ArrayList<Reading>();
    for (Reading reading : arguments.getFirst()) {
      Type object = Types.referent(reading.type());
      Type bare =
          Types.isReference(reading.type()) ? new Type.Reference(object.bare()) : object.bare();
      receivers.add(
          object.qualifiers() == 0
              ? reading
              : reading.derive(bare, reading.lvalue(), Cost.UNSAFE, term -> term));
    }
    var result = new ArrayList<>(arguments);
    result.set(0, receivers);
    return result;
  }

  private static List<List<Type>> typesOf(List<List<Reading>> arguments, boolean firstIsWhole) {
    var operands = new ArrayList<List<Type>>();
    for (List<Reading> readings : arguments) {
      if (readings.getFirst().isTuple() && !(firstIsWhole && operands.isEmpty())) {
        for (Reading.Piece piece : readings.getFirst().pieces()) {
          operands.add(List.of(piece.type()));
        }
        continue;
      }
      var types = new ArrayList<Type>();
      for (Reading reading : readings) {
        types.add(reading.type());
      }
      operands.add(types);
    }
    return operands;
  }

  private Outcome<List<Reading>> resolve(
      String name,
      List<Callee> callees,
      List<Reading> objects,
      List<List<Reading>> arguments,
      List<Reading> more,
      @Nullable Type target) {
    var functors = new ArrayList<Reading>();
    for (Reading object : objects) {
      Type.Function function = Types.functionIn(object.type());
      if (function == null) {
        functors.add(object);
      } else {
        callees.add(new Callee(function, null, object));
      }
    }
    var withFunctor = new ArrayList<List<Reading>>();
    var callOperators = new ArrayList<Callee>();
    if (!functors.isEmpty()) {
      withFunctor.add(functors);
      withFunctor.addAll(arguments);
      for (Entry entry :
          new Overloads(site).callOperators(functors.stream().map(Reading::type).toList())) {
        Type.Function type = entry.callable();
        if (type != null) {
          callOperators.add(
              entry.isFunction()
                  ? new Callee(type, entry, null)
                  : new Callee(type, null, new NameReadings(site).reading(at, entry)));
        }
      }
    }
    // The target only guides: if nothing fits it, the context may still convert the result.
    for (Type goal = target == null || Types.isVoid(target) ? null : target; ; goal = null) {
      var readings = new ArrayList<>(more);
      readings.addAll(readingsOfAttempts(Attempt.all(at, callees, arguments, goal)));
      readings.addAll(readingsOfAttempts(Attempt.all(at, callOperators, withFunctor, goal)));
      var pruning = new Pruning(site, at);
      List<Reading> survivors = pruning.prune(withCheapestIntrinsics(readings));
      if (!survivors.isEmpty()) {
        site.reporter().observer().consider(at, readings, pruning.failures());
        return Outcome.of(survivors);
      }
      if (goal == null) {
        var report = new CallReport(site, at, pruning);
        return Outcome.failure(
            () ->
                site.reporter()
                    .unlessEcho(
                        name,
                        () ->
                            callees.isEmpty() && !functors.isEmpty()
                                ? report.notCallable(callOperators, withFunctor)
                                : report.noMatch(name, callees, arguments)));
      }
    }
  }

  private List<Reading> readingsOfAttempts(List<Attempt> attempts) {
    var readings = new ArrayList<Reading>(attempts.size());
    for (Attempt attempt : attempts) {
      readings.add(
          attempt.reading(
              outcome ->
                  new CallBuilder(site, at)
                      .build(attempt.callee(), attempt.opened(), attempt.match(), outcome)));
    }
    return readings;
  }

  /**
   * Built-in operators compete whatever their results, so {@code i + j} is always an int addition.
   */
  private static List<Reading> withCheapestIntrinsics(List<Reading> readings) {
    Reading least = null;
    for (Reading reading : readings) {
      if (isIntrinsicCall(reading)
          && (least == null || reading.cost().compareTo(least.cost()) < 0)) {
        least = reading;
      }
    }
    Reading cheapest = least;
    if (cheapest != null && readings.size() > 1) {
      // While an operand's assertions may yet fail, its other readings stay in reserve.
      Entry reserved = cheapest.demands().isEmpty() ? null : cheapest.origin().entry();
      readings.removeIf(
          reading ->
              isIntrinsicCall(reading)
                  && reading.origin().entry() != reserved
                  && reading.cost().compareTo(cheapest.cost()) > 0);
    }
    return readings;
  }

  private static boolean isIntrinsicCall(Reading reading) {
    return Pruning.isIntrinsic(reading) && !reading.origin().operands().isEmpty();
  }
}
