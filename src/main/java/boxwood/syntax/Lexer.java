package boxwood.syntax;

import boxwood.diagnostics.Diagnostic;
import boxwood.diagnostics.Log;
import boxwood.diagnostics.Problem;
import boxwood.diagnostics.SourceText;
import boxwood.diagnostics.Span;
import boxwood.target.Target;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;

/**
 * Splits preprocessed text into tokens. The range operators of {@code for} ({@code ~=}, {@code -~}
 * and so on) stay apart as C's own tokens, so {@code a+~b} keeps its meaning elsewhere.
 */
final class Lexer {
  private static final int LONGEST_OPERATOR_NAME = "?<<=?".length();
  private static final int LONGEST_PUNCTUATOR = "<<=".length();
  private static final String BYTE_ORDER_MARK = "\357\273\277";

  /** By byte, whether it can continue a name. */
  private static final boolean[] IN_NAME = new boolean[256];

  static {
    for (int character = 0; character < IN_NAME.length; character++) {
      IN_NAME[character] = isLetter((byte) character) || isDigit(character);
    }
  }

  private final SourceText source;
  private final Log log;
  private final Words words = new Words();
  private final LineMarkers markers;
  private Token[] tokens = new Token[1 << 12];
  private int count;

  /** By byte, the punctuators that are never part of a longer token. */
  private final Word[] separators = new Word[128];

  /** The text, padded with zeros so that looking ahead needs no test for the end. */
  private final byte[] text;

  private final int length;
  private int at;
  private boolean atLineStart = true;
  private final Dialect dialect;
  private boolean inC;

  private Lexer(SourceText source, Dialect dialect, Log log) {
    this.dialect = dialect;
    this.inC = dialect == Dialect.C;
    this.source = source;
    this.log = log;
    markers = new LineMarkers(source, new Span(source, 0, 0).file());
    length = source.text().length();
    text = Arrays.copyOf(source.text().getBytes(StandardCharsets.ISO_8859_1), length + 16);
    at = source.text().startsWith(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK.length() : 0;
    for (char separator : "(),;{}[]".toCharArray()) {
      separators[separator] = words.intern(String.valueOf(separator));
    }
  }

  /** The last token is {@link TokenKind#END}. */
  static Token[] tokenize(SourceText source, Dialect dialect, Log log) {
    var lexer = new Lexer(source, dialect, log);
    while (lexer.at < lexer.length) {
      lexer.step();
    }
    int end = lexer.count == 0 ? 0 : lexer.tokens[lexer.count - 1].end();
    Token[] tokens = Arrays.copyOf(lexer.tokens, lexer.count + 1);
    tokens[lexer.count] = new Token(TokenKind.END, end, end, Word.NONE, false);
    return tokens;
  }

  static boolean isDigit(int character) {
    return character >= '0' && character <= '9';
  }

  /** Bytes past ASCII are negative, and count as letters. */
  private static boolean isLetter(byte character) {
    return (character >= 'a' && character <= 'z')
        || (character >= 'A' && character <= 'Z')
        || character == '_'
        || character == '$'
        || character < 0;
  }

  private void step() {
    byte first = text[at];
    while (first == ' ' || (first >= '\t' && first <= '\r')) {
      atLineStart |= first == '\n';
      first = text[++at];
    }
    if (at == length) {
      return;
    }
    Word separator = first > 0 ? separators[first] : null;
    if (separator != null) {
      add(separator.kind, at++, separator);
    } else if (isLetter(first) || (first == '\\' && universalNameLength(at) > 0)) {
      word();
    } else if (isDigit(first) || (first == '.' && isDigit(text[at + 1]))) {
      number();
    } else if (first == '"' || first == '\'') {
      quoted(at);
    } else if (first == '#' && atLineStart) {
      directive();
    } else if (first == '/' && (text[at + 1] == '/' || text[at + 1] == '*')) {
      comment();
    } else if (first == '`' && text[at + 1] == '`' && isLetter(text[at + 2])) {
      int start = at;
      at += 2;
      add(TokenKind.NAME, start, identifier());
    } else if (inC || !operatorName()) {
      punctuator();
    }
  }

  private void add(TokenKind kind, int start, Word word) {
    if (count == tokens.length) {
      tokens = Arrays.copyOf(tokens, 2 * count);
    }
    tokens[count++] = new Token(kind, start, at, word, inC);
    atLineStart = false;
  }

  private void word() {
    int start = at;
    Word word = identifier();
    if ((text[at] == '"' || text[at] == '\'') && isEncodingPrefix(word.text)) {
      quoted(start);
    } else if (!inC && word.kind.group == TokenKind.Group.CFORALL && count > 0) {
      add(ContextualKeywords.kindOf(word.kind, tokens[count - 1].kind(), text, at), start, word);
    } else {
      add(inC ? word.kindInC : word.kind, start, word);
    }
  }

  private static boolean isEncodingPrefix(String word) {
    return switch (word) {
      case "L", "u", "U", "u8", "L_", "u_", "U_", "u8_" -> true;
      default -> false;
    };
  }

  private Word identifier() {
    int start = at;
    int end = start;
    int hash = 0;
    while (IN_NAME[text[end] & 0xff]) {
      hash = Words.HASH_FACTOR * hash + text[end++];
    }
    at = end;
    return text[end] == '\\' && universalNameLength(end) > 0
        ? extendedIdentifier(start)
        : words.intern(text, start, end, hash);
  }

  /** gcc writes letters past ASCII as universal character names; a name holds them as UTF-8. */
  private Word extendedIdentifier(int start) {
    var name = new StringBuilder().append(source.text(), start, at);
    while (isLetter(text[at]) || isDigit(text[at]) || universalNameLength(at) > 0) {
      int escape = universalNameLength(at);
      if (escape == 0) {
        name.append(source.text().charAt(at++));
      } else {
        long code = Long.parseLong(source.text(), at + 2, at + escape, 16);
        String letter = Character.toString((int) Math.min(code, Character.MAX_CODE_POINT));
        name.append(
            new String(letter.getBytes(StandardCharsets.UTF_8), StandardCharsets.ISO_8859_1));
        at += escape;
      }
    }
    return words.intern(name.toString());
  }

  private int universalNameLength(int start) {
    if (text[start] != '\\' || (text[start + 1] != 'u' && text[start + 1] != 'U')) {
      return 0;
    }
    int size = text[start + 1] == 'u' ? 6 : 10;
    for (int digit = 2; digit < size; digit++) {
      if (Character.digit(text[start + digit], 16) < 0) {
        return 0;
      }
    }
    return size;
  }

  /** Unlike a preprocessing number, this stops at a second point, for the sake of {@code t.1.0}. */
  private void number() {
    int start = at;
    char exponent = text[at] == '0' && (text[at + 1] | ' ') == 'x' ? 'p' : 'e';
    boolean seenPoint = false;
    while (true) {
      byte next = text[at];
      if (next == '.' && !seenPoint && text[at + 1] != '.') {
        seenPoint = true;
      } else if (next == '+' || next == '-') {
        int letter = text[at - 1] == '_' ? at - 2 : at - 1;
        if ((text[letter] | ' ') != exponent || !isDigit(text[at + 1])) {
          break;
        }
      } else if (!isLetter(next) && !isDigit(next) && !isDigitSeparator()) {
        break;
      }
      at++;
    }
    add(TokenKind.NUMBER, start, Word.NONE);
  }

  private boolean isDigitSeparator() {
    return text[at] == '\''
        && Character.digit(text[at + 1], 16) >= 0
        && Target.current().standard().isC23();
  }

  private void quoted(int start) {
    byte quote = text[at++];
    while (at < length && text[at] != quote && text[at] != '\n') {
      at += text[at] == '\\' && at + 1 < length ? 2 : 1;
    }
    if (text[at] == quote) {
      at++;
      add(quote == '"' ? TokenKind.STRING : TokenKind.CHARACTER, start, Word.NONE);
    } else {
      error(start, Problem.UNTERMINATED_TEXT, (char) quote);
    }
  }

  private void directive() {
    int start = at++;
    while (text[at] == ' ' || text[at] == '\t') {
      at++;
    }
    int name = at;
    at = endOfLine();
    if (isDigit(text[name])) {
      markers.read(name, at);
      inC = dialect == Dialect.C || markers.origin() == SourceText.Origin.SYSTEM;
    } else if (source.text().startsWith("line ", name)) {
      markers.read(name + "line ".length(), at);
    } else if (grainStart(name) >= 0) {
      at = grainStart(name);
      add(TokenKind.CILK_GRAIN, start, Word.NONE);
    } else if (source.text().startsWith("pragma", name)
        || source.text().startsWith("ident", name)) {
      if (!source.pragmas().follow(new Span(source, start, at))) {
        add(TokenKind.DIRECTIVE, start, Word.NONE);
      }
    } else if (name < at
        && !source.text().startsWith("define", name)
        && !source.text().startsWith("undef", name)) {
      error(start, Problem.STRAY_DIRECTIVE);
    }
  }

  /** Where the value of a {@code pragma cilk grainsize} starts, or -1 for another directive. */
  private int grainStart(int name) {
    int position = name;
    for (String word : List.of("pragma", "cilk", "grainsize")) {
      while (text[position] == ' ' || text[position] == '\t') {
        position++;
      }
      if (!source.text().startsWith(word, position)) {
        return -1;
      }
      position += word.length();
    }
    return position;
  }

  private int endOfLine() {
    int end = source.text().indexOf('\n', at);
    return end < 0 ? length : end;
  }

  private void comment() {
    if (text[at + 1] == '/') {
      at = endOfLine();
      return;
    }
    int start = at;
    int close = source.text().indexOf("*/", at + 2);
    at = close < 0 ? length : close + 2;
    if (close < 0) {
      error(start, Problem.UNTERMINATED_COMMENT);
    }
  }

  private boolean operatorName() {
    int start = at;
    if (text[at] == '?' && text[at + 1] == '`' && isLetter(text[at + 2])) {
      at += 2;
      add(TokenKind.OPERATOR_NAME, start, words.intern("?`" + identifier().text));
      return true;
    }
    if (text[at] != '?' && text[at + 1] != '?' && text[at + 2] != '?') {
      return false;
    }
    int size = operatorNameLength(at);
    if (size == 0) {
      return false;
    }
    // In "int *?+?(S, S)" the question mark belongs to the second name, not to "*?".
    boolean prefix = text[at] != '?' && text[at + size - 1] == '?';
    if (prefix && (operatorNameLength(at + size - 1) > 0 || text[at + size] == '`')) {
      return false;
    }
    at += size;
    add(TokenKind.OPERATOR_NAME, start, words.intern(text, start, at));
    return true;
  }

  private int operatorNameLength(int start) {
    for (int size = LONGEST_OPERATOR_NAME; size > 1; size--) {
      Word word = words.find(text, start, start + size);
      if (word != null && word.kind == TokenKind.OPERATOR_NAME && text[start + 1] != '`') {
        return size;
      }
    }
    return 0;
  }

  private void punctuator() {
    int start = at;
    boolean alone = text[at + 1] == ' ' || IN_NAME[text[at + 1] & 0xff];
    for (int size = alone ? 1 : LONGEST_PUNCTUATOR; size > 0; size--) {
      Word word = words.find(text, start, start + size);
      if (word != null && word.kind.group == TokenKind.Group.PUNCTUATOR) {
        at += size;
        add(word.kind, start, word);
        return;
      }
    }
    byte stray = text[at++];
    String shown = stray > ' ' && stray < 127 ? "'" + (char) stray + "'" : "byte " + stray;
    error(start, Problem.STRAY_CHARACTER, shown);
  }

  private void error(int start, Problem problem, Object... data) {
    log.report(Diagnostic.error(new Span(source, start, at), problem, data));
  }
}
