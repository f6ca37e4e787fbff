package boxwood.check.generate;

import boxwood.check.resolve.LifetimeCalls;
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
import boxwood.types.Type;
import boxwood.types.Types;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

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
      PartFlag delegated) {}

  private final Site site;
  private final Span at;
  private final Facts facts;
  private final List<Statement.Goto> jumps;
  private Span place;

  /** The part that the call in hand builds or destroys. */
  @Nullable private Part target;

  /** The part that the call in hand names, even if that needs no tracking. */
  @Nullable private Part named;

  /** The pieces that some use builds, which {@link PartStates} does not know. */
  private final Set<Part> builtOnDemand = new HashSet<>();

  /** It adds the body's jumps to the list. */
  BodyRepair(Site site, Span at, Facts facts, List<Statement.Goto> jumps) {
    this.site = site;
    this.at = at;
    this.facts = facts;
    this.jumps = jumps;
    this.place = at;
  }

  Statement.Block repair(Statement.Block body) {
    Statement.Block repaired = block(body);
    // A call may stand above the use that has built its piece already.
    return builtOnDemand.isEmpty() ? repaired : block(body);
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
    Term before =
        effects(() -> facts.flags.forEach((piece, flag) -> prepareUse(term, access, piece, flag)));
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

  private void prepareUse(Term use, Part.Access access, Part piece, PartFlag flag) {
    Part used = access.part();
    int number = facts.parts.indexOf(piece);
    PartStates.State state = facts.states.before(use, number);
    boolean isDirect = piece.contains(used);
    if (!state.mayBeDead() || !(isDirect || used.contains(piece)) || used.equals(target)) {
      return;
    }
    boolean isMember = piece.path().size() == 1;
    if (facts.states.mayBeBuiltAfter(use, number)) {
      if (isDirect
          && isMember
          && state == PartStates.State.DEAD
          && facts.plan.isCalledItself(piece)
          && !facts.plan.isCalledItself(Part.WHOLE)) {
        boolean buildsPartOfIt = named != null && !named.equals(piece) && piece.contains(named);
        if (!buildsPartOfIt || !buildOnDemand(piece, flag, List.of())) {
          site.reporter()
              .report(
                  Diagnostic.error(place, Problem.USED_BEFORE_CONSTRUCTED, piece.describe())
                      .withNote(firstCallOn(piece), Remark.CONSTRUCTED_HERE));
        }
        return;
      }
      // The object's address is often handed on while it is being built.
      if (!isDirect && (isMember || target != null || facts.plan.isCalledItself(Part.WHOLE))) {
        return;
      }
    }
    buildOnDemand(
        piece,
        flag,
        access.indices().stream().allMatch(Terms::isRepeatable) ? access.indices() : List.of());
  }

  private boolean buildOnDemand(Part piece, PartFlag flag, List<Term> indices) {
    boolean isBuilt = flag.tryBuild(site, indices);
    if (isBuilt) {
      builtOnDemand.add(piece);
    }
    return isBuilt;
  }

  private Span firstCallOn(Part piece) {
    return facts.calls.values().stream()
        .filter(call -> call.access().part().equals(piece))
        .map(MemberTracker.Call::at)
        .min(Comparator.comparingInt(Span::start))
        .orElseThrow();
  }

  private Term change(Term marker, MemberTracker.Call call) {
    Part part = call.access().part();
    Part outer = target;
    boolean isInner = facts.plan.inner().contains(part);
    place = call.at();
    target = isInner || facts.parts.stream().noneMatch(part::contains) ? outer : part;
    Part outerNamed = named;
    named = part;
    Term action = term(MemberTracker.unmarked(marker));
    named = outerNamed;
    target = outer;
    if (isInner) {
      return changeInner(call, facts.states.before(marker, facts.parts.indexOf(part)), action);
    }
    return call.operator() == Operator.CONSTRUCT
        ? build(marker, call, action)
        : destroy(marker, call, action);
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
                            site.frame().block(() -> setAll(part, indices, false)),
                            null));
                facts.delegated.destroy(site, indices);
              }
              for (Part piece : flaggedIn(part).reversed()) {
                if (builtOnDemand.contains(piece)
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
    if (call.operator() == Operator.DESTROY) {
      return state.mayBeDead() ? refuseDead(call) : action;
    }

    Outcome<Term> rebuilt =
        switch (state) {
          case EITHER ->
              Outcome.failure(() -> new Rejection(call.at(), Problem.DESTROYED_ON_SOME_PATHS));
          case ALIVE -> Outcome.trial(() -> effects(() -> emitRebuilding(call.access(), action)));
          default -> Outcome.of(action);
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
    Type pointer = new Type.Pointer(Types.deeplyUnqualified(object.type()));
    var hidden = new HiddenCode(site, at);
    Term broken = hidden.value("broken", Terms.cast(pointer, Terms.ZERO));
    new LifetimeCalls(site, at)
        .emitCleanup(
            broken,
            true,
            (inner, held) ->
                inner
                    .frame()
                    .emit(
                        new Statement.If(
                            at,
                            held,
                            inner
                                .frame()
                                .block(
                                    () ->
                                        new MemberOperations(inner, at)
                                            .construct(Terms.dereference(held), null)),
                            null)));
    Term clear =
        effects(
            () -> {
              buildHolder(access);
              hidden.evaluate(Terms.store(broken, Terms.addressOf(pointer, object)));
              new MemberOperations(site, at).destroyAtExit(object);
            });
    hidden.evaluate(
        Terms.sequence(
            List.of(afterArguments(clear, action)),
            Terms.store(broken, Terms.cast(pointer, Terms.ZERO))));
  }

  /** The call would build it on demand, but only after the old part has been destroyed. */
  private void buildHolder(Part.Access access) {
    facts.flags.forEach(
        (piece, flag) -> {
          if (facts.tracker.constructs() && piece.contains(access.part())) {
            buildOnDemand(piece, flag, access.indices());
          }
        });
  }

  private Term effects(Runnable step) {
    List<Statement> statements = site.frame().block(step).statements();
    return statements.isEmpty() ? Terms.NOTHING : new Term.Statements(Basic.VOID, statements, null);
  }
}
