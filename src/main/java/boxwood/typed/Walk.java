package boxwood.typed;

import boxwood.diagnostics.Nullable;
import java.util.List;
import java.util.function.Predicate;

/** Reads a tree, in the order in which its parts run. A subclass looks at what it cares about. */
public class Walk {
  public void term(Term term) {
    switch (term) {
      case Term.Load _,
          Term.Release _,
          Term.IntegerConstant _,
          Term.FloatingConstant _,
          Term.StringConstant _,
          Term.Measure _,
          Term.Shape _,
          Term.IsRelocatable _,
          Term.Offset _,
          Term.Dimension _,
          Term.LabelAddress _,
          Term.TypeIdentity _ -> {}
      case Term.Call call -> {
        terms(call.ordered(call.arguments()));
        use(call.use());
      }
      case Term.Dereference object -> term(object.pointer());
      case Term.AddressOf pointer -> term(pointer.object());
      case Term.Member member -> term(member.object());
      case Term.Lent lent -> term(lent.object());
      case Term.Build build -> terms(List.of(build.object(), build.value()));
      case Term.Cast cast -> term(cast.operand());
      case Term.Unary unary -> term(unary.operand());
      case Term.Binary binary -> {
        boolean assigns = binary.operator().isAssignment();
        term(assigns ? binary.right() : binary.left());
        term(assigns ? binary.left() : binary.right());
      }
      case Term.Temporary held -> {
        initializer(held.initializer());
        optional(held.construction());
        optional(held.destructor());
      }
      case Term.Sequence sequence -> {
        terms(sequence.effects());
        term(sequence.value());
      }
      case Term.IndirectCall call -> {
        terms(call.arguments().reversed());
        term(call.pointer());
      }
      case Term.Builtin call -> terms(call.arguments().reversed());
      case Term.Subscript element -> terms(List.of(element.base(), element.index()));
      case Term.Component component -> term(component.tuple());
      case Term.Table table -> terms(table.words());
      case Term.Composite composite -> terms(composite.parts());
      case Term.Logical logical -> terms(List.of(logical.left(), logical.right()));
      case Term.Conditional choice ->
          terms(List.of(choice.condition(), choice.whenTrue(), choice.whenFalse()));
      case Term.View view -> terms(List.of(view.leftmost(), view.identity(), view.reduce()));
      case Term.VaArg next -> term(next.list());
      case Term.ComplexPart part -> term(part.operand());
      case Term.FunctionAddress address -> use(address.use());
      case Term.IsTrivial test -> use(test.use());
      case Term.Statements block -> {
        statements(block.statements());
        optional(block.value());
      }
    }
  }

  public void statement(Statement statement) {
    switch (statement) {
      case Statement.Evaluate evaluate -> term(evaluate.term());
      case Statement.Block block -> statements(block.statements());
      case Statement.Declare declare -> {
        initializer(declare.initializer());
        statements(declare.construction());
        optional(declare.destructor());
      }
      case Statement.If choice -> {
        term(choice.condition());
        statement(choice.then());
        optional(choice.otherwise());
      }
      case Statement.Return exit -> optional(exit.value());
      case Statement.ReturnConstructed exit -> {
        term(exit.construction());
        optional(exit.destructor());
      }
      case Statement.Loop loop -> {
        optional(loop.condition());
        optional(loop.step());
        statement(loop.body());
      }
      case Statement.ForElements loop -> {
        term(loop.array());
        loop.runs().forEach(run -> term(run.action()));
        optional(loop.undo());
      }
      case Statement.Cleanup cleanup -> {
        term(cleanup.object());
        use(cleanup.destructor());
      }
      case Statement.Switch choice -> {
        term(choice.value());
        statement(choice.body());
      }
      case Statement.ComputedGoto jump -> term(jump.address());
      case Statement.Asm asm -> {
        asm.outputs().forEach(operand -> term(operand.value()));
        asm.inputs().forEach(operand -> term(operand.value()));
      }
      case Statement.Try attempt -> {
        statement(attempt.body());
        attempt.handlers().forEach(this::handler);
        optional(attempt.cleanup());
      }
      case Statement.Spawn spawn -> {
        statements(spawn.operands());
        statement(spawn.child());
      }
      case Statement.SyncRegion region -> statement(region.body());
      case Statement.ParallelLoop loop -> {
        term(loop.count());
        statement(loop.body());
      }
      case Statement.Verbatim line -> terms(line.names());
      case Statement.Governed governed -> statements(List.of(governed.pragma(), governed.body()));
      case Statement.Case _,
          Statement.Default _,
          Statement.Place _,
          Statement.Goto _,
          Statement.Sync _,
          Statement.SyncAtExit _,
          Statement.Rethrow _ -> {}
    }
  }

  /** A function that is called, or whose address is taken. Its witnesses are not visited. */
  public void use(Use use) {}

  public void handler(Statement.Handler handler) {
    term(handler.condition());
    statement(handler.body());
  }

  protected final void terms(List<Term> terms) {
    for (int index = 0; index < terms.size(); index++) {
      term(terms.get(index));
    }
  }

  protected final void statements(List<? extends Statement> statements) {
    for (int index = 0; index < statements.size(); index++) {
      statement(statements.get(index));
    }
  }

  protected final void initializer(@Nullable Initializer initializer) {
    if (initializer instanceof Initializer.Whole whole) {
      term(whole.value());
    } else if (initializer instanceof Initializer.Parts parts) {
      parts.items().forEach(item -> term(item.value()));
    }
  }

  protected final void optional(@Nullable Term term) {
    if (term != null) {
      term(term);
    }
  }

  protected final void optional(@Nullable Statement statement) {
    if (statement != null) {
      statement(statement);
    }
  }

  protected final void optional(@Nullable Use use) {
    if (use != null) {
      use(use);
    }
  }

  /** Whether any term in the statement passes the test. */
  public static boolean anyTerm(Statement statement, Predicate<Term> test) {
    var search =
        new Walk() {
          boolean found;

          @Override
          public void term(Term term) {
            found = found || test.test(term);
            if (!found) {
              super.term(term);
            }
          }
        };
    search.statement(statement);
    return search.found;
  }

  /** Whether the statement, or any in it, passes the test. */
  public static boolean anyStatement(Statement whole, Predicate<Statement> test) {
    var search =
        new Walk() {
          boolean found;

          @Override
          public void statement(Statement statement) {
            found = found || test.test(statement);
            if (!found) {
              super.statement(statement);
            }
          }
        };
    search.statement(whole);
    return search.found;
  }
}
