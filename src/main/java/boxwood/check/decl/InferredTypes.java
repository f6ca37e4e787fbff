package boxwood.check.decl;

import boxwood.check.expr.ExpressionTerms;
import boxwood.check.state.Site;
import boxwood.diagnostics.Problem;
import boxwood.diagnostics.Rejection;
import boxwood.syntax.tree.Expr;
import boxwood.syntax.tree.TypeSyntax;
import boxwood.types.Basic;
import boxwood.types.Type;
import boxwood.types.Types;

/** What {@code auto} stands for in a declarator. */
final class InferredTypes {
  private InferredTypes() {}

  /** A reference keeps the object's own type, and anything else takes that of its value. */
  static Type of(Site site, TypeSyntax declared, Expr initializer) {
    var terms = new ExpressionTerms(site);
    if (Declarations.specifierOf(declared) instanceof TypeSyntax.Reference reference) {
      Type object = Types.referent(terms.typeOf(initializer));
      boolean isUnit = object.bare() instanceof Basic basic && basic.isUnit();
      return under(reference.target(), isUnit ? Basic.INT : object, initializer);
    }
    return under(declared, terms.inferredType(initializer), initializer);
  }

  /** Takes off the pointers that the declarator will put back. */
  private static Type under(TypeSyntax declared, Type actual, Expr initializer) {
    if (!(Declarations.specifierOf(declared) instanceof TypeSyntax.Pointer pointer)) {
      return actual;
    }
    if (!(actual.bare() instanceof Type.Pointer(Type target))) {
      throw new Rejection(initializer.at(), Problem.INFERRED_NOT_POINTER, initializer.at(), actual);
    }
    return under(pointer.target(), target, initializer);
  }

  /** The specifier that a declarator's pointers and references are built around. */
  static TypeSyntax core(TypeSyntax declared) {
    return switch (Declarations.specifierOf(declared)) {
      case TypeSyntax.Pointer pointer -> core(pointer.target());
      case TypeSyntax.Reference reference -> core(reference.target());
      case TypeSyntax specifier -> specifier;
    };
  }
}
