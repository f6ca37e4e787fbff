package boxwood.diagnostics;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Finds spans of preprocessed text in the files as they were written. */
public final class Locator {
  /** Part of one line. Columns count characters from 1, and the end is excluded. */
  public record Place(String file, int line, int column, int endColumn) {
    @Override
    public String toString() {
      return file + ":" + line + ":" + column;
    }
  }

  private final Function<String, Optional<String>> readFile;
  private final Map<String, List<String>> files = new HashMap<>();

  /** {@code readFile} gives the text of a file that a line marker names, if it can be read. */
  public Locator(Function<String, Optional<String>> readFile) {
    this.readFile = readFile;
  }

  /** The span's first line; null if it is built in. */
  @Nullable
  public Place locate(Span at) {
    Excerpt excerpt = excerpt(at);
    return excerpt == null
        ? null
        : new Place(
            at.file(),
            at.line(),
            excerpt.column(),
            excerpt.column() + excerpt.underline().length());
  }

  @Nullable
  Excerpt excerpt(Span at) {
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
}
