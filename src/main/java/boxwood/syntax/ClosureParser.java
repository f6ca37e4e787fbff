package boxwood.syntax;

import boxwood.syntax.tree.Expr;
import boxwood.syntax.tree.Stmt;
import boxwood.syntax.tree.TypeSyntax;
import java.util.ArrayList;
import java.util.List;

/** Closures. */
final class ClosureParser extends AreaParser {
  ClosureParser(Grammar grammar) {
    super(grammar);
  }

  /**
   * {@code closure = "[" [("&" | "=" | capture) {"," capture}] "]" [parameters ["mutable"] ["->"
   * type]] block}
   */
  Expr closure() {
    Token first = in.next();
    Expr.Holding usual = Expr.Holding.NONE;
    var captures = new ArrayList<Expr.Capture>();
    var captured = new ArrayList<Token>();
    if (in.accept(TokenKind.ASSIGN)) {
      usual = Expr.Holding.COPY;
    } else if (in.kind(1) != TokenKind.NAME && in.accept(TokenKind.AMPERSAND)) {
      usual = Expr.Holding.REFERENCE;
    } else if (!in.at(TokenKind.RIGHT_BRACKET)) {
      captures.add(capture(captured));
    }
    while (in.accept(TokenKind.COMMA)) {
      captures.add(capture(captured));
    }
    in.expect(TokenKind.RIGHT_BRACKET);
    int outer = in.descend();
    int scope = names.open();
    try {
      Shape.Signature signature =
          in.at(TokenKind.LEFT_BRACE)
              ? new Shape.Signature(in.from(first), null, List.of(), false, List.of(), false)
              : grammar.declarators.parameters(null);
      // Every closure may change its copies.
      in.acceptName("mutable");
      if (signature.oldStyle()) {
        throw grammar.specifiers.unknownType(signature.names().getFirst());
      }
      captured.addAll(signature.names());
      captured.forEach(name -> names.declareTemporary(name, Names.Meaning.VALUE));
      boolean infersResult = !in.accept(TokenKind.ARROW);
      TypeSyntax result =
          infersResult
              ? new TypeSyntax.Basic(signature.at(), TypeSyntax.Keyword.VOID, false)
              : grammar.declarators.typeName();
      Stmt.Block body = grammar.statements.block();
      return new Expr.Closure(
          in.from(first),
          usual,
          captures,
          (TypeSyntax.Function) signature.apply(result),
          infersResult,
          body);
    } finally {
      names.close(scope);
      in.ascend(outer);
    }
  }

  /** {@code capture = ["&"] name ["=" assignment]}; its name joins {@code captured}. */
  private Expr.Capture capture(List<Token> captured) {
    Expr.Holding holding =
        in.accept(TokenKind.AMPERSAND) ? Expr.Holding.REFERENCE : Expr.Holding.COPY;
    Token name = in.expectName();
    captured.add(name);
    Expr initializer = in.accept(TokenKind.ASSIGN) ? grammar.expressions.assignment() : null;
    return new Expr.Capture(in.span(name), name.text(), holding, initializer);
  }
}
