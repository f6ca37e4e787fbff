package boxwood.diagnostics;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.Optional;
import org.junit.jupiter.api.Test;

class RendererTest {
  private static Span find(String preprocessed, String wanted) {
    int start = preprocessed.indexOf(wanted);
    return new Span(new SourceText("a.cfa", preprocessed), start, start + wanted.length());
  }

  private static String render(String original, Diagnostic diagnostic) {
    return new Renderer(_ -> Optional.of(original), false).render(diagnostic);
  }

  @Test
  void columnsAreThoseOfTheOriginalLine() {
    Span at = find(" x = ((_Bool)1) + next(y);", "next(y)");
    assertEquals(
        """
        a.cfa:1:22: error: bad call
        \tx  = true /* ! */ + next( y );
        \t                    ^~~~~~~~~
        note: declared by the compiler
        hint: cast it
        """,
        render(
            "\tx  = true /* ! */ + next( y );",
            Diagnostic.error(at, "bad call")
                .withNote(Span.BUILT_IN, "declared by the compiler")
                .withHint("cast it")));
  }

  @Test
  void textFromAMacroIsBlamedOnItsUse() {
    assertEquals(
        """
        a.cfa:1:9: warning: odd [-Wodd]
        int x = LIMIT;
                ^~~~~
        """,
        render(
            "int x = LIMIT;", Diagnostic.warning(find("int x = 4 * size;", "size"), "odd", "odd")));
  }

  @Test
  void thePreprocessedLineStandsInForAnUnreadableFile() {
    Diagnostic error = Diagnostic.error(find("int a;\nint b c;", "c;"), "stray");
    assertEquals(
        "a.cfa:2:7: error: stray\nint b c;\n      ^~\n",
        new Renderer(_ -> Optional.empty(), false).render(error));
  }
}
