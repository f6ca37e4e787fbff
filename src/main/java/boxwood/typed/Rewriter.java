package boxwood.typed;

import boxwood.diagnostics.Nullable;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * Copies a tree, visiting its parts in the order in which they run. A subclass replaces the nodes
 * that it cares about. Every node of the copy is new, but for constants and the like, so that a
 * table may be keyed by their identity.
 */
public class Rewriter {
  public Term term(Term term) {
    return partsOf(term);
  }

  public Statement statement(Statement statement) {
    return partsOf(statement);
  }

  public final Statement.Block block(Statement.Block block) {
    return (Statement.Block) statement(block);
  }

  protected final Term partsOf(Term term) {
    return switch (term) {
      case Term.Load load -> new Term.Load(load.variable());
      case Term.Call call ->
          call.with(call.use(), call.ordered(terms(call.ordered(call.arguments()))));
      case Term.IndirectCall call -> {
        List<Term> arguments = arguments(call.arguments());
        yield new Term.IndirectCall(call.at(), call.type(), term(call.pointer()), arguments);
      }
      case Term.Builtin call ->
          new Term.Builtin(call.type(), call.name(), arguments(call.arguments()));
      case Term.Unary unary ->
          new Term.Unary(unary.type(), unary.operator(), term(unary.operand()));
      case Term.Binary binary when binary.operator().isAssignment() -> {
        Term right = term(binary.right());
        yield new Term.Binary(binary.type(), binary.operator(), term(binary.left()), right);
      }
      case Term.Binary binary ->
          new Term.Binary(
              binary.type(), binary.operator(), term(binary.left()), term(binary.right()));
      case Term.Subscript element ->
          new Term.Subscript(element.type(), term(element.base()), term(element.index()));
      case Term.Dereference object -> new Term.Dereference(object.type(), term(object.pointer()));
      case Term.AddressOf pointer -> new Term.AddressOf(pointer.type(), term(pointer.object()));
      case Term.Member member ->
          new Term.Member(member.type(), term(member.object()), member.field());
      case Term.Component component ->
          new Term.Component(component.type(), term(component.tuple()), component.index());
      case Term.Composite composite ->
          new Term.Composite(composite.type(), terms(composite.parts()));
      case Term.Cast cast -> new Term.Cast(cast.type(), term(cast.operand()));
      case Term.Logical logical ->
          new Term.Logical(logical.isAnd(), term(logical.left()), term(logical.right()));
      case Term.Conditional choice ->
          new Term.Conditional(
              choice.type(),
              term(choice.condition()),
              term(choice.whenTrue()),
              term(choice.whenFalse()));
      case Term.Sequence sequence ->
          new Term.Sequence(terms(sequence.effects()), term(sequence.value()));
      case Term.View view ->
          new Term.View(
              view.type(), term(view.leftmost()), term(view.identity()), term(view.reduce()));
      case Term.VaArg next -> new Term.VaArg(next.type(), term(next.list()));
      case Term.ComplexPart part ->
          new Term.ComplexPart(part.type(), part.imaginary(), term(part.operand()));
      case Term.Statements block ->
          new Term.Statements(
              block.type(), statements(block.statements()), optional(block.value()));
      case Term.Temporary held ->
          new Term.Temporary(
              held.variable(),
              initializer(held.initializer()),
              optional(held.construction()),
              held.destructor(),
              held.extent(),
              held.order());
      case Term.Lent lent -> new Term.Lent(term(lent.object()));
      case Term.Build build -> new Term.Build(term(build.object()), term(build.value()));
      case Term.IntegerConstant _,
          Term.Release _,
          Term.FloatingConstant _,
          Term.StringConstant _,
          Term.FunctionAddress _,
          Term.Measure _,
          Term.Shape _,
          Term.IsRelocatable _,
          Term.IsTrivial _,
          Term.Offset _,
          Term.Dimension _,
          Term.LabelAddress _,
          Term.Table _,
          Term.TypeIdentity _ ->
          term;
    };
  }

  protected final Statement partsOf(Statement statement) {
    return switch (statement) {
      case Statement.Block block -> new Statement.Block(statements(block.statements()));
      case Statement.Evaluate evaluate ->
          new Statement.Evaluate(evaluate.at(), term(evaluate.term()));
      case Statement.Declare declare ->
          new Statement.Declare(
              declare.variable(),
              initializer(declare.initializer()),
              statements(declare.construction()),
              declare.destructor());
      case Statement.ForElements loop ->
          new Statement.ForElements(
              loop.at(),
              term(loop.array()),
              loop.index(),
              each(loop.runs(), run -> new Statement.Run(run.count(), term(run.action()))),
              loop.undo());
      case Statement.Cleanup cleanup ->
          new Statement.Cleanup(
              cleanup.at(), term(cleanup.object()), cleanup.destructor(), cleanup.onlyUnwinding());
      case Statement.If choice ->
          new Statement.If(
              choice.at(),
              term(choice.condition()),
              block(choice.then()),
              optional(choice.otherwise()));
      case Statement.Loop loop ->
          new Statement.Loop(
              loop.at(),
              optional(loop.condition()),
              optional(loop.step()),
              block(loop.body()),
              loop.testFirst());
      case Statement.Switch choice ->
          new Statement.Switch(choice.at(), term(choice.value()), block(choice.body()));
      case Statement.ComputedGoto jump ->
          new Statement.ComputedGoto(jump.at(), term(jump.address()));
      case Statement.Return exit -> new Statement.Return(exit.at(), optional(exit.value()));
      case Statement.ReturnConstructed exit ->
          new Statement.ReturnConstructed(exit.at(), term(exit.construction()), exit.destructor());
      case Statement.Asm asm ->
          new Statement.Asm(
              asm.at(),
              asm.qualifiers(),
              asm.template(),
              asm.extended(),
              each(asm.outputs(), this::operand),
              each(asm.inputs(), this::operand),
              asm.clobbers(),
              asm.labels());
      case Statement.Try attempt ->
          new Statement.Try(
              attempt.at(),
              block(attempt.body()),
              each(attempt.handlers(), this::handler),
              optional(attempt.cleanup()));
      case Statement.Spawn spawn ->
          new Statement.Spawn(
              spawn.at(),
              each(spawn.operands(), operand -> (Statement.Declare) statement(operand)),
              block(spawn.child()));
      case Statement.SyncRegion region ->
          new Statement.SyncRegion(region.at(), block(region.body()));
      case Statement.ParallelLoop loop ->
          new Statement.ParallelLoop(
              loop.at(), loop.index(), term(loop.count()), loop.grain(), block(loop.body()));
      case Statement.Verbatim line ->
          new Statement.Verbatim(line.at(), line.texts(), terms(line.names()));
      case Statement.Governed governed ->
          new Statement.Governed(
              (Statement.Verbatim) statement(governed.pragma()),
              governed.kind(),
              block(governed.body()));
      case Statement.Case _,
          Statement.Default _,
          Statement.Place _,
          Statement.Goto _,
          Statement.Sync _,
          Statement.SyncAtExit _,
          Statement.Rethrow _ ->
          statement;
    };
  }

  private static <T> List<T> each(List<T> parts, UnaryOperator<T> step) {
    var copies = new ArrayList<T>(parts.size());
    for (T part : parts) {
      copies.add(step.apply(part));
    }
    return copies;
  }

  private List<Term> terms(List<Term> terms) {
    return each(terms, this::term);
  }

  private List<Term> arguments(List<Term> arguments) {
    return terms(arguments.reversed()).reversed();
  }

  private List<Statement> statements(List<Statement> statements) {
    return each(statements, this::statement);
  }

  @Nullable
  private Term optional(@Nullable Term term) {
    return term == null ? null : term(term);
  }

  @Nullable
  private Statement.Block optional(@Nullable Statement.Block block) {
    return block == null ? null : block(block);
  }

  @Nullable
  private Initializer initializer(@Nullable Initializer initializer) {
    return switch (initializer) {
      case null -> null;
      case Initializer.Whole whole -> new Initializer.Whole(term(whole.value()));
      case Initializer.Parts parts ->
          new Initializer.Parts(
              each(parts.items(), item -> new Initializer.Item(item.path(), term(item.value()))));
    };
  }

  private Statement.AsmOperand operand(Statement.AsmOperand operand) {
    return new Statement.AsmOperand(operand.name(), operand.constraint(), term(operand.value()));
  }

  private Statement.Handler handler(Statement.Handler handler) {
    return new Statement.Handler(
        handler.resumption(), handler.caught(), term(handler.condition()), block(handler.body()));
  }
}
