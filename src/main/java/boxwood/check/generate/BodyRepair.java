package boxwood.check.generate;

import boxwood.check.state.MemberTracker;
import boxwood.check.state.Site;
import boxwood.diagnostics.Diagnostic;
import boxwood.diagnostics.Nullable;
import boxwood.diagnostics.Outcome;
import boxwood.diagnostics.Problem;
import boxwood.diagnostics.Rejection;
import boxwood.diagnostics.Remark;
import boxwood.diagnostics.Span;
import boxwood.flow.Part;
import boxwood.flow.PartStates;
import boxwood.syntax.tree.Operator;
import boxwood.typed.Rewriter;
import boxwood.typed.Statement;
import boxwood.typed.Term;
import boxwood.typed.Terms;
import boxwood.types.Basic;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Adds to a constructor's or destructor's body what its uses of parts, and its calls on them, need.
 */
final class BodyRepair extends Rewriter {
  /** What {@link MemberLifetimes} has found. The last of the parts is the whole. */
  record Facts(
      MemberTracker tracker,
      Map<Term, MemberTracker.Call> calls,
      PartPlan plan,
      List<Part> parts,
      PartStates states,
      Map<Part, PartFlag> flags,
      Map<Part, PartGap> gaps,
      PartFlag delegated) {}

  private final Site site;
  private final Span at;
  private final Facts facts;
  private final List<Statement.Goto> jumps;
  private final PartUses uses;
  private Span place;

  @Nullable private PartUses.Call inHand;

  /** It adds the body's jumps to the list. */
  BodyRepair(Site site, Span at, Facts facts, List<Statement.Goto> jumps) {
    this.site = site;
    this.at = at;
    this.facts = facts;
    this.jumps = jumps;
    this.uses = new PartUses(site, facts);
    this.place = at;
  }

  Statement.Block repair(Statement.Block body) {
    Statement.Block repaired = block(body);
    // A call may stand above the use that has built its piece already.
    return uses.buildAny() ? block(body) : repaired;
  }

  @Override
  public Statement statement(Statement statement) {
    if (statement instanceof Statement.Goto jump) {
      jumps.add(jump);
    } else if (statement instanceof Statement.Evaluate evaluate) {
      place = evaluate.at();
    } else if (statement instanceof Statement.Declare declare) {
      place = declare.variable().at();
    } else if (statement instanceof Statement.If choice) {
      place = choice.at();
    }
    return partsOf(statement);
  }

  @Override
  public Term term(Term term) {
    MemberTracker.Call call = facts.calls.get(term);
    if (call != null) {
      return change(term, call);
    }
    if (!facts.tracker.constructs() || !PartStates.isUse(term, facts.tracker.receiver())) {
      return partsOf(term);
    }
    Part.Access access =
        Objects.requireNonNullElse(
            Part.named(term, facts.tracker.receiver()), new Part.Access(Part.WHOLE, List.of()));
    Term before = effects(() -> uses.prepare(term, access, place, inHand));
    if (term instanceof Term.Call || before == Terms.NOTHING) {
      return Terms.sequence(
          List.of(before),
          term instanceof Term.Call
              ? partsOf(term)
              : withRepairedIndices(term, access, Terms.NOTHING));
    }
    return withRepairedIndices(term, access, before);
  }

  /** Puts the effects where the path starts, so that it stays a plain lvalue. */
  private Term withRepairedIndices(Term path, Part.Access access, Term effects) {
    return new Rewriter() {
      @Override
      public Term term(Term term) {
        if (access.indices().stream().anyMatch(index -> index == term)) {
          return BodyRepair.this.term(term);
        }
        return term instanceof Term.Load ? Terms.sequence(List.of(effects), term) : partsOf(term);
      }
    }.term(path);
  }

  private Term change(Term marker, MemberTracker.Call call) {
    Part part = call.access().part();
    PartUses.Call outer = inHand;
    boolean isInner = facts.plan.inner().contains(part);
    boolean isTracked = !isInner && facts.parts.stream().anyMatch(part::contains);
    place = call.at();
    inHand = new PartUses.Call(call.access(), isTracked);
    Term action = term(MemberTracker.unmarked(marker));
    inHand = outer;
    if (isInner && !facts.tracker.constructs() && isHolderGone(marker, part)) {
      return refuseDead(call);
    }
    if (isInner) {
      return changeInner(call, facts.states.before(marker, facts.parts.indexOf(part)), action);
    }
    if (facts.plan.inner().stream()
        .anyMatch(
            inner ->
                part.contains(inner)
                    && facts.states.before(marker, facts.parts.indexOf(inner)).mayBeDead())) {
      return refuseDead(call);
    }
    return call.operator() == Operator.CONSTRUCT
        ? build(marker, call, action)
        : destroy(marker, call, action);
  }

  /** Of an array, the dead elements may be others. */
  private boolean isHolderGone(Term marker, Part inner) {
    return facts.plan.pieces().stream()
        .anyMatch(
            piece ->
                piece.contains(inner)
                    && !piece.isInArray()
                    && facts.states.before(marker, facts.parts.indexOf(piece)).mayBeDead());
  }

  private List<Part> flaggedIn(Part part) {
    return facts.flags.keySet().stream().filter(part::contains).toList();
  }

  private boolean isDelegation(Part part) {
    return part.equals(Part.WHOLE) && facts.tracker.constructs();
  }

  private Term build(Term marker, MemberTracker.Call call, Term action) {
    Part part = call.access().part();
    List<Term> indices = call.access().indices();
    Term clear =
        effects(
            () -> {
              if (isDelegation(part)
                  && facts.states.before(marker, facts.parts.size() - 1).mayBeAlive()) {
                site.frame()
                    .emit(
                        new Statement.If(
                            at,
                            facts.delegated.test(),
                            site.frame().block(() -> PartFlag.handOver(site, facts.flags.values())),
                            null));
                facts.delegated.destroy(site, indices);
              }
              for (Part piece : flaggedIn(part).reversed()) {
                if (uses.mayBuild(piece)
                    || facts.states.before(marker, facts.parts.indexOf(piece)).mayBeAlive()) {
                  Objects.requireNonNull(facts.flags.get(piece)).destroy(site, indices);
                }
              }
            });
    Term note =
        effects(
            () -> {
              setAll(part, indices, true);
              if (isDelegation(part)) {
                facts.delegated.set(site, indices, true);
              }
            });
    return Terms.sequence(List.of(afterArguments(clear, action)), note);
  }

  private void setAll(Part part, List<Term> indices, boolean alive) {
    flaggedIn(part)
        .forEach(piece -> Objects.requireNonNull(facts.flags.get(piece)).set(site, indices, alive));
  }

  /**
   * A constructor's arguments may read the object that it replaces. Its receiver is evaluated last.
   */
  private static Term afterArguments(Term effect, Term action) {
    if (effect == Terms.NOTHING || !(action instanceof Term.Call call)) {
      return Terms.sequence(List.of(effect), action);
    }
    var arguments = new ArrayList<>(call.arguments());
    arguments.set(0, Terms.sequence(List.of(effect), arguments.getFirst()));
    return call.with(call.use(), arguments);
  }

  private Term destroy(Term marker, MemberTracker.Call call, Term action) {
    Part part = call.access().part();
    List<Term> indices = call.access().indices();
    List<Part> pieces = flaggedIn(part);
    if (pieces.stream()
        .anyMatch(
            piece ->
                facts.states.before(marker, facts.parts.indexOf(piece)) == PartStates.State.DEAD)) {
      return refuseDead(call);
    }
    Term clear =
        effects(
            () -> {
              setAll(part, indices, false);
              if (isDelegation(part)) {
                facts.delegated.set(site, indices, false);
              }
            });
    Term destruction = Terms.sequence(List.of(clear), action);
    if (pieces.stream()
        .noneMatch(piece -> facts.states.before(marker, facts.parts.indexOf(piece)).mayBeDead())) {
      return destruction;
    }
    if (pieces.equals(List.of(part))) {
      return new Term.Conditional(
          Basic.VOID,
          Objects.requireNonNull(facts.flags.get(part)).flagAt(indices),
          destruction,
          Terms.NOTHING);
    }
    return effects(
        () ->
            pieces
                .reversed()
                .forEach(
                    piece ->
                        Objects.requireNonNull(facts.flags.get(piece)).destroy(site, indices)));
  }

  private Term refuseDead(MemberTracker.Call call) {
    site.reporter().report(Diagnostic.error(call.at(), Problem.DESTROYS_DEAD, call.at()));
    return Terms.NOTHING;
  }

  /** What holds the part will destroy it whatever happens, so a throw must not leave it dead. */
  private Term changeInner(MemberTracker.Call call, PartStates.State state, Term action) {
    PartGap gap = facts.gaps.get(call.access().part());
    if (gap != null && call.operator() == Operator.DESTROY) {
      Term opening = effects(() -> emitOpening(gap, call.access()));
      return state.mayBeDead() ? refuseDead(call) : Terms.sequence(List.of(opening), action);
    }

    Outcome<Term> rebuilt =
        switch (state) {
          case EITHER ->
              Outcome.failure(() -> new Rejection(call.at(), Problem.DESTROYED_ON_SOME_PATHS));
          case ALIVE -> Outcome.trial(() -> effects(() -> emitRebuilding(call.access(), action)));
          default ->
              Outcome.of(gap == null ? action : Terms.sequence(List.of(action), gap.close()));
        };
    if (!rebuilt.holds()) {
      site.reporter()
          .report(
              Diagnostic.error(call.at(), Problem.ALREADY_BUILT, call.access().part().describe())
                  .withNote(call.at(), rebuilt.rejection().diagnostic().message())
                  .withHint(Remark.ASSIGN_INSTEAD));
      return Terms.NOTHING;
    }
    return rebuilt.orReject();
  }

  private void emitRebuilding(Part.Access access, Term action) {
    Term object = access.part().of(facts.tracker.object(), access.indices());
    var gap = new PartGap(site, at, object.type());
    gap.declare(site, false);
    Term clear =
        effects(
            () -> {
              emitOpening(gap, access);
              new MemberOperations(site, at).destroyAtExit(object);
            });
    new HiddenCode(site, at)
        .evaluate(Terms.sequence(List.of(afterArguments(clear, action)), gap.close()));
  }

  private void emitOpening(PartGap gap, Part.Access access) {
    uses.buildHolder(access);
    new HiddenCode(site, at)
        .evaluate(gap.open(access.part().of(facts.tracker.object(), access.indices())));
  }

  private Term effects(Runnable step) {
    List<Statement> statements = site.frame().block(step).statements();
    return statements.isEmpty() ? Terms.NOTHING : new Term.Statements(Basic.VOID, statements, null);
  }
}
