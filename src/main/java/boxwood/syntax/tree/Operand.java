package boxwood.syntax.tree;

import boxwood.diagnostics.Span;

/** What stands where the grammar takes either a type or an expression. */
public sealed interface Operand {
  Span at();

  record OfType(Span at, TypeSyntax type) implements Operand {}

  record OfExpr(Span at, Expr expr) implements Operand {}
}
