package boxwood.syntax;

import boxwood.diagnostics.Nullable;
import boxwood.diagnostics.Span;
import boxwood.syntax.tree.AttributeSyntax;
import boxwood.syntax.tree.Decl;
import boxwood.syntax.tree.Expr;
import boxwood.syntax.tree.Init;
import boxwood.syntax.tree.TypeSyntax;
import java.util.ArrayList;
import java.util.List;

/**
 * Names for the parts of a tuple or struct. {@code auto [a, b] = e} is spelled out as {@code auto
 * whole = e, & a = whole.first, & b = whole.second}.
 */
final class PartsParser extends AreaParser {
  private int wholes;

  PartsParser(Grammar grammar) {
    super(grammar);
  }

  /** Whether the names come next, after this specifier. */
  boolean startsAfter(TypeSyntax base) {
    TypeSyntax bare = base instanceof TypeSyntax.Qualified qualified ? qualified.type() : base;
    return bare instanceof TypeSyntax.Basic basic
        && basic.keyword() == TypeSyntax.Keyword.AUTO
        && in.kind(in.at(TokenKind.AMPERSAND) ? 1 : 0) == TokenKind.LEFT_BRACKET;
  }

  /** {@code ["&"] "[" name,+ "]" ["=" assignment]}; the whole comes first. */
  List<Decl.Declarator> declarators(TypeSyntax base) {
    boolean refers = in.accept(TokenKind.AMPERSAND);
    return parts(base, refers);
  }

  /** {@code for ([key, value]; range)} refers to each element, as a plain name does. */
  Decl.Declaration loopIndex() {
    Token first = in.peek();
    var base = new TypeSyntax.Basic(in.span(first), TypeSyntax.Keyword.AUTO, false);
    List<Decl.Declarator> declarators = parts(base, true);
    return new Decl.Declaration(
        in.from(first), new Decl.Specifiers(List.of(), null, List.of()), base, declarators);
  }

  private List<Decl.Declarator> parts(TypeSyntax base, boolean refers) {
    Token first = in.expect(TokenKind.LEFT_BRACKET);
    var parts = new ArrayList<Token>();
    do {
      parts.add(in.expectName());
    } while (in.accept(TokenKind.COMMA));
    in.expect(TokenKind.RIGHT_BRACKET);
    Span at = in.from(first);
    Expr value = in.accept(TokenKind.ASSIGN) ? grammar.expressions.assignment() : null;
    var whole = new Expr.Name(at, "?whole".concat(Integer.toString(wholes++)));
    TypeSyntax reference = new TypeSyntax.Reference(at, base);
    var declarators = new ArrayList<Decl.Declarator>();
    declarators.add(declarator(at, whole.name(), refers ? reference : base, value));
    for (Token part : parts) {
      names.declare(part, Names.Meaning.VALUE);
      var source = new Expr.Part(at, whole, declarators.size() - 1, parts.size());
      declarators.add(declarator(in.span(part), part.text(), reference, source));
    }
    return declarators;
  }

  /** Every part must have a name, whether it is wanted or not. */
  private static Decl.Declarator declarator(
      Span at, String name, TypeSyntax type, @Nullable Expr value) {
    return new Decl.Declarator(
        at,
        name,
        type,
        null,
        Decl.InitStyle.CONSTRUCTED,
        value == null ? null : new Init.Single(value.at(), value),
        null,
        List.of(new AttributeSyntax(at, "unused", List.of())));
  }
}
