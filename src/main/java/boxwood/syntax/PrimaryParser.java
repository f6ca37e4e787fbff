package boxwood.syntax;

import boxwood.diagnostics.Diagnostic;
import boxwood.diagnostics.Problem;
import boxwood.diagnostics.Rejection;
import boxwood.diagnostics.Remark;
import boxwood.diagnostics.Span;
import boxwood.syntax.Names.Meaning;
import boxwood.syntax.tree.Expr;
import boxwood.syntax.tree.Init;
import boxwood.syntax.tree.Stmt;
import boxwood.syntax.tree.TypeSyntax;
import java.util.ArrayList;
import java.util.List;

/** Names, constants, tuples, and the built-ins that have a syntax of their own. */
final class PrimaryParser extends AreaParser {
  PrimaryParser(Grammar grammar) {
    super(grammar);
  }

  Expr primary() {
    Token first = in.peek();
    return switch (first.kind()) {
      case NAME -> name();
      case OPERATOR_NAME -> new Expr.Name(in.span(in.next()), first.text());
      case NUMBER -> NumberLiteral.read(in.span(in.next()), first.inC());
      case CHARACTER -> TextLiteral.character(in.span(in.next()), first.inC());
      case STRING -> string();
      case LEFT_PAREN ->
          in.kind(1) == TokenKind.LEFT_BRACE
              ? statementExpression()
              : grammar.expressions.parenthesized();
      case LEFT_BRACKET -> lookahead.startsClosure(0) ? grammar.closures.closure() : tuple();
      case GENERIC -> genericSelection();
      case OFFSETOF -> offsetOf();
      case VA_ARG -> vaArg();
      case TYPES_COMPATIBLE -> typesCompatible();
      case CONVERT_VECTOR -> convertVector();
      case BIT_CAST -> bitCast();
      case TYPEID -> typeId();
      default -> throw expectedExpression();
    };
  }

  private Rejection expectedExpression() {
    Diagnostic error = in.expected("an expression").diagnostic();
    if (in.at(TokenKind.LEFT_BRACE) && !in.peek().inC()) {
      return new Rejection(error.withHint(Remark.WRITE_COMPOUND_LITERAL));
    }
    return new Rejection(
        in.kind().group == TokenKind.Group.CFORALL
            ? Cursor.withKeywordHint(error, in.peek())
            : error);
  }

  /** {@code name | type "." name} */
  private Expr name() {
    Token first = in.peek();
    Word word = first.word();
    boolean onlyType = word.meaning == Meaning.TYPE || word.meaning == Meaning.GENERIC;
    if (word.everType
        && in.kind(1) == TokenKind.DOT
        && (lookahead.isTypeName(0) || isHiddenEnumeration(word))) {
      return qualifiedName();
    }
    if (onlyType && !word.everMember) {
      Diagnostic error = Diagnostic.error(in.span(first), Problem.TYPE_AS_EXPRESSION, word.text);
      boolean constructs = in.kind(1) == TokenKind.LEFT_BRACE || in.kind(1) == TokenKind.LEFT_PAREN;
      throw new Rejection(constructs ? error.withHint(Remark.WRITE_COMPOUND_LITERAL) : error);
    }
    return new Expr.Name(in.span(in.next()), word.text);
  }

  /** In {@code enum E { E, F }}, {@code E.F} still means the enumerator. */
  private boolean isHiddenEnumeration(Word word) {
    return word.everEnumeration && !in.peek(2).word().everMember;
  }

  private Expr qualifiedName() {
    Token first = in.peek();
    TypeSyntax type = grammar.specifiers.namedType();
    in.expect(TokenKind.DOT);
    if (in.at(TokenKind.LEFT_BRACKET)) {
      in.skipGroup();
      return new Expr.Unsupported(in.from(first), "selecting a list of names from a type");
    }
    String name = in.expectName().text();
    return new Expr.QualifiedName(in.from(first), type, name);
  }

  /** One or more adjacent strings. */
  Expr.StringLiteral string() {
    if (!in.at(TokenKind.STRING)) {
      throw in.expected("a string");
    }
    boolean inC = in.peek().inC();
    var pieces = new ArrayList<Span>();
    while (in.at(TokenKind.STRING)) {
      pieces.add(in.span(in.next()));
    }
    return TextLiteral.string(pieces, inC);
  }

  /** {@code "(" block ")"} */
  private Expr statementExpression() {
    Token first = in.next();
    Stmt.Block block = grammar.statements.block();
    in.expect(TokenKind.RIGHT_PAREN);
    return new Expr.StatementExpr(in.from(first), block);
  }

  /** {@code "[" assignment "," [assignment,+ [","]] "]"} */
  private Expr tuple() {
    Token first = in.next();
    if (in.accept(TokenKind.COMMA)) {
      in.expect(TokenKind.RIGHT_BRACKET);
      return new Expr.Unsupported(in.from(first), "empty tuples");
    }
    List<Expr> components = components();
    boolean trailingComma = in.accept(TokenKind.COMMA);
    in.expect(TokenKind.RIGHT_BRACKET);
    if (components.size() == 1 && !trailingComma) {
      throw new Rejection(
          Diagnostic.error(in.from(first), Problem.TUPLE_OF_ONE).withHint(Remark.ADD_COMMA));
    }
    return new Expr.Tuple(in.from(first), components);
  }

  /** The values between the brackets of a tuple or subscript, up to any trailing comma. */
  List<Expr> components() {
    int outer = in.descend();
    var components = new ArrayList<Expr>();
    do {
      components.add(
          in.at(TokenKind.AT)
              ? new Expr.Unsupported(in.span(in.next()), "'@' in a tuple or subscript")
              : grammar.expressions.assignment());
    } while (in.kind(1) != TokenKind.RIGHT_BRACKET && in.accept(TokenKind.COMMA));
    in.ascend(outer);
    return components;
  }

  /** Consumes a built-in's keyword and opening parenthesis, and returns the keyword. */
  private Token openBuiltIn() {
    Token first = in.next();
    in.expect(TokenKind.LEFT_PAREN);
    return first;
  }

  private Expr nestedAssignment() {
    int outer = in.descend();
    Expr value = grammar.expressions.assignment();
    in.ascend(outer);
    return value;
  }

  /** {@code "_Generic" "(" assignment {"," (type | "default") ":" assignment} ")"} */
  private Expr genericSelection() {
    Token first = openBuiltIn();
    Expr controlling =
        lookahead.startsSpecifiers(0) && in.peek().inC() ? valueOfType() : nestedAssignment();
    var associations = new ArrayList<Expr.Association>();
    do {
      in.expect(TokenKind.COMMA);
      TypeSyntax type = in.accept(TokenKind.DEFAULT) ? null : grammar.declarators.typeName();
      in.expect(TokenKind.COLON);
      associations.add(new Expr.Association(type, nestedAssignment()));
    } while (!in.accept(TokenKind.RIGHT_PAREN));
    return new Expr.Generic(in.from(first), controlling, associations);
  }

  private Expr valueOfType() {
    TypeSyntax type = grammar.declarators.typeName();
    return new Expr.CompoundLiteral(
        type.at(), type, new Init.Braced(type.at(), List.of()), true, false);
  }

  /** {@code "__builtin_offsetof" "(" type "," name {designator} ")"} */
  private Expr offsetOf() {
    Token first = openBuiltIn();
    TypeSyntax type = grammar.declarators.typeName();
    in.expect(TokenKind.COMMA);
    Token member = grammar.postfixes.memberName();
    var path = new ArrayList<Init.Designator>();
    path.add(new Init.Field(in.span(member), member.text()));
    path.addAll(grammar.initializers.designators());
    in.expect(TokenKind.RIGHT_PAREN);
    return new Expr.OffsetOf(in.from(first), type, path);
  }

  private Expr vaArg() {
    Token first = openBuiltIn();
    Expr list = nestedAssignment();
    in.expect(TokenKind.COMMA);
    TypeSyntax type = grammar.declarators.typeName();
    in.expect(TokenKind.RIGHT_PAREN);
    return new Expr.VaArg(in.from(first), list, type);
  }

  private Expr convertVector() {
    Token first = openBuiltIn();
    Expr operand = nestedAssignment();
    in.expect(TokenKind.COMMA);
    TypeSyntax type = grammar.declarators.typeName();
    in.expect(TokenKind.RIGHT_PAREN);
    return new Expr.Cast(in.from(first), Expr.CastKind.ELEMENTS, type, operand);
  }

  private Expr bitCast() {
    Token first = openBuiltIn();
    TypeSyntax type = grammar.declarators.typeName();
    in.expect(TokenKind.COMMA);
    Expr operand = nestedAssignment();
    in.expect(TokenKind.RIGHT_PAREN);
    return new Expr.Cast(in.from(first), Expr.CastKind.BITS, type, operand);
  }

  private Expr typesCompatible() {
    Token first = openBuiltIn();
    TypeSyntax left = grammar.declarators.typeName();
    in.expect(TokenKind.COMMA);
    TypeSyntax right = grammar.declarators.typeName();
    in.expect(TokenKind.RIGHT_PAREN);
    return new Expr.TypesCompatible(in.from(first), left, right);
  }

  private Expr typeId() {
    Token first = in.next();
    grammar.expressions.parenthesizedOperand();
    return new Expr.Unsupported(in.from(first), "'typeid'");
  }
}
