package boxwood.syntax;

import boxwood.diagnostics.Nullable;
import boxwood.diagnostics.Problem;
import boxwood.diagnostics.Rejection;
import boxwood.diagnostics.Span;
import boxwood.syntax.Names.Meaning;
import boxwood.syntax.tree.Decl;
import boxwood.syntax.tree.Expr;
import boxwood.syntax.tree.Init;
import boxwood.syntax.tree.Operand;
import boxwood.syntax.tree.Operator;
import boxwood.syntax.tree.Protocol;
import boxwood.syntax.tree.Stmt;
import boxwood.syntax.tree.TypeSyntax;
import java.util.ArrayList;
import java.util.List;

/**
 * The parentheses of a {@code for}. Ranges are spelled out as C: {@code i; 2 ~ n ~ 3} becomes
 * {@code basetypeof(2) i = 2; i < n; i += 3}.
 */
final class ForControlParser extends AreaParser {
  /** {@code parts} declare the parts of elements, at the start of each round. */
  record Header(List<Stmt> setup, @Nullable Expr condition, @Nullable Expr step, List<Stmt> parts) {
    Header(List<Stmt> setup, @Nullable Expr condition, @Nullable Expr step) {
      this(setup, condition, step, List.of());
    }
  }

  /** A loop variable, with its declaration if the program wrote one. */
  private record Index(Span at, String name, @Nullable Decl.Declaration declaration) {
    Expr use() {
      return new Expr.Name(at, name);
    }
  }

  /** A range operator. {@code test} compares the index with the bound it moves towards. */
  private record Direction(boolean down, Operator test) {}

  private static final Direction UP = new Direction(false, Operator.LESS);

  private int hiddenIndices;

  ForControlParser(Grammar grammar) {
    super(grammar);
  }

  /** {@code "(" [control {":" control}] ")"} */
  Header header() {
    Token first = in.expect(TokenKind.LEFT_PAREN);
    int outer = in.descend();
    var setup = new ArrayList<Stmt>();
    var parts = new ArrayList<Stmt>(0);
    Expr condition = null;
    Expr step = null;
    for (boolean more = !in.at(TokenKind.RIGHT_PAREN); more; more = in.accept(TokenKind.COLON)) {
      in.descend();
      Header part = control();
      setup.addAll(part.setup);
      parts.addAll(part.parts);
      if (part.condition != null) {
        condition =
            condition == null
                ? part.condition
                : new Expr.Logical(in.from(first), true, condition, part.condition);
      }
      if (part.step != null) {
        step = step == null ? part.step : new Expr.Comma(in.from(first), step, part.step);
      }
    }
    in.expect(TokenKind.RIGHT_PAREN);
    in.ascend(outer);
    return new Header(setup, condition, step, parts);
  }

  /** The number of semicolons tells a C control from a range with or without an index. */
  private Header control() {
    if (in.at(TokenKind.AT) && in.kind(1) == TokenKind.SEMICOLON) {
      in.next();
      in.next();
      Expr condition = grammar.expressions.expression();
      return new Header(
          List.of(),
          condition,
          in.accept(TokenKind.SEMICOLON) ? grammar.expressions.expression() : null);
    }
    int end = endOfControl();
    int semicolons = 0;
    for (int ahead = 0; ahead < end; ahead = in.after(ahead)) {
      semicolons += in.kind(ahead) == TokenKind.SEMICOLON ? 1 : 0;
    }
    if (semicolons >= 2 || in.peek().inC()) {
      return classic();
    }
    if (semicolons == 0 && isDeclarationBeforeColon(end)) {
      in.reread(end, TokenKind.SEMICOLON);
      return control();
    }
    markDirections(end);
    if (semicolons == 0) {
      return range(
          new Index(in.span(in.peek()), "?index".concat(Integer.toString(hiddenIndices++)), null),
          false);
    }
    Token name = in.peek();
    boolean bare = in.at(TokenKind.NAME) && in.kind(1) == TokenKind.SEMICOLON;
    Index index = bare ? new Index(in.span(in.next()), name.text(), null) : declaredIndex();
    in.expect(TokenKind.SEMICOLON);
    Header header = range(index, true);
    if (bare) {
      names.declare(name, Meaning.VALUE);
    }
    Decl.Declaration written = index.declaration;
    if (written == null || written.declarators().size() == 1) {
      return header;
    }
    List<Decl.Declarator> parts = written.declarators().subList(1, written.declarators().size());
    var declaration =
        new Decl.Declaration(written.at(), written.specifiers(), written.base(), parts);
    return new Header(
        header.setup,
        header.condition,
        header.step,
        List.of(new Stmt.Declare(written.at(), declaration)));
  }

  /** C++ writes {@code for (auto x : range)}. */
  private boolean isDeclarationBeforeColon(int end) {
    if (end < 2 || in.kind(end) != TokenKind.COLON || !lookahead.startsSpecifiers(0)) {
      return false;
    }
    return in.kind(end - 1) == TokenKind.RIGHT_BRACKET
        || (in.kind(end - 1) == TokenKind.NAME
            && in.kind(end - 2) != TokenKind.ENUM
            && in.kind(1) != TokenKind.DOT
            && !lookahead.startsSpecifiers(end - 1)
            && !in.peek().word().everMember);
  }

  private int endOfControl() {
    int conditionals = 0;
    int ahead = 0;
    while (true) {
      Token token = in.peek(ahead);
      switch (token.kind()) {
        case RIGHT_PAREN, RIGHT_BRACE, END -> {
          return ahead;
        }
        case COLON -> {
          if (conditionals-- == 0) {
            return ahead;
          }
        }
        case QUESTION -> conditionals++;
        case OPERATOR_NAME -> conditionals += in.kind(ahead + 1) == TokenKind.LEFT_PAREN ? 0 : 1;
        default -> {}
      }
      ahead = in.after(ahead);
    }
  }

  /**
   * Keeps the expression parser from taking the sign of {@code +~} or {@code -~} for an operator.
   */
  private void markDirections(int end) {
    for (int ahead = 0; ahead < end; ahead = in.after(ahead)) {
      boolean sign = in.kind(ahead) == TokenKind.PLUS || in.kind(ahead) == TokenKind.MINUS;
      if (sign
          && in.kind(ahead + 1) == TokenKind.TILDE
          && in.peek(ahead).end() == in.peek(ahead + 1).start()) {
        in.reread(ahead, TokenKind.DIRECTION);
      }
    }
  }

  /** {@code (declaration | [expression] ";") [expression] ";" [expression]} */
  private Header classic() {
    List<Stmt> setup = List.of();
    if (lookahead.startsDeclaration()) {
      Decl declaration = grammar.declarations.control();
      setup = List.of(new Stmt.Declare(declaration.at(), declaration));
    } else if (!in.at(TokenKind.SEMICOLON)) {
      Expr value = grammar.expressions.expression();
      setup = List.of(new Stmt.Evaluate(value.at(), value));
    }
    in.expect(TokenKind.SEMICOLON);
    Expr condition = grammar.expressions.expressionUnless(TokenKind.SEMICOLON);
    in.expect(TokenKind.SEMICOLON);
    return new Header(
        setup,
        condition,
        in.at(TokenKind.COLON)
            ? null
            : grammar.expressions.expressionUnless(TokenKind.RIGHT_PAREN));
  }

  private Index declaredIndex() {
    boolean isDeclared = lookahead.startsDeclaration();
    if (!isDeclared && !in.at(TokenKind.LEFT_BRACKET)) {
      throw new Rejection(in.span(in.peek()), Problem.BAD_RANGE_INDEX);
    }
    Decl written = isDeclared ? grammar.declarations.control() : grammar.parts.loopIndex();
    if (written instanceof Decl.Declaration declaration && declaresOneObject(declaration)) {
      Decl.Declarator variable = declaration.declarators().getFirst();
      if (variable.name() != null && variable.initializer() == null) {
        return new Index(variable.at(), variable.name(), declaration);
      }
    }
    throw new Rejection(written.at(), Problem.RANGE_INDEX_NOT_ALONE);
  }

  private static boolean declaresOneObject(Decl.Declaration declaration) {
    List<Decl.Declarator> all = declaration.declarators();
    return all.size() == 1
        || (!all.isEmpty()
            && all.getLast().initializer() instanceof Init.Single(Span _, Expr.Part _));
  }

  /**
   * {@code [direction] (high | type) | low direction high ["~" step]}, where {@code @} omits a
   * part.
   */
  private Header range(Index index, boolean named) {
    Token first = in.peek();
    boolean leading =
        in.at(TokenKind.DIRECTION) || (in.at(TokenKind.TILDE) && in.kind(1) == TokenKind.ASSIGN);
    Direction direction = leading ? direction() : UP;
    if (lookahead.startsSpecifiers(0) && !in.peek().word().everMember) {
      return enumeration(
          index,
          leading && direction.test != Operator.LESS
              ? direction
              : new Direction(false, Operator.LESS_EQUAL));
    }
    Expr written = bound();
    Expr low = NumberLiteral.zero(in.span(first));
    Expr high = written;
    Expr stride = NumberLiteral.one(index.at);
    boolean isStrideTyped = false;
    boolean hasLow = !leading && (in.at(TokenKind.DIRECTION) || in.at(TokenKind.TILDE));
    if (hasLow) {
      direction = direction();
      low = written;
      high = bound();
      if (in.accept(TokenKind.TILDE)) {
        int strideStart = in.position();
        stride = bound();
        isStrideTyped = namesNoIndex(index, strideStart);
      }
    }
    Span at = in.from(first);
    Expr start = direction.down ? high : low;
    Expr limit = direction.down ? low : high;
    if (start == null) {
      throw new Rejection(at, Problem.RANGE_WITHOUT_START);
    }
    if (limit == null && direction.test == Operator.LESS_EQUAL) {
      throw new Rejection(at, Problem.RANGE_INCLUDES_NOTHING);
    }
    if (!named && (stride == null || (limit == null && !direction.down))) {
      throw new Rejection(at, Problem.RANGE_WITHOUT_INDEX);
    }
    Stmt.Declare counting =
        declare(
            index,
            typeOfIndex(written == null ? start : written, isStrideTyped ? stride : null),
            start);
    Expr test =
        limit == null ? null : new Expr.Operation(at, direction.test, List.of(index.use(), limit));
    Operator move = direction.down ? Operator.SUBTRACT_ASSIGN : Operator.ADD_ASSIGN;
    Expr step = stride == null ? null : new Expr.Operation(at, move, List.of(index.use(), stride));
    if (!named || leading || hasLow || written == null || test == null || step == null) {
      return new Header(List.of(counting), test, step);
    }
    var each =
        new Stmt.Each(index.at, index.name, index.declaration, written, counting, test, step);
    return new Header(List.of(each), test, step);
  }

  @Nullable
  private Expr bound() {
    return in.accept(TokenKind.AT) ? null : grammar.expressions.expression();
  }

  /** {@code ["+" | "-"] "~" ["=" | "==" | "!="]} */
  private Direction direction() {
    boolean down = in.at(TokenKind.DIRECTION) && in.next().text().equals("-");
    in.expect(TokenKind.TILDE);
    if (in.accept(TokenKind.ASSIGN)) {
      return new Direction(down, down ? Operator.GREATER_EQUAL : Operator.LESS_EQUAL);
    }
    if (in.accept(TokenKind.EQUAL)) {
      return new Direction(down, Operator.EQUAL);
    }
    if (in.accept(TokenKind.NOT_EQUAL)) {
      return new Direction(down, Operator.NOT_EQUAL);
    }
    return down ? new Direction(true, Operator.GREATER) : UP;
  }

  /** Every value of a type that has {@code lowerBound}, {@code upperBound} and a successor. */
  private Header enumeration(Index index, Direction direction) {
    TypeSyntax type = grammar.declarators.typeName();
    Span at = type.at();
    if (direction.test != Operator.LESS_EQUAL && direction.test != Operator.GREATER_EQUAL) {
      throw new Rejection(at, Problem.RANGE_OVER_TYPE);
    }
    Expr start = call(at, direction.down ? Protocol.UPPER_BOUND : Protocol.LOWER_BOUND, List.of());
    Expr limit = call(at, direction.down ? Protocol.LOWER_BOUND : Protocol.UPPER_BOUND, List.of());
    Expr next =
        call(at, direction.down ? Protocol.PREDECESSOR : Protocol.SUCCESSOR, List.of(index.use()));
    return new Header(
        List.of(declare(index, type, start)),
        new Expr.Operation(at, direction.test, List.of(index.use(), limit)),
        new Expr.Operation(at, Operator.ASSIGN, List.of(index.use(), next)));
  }

  private static Expr call(Span at, Protocol function, List<Expr> arguments) {
    return new Expr.Call(at, new Expr.Name(at, function.identifier()), arguments);
  }

  /** Whether the tokens since {@code start} can be read before the loop's indices are declared. */
  private boolean namesNoIndex(Index index, int start) {
    for (int ahead = start - in.position(); ahead < 0; ahead++) {
      Word word = in.peek(ahead).word();
      if (in.kind(ahead) == TokenKind.NAME
          && (word.text.equals(index.name)
              || (word.meaning == Meaning.UNDECLARED && !word.everMember))) {
        return false;
      }
    }
    return true;
  }

  /** An integer constant gives way to a floating step, with which an int would never move. */
  private static TypeSyntax typeOfIndex(Expr bound, @Nullable Expr stride) {
    if (!(bound instanceof Expr.IntegerLiteral)
        || stride == null
        || stride instanceof Expr.IntegerLiteral) {
      return typeOfBound(bound);
    }
    Span at = stride.at();
    Expr sum = new Expr.Operation(at, Operator.ADD, List.of(bound, stride));
    var choices = new ArrayList<Expr.Association>();
    for (TypeSyntax.Keyword floating :
        List.of(
            TypeSyntax.Keyword.FLOAT, TypeSyntax.Keyword.DOUBLE, TypeSyntax.Keyword.LONG_DOUBLE)) {
      choices.add(new Expr.Association(new TypeSyntax.Basic(at, floating, false), sum));
    }
    // The sign makes an int of 0 and 1.
    choices.add(new Expr.Association(null, new Expr.Operation(at, Operator.PLUS, List.of(bound))));
    return typeOfBound(new Expr.Generic(at, sum, choices));
  }

  private static TypeSyntax typeOfBound(Expr bound) {
    if (bound instanceof Expr.IntegerLiteral literal
        && (literal.type() == TypeSyntax.Keyword.ZERO
            || literal.type() == TypeSyntax.Keyword.ONE)) {
      return new TypeSyntax.Basic(bound.at(), TypeSyntax.Keyword.INT, false);
    }
    return new TypeSyntax.TypeOf(
        bound.at(), new Operand.OfExpr(bound.at(), bound), TypeSyntax.Likeness.BASE);
  }

  private static Stmt.Declare declare(Index index, TypeSyntax inferred, Expr start) {
    Decl.Declaration written = index.declaration;
    TypeSyntax type = written == null ? inferred : written.declarators().getFirst().type();
    var variable =
        new Decl.Declarator(
            index.at,
            index.name,
            type,
            null,
            Decl.InitStyle.CONSTRUCTED,
            new Init.Single(start.at(), start),
            null,
            written == null ? List.of() : written.declarators().getFirst().attributes());
    Decl declaration =
        written == null
            ? new Decl.Declaration(
                index.at,
                new Decl.Specifiers(List.of(), null, List.of()),
                inferred,
                List.of(variable))
            : new Decl.Declaration(
                written.at(), written.specifiers(), written.base(), List.of(variable));
    return new Stmt.Declare(index.at, declaration);
  }
}
