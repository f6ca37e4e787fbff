package boxwood.syntax;

import boxwood.diagnostics.Nullable;
import boxwood.diagnostics.Problem;
import boxwood.diagnostics.Rejection;
import boxwood.diagnostics.Span;
import boxwood.syntax.tree.Expr;
import boxwood.syntax.tree.Operator;
import boxwood.syntax.tree.TypeSyntax.AggregateKind;
import java.util.ArrayList;
import java.util.List;

/** Calls, subscripts, member selection, and constructor and destructor calls. */
final class PostfixParser extends AreaParser {
  PostfixParser(Grammar grammar) {
    super(grammar);
  }

  /** {@code postfix = (primary | "^" postfix "{" arguments "}") {suffix}} */
  Expr postfix() {
    Token first = in.peek();
    if (!in.accept(TokenKind.CARET)) {
      return suffixes(first, grammar.primaries.primary());
    }
    Token objectStart = in.peek();
    Expr object = suffixes(objectStart, grammar.primaries.primary(), false);
    return suffixes(first, lifetimeCall(first, Operator.DESTROY, object));
  }

  Expr suffixes(Token first, Expr operand) {
    return suffixes(first, operand, !first.inC());
  }

  private Expr suffixes(Token first, Expr operand, boolean takeBraces) {
    int outer = in.descend();
    Expr result = operand;
    while (takeBraces || !in.at(TokenKind.LEFT_BRACE)) {
      Expr longer = suffix(first, result);
      if (longer == null) {
        break;
      }
      in.descend();
      result = longer;
    }
    in.ascend(outer);
    return result;
  }

  @Nullable
  private Expr suffix(Token first, Expr operand) {
    return switch (in.kind()) {
      case LEFT_PAREN -> call(first, operand);
      case LEFT_BRACKET -> subscript(first, operand);
      case LEFT_BRACE -> lifetimeCall(first, Operator.CONSTRUCT, operand);
      case PLUS_PLUS, MINUS_MINUS -> step(first, operand, in.next());
      case OPERATOR_NAME -> stepBeforeQuestionMark(first, operand);
      case BACKQUOTE -> postfixCall(first, operand);
      default -> selection(first, operand);
    };
  }

  private Expr step(Token first, Expr operand, Token symbol) {
    Operator operator =
        symbol.text().startsWith("++") ? Operator.POST_INCREMENT : Operator.POST_DECREMENT;
    return new Expr.Operation(in.span(first).to(in.span(symbol)), operator, List.of(operand));
  }

  /** In {@code i++?a:b} the lexer sees the name {@code ++?}, which cannot follow an operand. */
  @Nullable
  private Expr stepBeforeQuestionMark(Token first, Expr operand) {
    Token symbol = in.peek();
    if (!symbol.text().equals("++?") && !symbol.text().equals("--?")) {
      return null;
    }
    in.reread(0, TokenKind.QUESTION);
    return step(first, operand, symbol);
  }

  private Expr call(Token first, Expr callee) {
    if (callee instanceof Expr.Name name && name.name().equals("__builtin_has_attribute")) {
      in.skipGroup();
      return new Expr.Unsupported(in.from(first), "'" + name.name() + "'");
    }
    in.next();
    List<Expr> arguments = arguments(new ArrayList<>(), TokenKind.RIGHT_PAREN);
    return new Expr.Call(in.from(first), callee, arguments);
  }

  private Expr lifetimeCall(Token first, Operator operator, Expr object) {
    in.expect(TokenKind.LEFT_BRACE);
    var operands = new ArrayList<Expr>();
    operands.add(object);
    arguments(operands, TokenKind.RIGHT_BRACE);
    return new Expr.Operation(in.from(first), operator, operands);
  }

  private List<Expr> arguments(List<Expr> list, TokenKind closer) {
    if (!in.at(closer)) {
      do {
        list.add(argument());
      } while (in.accept(TokenKind.COMMA));
    }
    in.expect(closer);
    return list;
  }

  private Expr argument() {
    Token first = in.peek();
    if (!in.accept(TokenKind.QUESTION)) {
      return grammar.expressions.startsList()
          ? grammar.expressions.list()
          : grammar.expressions.assignment();
    }
    if (!in.accept(TokenKind.NAME)) {
      return new Expr.Unsupported(in.from(first), "'?' as an argument");
    }
    in.expect(TokenKind.ASSIGN);
    grammar.expressions.assignment();
    return new Expr.Unsupported(in.from(first), "named arguments");
  }

  private Expr subscript(Token first, Expr array) {
    Token open = in.next();
    List<Expr> indices;
    if (grammar.expressions.startsList()) {
      indices = List.of(grammar.expressions.list());
    } else {
      indices =
          open.inC() ? List.of(grammar.expressions.expression()) : grammar.primaries.components();
    }
    in.expect(TokenKind.RIGHT_BRACKET);
    Expr index = indices.size() == 1 ? indices.getFirst() : new Expr.Tuple(in.from(open), indices);
    return new Expr.Operation(in.from(first), Operator.SUBSCRIPT, List.of(array, index));
  }

  private Expr postfixCall(Token first, Expr argument) {
    Token backquote = in.next();
    String name = "?`".concat(in.expectName().text());
    return new Expr.Call(
        in.from(first), new Expr.Name(in.from(backquote), name), List.of(argument));
  }

  /** {@code ("." | "->") field}, where the lexer may have taken {@code .1} for a constant. */
  @Nullable
  private Expr selection(Token first, Expr object) {
    if (in.at(TokenKind.NUMBER) && in.span(in.peek()).text().startsWith(".")) {
      return components(first, object);
    }
    if (in.accept(TokenKind.ARROW)) {
      return field(
          first, new Expr.Operation(in.from(first), Operator.DEREFERENCE, List.of(object)));
    }
    if (!in.accept(TokenKind.DOT)) {
      return null;
    }
    AggregateKind descriptor = TagParser.concurrentKind(in.kind());
    if (descriptor != null && !in.peek().word().everMember) {
      in.next();
      return new Expr.DescriptorCast(in.from(first), descriptor, object);
    }
    return field(first, object);
  }

  /** {@code field = name | integer | "[" path,+ "]"} */
  private Expr field(Token first, Expr object) {
    if (in.at(TokenKind.NUMBER)) {
      return components(first, object);
    }
    if (!in.accept(TokenKind.LEFT_BRACKET)) {
      String name = memberName().text();
      return new Expr.Member(in.from(first), object, name);
    }
    var fields = new ArrayList<Expr>();
    do {
      fields.add(path());
    } while (in.accept(TokenKind.COMMA));
    in.expect(TokenKind.RIGHT_BRACKET);
    return new Expr.Selection(in.from(first), object, fields);
  }

  /** A member that a C header declares may be named by a Cforall keyword. */
  Token memberName() {
    return in.at(TokenKind.OPERATOR_NAME) || in.peek().word().everMember
        ? in.next()
        : in.expectName();
  }

  private Expr path() {
    Token first = in.peek();
    int outer = in.descend();
    Expr path = field(first, new Expr.Selected(in.span(first)));
    for (Expr longer = selection(first, path); longer != null; longer = selection(first, path)) {
      in.descend();
      path = longer;
    }
    in.ascend(outer);
    return path;
  }

  /** Reads a number such as {@code .1}, {@code 1.0}, {@code 1.x} or {@code 1.} as selections. */
  private Expr components(Token first, Expr object) {
    Span number = in.span(in.peek());
    String text = number.text();
    int point = text.indexOf('.');
    if (point == text.length() - 1) {
      in.reread(0, TokenKind.DOT);
      return new Expr.Component(
          in.span(first).to(number), object, index(number, text.substring(0, point)));
    }
    in.next();
    Span at = in.from(first);
    Expr outer =
        point > 0
            ? new Expr.Component(at, object, index(number, text.substring(0, point)))
            : object;
    String rest = text.substring(point + 1);
    return Lexer.isDigit(rest.charAt(0))
        ? new Expr.Component(at, outer, index(number, rest))
        : new Expr.Member(at, outer, rest);
  }

  private static int index(Span at, String digits) {
    try {
      return Integer.parseInt(digits);
    } catch (NumberFormatException notAnIndex) {
      throw new Rejection(at, Problem.BAD_TUPLE_INDEX, digits);
    }
  }
}
