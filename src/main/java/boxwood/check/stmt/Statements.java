package boxwood.check.stmt;

import boxwood.check.decl.Declarations;
import boxwood.check.decl.Directives;
import boxwood.check.decl.Hierarchies;
import boxwood.check.expr.ExpressionTerms;
import boxwood.check.expr.Expressions;
import boxwood.check.match.Reading;
import boxwood.check.resolve.LifetimeCalls;
import boxwood.check.scope.Entry;
import boxwood.check.state.Frame;
import boxwood.check.state.Jumps;
import boxwood.check.state.OpenClosure;
import boxwood.check.state.Site;
import boxwood.check.terms.CConversions;
import boxwood.check.terms.Coercions;
import boxwood.diagnostics.Outcome;
import boxwood.diagnostics.Problem;
import boxwood.diagnostics.Rejection;
import boxwood.diagnostics.Span;
import boxwood.diagnostics.Warning;
import boxwood.flow.Changes;
import boxwood.syntax.tree.Decl;
import boxwood.syntax.tree.Expr;
import boxwood.syntax.tree.Stmt;
import boxwood.typed.Statement;
import boxwood.typed.Term;
import boxwood.typed.Terms;
import boxwood.typed.Variable;
import boxwood.types.Basic;
import boxwood.types.Type;
import boxwood.types.Types;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Checks statements, emitting into the frame's block in hand. */
public final class Statements {
  private final Site site;
  private final Frame frame;
  private final Jumps jumps;
  private final ExpressionTerms terms;
  private final List<Runnable> labelScopes = new ArrayList<>();

  public Statements(Site site) {
    this.site = site;
    this.frame = site.frame();
    this.jumps = frame.jumps();
    this.terms = new ExpressionTerms(site);
  }

  /** Checks statements in the site's own scope. */
  void checkAll(List<Stmt> statements) {
    lookAhead(statements);
    for (Stmt statement : statements) {
      check(statement);
    }
    labelScopes.reversed().forEach(Runnable::run);
    labelScopes.clear();
  }

  private void lookAhead(List<Stmt> statements) {
    Set<String> names = site.scope().nestedFunctions();
    for (Stmt statement : statements) {
      if (statement instanceof Stmt.Declare declare) {
        Hierarchies.survey(site.scope().tags(), declare.declaration());
      }
      if (statement instanceof Stmt.Declare(Span _, Decl.FunctionDefinition definition)) {
        names = new HashSet<>(names);
        names.add(
            Objects.requireNonNullElse(definition.header().declarators().getFirst().name(), ""));
      }
    }
    site.scope().setNestedFunctions(names);
  }

  /** Checks a statement in a scope of its own. */
  Statement.Block scoped(Stmt statement) {
    if (statement instanceof Stmt.If) {
      // It declares nothing here, and a chain of them must not make every lookup longer.
      return frame.block(() -> check(statement));
    }
    List<Stmt> statements =
        statement instanceof Stmt.Block block ? block.statements() : List.of(statement);
    return frame.block(() -> new Statements(site.inBlock()).checkAll(statements));
  }

  /**
   * Checks a statement as a region that waits for its own spawns. No jump may enter it, nor, if it
   * is sealed, leave it.
   */
  Statement.Block region(Stmt statement, String description, boolean sealed) {
    return frame.forks().region(statement.at(), () -> guarded(statement, description, sealed));
  }

  /** As {@link #region}, but its spawns belong to the region around it. */
  Statement.Block guarded(Stmt statement, String description, boolean sealed) {
    Jumps.Region outer = jumps.region();
    jumps.enter(statement.at(), description, sealed);
    Statement.Block block = scoped(statement);
    jumps.returnTo(outer);
    return block;
  }

  /** Reports a failure and carries on. */
  public void check(Stmt statement) {
    frame.forks().beginStatement();
    site.reporter().attempt(() -> dispatch(statement, List.of()));
  }

  /** {@code names} are the labels directly before the statement. */
  private void dispatch(Stmt stmt, List<String> names) {
    switch (stmt) {
      case Stmt.Declare declare ->
          new Declarations(site).declareAll(List.of(declare.declaration()));
      case Stmt.Evaluate(Span _, Expr.Operation assignment)
          when Spawns.isSpawnedAssignment(assignment) ->
          new Spawns(site).assignment(assignment);
      case Stmt.Evaluate evaluate -> evaluate(evaluate.at(), terms.discarded(evaluate.expr()));
      case Stmt.Block block -> breakable(stmt, names, () -> frame.emit(scoped(block)));
      case Stmt.If choice when choice.control().setup().isEmpty() ->
          breakable(stmt, names, () -> frame.emit(frame.block(() -> conditional(choice))));
      case Stmt.If choice ->
          breakable(stmt, names, () -> within(inner -> inner.conditional(choice)));
      // A range's bound is read once for its type, and would double the work at each level.
      case Stmt.Loop _ when frame.isUnevaluated() -> {}
      case Stmt.Loop loop -> within(inner -> inner.loop(loop, names));
      case Stmt.Each each -> dispatch(each.counting(), names);
      case Stmt.Switch choice when TypeChoices.isByType(choice) ->
          within(inner -> new TypeChoices(inner.site, choice).check(names));
      case Stmt.TypeCase label -> throw new Rejection(label.at(), Problem.MISPLACED_TYPE_CASE);
      case Stmt.Switch choice ->
          within(inner -> new SwitchStatement(inner.site, choice).check(names));
      case Stmt.Case label -> {
        SwitchStatement.innermost(site, label.at(), "a case label").label(site, label);
        dispatch(label.body(), List.of());
      }
      case Stmt.Labelled labelled -> labelled(labelled, names);
      case Stmt.Governed governed ->
          new Directives(site)
              .governing(governed, () -> frame.block(() -> dispatch(governed.body(), names)));
      case Stmt.LocalLabels local ->
          local.labels().forEach(name -> labelScopes.add(jumps.localize(name)));
      case Stmt.Jump jump -> frame.emit(jumps.jump(jump.at(), targetOf(jump)));
      case Stmt.ComputedGoto jump ->
          frame.emit(
              new Statement.ComputedGoto(
                  jump.at(), terms.converted(jump.address(), Types.VOID_POINTER)));
      case Stmt.Return exit -> leave(exit);
      case Stmt.With with ->
          breakable(
              stmt,
              names,
              () ->
                  within(
                      inner ->
                          new Statements(new WithClauses(inner.site).open(with.items(), false))
                              .check(with.body())));
      case Stmt.Asm asm -> assembly(asm);
      case Stmt.Try attempt ->
          breakable(stmt, names, () -> new ExceptionStatements(site).guarded(attempt));
      case Stmt.Throw raise -> new ExceptionStatements(site).raise(raise);
      case Stmt.Spawn spawn -> new Spawns(site).statement(spawn);
      case Stmt.Sync sync -> {
        frame.forks().noteFork();
        frame.emit(new Statement.Sync(sync.at()));
      }
      case Stmt.SyncScope scope ->
          breakable(stmt, names, () -> frame.emit(region(scope.body(), "a 'cilk_scope'", false)));
      case Stmt.ParallelLoop loop ->
          within(inner -> new ParallelLoops(inner.site, loop).check(names));
      case Stmt.Suspend suspend -> Suspensions.suspend(site, suspend);
      case Stmt.Mutex mutex ->
          enclosed(stmt, names, inner -> new MonitorStatements(inner, stmt.at()).statement(mutex));
      case Stmt.WaitFor wait ->
          enclosed(stmt, names, inner -> new MonitorStatements(inner, stmt.at()).waitFor(wait));
      case Stmt.WaitUntil wait ->
          enclosed(stmt, names, inner -> new WaitUntil(inner, stmt.at()).waitUntil(wait));
      case Stmt.Corun run -> new CorunStatements(site, stmt.at()).run(run);
      case Stmt.Cofor loop ->
          within(inner -> new CorunStatements(inner.site, stmt.at()).loop(loop.loop()));
      case Stmt.Unsupported unsupported ->
          throw Rejection.unsupported(stmt.at(), unsupported.construct());
    }
  }

  private void evaluate(Span at, Term term) {
    if (term != Terms.NOTHING) {
      frame.emit(new Statement.Evaluate(at, term));
    }
  }

  /** Runs a step in a block and scope of its own. */
  private void within(Consumer<Statements> step) {
    frame.emit(frame.block(() -> step.accept(new Statements(site.inBlock()))));
  }

  /** As {@link #within}, for a statement that a labelled {@code break} may leave. */
  private void enclosed(Stmt statement, List<String> names, Consumer<Site> step) {
    breakable(statement, names, () -> within(inner -> step.accept(inner.site)));
  }

  private void labelled(Stmt.Labelled labelled, List<String> outer) {
    site.reporter()
        .attempt(() -> frame.emit(jumps.place(labelled.at(), jumps.named(labelled.label()))));
    var names = new ArrayList<>(outer);
    names.add(labelled.label());
    dispatch(labelled.body(), names);
  }

  private void breakable(Stmt statement, List<String> names, Runnable step) {
    if (names.isEmpty()) {
      step.run();
    } else {
      var exit = new Jumps.Target("break");
      enclosing(new Jumps.Enclosure(names, false, exit, null), step);
      placeIfUsed(site, statement.at(), exit);
    }
  }

  void enclosing(Jumps.Enclosure enclosure, Runnable step) {
    jumps.enclosures().push(enclosure);
    site.reporter().attempt(step);
    jumps.enclosures().pop();
  }

  static void placeIfUsed(Site site, Span at, Jumps.Target target) {
    if (target.isUsed()) {
      site.frame().emit(site.frame().jumps().place(at, target));
    }
  }

  /** A condition that is refused still lets the statements under it be checked. */
  private Term recovering(Supplier<Term> step) {
    Outcome<Term> outcome = Outcome.trial(step);
    if (!outcome.holds()) {
      site.reporter().report(outcome.rejection());
    }
    return outcome.holds() ? outcome.orReject() : Terms.ZERO;
  }

  private void conditional(Stmt.If choice) {
    var tested = new ArrayList<Term>();
    frame
        .forks()
        .forbidding(
            "an 'if' condition",
            () -> {
              choice.control().setup().forEach(this::check);
              tested.add(
                  recovering(
                      () -> terms.condition(Objects.requireNonNull(choice.control().condition()))));
            });
    Term condition = tested.getFirst();
    Statement.Block then = scoped(choice.then());
    frame.emit(
        new Statement.If(
            choice.at(),
            condition,
            then,
            choice.otherwise() == null ? null : scoped(choice.otherwise())));
  }

  private void loop(Stmt.Loop loop, List<String> names) {
    var ranges =
        new RangeLoops(site, loop.step() instanceof Expr.Comma ? null : loop.control().condition());
    frame
        .forks()
        .forbidding(
            "a 'for' initializer",
            () -> loop.control().setup().forEach(control -> setUp(control, ranges)));
    iterate(loop, names, ranges);
  }

  private void setUp(Stmt control, RangeLoops ranges) {
    if (!(control instanceof Stmt.Each each)) {
      check(control);
      return;
    }
    Outcome<Boolean> iterates = Outcome.trial(() -> ranges.open(each));
    if (!iterates.holds()) {
      site.reporter().report(iterates.rejection());
      site.reporter().failedNames().put(each.name(), iterates.rejection().diagnostic());
    } else if (!iterates.orReject()) {
      check(each.counting());
    }
  }

  /** The loop itself, once its declarations are checked. */
  void iterate(Stmt.Loop loop, List<String> names, RangeLoops ranges) {
    Expr test = loop.control().condition();
    Expr advance = ranges.step(loop.step());
    Term condition =
        test == null
            ? null
            : recovering(
                () -> frame.evaluating(Frame.Evaluation.REPEATED, () -> ranges.condition(test)));
    Term step =
        advance == null
            ? null
            : recovering(
                () -> frame.evaluating(Frame.Evaluation.REPEATED, () -> terms.discarded(advance)));
    var exit = new Jumps.Target("break");
    var next = new Jumps.Target("continue");
    Statement.Block body =
        frame.block(
            () -> {
              enclosing(
                  new Jumps.Enclosure(names, true, exit, next),
                  () -> frame.emit(scoped(ranges.body(loop.body()))));
              placeIfUsed(site, loop.at(), next);
            });
    frame.emit(
        new Statement.Loop(
            loop.at(),
            condition,
            ranges.withPasses(step),
            ranges.guarded(loop.at(), next.isUsed() ? body : unwrapped(body)),
            loop.testFirst()));
    warnIfSteady(loop.control(), body);
    ranges.close();
    if (loop.otherwise() != null) {
      if (test == null) {
        site.reporter().warn(loop.otherwise().at(), Warning.SUPERFLUOUS_ELSE);
      }
      frame.emit(scoped(loop.otherwise()));
    }
    placeIfUsed(site, loop.at(), exit);
  }

  /** In {@code while (int n = next())} the initializer runs once, where C++ runs it each time. */
  private void warnIfSteady(Stmt.Control control, Statement.Block body) {
    if (!control.testsDeclaration()) {
      return;
    }
    for (Entry entry : site.scope().allDeclaredHere()) {
      if (!(entry.symbolOrNull() instanceof Variable variable)
          || !CConversions.isScalar(variable.type())
          || Changes.mayChange(body, variable)) {
        return;
      }
    }
    Span at = control.setup().getFirst().at();
    site.reporter().warn(at, Warning.STEADY_CONDITION, at);
  }

  private static Statement.Block unwrapped(Statement.Block block) {
    return block.statements().size() == 1
            && block.statements().getFirst() instanceof Statement.Block only
        ? only
        : block;
  }

  private Jumps.Target targetOf(Stmt.Jump jump) {
    return switch (jump.kind()) {
      case GOTO -> jumps.named(Objects.requireNonNull(jump.label()));
      case BREAK, CONTINUE -> enclosingTarget(jump, jump.kind() == Stmt.JumpKind.BREAK);
      case FALLTHROUGH, FALLTHROUGH_DEFAULT ->
          SwitchStatement.innermost(site, jump.at(), "'fallthrough'").fallThrough(jump);
    };
  }

  private Jumps.Target enclosingTarget(Stmt.Jump jump, boolean isBreak) {
    for (Jumps.Enclosure enclosure : jumps.enclosures()) {
      Jumps.Target target = isBreak ? enclosure.exit() : enclosure.next();
      if (target != null
          && (jump.label() == null
              ? enclosure.takesPlainBreak()
              : enclosure.names().contains(jump.label()))) {
        return target;
      }
    }
    if (jump.label() != null) {
      throw new Rejection(
          jump.at(),
          isBreak ? Problem.BREAK_LABEL_OUTSIDE : Problem.CONTINUE_LABEL_OUTSIDE,
          jump.label());
    }
    throw new Rejection(jump.at(), isBreak ? Problem.BREAK_OUTSIDE : Problem.CONTINUE_OUTSIDE);
  }

  private void leave(Stmt.Return exit) {
    jumps.requireMayReturn(exit.at());
    OpenClosure closure = frame.closure();
    if (closure != null && closure.takesResultType() && exit.value() != null) {
      // If the value is refused, the closure's users should not also hear that it is void.
      frame.result().completeType(Basic.INT);
      frame.result().completeType(terms.inferredType(exit.value()));
    } else if (closure != null && closure.infersResult() && exit.value() != null) {
      Closures.requireRoomFor(site, exit.value());
    }
    Type type = frame.result().type();
    Expr value = exit.value();
    if (Types.isVoid(type)) {
      evaluate(exit.at(), value == null ? Terms.NOTHING : terms.discarded(value));
      Jumps.Target epilogue = frame.epilogue();
      frame.emit(
          epilogue == null
              ? new Statement.Return(exit.at(), null)
              : jumps.jump(exit.at(), epilogue));
    } else if (site.isC()) {
      frame.emit(
          new Statement.Return(exit.at(), value == null ? null : terms.converted(value, type)));
    } else if (value == null) {
      throw new Rejection(exit.at(), Problem.MISSING_RETURN_VALUE, type);
    } else if (value instanceof Expr.Listed && Types.isReference(type)) {
      throw new Rejection(value.at(), Problem.LIST_WITHOUT_TYPE);
    } else {
      new LifetimeCalls(site, value.at())
          .emitReturn(
              new Expressions(site)
                  .interpret(
                      value,
                      Types.isReference(type) || value instanceof Expr.Listed ? type : null));
    }
  }

  private void assembly(Stmt.Asm asm) {
    var labels = new ArrayList<Statement.LabelOperand>();
    for (String name : asm.labels()) {
      labels.add(new Statement.LabelOperand(name, jumps.addressOf(asm.at(), name)));
    }
    frame.emit(
        new Statement.Asm(
            asm.at(),
            asm.qualifiers(),
            asm.template(),
            asm.extended(),
            operands(asm.outputs()),
            operands(asm.inputs()),
            asm.clobbers(),
            labels));
  }

  private List<Statement.AsmOperand> operands(List<Stmt.AsmOperand> written) {
    var operands = new ArrayList<Statement.AsmOperand>();
    for (Stmt.AsmOperand operand : written) {
      Term object = Terms.referent(terms.settle(operand.value()).term(operand.value().at()));
      boolean inMemory =
          operand.constraint().contains("m") && object.type().bare() instanceof Type.Array;
      operands.add(
          new Statement.AsmOperand(
              operand.name(),
              operand.constraint(),
              inMemory ? object : new Coercions(site, operand.value().at()).value(object)));
    }
    return operands;
  }

  /** {@code ({ ...; e; })} */
  public Reading valued(Expr.StatementExpr expr) {
    if (frame.routine() == null) {
      throw new Rejection(expr.at(), Problem.STATEMENT_OUTSIDE_FUNCTION);
    }
    List<Stmt> all = expr.block().statements();
    Stmt.Evaluate last =
        !all.isEmpty() && all.getLast() instanceof Stmt.Evaluate evaluate ? evaluate : null;
    var value = new ArrayList<Term>();
    Statement.Block block =
        frame.block(
            () -> {
              jumps.guard(expr.at(), "a statement expression");
              var inner = new Statements(site.inBlock());
              inner.lookAhead(all);
              (last == null ? all : all.subList(0, all.size() - 1)).forEach(inner::check);
              Term result = last == null ? Terms.NOTHING : inner.terms.value(last.expr());
              if (Types.isVoid(result.type())) {
                evaluate(expr.at(), result);
              } else {
                value.add(new LifetimeCalls(inner.site, expr.at()).copy(result, null));
              }
              inner.checkAll(List.of());
            });
    Type type = value.isEmpty() ? Basic.VOID : Types.unqualified(value.getFirst().type());
    Term term =
        new Term.Statements(type, block.statements(), value.isEmpty() ? null : value.getFirst());
    return Reading.of(type, false, _ -> new LifetimeCalls(site, expr.at()).own(term));
  }
}
