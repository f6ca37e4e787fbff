package boxwood.syntax;

import boxwood.syntax.tree.AttributeSyntax;
import boxwood.syntax.tree.Expr;
import boxwood.syntax.tree.Operand;
import java.util.ArrayList;
import java.util.List;

/**
 * Attributes: {@code __attribute__((a))}, {@code __attribute__(a)}, {@code @[a]}, {@code [[a]]}.
 */
final class AttributeParser extends AreaParser {
  AttributeParser(Grammar grammar) {
    super(grammar);
  }

  static String plainName(String name) {
    boolean wrapped = name.length() > 4 && name.startsWith("__") && name.endsWith("__");
    return wrapped ? name.substring(2, name.length() - 2) : name;
  }

  /** Steps over attributes in a place where they have no effect. */
  void skip() {
    if (lookahead.startsAttribute(0)) {
      addTo(new ArrayList<>());
    }
  }

  /** Parses any attributes that come next. */
  void addTo(List<AttributeSyntax> attributes) {
    while (lookahead.startsAttribute(0)) {
      TokenKind opener = in.next().kind();
      if (opener == TokenKind.ATTRIBUTE) {
        in.expect(TokenKind.LEFT_PAREN);
      }
      boolean doubled =
          opener != TokenKind.AT_BRACKET
              && in.accept(
                  opener == TokenKind.ATTRIBUTE ? TokenKind.LEFT_PAREN : TokenKind.LEFT_BRACKET);
      do {
        if (in.peek().isWord()) {
          attribute(attributes, opener == TokenKind.LEFT_BRACKET);
        }
      } while (in.accept(TokenKind.COMMA));
      TokenKind closer =
          opener == TokenKind.ATTRIBUTE ? TokenKind.RIGHT_PAREN : TokenKind.RIGHT_BRACKET;
      in.expect(closer);
      if (doubled) {
        in.expect(closer);
      }
    }
  }

  /** {@code [word "::"] word ["(" argument,* ")"]} */
  private void attribute(List<AttributeSyntax> attributes, boolean standard) {
    Token first = in.next();
    String name = plainName(first.text());
    if (in.accept(TokenKind.COLON)) {
      in.expect(TokenKind.COLON);
      name = plainName(in.next().text());
    } else if (standard) {
      name = gnuName(name);
    }
    List<Operand> arguments = in.at(TokenKind.LEFT_PAREN) ? arguments() : List.of();
    attributes.add(
        new AttributeSyntax(
            in.from(first), name, name.equals("warn_unused_result") ? List.of() : arguments));
  }

  private static String gnuName(String standard) {
    return switch (standard) {
      case "maybe_unused" -> "unused";
      case "nodiscard" -> "warn_unused_result";
      case "_Noreturn" -> "noreturn";
      default -> standard;
    };
  }

  private List<Operand> arguments() {
    int outer = in.descend();
    in.next();
    var arguments = new ArrayList<Operand>();
    if (!in.at(TokenKind.RIGHT_PAREN)) {
      do {
        arguments.add(argument());
      } while (in.accept(TokenKind.COMMA));
    }
    in.expect(TokenKind.RIGHT_PAREN);
    in.ascend(outer);
    return arguments;
  }

  private Operand argument() {
    Token first = in.peek();
    boolean alone = in.kind(1) == TokenKind.COMMA || in.kind(1) == TokenKind.RIGHT_PAREN;
    boolean type =
        (in.at(TokenKind.NAME) || BasicType.isKeyword(in.kind())) && lookahead.startsSpecifiers(0);
    if (alone && first.isWord() && !type) {
      return new Operand.OfExpr(in.span(first), new Expr.Name(in.span(in.next()), first.text()));
    }
    return grammar.expressions.operand();
  }
}
