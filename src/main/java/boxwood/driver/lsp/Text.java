package boxwood.driver.lsp;

import boxwood.diagnostics.Locator;
import java.util.Arrays;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.eclipse.lsp4j.Position;
import org.eclipse.lsp4j.Range;

/** A file's text under the protocol's positions, which count lines and UTF-16 units from 0. */
final class Text {
  static final String BYTE_ORDER_MARK = "\uFEFF";

  private final String content;
  private final int[] lineStarts;

  Text(String content) {
    this.content = content;
    var starts = IntStream.builder().add(0);
    for (int at = 0; at < content.length(); at++) {
      char next = content.charAt(at);
      if (next == '\n' || (next == '\r' && !content.startsWith("\n", at + 1))) {
        starts.add(at + 1);
      }
    }
    lineStarts = starts.build().toArray();
  }

  static String withoutMark(String content) {
    return content.startsWith(BYTE_ORDER_MARK) ? content.substring(1) : content;
  }

  String content() {
    return content;
  }

  /** Without its line break; empty if there is no such line. */
  String line(int number) {
    return content.substring(offset(new Position(number, 0)), endOfLine(number));
  }

  private int endOfLine(int number) {
    if (number < 0 || number + 1 >= lineStarts.length) {
      return number < 0 ? 0 : content.length();
    }
    int next = lineStarts[number + 1];
    return next - (content.startsWith("\r\n", next - 2) ? 2 : 1);
  }

  /** A position past the end of its line, or of the text, stands for that end. */
  int offset(Position position) {
    int line = position.getLine();
    if (line < 0 || line >= lineStarts.length) {
      return endOfLine(line);
    }
    return Math.clamp(
        (long) lineStarts[line] + position.getCharacter(), lineStarts[line], endOfLine(line));
  }

  Position position(int offset) {
    int found = Arrays.binarySearch(lineStarts, offset);
    int line = found >= 0 ? found : -found - 2;
    return new Position(line, offset - lineStarts[line]);
  }

  Range range(int start, int end) {
    return new Range(position(start), position(end));
  }

  /** The compiler counts characters from 1, and sees no byte-order mark. */
  Range range(Locator.Place place) {
    int line = Math.max(0, place.line() - 1);
    return new Range(after(line, place.column() - 1), after(line, place.endColumn() - 1));
  }

  private Position after(int number, int characters) {
    String line = line(number);
    int count = characters + (number == 0 && line.startsWith(BYTE_ORDER_MARK) ? 1 : 0);
    return new Position(
        number, line.offsetByCodePoints(0, Math.min(count, line.codePointCount(0, line.length()))));
  }

  /** All of a line but its indentation. */
  Range rangeOfLine(int number) {
    String line = line(number);
    int indentation = line.length() - withoutMark(line).stripLeading().length();
    return new Range(new Position(number, indentation), new Position(number, line.length()));
  }

  /** The identifier that the cursor is in or beside, which may be empty. */
  Range wordAt(Position cursor) {
    int start = offset(cursor);
    int end = start;
    while (start > 0 && isWordPart(content.charAt(start - 1))) {
      start--;
    }
    while (end < content.length() && isWordPart(content.charAt(end))) {
      end++;
    }
    return range(start, end);
  }

  private static boolean isWordPart(char next) {
    return Character.isLetterOrDigit(next) || next == '_' || next == '$';
  }

  static Pattern wholeWord(String word) {
    return Pattern.compile("(?<![\\w$])" + Pattern.quote(word) + "(?![\\w$])");
  }

  String in(Range range) {
    return content.substring(offset(range.getStart()), offset(range.getEnd()));
  }

  String replace(Range range, String replacement) {
    int start = offset(range.getStart());
    return content.substring(0, start)
        + replacement
        + content.substring(Math.max(start, offset(range.getEnd())));
  }
}
