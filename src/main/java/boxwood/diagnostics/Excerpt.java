package boxwood.diagnostics;

/** One line of source, with the half-open range of it that is blamed. */
record Excerpt(String line, int start, int end) {
  private static final int WIDEST = 200;
  private static final String CUT = "...";

  /** Columns count characters from 1; a tab is one, and so is a UTF-8 sequence. */
  int column() {
    return indent().length() + 1;
  }

  /** The blanks that lead up to the caret. Tabs are kept, so it lines up at any tab width. */
  String indent() {
    var indent = new StringBuilder();
    for (int at = 0; at < start; at++) {
      if (startsCharacter(at)) {
        indent.append(line.charAt(at) == '\t' ? '\t' : ' ');
      }
    }
    return indent.toString();
  }

  String underline() {
    var underline = new StringBuilder("^");
    for (int at = start + 1; at < end; at++) {
      if (startsCharacter(at)) {
        underline.append('~');
      }
    }
    return underline.toString();
  }

  /** The part of a very long line that is near the caret. */
  Excerpt shortened() {
    if (line.length() <= WIDEST) {
      return this;
    }
    int from = characterStart(Math.max(0, start - WIDEST / 2));
    int to = characterStart(Math.min(line.length(), from + WIDEST));
    String before = from > 0 ? CUT : "";
    int shift = before.length() - from;
    return new Excerpt(
        before + line.substring(from, to) + (to < line.length() ? CUT : ""),
        start + shift,
        Math.min(end, to) + shift);
  }

  private int characterStart(int from) {
    int at = from;
    while (at < line.length() && !startsCharacter(at)) {
      at++;
    }
    return at;
  }

  private boolean startsCharacter(int at) {
    return (line.charAt(at) & 0xc0) != 0x80;
  }
}
