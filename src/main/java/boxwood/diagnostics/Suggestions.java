package boxwood.diagnostics;

import java.util.List;

/** Finds the name that a misspelling most likely meant. */
public final class Suggestions {
  private Suggestions() {}

  /** Null if none is within one edit for every three characters. */
  @Nullable
  public static String nearest(String written, List<String> names) {
    String best = null;
    int least = written.length() / 3 + 1;
    for (String name : names) {
      int distance =
          Math.abs(name.length() - written.length()) > least
              ? Integer.MAX_VALUE
              : distance(written, name);
      if (distance > 0
          && (distance < least
              || (distance == least && best != null && name.compareTo(best) < 0))) {
        best = name;
        least = distance;
      }
    }
    return best;
  }

  /** Insertions, deletions, replacements and swaps of neighbours. */
  private static int distance(String from, String to) {
    int[][] edits = new int[from.length() + 1][to.length() + 1];
    for (int row = 0; row <= from.length(); row++) {
      for (int column = 0; column <= to.length(); column++) {
        if (row == 0 || column == 0) {
          edits[row][column] = row + column;
          continue;
        }
        int replace =
            edits[row - 1][column - 1] + (from.charAt(row - 1) == to.charAt(column - 1) ? 0 : 1);
        edits[row][column] =
            Math.min(replace, Math.min(edits[row - 1][column], edits[row][column - 1]) + 1);
        if (row > 1
            && column > 1
            && from.charAt(row - 1) == to.charAt(column - 2)
            && from.charAt(row - 2) == to.charAt(column - 1)) {
          edits[row][column] = Math.min(edits[row][column], edits[row - 2][column - 2] + 1);
        }
      }
    }
    return edits[from.length()][to.length()];
  }
}
