package boxwood.diagnostics;

/**
 * Finds what the preprocessor made of one source line. That may be several lines of its output,
 * because gcc puts line markers around the expansion of a system macro.
 */
final class PreprocessedLine {
  private PreprocessedLine() {}

  static Excerpt around(Span at) {
    SourceText source = at.source();
    String text = source.text();
    int first = lineStart(text, at.start());
    while (first > 0 && continues(at, lineStart(text, first - 1))) {
      first = lineStart(text, first - 1);
    }
    var line = new StringBuilder();
    int start = 0;
    int end = 0;
    for (int from = first;
        from <= at.start() || (from < text.length() && continues(at, from));
        from = lineEnd(text, from) + 1) {
      int to = lineEnd(text, from);
      boolean holdsStart = from <= at.start() && at.start() <= to;
      if (holdsStart || !isMarker(text, from)) {
        start = holdsStart ? line.length() + at.start() - from : start;
        end = holdsStart || at.end() > from ? line.length() + Math.min(at.end(), to) - from : end;
        line.append(text, from, to);
      }
    }
    return new Excerpt(line.toString(), start, end);
  }

  /**
   * Whether the output line at {@code from} is a marker or more of the source line of {@code at}.
   */
  private static boolean continues(Span at, int from) {
    var other = new Span(at.source(), from, from);
    return isMarker(at.source().text(), from)
        || (other.line() == at.line() && other.file().equals(at.file()));
  }

  private static boolean isMarker(String text, int from) {
    return text.startsWith("# ", from);
  }

  private static int lineStart(String text, int offset) {
    return text.lastIndexOf('\n', offset - 1) + 1;
  }

  private static int lineEnd(String text, int offset) {
    int end = text.indexOf('\n', offset);
    return end < 0 ? text.length() : end;
  }
}
