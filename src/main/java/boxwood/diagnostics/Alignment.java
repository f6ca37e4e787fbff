package boxwood.diagnostics;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Carries a range from a preprocessed line back to the line as written. The preprocessor squeezes
 * blanks, drops comments and expands macros, so the two are matched by their longest common
 * subsequence of tokens. A token that came from a macro is blamed on the macro's use.
 */
final class Alignment {
  /** Past this many pairs of tokens, only the common start and end of the lines are matched. */
  private static final long MOST_PAIRS = 4_000_000;

  private record Piece(String text, int start) {
    int end() {
      return start + text.length();
    }
  }

  private final List<Piece> expanded;
  private final List<Piece> written;

  /** For each expanded piece, the index of the written piece that it matches, or -1. */
  private final int[] matches;

  private Alignment(String preprocessed, String original) {
    expanded = split(preprocessed);
    written = split(original);
    matches = new int[expanded.size()];
    Arrays.fill(matches, -1);
    match();
  }

  static Excerpt project(Excerpt preprocessed, String original) {
    var alignment = new Alignment(preprocessed.line(), original);
    if (alignment.expanded.isEmpty() || alignment.written.isEmpty()) {
      return preprocessed;
    }
    int end = alignment.projectEnd(preprocessed.end());
    int start =
        preprocessed.start() < preprocessed.end()
            ? alignment.projectStart(preprocessed.start())
            : end;
    return new Excerpt(original, start, Math.max(start, end));
  }

  private int projectStart(int offset) {
    int index = 0;
    while (index < expanded.size() - 1 && expanded.get(index).end() <= offset) {
      index++;
    }
    if (matches[index] >= 0) {
      Piece match = written.get(matches[index]);
      return Math.clamp(
          (long) match.start + offset - expanded.get(index).start, match.start, match.end());
    }
    while (index >= 0 && matches[index] < 0) {
      index--;
    }
    return written.get(index < 0 ? 0 : Math.min(matches[index] + 1, written.size() - 1)).start;
  }

  private int projectEnd(int offset) {
    int index = expanded.size() - 1;
    while (index > 0 && expanded.get(index).start >= offset) {
      index--;
    }
    if (matches[index] >= 0) {
      Piece match = written.get(matches[index]);
      return Math.clamp(
          (long) match.start + offset - expanded.get(index).start, match.start, match.end());
    }
    while (index < matches.length && matches[index] < 0) {
      index++;
    }
    return written
        .get(index == matches.length ? written.size() - 1 : Math.max(matches[index] - 1, 0))
        .end();
  }

  private void match() {
    int first = 0;
    int rows = expanded.size();
    int columns = written.size();
    for (; first < rows && first < columns && same(first, first); first++) {
      matches[first] = first;
    }
    while (rows > first && columns > first && same(rows - 1, columns - 1)) {
      matches[--rows] = --columns;
    }
    if ((long) (rows - first) * (columns - first) <= MOST_PAIRS) {
      matchMiddle(first, rows - first, columns - first);
    }
  }

  private void matchMiddle(int first, int rows, int columns) {
    int[][] common = new int[rows + 1][columns + 1];
    for (int row = rows - 1; row >= 0; row--) {
      for (int column = columns - 1; column >= 0; column--) {
        common[row][column] =
            same(first + row, first + column)
                ? common[row + 1][column + 1] + 1
                : Math.max(common[row + 1][column], common[row][column + 1]);
      }
    }
    int row = 0;
    int column = 0;
    while (row < rows && column < columns) {
      if (same(first + row, first + column)) {
        matches[first + row++] = first + column++;
      } else if (common[row + 1][column] >= common[row][column + 1]) {
        row++;
      } else {
        column++;
      }
    }
  }

  private boolean same(int expandedIndex, int writtenIndex) {
    return expanded.get(expandedIndex).text.equals(written.get(writtenIndex).text);
  }

  /** Splits a line into words, quoted text and single marks, leaving out blanks and comments. */
  private static List<Piece> split(String line) {
    var pieces = new ArrayList<Piece>();
    int at = 0;
    while (at < line.length() && !line.startsWith("//", at)) {
      int start = at;
      at = endOfPiece(line, start);
      if (line.charAt(start) > ' ' && !line.startsWith("/*", start)) {
        pieces.add(new Piece(line.substring(start, at), start));
      }
    }
    return pieces;
  }

  private static int endOfPiece(String line, int start) {
    char first = line.charAt(start);
    int at = start + 1;
    if (line.startsWith("/*", start)) {
      int close = line.indexOf("*/", start + 2);
      return close < 0 ? line.length() : close + 2;
    }
    if (first == '"' || first == '\'') {
      while (at < line.length() && line.charAt(at) != first) {
        at += line.charAt(at) == '\\' ? 2 : 1;
      }
      return Math.min(at + 1, line.length());
    }
    while (isWordPart(first) && at < line.length() && isWordPart(line.charAt(at))) {
      at++;
    }
    return at;
  }

  private static boolean isWordPart(char character) {
    return Character.isLetterOrDigit(character)
        || character == '_'
        || character == '$'
        || character >= 0x80;
  }
}
