package boxwood.syntax;

/**
 * One token of preprocessed text.
 *
 * @param word the spelling; {@link Word#NONE} for constants and directives, which are read in place
 * @param inC whether it comes from a C header, where C's grammar applies
 */
record Token(TokenKind kind, int start, int end, Word word, boolean inC) {
  String text() {
    return word.text;
  }

  /** Whether this is the identifier {@code name}, as a contextual keyword is. */
  boolean isName(String name) {
    return kind == TokenKind.NAME && word.text.equals(name);
  }

  /** An identifier or any keyword. */
  boolean isWord() {
    return kind == TokenKind.NAME
        || kind.group == TokenKind.Group.C
        || kind.group == TokenKind.Group.CFORALL;
  }

  Token withKind(TokenKind other) {
    return new Token(other, start, end, word, inC);
  }
}
