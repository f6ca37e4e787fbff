package boxwood.driver.lsp;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.gson.Gson;
import com.google.gson.JsonElement;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.eclipse.lsp4j.Position;
import org.eclipse.lsp4j.Range;
import org.eclipse.lsp4j.TextEdit;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Questions about names, all put to one server with one small project. */
class NavigationTest {
  private static final String HEADER =
      """
      #pragma once
      struct Point { int across, down; };
      typedef struct Point Spot;

      // The room inside.
      // Never negative.
      int area(Point corner);
      double area(double radius); // Of a circle.

      /** Either will do. */
      forall(T)
      T either(T first, T second) { return first; }
      """;

  private static final String LIBRARY =
      """
      #include "shapes.hfa"
      int area(Point corner) { return corner.across * corner.down; }
      double area(double radius) { return 3 * radius * radius; }
      static int helper(int n) { return n; }
      int taken(Point) { return helper(1); }
      """;

  private static final String MAIN =
      """
      #include "shapes.hfa"
      #include <assert.h>
      #define TWICE(x) (2 * helper(x))
      static int helper(int n) { return n; }
      int size(long n) { return 1; }
      int measure(int n) { return 2; }
      forall(T) trait weighable { int weight(T); };
      forall(T | weighable(T)) int total(T item) { return weight(item); }
      forall(T) int weight(T) { return 0; }
      int weight(Point) { return 1; }
      int main() {
        Spot origin = { .across = 1 };
        int outer = size(1) + total(origin) + TWICE(1);
        { int inner = 2; outer += inner; }
        assert(outer > 0 &&
               area(origin) == 0);
        either(origin, origin);
        return area(origin) + area(2.5) + measure(1);
      }
      """;

  private static Editor editor;

  @BeforeAll
  static void start(@TempDir Path root) throws IOException {
    editor = new Editor(root);
    editor.save("shapes.hfa", HEADER);
    editor.save("shapes.cfa", LIBRARY);
    editor.save("main.cfa", MAIN);
    editor.save(
        "apart.cfa", "struct Point; double area(double); double one() { return area(1.0); }\n");
    editor.save("lone.cfa", "double surface(double side) { return side; }\n");
    assertEquals(List.of(), editor.initialize().check("main.cfa", MAIN));
  }

  @AfterAll
  static void stop() throws IOException {
    editor.close();
  }

  private static JsonElement ask(String method, String file, String around) {
    return editor.result("textDocument/" + method, editor.at(file, around));
  }

  private static List<String> places(String method, String around) {
    return Editor.each(ask(method, "main.cfa", around), editor::place);
  }

  private static String hover(String file, String around) {
    return Editor.string(ask("hover", file, around), "contents.value")
        .replace("```cforall\n", "")
        .replace("\n```\n", "")
        .replace("\n```", "");
  }

  @Test
  void knowsClosuresRangesAndTraitObjects() {
    String text =
        """
      #include <dynamic.hfa>
      forall(T &) trait solid { int volume(T &); };
      forall(T) typedef T * pointer;
      int sum(dynamic(solid) (& items)[2], pointer(int) start) {
        int total = *start;
        auto add = [&, scale = 2.5](int amount) { total += amount * scale; };
        for (item; items) add(volume(item));
        return total;
      }
      """;
    assertEquals(List.of(), editor.check("forms.cfa", text));
    assertEquals("dynamic(solid) & item", hover("forms.cfa", "volume(it|em)"));
    assertEquals("double scale", hover("forms.cfa", "* sca|le;"));
    assertEquals("closure at line 6 add", hover("forms.cfa", "auto a|dd"));
    var lines = new ArrayList<String>();
    for (String use :
        List.of(
            "(so|lid)",
            "poin|ter(int)",
            "to|tal +=",
            "* sca|le;",
            "vol|ume(item)",
            "volume(it|em)")) {
      lines.addAll(Editor.each(ask("definition", "forms.cfa", use), editor::place));
    }
    assertEquals(
        List.of(
            "forms.cfa:1:18-23",
            "forms.cfa:2:22-29",
            "forms.cfa:4:6-11",
            "forms.cfa:5:17-22",
            "forms.cfa:1:30-36",
            "forms.cfa:6:7-11"),
        lines);
  }

  @Test
  void hoverHasParameterNamesAndComments() {
    assertEquals(
        "int area(Point corner)\nThe room inside.\nNever negative.",
        hover("main.cfa", "return |area"));
    assertEquals("double area(double radius)\nOf a circle.", hover("main.cfa", "ar|ea(2.5)"));
    assertEquals(
        "forall(T) T either(T first, T second)\nT = Point\nEither will do.",
        hover("main.cfa", "|either"));
    assertEquals("typedef Point Spot", hover("main.cfa", "Sp|ot"));
    assertEquals("Point origin", hover("main.cfa", "either(origin|"));
  }

  @Test
  void goesAcrossFiles() {
    assertEquals(List.of("shapes.cfa:2:7-11"), places("definition", "|area(2.5)"));
    assertEquals(List.of("shapes.hfa:7:7-11"), places("declaration", "|area(2.5)"));
    assertEquals(List.of("shapes.hfa:1:19-25"), places("definition", ".acr|oss"));
    assertEquals(List.of("shapes.hfa:0:0-0"), places("definition", "\"sha|pes"));
    assertTrue(places("definition", "<ass|ert").getFirst().contains("assert.h"));
    assertEquals(
        List.of(
            "apart.cfa:0:21-25",
            "apart.cfa:0:57-61",
            "main.cfa:17:24-28",
            "shapes.cfa:2:7-11",
            "shapes.hfa:7:7-11"),
        places("references", "|area(2.5)"));
  }

  @Test
  void hintsAtInferredTypesAndCopies() {
    String source =
        """
      #include <string.hfa>
      string kept;
      void keep(string text) { kept = text; }
      size_t twice(string text) {
        auto half = 0.5, & same = text;
        keep(text);
        keep(same);
        for (letter; text) half += letter;
        return size(text);
      }
      """;
    assertEquals(List.of(), editor.check("hints.cfa", source));
    var lines = new Range(new Position(4, 0), new Position(9, 0));
    JsonElement hints =
        editor.result(
            "textDocument/inlayHint",
            Map.of("textDocument", Map.of("uri", editor.uri("hints.cfa")), "range", lines));
    editor.closeFile("hints.cfa");
    assertEquals(
        List.of("4:11 : double", "4:25 : string &", "5:12 copies string", "6:12 copies string"),
        Editor.each(
            hints,
            hint ->
                Editor.string(hint, "position.line")
                    + ":"
                    + Editor.string(hint, "position.character")
                    + " "
                    + Editor.string(hint, "label")));
  }

  @Test
  void listsSymbols() {
    assertEquals(
        List.of("area shapes.cfa:1:4-8", "area shapes.cfa:2:7-11"),
        Editor.each(
            editor.result("workspace/symbol", Map.of("query", "AREA")),
            symbol ->
                Editor.string(symbol, "name")
                    + " "
                    + editor.place(Editor.get(symbol, "location"))));
    assertEquals(
        List.of("Point", "Spot", "area", "area", "either"),
        Editor.each(
            editor.result("textDocument/documentSymbol", editor.document("shapes.hfa")),
            symbol -> Editor.string(symbol, "name")));
  }

  private static Map<String, Object> renaming(String around, String name) {
    Map<String, Object> parameters = editor.at("main.cfa", around);
    parameters.put("newName", name);
    return parameters;
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '~',
      textBlock =
          """
          return |area~ main.cfa 15:9-13 17:9-13; shapes.cfa 1:4-8; shapes.hfa 6:4-8
          .|across~ main.cfa 11:19-25; shapes.cfa 1:39-45; shapes.hfa 1:19-25
          int |helper~ main.cfa 2:22-28 3:11-17
          |Spot~ main.cfa 11:2-6; shapes.hfa 2:21-25
          |weighable(T)~ main.cfa 6:16-25 7:11-20
          total(|T~ main.cfa 7:7-8 7:21-22 7:35-36
          weight(|Point~ apart.cfa 0:7-12; main.cfa 9:11-16; shapes.cfa 1:9-14 4:10-15; shapes.hfa 1:7-12 2:15-20 6:9-14
          """)
  void renamesOneEntity(String around, String expected) {
    var files = new ArrayList<String>();
    Editor.get(editor.result("textDocument/rename", renaming(around, "fresh")), "changes")
        .getAsJsonObject()
        .asMap()
        .forEach(
            (uri, edits) ->
                files.add(
                    uri.replace(editor.uri(""), "")
                        + " "
                        + String.join(" ", Editor.each(edits, Editor::range))));
    assertEquals(expected, String.join("; ", files));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '~',
      textBlock =
          """
          int |measure~ size~ main.cfa:13 would resolve differently
          int |inner~ outer~ main.cfa:14 would resolve differently
          int |weight(Point~ mass~ main.cfa:13 would resolve differently
          return |area~ taken~ shapes.cfa already has
          |area(2.5)~ surface~ lone.cfa already has
          int |inner~ while~ error at main.cfa:14
          int |inner~ a b~ not an identifier
          int |main~ start~ from the language
          """)
  void refusesUnsafeRenamings(String around, String name, String reason) {
    String message =
        Editor.string(editor.error("textDocument/rename", renaming(around, name)), "message");
    assertTrue(message.contains(reason), message);
  }

  @Test
  void helpsWithALineThatIsBeingTyped() {
    String start = "#include \"shapes.hfa\"\nint f(Point origin) {\n  ";
    editor.check("typing.cfa", start + "either(area(1.5), (1 + \n}\n");
    JsonElement help = ask("signatureHelp", "typing.cfa", "(1 + |");
    assertEquals(
        "forall(T) T either(T first, T second)", Editor.string(help, "signatures.0.label"));
    assertEquals(
        "[28,36]",
        Editor.get(
                help, "signatures.0.parameters." + Editor.get(help, "activeParameter") + ".label")
            .toString());
    assertEquals(
        2,
        Editor.get(ask("signatureHelp", "typing.cfa", "area(|"), "signatures")
            .getAsJsonArray()
            .size());
    assertTrue(hover("typing.cfa", "|either").contains("Either will do."));
    Map<String, Object> parameters = editor.at("main.cfa", "|either");
    parameters.put("newName", "fresh");
    assertTrue(
        editor.error("textDocument/rename", parameters).toString().contains("an error hides"));
    assertEquals(
        1, Editor.get(ask("signatureHelp", "main.cfa", "area(2|.5"), "activeSignature").getAsInt());
    editor.check("typing.cfa", start + "orig\n}\n");
    assertEquals(List.of("origin"), completions("  orig|"));
    editor.check("typing.cfa", start + "origin.\n}\n");
    assertEquals(List.of("across", "down"), completions("origin.|"));
    editor.closeFile("typing.cfa");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '~',
      textBlock =
          """
          int total; int f() { return 1 + totl; }~ int total; int f() { return 1 + total; }
          int count(int); int f() { return cuont(1); }~ int count(int); int f() { return count(1); }
          struct S { int size; } sise; int n = sise.sise;~ struct S { int size; } sise; int n = sise.size;
          // Top.|string name;~ // Top.|#include <string.hfa>|string name;
          void f() { vector(int) v; }~ #include <vector.hfa>|void f() { vector(int) v; }
          vector(int) f();~ #include <vector.hfa>|vector(int) f();
          // A|#include <time.h>|#if 0|#include <a>|#endif|void f() { sout; }~ \
          // A|#include <time.h>|#include <fstream.hfa>|#if 0|#include <a>|#endif|void f() { sout; }
          // B|#include <fstrem.hfa>~ // B|#include <fstream.hfa>
          """)
  void fixesWhatTheHintSays(String wrong, String right) {
    var text = new Text(wrong.replace('|', '\n'));
    editor.check("fixed.cfa", text.content());
    Map<String, Object> parameters = editor.document("fixed.cfa");
    parameters.put("range", text.rangeOfLine((int) text.content().lines().count() - 1));
    JsonElement actions = editor.result("textDocument/codeAction", parameters);
    JsonElement edits =
        Editor.get(actions, "0.edit.changes").getAsJsonObject().get(editor.uri("fixed.cfa"));
    TextEdit edit = new Gson().fromJson(Editor.get(edits, "0"), TextEdit.class);
    String fixed = text.replace(edit.getRange(), edit.getNewText());
    assertEquals(right, fixed.replace('\n', '|'));
    assertEquals(List.of(), editor.check("fixed.cfa", fixed));
    editor.closeFile("fixed.cfa");
  }

  private static List<String> completions(String around) {
    return Editor.each(
        ask("completion", "typing.cfa", around), item -> Editor.string(item, "label"));
  }
}
