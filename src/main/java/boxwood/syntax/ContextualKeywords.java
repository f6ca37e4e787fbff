package boxwood.syntax;

/**
 * Cforall's keywords that are ordinary English, such as {@code thread} and {@code when}. Each is a
 * name wherever what follows it could not follow the keyword.
 */
final class ContextualKeywords {
  private ContextualKeywords() {}

  /** The kind of a Cforall keyword that ends at {@code end}, after a token of the previous kind. */
  static TokenKind kindOf(TokenKind keyword, TokenKind previous, byte[] text, int end) {
    int next = afterBlanks(text, end);
    boolean stays =
        switch (keyword) {
          case THREAD, COROUTINE, MONITOR, GENERATOR ->
              startsName(text, next)
                  || previous == TokenKind.DOT
                  || previous == TokenKind.SUSPEND
                  || (previous == TokenKind.LEFT_PAREN && endsCast(text, next));
          case EXCEPTION, TRAIT, FTYPE, OLD_TYPE_CLASS, FORTRAN, COERCE, ENABLE ->
              startsName(text, next);
          case WITH, WHEN, CHOOSE, VTABLE, TYPEID -> text[next] == '(' || startsName(text, next);
          default -> true;
        };
    return stays ? keyword : TokenKind.NAME;
  }

  private static int afterBlanks(byte[] text, int start) {
    int at = start;
    while (Character.isWhitespace(text[at])) {
      at++;
    }
    return at;
  }

  /** A body, an attribute or a line marker may stand where the name would. */
  private static boolean startsName(byte[] text, int at) {
    return Character.isJavaIdentifierStart(text[at] & 0xff)
        || text[at] < 0
        || "{`@#\\".indexOf(text[at]) >= 0
        || (text[at] == '[' && text[at + 1] == '[');
  }

  /** As in {@code (thread &)object}. */
  private static boolean endsCast(byte[] text, int at) {
    return text[at] == '&' && text[afterBlanks(text, at + 1)] == ')';
  }
}
