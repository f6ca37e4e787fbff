package boxwood.check.generate;

import boxwood.check.resolve.LifetimeCalls;
import boxwood.check.state.MemberTracker;
import boxwood.check.state.Site;
import boxwood.diagnostics.Diagnostic;
import boxwood.diagnostics.Outcome;
import boxwood.diagnostics.Problem;
import boxwood.diagnostics.Rejection;
import boxwood.diagnostics.Span;
import boxwood.flow.Part;
import boxwood.flow.PartStates;
import boxwood.syntax.tree.Operator;
import boxwood.typed.Initializer;
import boxwood.typed.Label;
import boxwood.typed.Rewriter;
import boxwood.typed.Statement;
import boxwood.typed.Term;
import boxwood.typed.Walk;
import boxwood.types.Basic;
import boxwood.types.Field;
import boxwood.types.Type;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Completes a struct's constructor or destructor, so that every way out of it has built, or
 * destroyed, each part once.
 *
 * <p>A piece that the body never builds or destroys itself is handled before the body, or after it.
 * Any other gets a {@link PartFlag}. Where {@link PartStates} cannot rule it out, a piece that is
 * still dead is built before it is used and at the end, and one that is alive is destroyed before
 * it is built again.
 */
public final class MemberLifetimes {
  private final Site site;
  private final Span at;
  private final MemberTracker tracker;
  private final Map<Term, MemberTracker.Call> calls = new IdentityHashMap<>();
  private final Statement.Block body;
  private final PartPlan plan;

  /** The pieces, the parts inside pieces, and last the whole, as the analysis numbers them. */
  private final List<Part> parts = new ArrayList<>();

  private final int whole;
  private final PartStates states;
  private final Map<Part, PartFlag> flags = new LinkedHashMap<>();
  private final Map<Part, PartGap> gaps = new LinkedHashMap<>();
  private final List<Statement.Goto> jumps = new ArrayList<>();

  /** Set while another constructor has built the whole object. */
  private final PartFlag delegated;

  private final Statement.Block repaired;

  public MemberLifetimes(Site site, Span at, MemberTracker tracker, Statement.Block written) {
    this.site = site;
    this.at = at;
    this.tracker = tracker;
    var called = new ArrayList<Part>();
    this.body = tracker.calls().isEmpty() ? written : withDistinctNodes(written, called);
    this.plan = new PartPlan(site, at, tracker.object(), called);
    parts.addAll(plan.pieces());
    parts.addAll(plan.inner());
    this.whole = parts.size();
    parts.add(Part.WHOLE);
    this.states = analyze();
    this.delegated = new PartFlag(site, at, tracker, plan, Part.WHOLE);
    for (Part piece : plan.pieces()) {
      if (needsFlag(piece)) {
        flags.put(piece, new PartFlag(site, at, tracker, plan, piece));
      }
    }
    for (Part part : plan.inner()) {
      if (calls.values().stream()
          .anyMatch(
              call -> call.operator() == Operator.DESTROY && call.access().part().equals(part))) {
        gaps.put(part, new PartGap(site, at, plan.typeOf(part)));
      }
    }
    this.repaired =
        calls.isEmpty()
            ? body
            : new BodyRepair(
                    site,
                    at,
                    new BodyRepair.Facts(
                        tracker, calls, plan, parts, states, flags, gaps, delegated),
                    jumps)
                .repair(body);
  }

  /** A {@code with} clause shares one term among all uses of a member. */
  private Statement.Block withDistinctNodes(Statement.Block written, List<Part> called) {
    return new Rewriter() {
      @Override
      public Term term(Term term) {
        Term copy = partsOf(term);
        MemberTracker.Call call = tracker.calls().get(term);
        if (call != null) {
          calls.put(copy, call);
          called.add(call.access().part());
        }
        return copy;
      }
    }.block(written);
  }

  private PartStates analyze() {
    var changes = new IdentityHashMap<Term, PartStates.Change>();
    calls.forEach((marker, call) -> changes.put(marker, changeOf(call)));
    var aliveAtFirst = new ArrayList<Boolean>();
    for (Part part : parts) {
      boolean isBuiltAhead = plan.pieces().contains(part) && !plan.isCalled(part);
      aliveAtFirst.add(!tracker.constructs() || isBuiltAhead || plan.inner().contains(part));
    }
    return new PartStates(
        calls.isEmpty() ? new Statement.Block(List.of()) : body,
        tracker.receiver(),
        changes,
        aliveAtFirst);
  }

  private PartStates.Change changeOf(MemberTracker.Call call) {
    Part target = call.access().part();
    var all = new BitSet();
    var some = new BitSet();
    for (int index = 0; index < parts.size(); index++) {
      Part part = parts.get(index);
      if (plan.inner().contains(part)) {
        all.set(index, part.equals(target));
      } else if (target.contains(part)) {
        (target.isInArray() ? some : all).set(index);
      }
    }
    return new PartStates.Change(call.operator() == Operator.CONSTRUCT, all, some);
  }

  /** A constructor that leaves all the work to another, once, needs none. */
  private boolean needsFlag(Part piece) {
    if (!plan.isCalled(piece)) {
      return piece.isInArray() && plan.matters(piece);
    }
    boolean onlyDelegates =
        tracker.constructs()
            && !states.atEnd(whole).mayBeDead()
            && calls.entrySet().stream()
                .allMatch(
                    call ->
                        call.getValue().access().part().equals(Part.WHOLE)
                            && !states.before(call.getKey(), whole).mayBeAlive());
    return plan.matters(piece) && (!onlyDelegates || isUsedWhileDead(piece));
  }

  /** To take a pointer to it is no use. */
  private boolean isUsedWhileDead(Part piece) {
    var uses = new ArrayList<Term>();
    new Walk() {
      @Override
      public void term(Term term) {
        if (term instanceof Term.AddressOf(Type.Pointer _, Term _)) {
          return;
        }
        Part.Access access = Part.named(term, tracker.receiver());
        if (access != null && piece.contains(access.part())) {
          uses.add(term);
        }
        super.term(term);
      }
    }.statement(body);
    return uses.stream().anyMatch(use -> states.before(use, parts.indexOf(piece)).mayBeDead());
  }

  /** The body, with what its own calls need around them. */
  public Statement.Block body() {
    return repaired;
  }

  public void emitPrologue() {
    if (tracker.constructs()) {
      KindTags.emitTagging(site, at, tracker.object());
    }
    // What the body builds is undone first, since it is built last.
    boolean calledLast = tracker.constructs();
    for (Part piece : plan.pieces()) {
      if (!calledLast || !plan.isCalled(piece)) {
        requireOfBody(at, piece, () -> prepare(piece));
      }
    }
    for (Part piece : plan.pieces()) {
      if (calledLast && plan.isCalled(piece)) {
        prepare(piece);
      }
    }
    if (tracker.constructs() && plan.isCalledItself(Part.WHOLE)) {
      prepareDelegation();
    }
    gaps.values().forEach(gap -> gap.declare(site, true));
  }

  private void prepare(Part piece) {
    PartFlag flag = flags.get(piece);
    if (flag != null) {
      flag.declare(site, tracker.constructs());
      if (!tracker.constructs()) {
        flag.set(site, List.of(), true);
      } else if (!plan.isCalled(piece)) {
        flag.build(site, List.of());
      }
    } else if (!plan.isCalled(piece) && !piece.isInArray()) {
      var operations = new MemberOperations(site, at);
      Term source = tracker.source();
      if (tracker.constructs()) {
        operations.construct(
            piece.of(tracker.object(), List.of()),
            source == null ? null : piece.of(source, List.of()));
      } else {
        operations.destroyAtExit(piece.of(tracker.object(), List.of()));
      }
    }
  }

  /**
   * Once another constructor has finished, the object's own destructor is owed, and needs every
   * piece.
   */
  private void prepareDelegation() {
    delegated.declare(site, true);
    if (!flags.isEmpty()) {
      new LifetimeCalls(site, at)
          .emitCleanup(
              delegated.test(),
              true,
              (inner, pointer) -> {
                Statement.Block handOver =
                    inner.frame().block(() -> PartFlag.handOver(inner, flags.values()));
                if (new LifetimeCalls(inner, at).destructorIfAny(tracker.object().type()) != null) {
                  inner.frame().emit(new Statement.If(at, pointer, handOver, null));
                }
              });
    }
  }

  /**
   * Emits what follows the body; {@code end} is its closing brace, and {@code exit} where it
   * returns to.
   */
  public void emitEnding(Span end, Label exit) {
    for (int index = 0; index < whole; index++) {
      Part part = parts.get(index);
      PartFlag flag = flags.get(part);
      int number = index;
      Span blamed =
          jumps.stream()
              .filter(jump -> jump.label() == exit && states.before(jump, number).mayBeDead())
              .map(Statement.Goto::at)
              .findFirst()
              .orElse(end);
      if (plan.inner().contains(part) && states.atEnd(index).mayBeDead()) {
        site.reporter().report(Diagnostic.error(blamed, Problem.DESTROYED_TWICE, part.describe()));
      } else if (flag != null && tracker.constructs() && states.atEnd(index).mayBeDead()) {
        complete(blamed, part, flag);
      } else if (flag != null
          && !tracker.constructs()
          && states.atEnd(index).mayBeAlive()
          && !part.isInArray()) {
        requireOfBody(
            blamed, part, () -> new LifetimeCalls(site, at).destructor(plan.typeOf(part)));
      }
    }
  }

  private void complete(Span blamed, Part piece, PartFlag flag) {
    if (!piece.isInArray()) {
      requireOfBody(blamed, piece, () -> flag.build(site, List.of()));
    } else if (!flag.tryBuild(site, List.of())) {
      // Only the running program knows whether its loops reached every element.
      flag.ifDead(
          site,
          List.of(),
          _ ->
              new HiddenCode(site, blamed)
                  .abort(
                      "the constructor has not built every element of '" + piece.describe() + "'"));
    }
  }

  /** Runs a step that handles a piece for the body, which must do so itself if that fails. */
  private void requireOfBody(Span blamed, Part piece, Runnable step) {
    Rejection rejection = Outcome.refusal(step).orElse(null);
    if (rejection != null) {
      Field field = ((Initializer.Member) piece.path().getFirst()).field();
      site.reporter()
          .report(
              Diagnostic.error(
                      blamed,
                      plan.isCalled(piece)
                          ? Problem.MUST_ALWAYS_HANDLE_MEMBER
                          : Problem.MUST_HANDLE_MEMBER,
                      tracker.constructs() ? "construct" : "destroy",
                      piece.describe())
                  .withNote(field.at(), rejection.diagnostic().message()));
    }
  }

  /** Emits a step that only the constructor which builds the members takes. */
  public void emitUnlessDelegated(Runnable step) {
    if (states.atEnd(whole) == PartStates.State.EITHER) {
      site.frame()
          .emit(
              new Statement.If(
                  at,
                  new Term.Unary(Basic.INT, Operator.NOT, delegated.test()),
                  site.frame().block(step),
                  null));
    } else if (states.atEnd(whole) != PartStates.State.ALIVE) {
      step.run();
    }
  }
}
