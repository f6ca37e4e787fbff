package boxwood.syntax;

import boxwood.diagnostics.SourceText;
import boxwood.diagnostics.SourceText.Marker;
import boxwood.diagnostics.SourceText.Origin;
import java.util.HashMap;
import java.util.Map;

/** Reads the preprocessor's {@code # 12 "file" flags} lines into a {@link SourceText}. */
final class LineMarkers {
  private final SourceText source;

  /**
   * A file is classed when it is first named. Later markers cannot tell, because gcc also flags as
   * system text the expansion of a system macro in the user's file.
   */
  private final Map<String, Origin> origins = new HashMap<>();

  private String file;
  private Origin origin = Origin.USER;

  LineMarkers(SourceText source, String file) {
    this.source = source;
    this.file = file;
  }

  Origin origin() {
    return origin;
  }

  /** Reads a marker that runs from its line number at {@code start} to the line's {@code end}. */
  void read(int start, int end) {
    String text = source.text();
    int at = start;
    long line = 0;
    while (at < end && Lexer.isDigit(text.charAt(at))) {
      line = Math.min(line * 10 + text.charAt(at++) - '0', Integer.MAX_VALUE / 2);
    }
    String rest = text.substring(at, end);
    int open = rest.indexOf('"');
    int close = rest.lastIndexOf('"');
    if (open < close) {
      file = unescape(rest.substring(open + 1, close));
      Origin known = origins.get(file);
      origin = known != null ? known : classify(file, rest.indexOf('3', close) >= 0);
      origins.put(file, origin);
    }
    source.mark(new Marker(Math.min(end + 1, text.length()), file, (int) line, origin));
  }

  private static Origin classify(String file, boolean system) {
    if (!system) {
      return Origin.USER;
    }
    return file.endsWith(".hfa") || file.contains("/stdhdr/") ? Origin.LIBRARY : Origin.SYSTEM;
  }

  private static String unescape(String quoted) {
    if (quoted.indexOf('\\') < 0) {
      return quoted;
    }
    var name = new StringBuilder();
    int at = 0;
    while (at < quoted.length()) {
      char next = quoted.charAt(at++);
      if (next == '\\' && at < quoted.length()) {
        next = quoted.charAt(at++);
        if (Lexer.isDigit(next) && at + 2 <= quoted.length()) {
          next =
              (char)
                  (((next & 7) << 6 | (quoted.charAt(at) & 7) << 3 | (quoted.charAt(at + 1) & 7))
                      & 0xff);
          at += 2;
        }
      }
      name.append(next);
    }
    return name.toString();
  }
}
