package boxwood.check.expr;

import boxwood.check.match.Reading;
import boxwood.check.resolve.LifetimeCalls;
import boxwood.check.state.Frame;
import boxwood.check.state.Site;
import boxwood.diagnostics.Nullable;
import boxwood.diagnostics.Outcome;
import boxwood.diagnostics.Problem;
import boxwood.diagnostics.Rejection;
import boxwood.diagnostics.Span;
import boxwood.syntax.tree.Expr;
import boxwood.syntax.tree.Init;
import boxwood.typed.Linkage;
import boxwood.typed.Statement;
import boxwood.typed.Term;
import boxwood.typed.Variable;
import boxwood.types.Basic;
import boxwood.types.Type;
import boxwood.types.TypeVariable;
import boxwood.types.Types;
import java.util.List;

/** {@code (T){...}}: an unnamed variable. */
final class CompoundLiterals {
  private final Site site;
  private final Span at;

  CompoundLiterals(Site site, Span at) {
    this.site = site;
    this.at = at;
  }

  Reading reading(Expr.CompoundLiteral literal) {
    Type type = site.type(literal.type());
    if (type.bare() instanceof Type.Array array && array.length() == null) {
      // Only the initializer can tell its type.
      return Reading.of(build(literal, type));
    }
    return Reading.of(type, true, _ -> build(literal, type));
  }

  /**
   * The list as a temporary of the type, which {@link Initializations} builds as it would a
   * variable.
   */
  Reading listed(Expr.Listed list, @Nullable Type written) {
    if (written == null || Types.isVoid(written) || Types.isOpen(written)) {
      throw new Rejection(at, Problem.LIST_WITHOUT_TYPE);
    }
    Type type = Types.unqualified(Types.referent(written));
    return Reading.of(
        type, false, _ -> temporary(site.frame().local(at, "literal", type), list.items()));
  }

  /** The list as an argument, which takes the type of its parameter. */
  Reading argument(Expr.Listed list) {
    Type any = new TypeVariable("{ ... }", TypeVariable.Kind.OBJECT, false).openCopy();
    return Reading.of(
        any,
        false,
        outcome -> {
          Outcome<Type> type = Outcome.trial(() -> outcome.apply(any));
          return listed(list, type.holds() ? type.orReject() : null).build(outcome);
        });
  }

  Term temporary(Variable variable, Init.Braced items) {
    Statement.Declare plan = new Initializations(site, at).plan(variable, items, false);
    return site.frame()
        .temporary(variable, plan.initializer(), asTerm(plan.construction()), plan.destructor());
  }

  private Term build(Expr.CompoundLiteral literal, Type type) {
    Frame frame = site.frame();
    Variable.Storage storage =
        frame.routine() == null || literal.isStatic()
            ? Variable.Storage.STATIC
            : Variable.Storage.AUTOMATIC;
    var variable = new Variable(at, "literal", type, storage, Linkage.INTERNAL, frame.routine());
    var initializations = new Initializations(site, at);
    boolean constructed = !literal.plain() && new LifetimeCalls(site, at).isManaged(type);
    if (storage == Variable.Storage.STATIC
        || (constructed && frame.evaluation() == Frame.Evaluation.ONCE)) {
      initializations.define(variable, literal.items(), literal.plain());
      if (storage == Variable.Storage.AUTOMATIC) {
        frame.unnamed().add(variable);
      }
      return new Term.Load(variable);
    }
    Statement.Declare declaration =
        initializations.plan(variable, literal.items(), literal.plain());
    Term.Extent extent =
        constructed && frame.evaluation() == Frame.Evaluation.REPEATED
            ? Term.Extent.FULL_EXPRESSION
            : Term.Extent.BLOCK;
    return frame.lasting(
        extent,
        variable,
        declaration.initializer(),
        asTerm(declaration.construction()),
        declaration.destructor());
  }

  @Nullable
  private static Term asTerm(List<Statement> construction) {
    if (construction.isEmpty()) {
      return null;
    }
    return construction.size() == 1 && construction.getFirst() instanceof Statement.Evaluate only
        ? only.term()
        : new Term.Statements(Basic.VOID, construction, null);
  }
}
