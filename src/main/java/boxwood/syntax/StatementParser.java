package boxwood.syntax;

import boxwood.diagnostics.Diagnostic;
import boxwood.diagnostics.Nullable;
import boxwood.diagnostics.Problem;
import boxwood.diagnostics.Rejection;
import boxwood.diagnostics.Remark;
import boxwood.syntax.tree.AttributeSyntax;
import boxwood.syntax.tree.Decl;
import boxwood.syntax.tree.Expr;
import boxwood.syntax.tree.Operand;
import boxwood.syntax.tree.PragmaKind;
import boxwood.syntax.tree.Stmt;
import boxwood.syntax.tree.Stmt.Control;
import boxwood.syntax.tree.Stmt.JumpKind;
import boxwood.syntax.tree.TypeSyntax;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;

/** Blocks and sequential statements. */
final class StatementParser extends AreaParser {
  StatementParser(Grammar grammar) {
    super(grammar);
  }

  /** {@code block = "{" {declaration | statement} "}"} */
  Stmt.Block block() {
    Token first = in.peek();
    int scope = names.open();
    List<Stmt> statements =
        braced(
            items -> items.add(blockItem()),
            (items, broken) -> items.add(new Stmt.Declare(broken.at(), broken)));
    names.close(scope);
    return new Stmt.Block(in.from(first), statements);
  }

  private Stmt blockItem() {
    recognizeReport();
    if (in.at(TokenKind.DIRECTIVE)
        ? !startsGoverned()
        : (!startsLabel() && lookahead.startsDeclaration())) {
      Decl declaration = grammar.declarations.local();
      return new Stmt.Declare(declaration.at(), declaration);
    }
    return unscopedStatement();
  }

  /** {@code report} is {@code throwResume}, unless the program uses the word as a name. */
  private void recognizeReport() {
    Token first = in.peek();
    if (!first.isName("report") || first.inC()) {
      return;
    }
    Names.Meaning meaning = first.word().meaning;
    boolean isFree = meaning == Names.Meaning.UNDECLARED && !first.word().everMember;
    boolean raises =
        switch (in.kind(1)) {
          case NAME -> meaning == Names.Meaning.UNDECLARED || meaning == Names.Meaning.VALUE;
          case LEFT_PAREN -> isFree || in.kind(in.after(1)) == TokenKind.LEFT_BRACE;
          case SEMICOLON, STAR -> isFree;
          default -> false;
        };
    if (raises) {
      in.reread(0, TokenKind.THROW_RESUME);
    }
  }

  private boolean startsLabel() {
    return in.at(TokenKind.NAME) && in.kind(1) == TokenKind.COLON;
  }

  /** A statement that is part of another, and so a scope of its own. */
  Stmt statement() {
    int outer = in.descend();
    int scope = names.open();
    recognizeReport();
    Stmt statement = unscopedStatement();
    names.close(scope);
    in.ascend(outer);
    return statement;
  }

  private Stmt unscopedStatement() {
    var attributes = new ArrayList<AttributeSyntax>(0);
    grammar.attributes.addTo(attributes);
    Token first = in.peek();
    for (AttributeSyntax attribute : attributes) {
      if (attribute.name().equals("musttail")) {
        Stmt exit = unscopedStatement();
        return new Stmt.Governed(exit.at(), attribute.at(), exit);
      }
    }
    return switch (first.kind()) {
      case LEFT_BRACE -> block();
      case SEMICOLON -> new Stmt.Block(in.span(in.next()), List.of());
      case DIRECTIVE -> afterDirective();
      case IF, WHILE, DO, FOR -> controlled();
      case SWITCH, CHOOSE -> switchStatement();
      case CASE, DEFAULT -> caseLabel();
      case GOTO, BREAK, CONTINUE, FALLTHROUGH -> jump();
      case RETURN -> returnStatement();
      case LABEL -> localLabels();
      case ASM -> grammar.assembly.statement();
      case WITH -> with();
      case TRY -> tryStatement();
      case THROW, THROW_RESUME -> throwStatement();
      case ENABLE -> enable();
      case CILK_SPAWN, CILK_SYNC, CILK_SCOPE, CILK_FOR, CILK_GRAIN -> grammar.forkJoin.statement();
      case SUSPEND, MUTEX, WHEN, WAITFOR, WAITUNTIL, CORUN, COFOR ->
          grammar.concurrency.statement();
      default -> {
        if (startsLabel()) {
          yield labelled();
        }
        yield grammar.concurrency.startsFormula()
            ? grammar.concurrency.statement()
            : expressionStatement();
      }
    };
  }

  private Stmt expressionStatement() {
    Token first = in.peek();
    if (first.isName("cilk_for") && first.word().meaning == Names.Meaning.UNDECLARED) {
      throw new Rejection(
          Diagnostic.error(in.span(first), Problem.UNDECLARED, first.text())
              .withHint(Remark.ADD_INCLUDE, "cilk/cilk.h"));
    }
    Expr value = grammar.expressions.expression();
    in.expectSemicolon();
    return new Stmt.Evaluate(in.from(first), value);
  }

  /** A pragma is no statement by itself, so in {@code if (c) #pragma ...} it joins the next one. */
  private Stmt afterDirective() {
    Token first = in.peek();
    if (startsGoverned()) {
      in.next();
      Stmt body = statement();
      return new Stmt.Governed(in.from(first), in.span(first), body);
    }
    List<Stmt> both = List.of(blockItem(), statement());
    return new Stmt.Block(in.from(first), both);
  }

  private boolean startsGoverned() {
    return PragmaKind.of(in.span(in.peek())) != PragmaKind.ALONE
        && in.kind(1) != TokenKind.RIGHT_BRACE;
  }

  private Stmt labelled() {
    Token label = in.next();
    in.next();
    if (in.at(TokenKind.ATTRIBUTE)) {
      grammar.attributes.skip();
    }
    return new Stmt.Labelled(in.span(label), label.text(), afterLabel());
  }

  private Stmt afterLabel() {
    if (in.at(TokenKind.RIGHT_BRACE)) {
      return new Stmt.Block(in.span(in.peek()), List.of());
    }
    int outer = in.descend();
    Stmt body = blockItem();
    in.ascend(outer);
    return body;
  }

  /** {@code ("default" | "case" (range,+ | parameter)) ":" statement} */
  private Stmt caseLabel() {
    Token first = in.next();
    if (first.kind() == TokenKind.CASE && !first.inC() && lookahead.startsSpecifiers(0)) {
      TypeSyntax.Parameter parameter = grammar.declarators.parameter(new ArrayList<>());
      in.expect(TokenKind.COLON);
      return new Stmt.TypeCase(in.from(first), parameter, afterLabel());
    }
    var ranges = new ArrayList<Stmt.CaseRange>();
    for (boolean more = first.kind() == TokenKind.CASE; more; more = in.accept(TokenKind.COMMA)) {
      Expr low = grammar.expressions.conditional();
      boolean range = in.accept(TokenKind.ELLIPSIS) || in.accept(TokenKind.TILDE);
      ranges.add(new Stmt.CaseRange(low, range ? grammar.expressions.conditional() : null));
    }
    in.expect(TokenKind.COLON);
    return new Stmt.Case(in.from(first), ranges, afterLabel());
  }

  /** The statements whose parentheses may declare names. */
  private Stmt controlled() {
    int scope = names.open();
    Token first = in.next();
    Stmt statement =
        switch (first.kind()) {
          case IF -> ifStatement(first);
          case WHILE -> loop(first, control(true), null, List.of());
          case DO -> doStatement(first);
          default -> forStatement(first);
        };
    names.close(scope);
    return statement;
  }

  private Stmt ifStatement(Token first) {
    Control control = control(false);
    Stmt then = statement();
    Stmt otherwise = in.accept(TokenKind.ELSE) ? statement() : null;
    return new Stmt.If(in.from(first), control, then, otherwise);
  }

  Stmt.Loop forStatement(Token first) {
    boolean isEmpty = in.kind(1) == TokenKind.RIGHT_PAREN;
    ForControlParser.Header header = grammar.forControls.header();
    Stmt.Loop loop =
        loop(first, new Control(header.setup(), header.condition()), header.step(), header.parts());
    if (isEmpty || header.condition() != null || loop.otherwise() == null) {
      return loop;
    }
    // Only an else after empty parentheses draws a warning, so this loop gets a condition.
    var always = new Expr.IntegerLiteral(in.span(first), BigInteger.ONE, TypeSyntax.Keyword.INT);
    return new Stmt.Loop(
        loop.at(),
        new Control(header.setup(), always),
        loop.step(),
        true,
        loop.body(),
        loop.otherwise());
  }

  private Stmt.Loop loop(Token first, Control control, @Nullable Expr step, List<Stmt> parts) {
    Stmt body = statement();
    if (!parts.isEmpty()) {
      var statements = new ArrayList<>(parts);
      statements.add(body);
      body = new Stmt.Block(body.at(), statements);
    }
    Stmt otherwise =
        !first.inC() && first.kind() != TokenKind.COFOR && in.accept(TokenKind.ELSE)
            ? statement()
            : null;
    return new Stmt.Loop(in.from(first), control, step, true, body, otherwise);
  }

  /** {@code "do" statement "while" "(" [expression] ")" (";" | "else" statement)} */
  private Stmt doStatement(Token first) {
    Stmt body = statement();
    in.expect(TokenKind.WHILE);
    in.expect(TokenKind.LEFT_PAREN);
    Expr condition = grammar.expressions.expressionUnless(TokenKind.RIGHT_PAREN);
    in.expect(TokenKind.RIGHT_PAREN);
    Stmt otherwise = in.accept(TokenKind.ELSE) ? statement() : null;
    if (otherwise == null) {
      in.expectSemicolon();
    }
    return new Stmt.Loop(
        in.from(first), new Control(List.of(), condition), null, false, body, otherwise);
  }

  /** {@code "(" (expression | declaration [";" expression]) ")"} */
  private Control control(boolean mayBeEmpty) {
    in.expect(TokenKind.LEFT_PAREN);
    Control control;
    if (lookahead.startsDeclaration()) {
      Decl declaration = grammar.declarations.control();
      boolean alone = !in.accept(TokenKind.SEMICOLON);
      Expr condition = alone ? allNonzero(declaration) : grammar.expressions.expression();
      control =
          new Control(List.of(new Stmt.Declare(declaration.at(), declaration)), condition, alone);
    } else {
      control =
          new Control(
              List.of(),
              mayBeEmpty && in.at(TokenKind.RIGHT_PAREN) ? null : grammar.expressions.expression());
    }
    in.expect(TokenKind.RIGHT_PAREN);
    return control;
  }

  private static Expr allNonzero(Decl declaration) {
    Expr condition = null;
    if (declaration instanceof Decl.Declaration variables) {
      for (Decl.Declarator variable : variables.declarators()) {
        if (variable.name() != null) {
          Expr name = new Expr.Name(variable.at(), variable.name());
          condition =
              condition == null ? name : new Expr.Logical(declaration.at(), true, condition, name);
        }
      }
    }
    if (condition == null) {
      throw new Rejection(declaration.at(), Problem.NOTHING_TO_TEST);
    }
    return condition;
  }

  private Stmt switchStatement() {
    Token first = in.next();
    Expr value = grammar.expressions.parenthesized();
    Stmt body = statement();
    return new Stmt.Switch(in.from(first), first.kind() == TokenKind.CHOOSE, value, body);
  }

  private Stmt jump() {
    Token first = in.next();
    if (first.kind() == TokenKind.GOTO && in.accept(TokenKind.STAR)) {
      Expr address = grammar.expressions.expression();
      in.expectSemicolon();
      return new Stmt.ComputedGoto(in.from(first), address);
    }
    JumpKind kind =
        switch (first.kind()) {
          case GOTO -> JumpKind.GOTO;
          case BREAK -> JumpKind.BREAK;
          case CONTINUE -> JumpKind.CONTINUE;
          default ->
              in.accept(TokenKind.DEFAULT) ? JumpKind.FALLTHROUGH_DEFAULT : JumpKind.FALLTHROUGH;
        };
    boolean labelled =
        kind == JumpKind.GOTO || (kind != JumpKind.FALLTHROUGH_DEFAULT && in.at(TokenKind.NAME));
    String label = labelled ? in.expectName().text() : null;
    in.expectSemicolon();
    return new Stmt.Jump(in.from(first), kind, label);
  }

  private Stmt returnStatement() {
    Token first = in.next();
    Expr value =
        grammar.expressions.startsList()
            ? grammar.expressions.list()
            : grammar.expressions.expressionUnless(TokenKind.SEMICOLON);
    in.expectSemicolon();
    return new Stmt.Return(in.from(first), value);
  }

  private Stmt localLabels() {
    Token first = in.next();
    List<String> labels = nameList();
    in.expectSemicolon();
    return new Stmt.LocalLabels(in.from(first), labels);
  }

  private List<String> nameList() {
    var list = new ArrayList<String>();
    do {
      list.add(in.expectName().text());
    } while (in.accept(TokenKind.COMMA));
    return list;
  }

  private Stmt with() {
    Token first = in.next();
    List<Operand> items = grammar.expressions.operands();
    Stmt body = statement();
    return new Stmt.With(in.from(first), items, body);
  }

  /** {@code "try" block {handler} ["finally" block]} */
  private Stmt tryStatement() {
    Token first = in.next();
    Stmt.Block body = block();
    var handlers = new ArrayList<Stmt.Handler>();
    while (startsHandler()) {
      handlers.add(handler());
    }
    Stmt.Block cleanup =
        in.kind(1) == TokenKind.LEFT_BRACE && in.acceptName("finally") ? block() : null;
    if (handlers.isEmpty() && cleanup == null) {
      throw in.expected("'catch', 'catchResume' or 'finally'");
    }
    return new Stmt.Try(in.from(first), body, handlers, cleanup);
  }

  private boolean startsHandler() {
    Token word = in.peek();
    return (word.isName("catch") || word.isName("recover") || isResumption(word))
        && in.kind(1) == TokenKind.LEFT_PAREN;
  }

  private static boolean isResumption(Token word) {
    return word.isName("catchResume") || word.isName("fixup");
  }

  /** {@code handler = keyword "(" parameter [";" conditional] ")" block} */
  private Stmt.Handler handler() {
    int scope = names.open();
    Token first = in.next();
    in.next();
    if (in.at(TokenKind.ELLIPSIS)) {
      throw new Rejection(in.expected("a type").diagnostic().withHint(Remark.CATCH_EVERYTHING));
    }
    TypeSyntax.Parameter parameter = grammar.declarators.parameter(new ArrayList<>());
    Expr condition = in.accept(TokenKind.SEMICOLON) ? grammar.expressions.conditional() : null;
    in.expect(TokenKind.RIGHT_PAREN);
    Stmt.Block body = block();
    names.close(scope);
    return new Stmt.Handler(in.from(first), isResumption(first), parameter, condition, body);
  }

  private Stmt throwStatement() {
    Token first = in.next();
    Expr exception = in.at(TokenKind.SEMICOLON) ? null : grammar.expressions.assignment();
    in.expectSemicolon();
    return new Stmt.Throw(in.from(first), first.kind() == TokenKind.THROW_RESUME, exception);
  }

  private Stmt enable() {
    Token first = in.next();
    if (in.at(TokenKind.NAME)) {
      nameList();
    }
    block();
    return new Stmt.Unsupported(in.span(first), "'" + first.text() + "' statements");
  }
}
