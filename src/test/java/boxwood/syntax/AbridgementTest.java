package boxwood.syntax;

import static org.junit.jupiter.api.Assertions.assertEquals;

import boxwood.diagnostics.Log;
import boxwood.diagnostics.SourceText;
import java.util.Arrays;
import java.util.stream.Collectors;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AbridgementTest {
  /** Makes every header worth abridging. */
  private static final String FILLER = "void filler(int, int, int, int, int, int);";

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      textBlock =
          """
          int f(int); int g(int); int f(char);                     => f;      => int f(int); int f(char);
          int f(); int g(); static int h() { f(); }                => h;      => int f(); static int h() { f(); }
          static inline forall(T) { T f(T) {} T g(T) {} }          => g;      => static inline forall(T) { T g(T) {} }
          int f() {} static { extern int g() {} }                  => ;       => int f() {} static { extern int g() {} }
          static inline forall(T) { T f(T) {} } extern "C" { }     => ;       =>
          int f(), g(); typedef int h(); int (*i)();               => ;       => int f(), g(); int (*i)();
          static void f() __attribute__((constructor)) {}          => ;       => static void f() __attribute__((constructor)) {}
          __attribute__((cfa_tied)) int f(); __attribute__((cfa_borrows)) int g(); => ; => __attribute__((cfa_tied)) int f();
          struct s * f(); struct s * g();                          => ;       => struct s * f();
          int ?`a(int); int ?`b(int);                              => 1`b;    => int ?`b(int);
          int ?+?(int, char); void lock(int);                      => ;       => int ?+?(int, char); void lock(int);
          struct a {}; struct b { a x; }; void ?{}(a &);           => ;       =>
          struct a {}; struct b { a x; }; void ?{}(a &);           => b;      => struct a {}; struct b { a x; }; void ?{}(a &);
          struct a {}; a ?+?(int, char); void ?{}(a &);            => ;       => struct a {}; a ?+?(int, char); void ?{}(a &);
          struct a { enum { X } x; }; struct b { inline c; };      => X;      => struct a { enum { X } x; }; struct b { inline c; };
          sealed struct a permits(b); coroutine c {}; enum() d {}; => ;       => sealed struct a permits(b); coroutine c {}; enum() d {};
          struct a {}; void f(a *); void f(a = 0);                 => f;      => struct a {}; void f(a *); void f(a = 0);
          struct a {}; void f(const a &); void f(int);             => f;      => void f(int);
          exception a {}; extern vtable(a) b; extern int c, d;     => d;      => extern int c, d;
          int f(); int g(); static void h(int f) { k(f, s.g); }    => h;      => static void h(int f) { k(f, s.g); }
          int f(); static void h() { k(f); }                       => h;      => int f(); static void h() { k(f); }
          int f(;                                                  => g();    => int f(;
          """)
  void keepsWhatTheProgramCanReach(String header, String program, String expected) {
    assertKept("a.hfa", header, program, expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      textBlock =
          """
        typedef int a; typedef a b; typedef struct { a x; } c;   => c; => typedef int a; typedef struct { a x; } c;
        typedef enum { X } a; typedef int b, c; typedef int d[]; => X, b; => typedef enum { X } a; typedef int b, c;
        typedef int (*a)(int); typedef int (b)(int); enum { C, D }; => a, b; => typedef int (*a)(int); typedef int (b)(int);
        struct s; typedef struct s { int x; } a;                 => struct s x; => struct s; typedef struct s { int x; } a;
        extern int a; int b; extern int c = d;                   => ;  => int b; extern int c = d;
        """)
  void dropsTheCLibrarysTypesAndVariables(String header, String program, String expected) {
    assertKept("a.h", header, program, expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      textBlock =
          """
          f;           => false
          f(s);        => true
          f; int g$(); => true
          f; readable; => true
          """)
  void keepsWhatATraitGuardsOnlyIfSomethingCanSatisfyIt(String program, boolean stays) {
    String header =
        "forall(T &) trait readable { int g$(T &); }; forall(T & | readable(T)) { void f(T &); }"
            + " struct stream {}; int g$(stream &); extern stream s;";
    assertEquals(stays, kept("a.hfa", header, program).contains("voidf("));
  }

  private static void assertKept(String file, String header, String program, String expected) {
    assertEquals(
        ((expected == null ? "" : expected) + program).replace(" ", ""),
        kept(file, header, program));
  }

  private static String kept(String file, String header, String program) {
    String text =
        "# 1 \"" + file + "\" 3\n" + FILLER + header + "\n# 1 \"main.cfa\"\n" + program + "\n";
    var source = new SourceText("main.cfa", text);
    Token[] kept = Abridgement.of(Lexer.tokenize(source, Dialect.CFORALL, new Log()), source);
    return Arrays.stream(kept)
        .map(token -> text.substring(token.start(), token.end()))
        .collect(Collectors.joining());
  }
}
