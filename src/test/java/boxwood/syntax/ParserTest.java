package boxwood.syntax;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertNull;

import boxwood.diagnostics.Log;
import boxwood.diagnostics.SourceText;
import boxwood.syntax.tree.Decl;
import boxwood.syntax.tree.Expr;
import boxwood.syntax.tree.Stmt;
import java.util.List;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;

class ParserTest {
  private static List<Decl> parse(String text) {
    var log = new Log();
    List<Decl> unit = Parser.parse(new SourceText("test.cfa", text), log);
    assertEquals(List.of(), messages(log));
    return unit;
  }

  private static List<String> messages(Log log) {
    return log.diagnostics().stream()
        .map(error -> error.at().line() + ": " + error.text())
        .toList();
  }

  private static List<String> errors(String text) {
    var log = new Log();
    Parser.parse(new SourceText("test.cfa", text), log);
    return messages(log);
  }

  private static Stmt lastStatement(String before, String body) {
    var function =
        (Decl.FunctionDefinition) parse(before + "\nvoid test() {" + body + "}").getLast();
    return function.body().statements().getLast();
  }

  private static Expr expression(String text) {
    return ((Stmt.Evaluate) lastStatement("", text + ";")).expr();
  }

  private static String typeOf(String declaration) {
    return Outline.of(
        ((Decl.Declaration) parse(declaration).getLast()).declarators().getLast().type());
  }

  @Test
  void powerBindsBetweenPrefixOperatorsAndProducts() {
    assertEquals("(?*? a (?\\? (?\\? (-? 2) 3) b))", Outline.of(expression("a * -2 \\ 3 \\ b")));
  }

  @Test
  void crowdedOperatorsKeepTheirMeaningFromC() {
    assertEquals("(Conditional (?++ i) a b)", Outline.of(expression("i++?a:b")));
    assertEquals("(Conditional c (--? i) j)", Outline.of(expression("c?--i:j")));
    assertEquals("(?+? a (~? (-? (~? b))))", Outline.of(expression("a+~-~b")));
  }

  @Test
  void floatingConstantsAreRereadAsTupleIndices() {
    assertEquals("(Member (Component (Component t 1) 0) x)", Outline.of(expression("t.1.0.x")));
    assertEquals(
        "(Selection t (Component (Component (Selected) 1) 0))", Outline.of(expression("t.[1.0]")));
  }

  @Test
  void constantsHaveTheTypesOfTheirSuffixes() {
    assertEquals("UNSIGNED_LONG", ((Expr.IntegerLiteral) expression("1lu")).type().name());
    assertEquals("UNSIGNED_INT", ((Expr.IntegerLiteral) expression("0x_ffff_ffff")).type().name());
    assertEquals("LONG", ((Expr.IntegerLiteral) expression("4294967295")).type().name());
    assertEquals(
        "(FloatingLiteral 1.5e+3fi FLOAT imaginary)", Outline.of(expression("1.5_e_+3_iF")));
    assertEquals("(CharacterLiteral -1 CHAR)", Outline.of(expression("'\\x_f_f'")));
    assertEquals(4, ((Expr.StringLiteral) expression("\"a\" u\"\\U0001F600\"")).length());
  }

  @Test
  void bothDeclarationStylesGiveTheSameType() {
    assertEquals(typeOf("char * (*v)[4];"), typeOf("* [4] * char v;"));
    assertEquals(typeOf("int (* const f)(char);"), typeOf("const * [int](char) f;"));
    assertEquals(typeOf("void f(int a, char * b);"), typeOf("[] f(int a, * char b);"));
  }

  @Test
  void typeNamesHaveTheScopesOfC() {
    assertInstanceOf(Stmt.Declare.class, lastStatement("typedef int T;", "{ int T; } T * p;"));
    assertInstanceOf(Stmt.Evaluate.class, lastStatement("typedef int T;", "int T; T * p;"));
    assertInstanceOf(
        Stmt.Declare.class,
        lastStatement("typedef int T; struct S { int T; }; void f(int T);", "T * p;"));
    assertInstanceOf(Stmt.Evaluate.class, lastStatement("int x; struct x { int a; };", "x * p;"));
    assertInstanceOf(
        Stmt.Evaluate.class, lastStatement("forall(T) struct Box { T item; };", "T * p;"));
  }

  @Test
  void rangesAreSpelledOut() {
    var loop = (Stmt.Loop) lastStatement("", "for (i; 2 -~= n ~ 3 : j; 5 ~ @) {}");
    assertEquals(2, loop.control().setup().size());
    assertEquals(
        "(?>=? i 2)", Outline.of(assertInstanceOf(Expr.class, loop.control().condition())));
    assertEquals(
        "(Comma (?-=? i 3) (?+=? j 1))", Outline.of(assertInstanceOf(Expr.class, loop.step())));
  }

  @Test
  void systemHeadersAreC() {
    String body = "if (a) while (b) s; else t;";
    assertNull(((Stmt.If) lastStatement("", body)).otherwise());
    String header = "# 1 \"/usr/include/c.h\" 1 3\ntypedef float _Float32; int virtual, thread;";
    assertEquals(1, parse(header).size());
    assertNotNull(((Stmt.If) lastStatement(header, body)).otherwise());
  }

  @Test
  void parsingCarriesOnAfterAnError() {
    assertEquals(
        List.of(
            "2: expected an expression before ';'",
            "3: unknown type name 'Missing'",
            "4: expected ';' before 'return'",
            "7: expected a name before 'virtual'"),
        errors(
            """
            int f() {
              int a = 1 + ;
              Missing m;
              a = 2
              return a;
            }
            int virtual;
            """));
  }

  @Test
  void aTruncatedFunctionIsAlwaysAnError() {
    String program =
        "forall(T | { int f(T); }) struct S { [T, T] t; }; int g(a) { for (i; 0 ~ 'x') try { ^s{}; } finally {} }";
    for (int end = program.indexOf("int g") + 1; end < program.length(); end++) {
      assertFalse(errors(program.substring(0, end)).isEmpty(), program.substring(0, end));
    }
  }

  @Test
  void deepNestingIsOneClearError() throws Exception {
    for (String opener : List.of("(", "[", "-(", "a + ", "({", "sizeof(int[")) {
      var task =
          new FutureTask<>(
              () ->
                  errors(
                      "int x = "
                          + opener.repeat(100_000)
                          + (opener.contains("{") ? "}".repeat(100_000) : "")));
      new Thread(null, task, "deep", 1 << 28).start();
      assertEquals(
          List.of("1: this is nested more than 25000 levels deep, which is Boxwood's limit"),
          task.get(),
          opener);
    }
  }
}
