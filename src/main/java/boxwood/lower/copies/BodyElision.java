package boxwood.lower.copies;

import boxwood.diagnostics.Message;
import boxwood.diagnostics.Nullable;
import boxwood.diagnostics.Remark;
import boxwood.flow.Path;
import boxwood.lower.specialize.Version;
import boxwood.syntax.tree.Operator;
import boxwood.typed.CallForm;
import boxwood.typed.Initializer;
import boxwood.typed.Rewriter;
import boxwood.typed.Statement;
import boxwood.typed.Term;
import boxwood.typed.Terms;
import boxwood.typed.Use;
import boxwood.typed.Variable;
import boxwood.types.Basic;
import boxwood.types.Type;
import boxwood.types.Types;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/** Rewrites one body without the copies that it can spare. */
final class BodyElision extends Rewriter {
  /**
   * What a callee could do with more than the plain contract.
   *
   * @param whole the parameters that it keeps whole, and not only members of
   */
  record Wish(CallForm form, CallForm whole) {
    static final Wish NONE = new Wish(CallForm.PLAIN, CallForm.PLAIN);
  }

  interface Offers {
    Wish wishOf(Version callee);

    Set<Use> likelyCallees(Type.Function type);
  }

  private final Ownership ownership;
  private final Callees callees;
  private final Offers offers;
  private final CallForm form;
  private final List<Decision> decisions = new ArrayList<>();

  /** Sources that an enclosing assignment is about to overwrite. */
  private final Set<Term> overwritten = Collections.newSetFromMap(new IdentityHashMap<>());

  private CallForm used = CallForm.PLAIN;
  private CallForm usedWhole = CallForm.PLAIN;

  BodyElision(Ownership ownership, Offers offers, CallForm form) {
    this.ownership = ownership;
    this.callees = ownership.callees;
    this.offers = offers;
    this.form = form;
  }

  List<Decision> decisions() {
    return decisions;
  }

  /** The parameters that have been moved from. */
  Wish used() {
    return new Wish(used, usedWhole);
  }

  @Override
  public Statement statement(Statement statement) {
    return switch (statement) {
      case Statement.Block block -> withSwaps(block.statements());
      case Statement.If choice when callees.settled(choice) instanceof Statement.Block only ->
          block(only);
      case Statement.ReturnConstructed exit when form.dropsResult() -> {
        Term source = Objects.requireNonNull(callees.copyIn(exit.construction())).source();
        yield new Statement.Block(
            List.of(
                new Statement.Evaluate(exit.at(), term(Terms.discard(source))),
                new Statement.Return(exit.at(), null)));
      }
      default -> partsOf(statement);
    };
  }

  private Statement.Block withSwaps(List<Statement> written) {
    var statements = new ArrayList<Statement>();
    for (int index = 0; index < written.size(); ) {
      List<Statement> next =
          written.subList(index, Math.min(written.size(), index + Swaps.STATEMENTS));
      Statement swap =
          next.size() < Swaps.STATEMENTS
              ? null
              : new Swaps(ownership).in(next, () -> unreported(next));
      statements.add(swap != null ? swap : statement(next.getFirst()));
      index += swap != null ? Swaps.STATEMENTS : 1;
    }
    return new Statement.Block(statements);
  }

  private Statement.Block unreported(List<Statement> written) {
    int count = decisions.size();
    var block = new Statement.Block(written.stream().map(this::statement).toList());
    decisions.subList(count, decisions.size()).clear();
    return block;
  }

  @Override
  public Term term(Term term) {
    Callees.Copy copy = callees.copyIn(term);
    if (copy != null) {
      return term instanceof Term.Call call
              && copy.source() instanceof Term.Dereference(Type _, Term.Conditional choice)
              && Terms.isPure(copy.pointer())
          ? new Term.Conditional(
              Basic.VOID,
              term(choice.condition()),
              term(copyOf(call, Terms.dereference(choice.whenTrue()))),
              term(copyOf(call, Terms.dereference(choice.whenFalse()))))
          : construction(term, copy, -1);
    }
    if (term instanceof Term.IndirectCall call) {
      return throughPointer(call);
    }
    if (term instanceof Term.Cast(Type type, Term.Temporary result)
        && Types.isVoid(type)
        && Terms.callIn(result) instanceof Term.Call call
        && callees.isQuiet(result.destructor())
        && wanted(call).dropsResult()) {
      return Terms.discard(call(call, true));
    }
    return term instanceof Term.Call call ? call(call, false) : partsOf(term);
  }

  /** The same copy, of another object. */
  private static Term copyOf(Term.Call copy, Term object) {
    Type taken = copy.arguments().getLast().type();
    Term source = Types.isReference(taken) ? Terms.addressOf(taken, object) : object;
    return new Term.Call(copy.at(), copy.use(), List.of(copy.arguments().getFirst(), source));
  }

  /** The arguments appear once for each likely callee, so they must be simple. */
  private Term throughPointer(Term.IndirectCall call) {
    List<Callees.Copy> copies =
        call.arguments().stream().map(callees::copiedArgument).filter(Objects::nonNull).toList();
    boolean isSimple =
        Terms.isPure(call.pointer())
            && copies.stream().allMatch(copy -> Terms.isPure(copy.source()))
            && call.arguments().stream()
                .allMatch(
                    argument ->
                        Terms.isRepeatable(argument) || callees.copiedArgument(argument) != null);
    Set<Use> likely =
        copies.isEmpty() || !isSimple
            ? Set.of()
            : offers.likelyCallees(
                Objects.requireNonNull(Types.functionIn(callees.typeOf(call.pointer()))));
    Term result = partsOf(call);
    for (Use use : likely) {
      Term test =
          new Term.Binary(
              Basic.INT,
              Operator.EQUAL,
              call.pointer(),
              new Term.FunctionAddress(new Type.Pointer(use.type()), use));
      result =
          new Term.Conditional(
              call.type(),
              test,
              call(new Term.Call(call.at(), use, call.arguments()), false),
              result);
    }
    return result;
  }

  private Wish wish(Term.Call call) {
    Version callee = callees.visible(call.use());
    return callee == null || !callees.matchesParameters(call.use())
        ? Wish.NONE
        : offers.wishOf(callee);
  }

  private CallForm wanted(Term.Call call) {
    return wish(call).form();
  }

  private Term call(Term.Call call, boolean dropsResult) {
    Term source = callees.overwrites(call) ? ownership.overwrittenSource(call) : null;
    if (source != null) {
      overwritten.add(source);
    }
    var chosen = new CallForm(0, dropsResult);
    var arguments = new ArrayList<Term>();
    for (int index = 0; index < call.arguments().size(); index++) {
      Term written = call.arguments().get(index);
      Callees.Copy copy = callees.copiedArgument(written);
      Term argument = copy == null ? term(written) : argument(call, index, copy);
      if ((copy != null || ownership.isSpare(call, written))
          && !(argument instanceof Term.Lent)
          && wanted(call).gives(index)) {
        chosen = chosen.giving(index);
      }
      arguments.add(argument);
    }
    return call.with(call.use().in(chosen), arguments);
  }

  private Term argument(Term.Call call, int index, Callees.Copy copy) {
    var parameter = (Term.Temporary) call.arguments().get(index);
    Term source = copy.source();
    Message reason = reasonToKeep(source);
    if (reason == null && source instanceof Term.Temporary held) {
      note(copy, index, Decision.Kind.MOVED, null);
      var value = (Term.Temporary) partsOf(held);
      return new Term.Temporary(
          value.variable(),
          value.initializer(),
          value.construction(),
          value.destructor(),
          parameter.extent(),
          parameter.order());
    }
    boolean isKept = wish(call).whole().gives(index);
    if ((reason != null || !wanted(call).gives(index))
        && callees.matchesParameters(call.use())
        && ownership.canLend(call, index, source)) {
      // A callee that keeps the value makes the copy, if and when it needs one.
      note(
          copy,
          index,
          isKept ? Decision.Kind.COPIED : Decision.Kind.BORROWED,
          isKept ? reason : null);
      return new Term.Lent(term(source));
    }
    CallForm before = usedWhole;
    Term construction = construction(Objects.requireNonNull(parameter.construction()), copy, index);
    usedWhole = isKept || !wanted(call).gives(index) ? usedWhole : before;
    return new Term.Temporary(
        parameter.variable(),
        null,
        construction,
        parameter.destructor(),
        parameter.extent(),
        parameter.order());
  }

  @Nullable
  private Message reasonToKeep(Term source) {
    Message reason = ownership.reasonToKeep(source);
    boolean isBorrowed =
        Path.start(source) instanceof Term.Load(Variable variable)
            && ownership.parameter(variable) >= 0
            && !form.gives(ownership.parameter(variable));
    return overwritten.contains(source) && !isBorrowed
        ? null
        : reason == null && isBorrowed ? Remark.COPY_NOT_OWNED.with() : reason;
  }

  private Term construction(Term call, Callees.Copy copy, int argument) {
    Message reason = reasonToKeep(copy.source());
    Term moved = reason == null ? move(call, copy) : null;
    if (moved == null) {
      note(
          copy,
          argument,
          Decision.Kind.COPIED,
          Objects.requireNonNullElse(reason, Remark.COPY_CANNOT_BE_EMPTIED.with()));
      return partsOf(call);
    }
    if (Path.start(copy.source()) instanceof Term.Load(Variable variable)
        && ownership.parameter(variable) >= 0) {
      used = used.giving(ownership.parameter(variable));
      usedWhole =
          copy.source() instanceof Term.Load
              ? usedWhole.giving(ownership.parameter(variable))
              : usedWhole;
    }
    note(copy, argument, Decision.Kind.MOVED, null);
    return moved;
  }

  @Nullable
  private Term move(Term call, Callees.Copy copy) {
    Term source = copy.source();
    Term written = Terms.dereference(copy.pointer());
    if (!Moves.isPossible(callees.typeOf(source))
        || (ownership.moves.from(source, written) == null && !isTakenWhole(source, written))) {
      return null;
    }
    if (ownership.reasonToKeep(source) != null) {
      return moveUnlessTied((Term.Call) call, source, written);
    }
    Term target = term(written);
    if (source instanceof Term.Temporary held && Terms.isPure(written)) {
      Term value = Terms.surrender((Term.Temporary) partsOf(held));
      return ownership.canBuildIn(written, held)
          ? new Term.Build(target, value)
          : Terms.discard(Terms.store(target, value));
    }
    if (source instanceof Term.Load(Variable variable) && ownership.endsWith(source)) {
      return Terms.release(target, variable);
    }
    if (Path.start(source) instanceof Term.Temporary held) {
      Term moved =
          ownership.moves.from(Path.within(source, new Term.Load(held.variable())), target);
      return Terms.sequence(List.of(Terms.discard(partsOf(held))), Objects.requireNonNull(moved));
    }
    return ownership.moves.from(source, target);
  }

  /** Whether the source will not be destroyed, and so needs no emptying. */
  private boolean isTakenWhole(Term source, Term target) {
    return (source instanceof Term.Temporary && Terms.isPure(target)) || ownership.endsWith(source);
  }

  @Nullable
  private Term moveUnlessTied(Term.Call copy, Term source, Term target) {
    Variable pointer = ownership.moves.pointerTo(source);
    Term object = Terms.dereference(new Term.Load(pointer));
    var tests = new ArrayList<Term>();
    Term moved = ownership.moves.from(object, target);
    if (moved == null || !ownership.moves.addTiedTests(object, tests)) {
      return null;
    }
    Term located =
        new Term.Temporary(
            pointer,
            new Initializer.Whole(Terms.addressOf(pointer.type(), source)),
            null,
            null,
            Term.Extent.FULL_EXPRESSION,
            0);
    Term copied = copyOf(copy, object);
    return Terms.sequence(
        List.of(Terms.discard(located)),
        tests.isEmpty()
            ? moved
            : new Term.Conditional(Basic.VOID, Moves.anyOf(tests), copied, moved));
  }

  private void note(Callees.Copy copy, int argument, Decision.Kind kind, @Nullable Message reason) {
    decisions.add(
        new Decision(
            copy.at(), argument, Types.unqualified(callees.typeOf(copy.source())), kind, reason));
  }
}
