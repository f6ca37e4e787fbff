package boxwood.diagnostics;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * Writes a diagnostic as text, in the form that editors know from gcc.
 *
 * <pre>
 * pick.cfa:4:3: error: call to 'next' is ambiguous
 *   next();
 *   ^~~~~~
 * pick.cfa:1:5: note: candidate: int next()
 * hint: cast the result to choose one
 * </pre>
 */
public final class Renderer {
  private static final String BOLD = "\033[1m";
  private static final String RED = "\033[1;31m";
  private static final String GREEN = "\033[1;32m";
  private static final String MAGENTA = "\033[1;35m";
  private static final String CYAN = "\033[1;36m";
  private static final String RESET = "\033[0m";

  private final Function<String, Optional<String>> readFile;
  private final boolean colour;
  private final Map<String, List<String>> files = new HashMap<>();

  /** {@code readFile} gives the text of a file that a line marker names, if it can be read. */
  public Renderer(Function<String, Optional<String>> readFile, boolean colour) {
    this.readFile = readFile;
    this.colour = colour;
  }

  /** Every line of the result ends in a newline. */
  public String render(Diagnostic diagnostic) {
    var out = new StringBuilder();
    Excerpt excerpt = excerpt(diagnostic.at());
    out.append(place(diagnostic.at(), excerpt))
        .append(diagnostic.isError() ? paint(RED, "error: ") : paint(MAGENTA, "warning: "))
        .append(paint(BOLD, diagnostic.message()))
        .append(diagnostic.isError() ? "" : " [-W" + diagnostic.warning() + "]")
        .append('\n');
    if (excerpt != null) {
      Excerpt shown = excerpt.shortened();
      out.append(shown.line())
          .append('\n')
          .append(shown.indent())
          .append(paint(GREEN, shown.underline()))
          .append('\n');
    }
    for (Diagnostic.Note note : diagnostic.notes()) {
      out.append(place(note.at(), excerpt(note.at())))
          .append(paint(CYAN, "note: "))
          .append(note.message())
          .append('\n');
    }
    if (diagnostic.hint() != null) {
      out.append(paint(CYAN, "hint: ")).append(diagnostic.hint()).append('\n');
    }
    return out.toString();
  }

  private String place(Span at, @Nullable Excerpt excerpt) {
    return excerpt == null
        ? ""
        : paint(BOLD, at.file() + ":" + at.line() + ":" + excerpt.column() + ": ");
  }

  @Nullable
  private Excerpt excerpt(Span at) {
    if (at.isBuiltIn()) {
      return null;
    }
    Excerpt preprocessed = PreprocessedLine.around(at);
    List<String> lines = files.computeIfAbsent(at.file(), this::readLines);
    int line = at.line();
    return line >= 1 && line <= lines.size()
        ? Alignment.project(preprocessed, lines.get(line - 1))
        : preprocessed;
  }

  private List<String> readLines(String file) {
    return readFile.apply(file).map(text -> text.lines().toList()).orElse(List.of());
  }

  private String paint(String style, String text) {
    return colour ? style + text + RESET : text;
  }
}
