package boxwood.check.generate;

import boxwood.check.resolve.LifetimeCalls;
import boxwood.check.state.MemberTracker;
import boxwood.check.state.Site;
import boxwood.check.terms.GeneratedRoutine;
import boxwood.diagnostics.Outcome;
import boxwood.diagnostics.Span;
import boxwood.flow.Part;
import boxwood.syntax.tree.Operator;
import boxwood.typed.Constants;
import boxwood.typed.Initializer;
import boxwood.typed.Length;
import boxwood.typed.Statement;
import boxwood.typed.Term;
import boxwood.typed.Terms;
import boxwood.typed.Variable;
import boxwood.types.Basic;
import boxwood.types.Type;
import boxwood.types.Types;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;

/**
 * What tells, at run time, whether one piece of an object is alive: a pointer to it, or for the
 * elements of an array, a byte each. The methods emit statements. Where they are given fewer
 * indices than the piece has, they work on all the elements that begin so.
 */
final class PartFlag {
  /** More flags than this would be a burden on a thread's stack. */
  private static final int MOST_ON_STACK = 256;

  private final Span at;
  private final Part piece;
  private final MemberTracker tracker;
  private final List<Term> lengths = new ArrayList<>();
  private final Variable variable;

  PartFlag(Site site, Span at, MemberTracker tracker, PartPlan plan, Part piece) {
    this.at = at;
    this.piece = piece;
    this.tracker = tracker;
    for (int length = 0; length < piece.path().size(); length++) {
      if (plan.typeOf(piece.prefix(length)).bare() instanceof Type.Array array) {
        lengths.add(Length.valueOf(Objects.requireNonNull(array.length())));
      }
    }
    Type target = lengths.isEmpty() ? Types.deeplyUnqualified(plan.typeOf(piece)) : Basic.BOOL;
    this.variable = site.frame().local(at, "alive", new Type.Pointer(target));
    variable.annotations().allowUnused();
  }

  /** Declares the flag, clear. Whatever it says is alive is destroyed when the block is left. */
  void declare(Site site, boolean onlyUnwinding) {
    var lifetimes = new LifetimeCalls(site, at);
    Term flag = new Term.Load(variable);
    if (lengths.isEmpty()) {
      site.frame()
          .emit(
              new Statement.Declare(
                  variable,
                  new Initializer.Whole(Terms.cast(variable.type(), Terms.ZERO)),
                  List.of(),
                  null));
    } else {
      declareBytes(site);
    }
    Type type = piece.of(tracker.object(), lengths).type();
    if (lifetimes.destructorIfAny(type) == null) {
      return;
    }
    if (lengths.isEmpty()) {
      lifetimes.emitCleanup(
          flag,
          onlyUnwinding,
          (body, pointer) ->
              when(
                  body,
                  pointer,
                  () -> new MemberOperations(body, at).destroyAtExit(Terms.dereference(pointer))));
    } else {
      lifetimes.emitCleanup(flag, onlyUnwinding, (body, _) -> destroy(body, List.of()));
    }
  }

  private void declareBytes(Site site) {
    Term count =
        lengths.stream()
            .reduce((left, right) -> size(Operator.MULTIPLY, left, right))
            .orElseThrow();
    BigInteger known = Constants.integer(count);
    boolean isSmall = known != null && known.longValue() <= MOST_ON_STACK;
    Term bytes;
    if (known != null && isSmall) {
      Variable room =
          site.frame()
              .local(
                  at,
                  "flags",
                  new Type.Array(Basic.BOOL, new Type.Constant(Math.max(1, known.longValue()))));
      site.frame()
          .emit(new Statement.Declare(room, new Initializer.Parts(List.of()), List.of(), null));
      bytes = new Term.Load(room);
    } else {
      bytes = site.shared().runtimeCall(at, Types.VOID_POINTER, "__boxwood_flags", List.of(count));
    }
    site.frame()
        .emit(
            new Statement.Declare(
                variable,
                new Initializer.Whole(new Term.Cast(variable.type(), bytes)),
                List.of(),
                null));
    if (!isSmall) {
      new LifetimeCalls(site, at)
          .emitCleanup(
              new Term.Load(variable),
              false,
              (body, pointer) ->
                  GeneratedRoutine.finishWith(
                      body, at, new Term.Builtin(Basic.VOID, "__builtin_free", List.of(pointer))));
    }
  }

  /** True while the piece, which lies in no array, is alive. */
  Term test() {
    return new Term.Load(variable);
  }

  void set(Site site, List<Term> indices, boolean alive) {
    each(site, indices, false, all -> store(site, all, alive));
  }

  /** Completes the object and clears its flags, since its own destructor is about to run. */
  static void handOver(Site site, Collection<PartFlag> flags) {
    for (PartFlag flag : flags) {
      flag.tryBuild(site, List.of());
      flag.set(site, List.of(), false);
    }
  }

  /** Destroys what is alive. */
  void destroy(Site site, List<Term> indices) {
    each(
        site,
        indices,
        true,
        all ->
            when(
                site,
                flagAt(all),
                () -> {
                  store(site, all, false);
                  new MemberOperations(site, at).destroyAtExit(piece.of(tracker.object(), all));
                }));
  }

  /** Builds what is dead, as the constructor does a member that it never mentions. */
  void build(Site site, List<Term> indices) {
    Term source = tracker.source();
    ifDead(
        site,
        indices,
        all -> {
          site.frame()
              .buildingParts(
                  () ->
                      new MemberOperations(site, at)
                          .construct(
                              piece.of(tracker.object(), all),
                              source == null ? null : piece.of(source, all)));
          store(site, all, true);
        });
  }

  /** As {@link #build}, if the piece has a constructor for that. */
  boolean tryBuild(Site site, List<Term> indices) {
    return Outcome.refusal(() -> site.frame().emit(site.frame().block(() -> build(site, indices))))
        .isEmpty();
  }

  /** An index may be out of range, as when a program takes the address past the last element. */
  void ifDead(Site site, List<Term> indices, Consumer<List<Term>> action) {
    each(
        site,
        indices,
        false,
        all -> {
          Term test = new Term.Unary(Basic.INT, Operator.NOT, flagAt(all));
          // Further indices lead into arrays within the piece.
          for (int index = 0; index < Math.min(indices.size(), lengths.size()); index++) {
            test = new Term.Logical(true, less(all.get(index), lengths.get(index)), test);
          }
          when(site, test, () -> action.accept(all));
        });
  }

  private void store(Site site, List<Term> indices, boolean alive) {
    Term flag = flagAt(indices);
    Term value =
        alive && lengths.isEmpty()
            ? Terms.addressOf(flag.type(), piece.of(tracker.object(), indices))
            : Terms.cast(flag.type(), Term.IntegerConstant.of(Basic.INT, alive ? 1 : 0));
    site.frame().emit(new Statement.Evaluate(at, Terms.discard(Terms.store(flag, value))));
  }

  /** True while the piece at all these indices is alive. */
  Term flagAt(List<Term> indices) {
    if (lengths.isEmpty()) {
      return new Term.Load(variable);
    }
    Term position = Terms.cast(Basic.SIZE, indices.getFirst());
    for (int index = 1; index < lengths.size(); index++) {
      position =
          size(
              Operator.ADD,
              size(Operator.MULTIPLY, position, lengths.get(index)),
              Terms.cast(Basic.SIZE, indices.get(index)));
    }
    return new Term.Subscript(Basic.BOOL, new Term.Load(variable), position);
  }

  private void when(Site site, Term condition, Runnable action) {
    site.frame().emit(new Statement.If(at, condition, site.frame().block(action), null));
  }

  private void each(Site site, List<Term> indices, boolean backwards, Consumer<List<Term>> action) {
    if (indices.size() >= lengths.size()) {
      action.accept(indices.subList(0, lengths.size()));
      return;
    }
    Term length = lengths.get(indices.size());
    Term step = new HiddenCode(site, at).value("index", HiddenCode.size(0));
    var longer = new ArrayList<>(indices);
    longer.add(
        backwards
            ? size(Operator.SUBTRACT, size(Operator.SUBTRACT, length, step), HiddenCode.size(1))
            : step);
    Statement.Block body = site.frame().block(() -> each(site, longer, backwards, action));
    site.frame()
        .emit(
            new Statement.Loop(
                at,
                less(step, length),
                new Term.Unary(Basic.SIZE, Operator.PRE_INCREMENT, step),
                body,
                true));
  }

  private static Term less(Term index, Term length) {
    return new Term.Binary(Basic.INT, Operator.LESS, Terms.cast(Basic.SIZE, index), length);
  }

  private static Term size(Operator operator, Term left, Term right) {
    return new Term.Binary(Basic.SIZE, operator, left, right);
  }
}
