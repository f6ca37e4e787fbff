package boxwood.diagnostics;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Preprocessor output, with the line markers that map it back to the files it came from. */
public final class SourceText {
  /** What kind of file a stretch of text came from. */
  public enum Origin {
    USER,
    /** A header of Boxwood's own library. */
    LIBRARY,
    /** A C header of the system: C linkage, and no Cforall keywords. */
    SYSTEM
  }

  /** The line that starts at {@code offset} is line {@code line} of {@code file}. */
  public record Marker(int offset, String file, int line, Origin origin) {}

  private final String text;
  private final List<Marker> markers = new ArrayList<>();
  private final Pragmas pragmas = new Pragmas();
  @Nullable private int[] lineStarts;

  /** Each char of {@code text} is one byte of input, so any encoding passes through unchanged. */
  public SourceText(String file, String text) {
    this.text = text;
    markers.add(new Marker(0, file, 1, Origin.USER));
  }

  /** Text as the compiler holds it: its UTF-8 bytes, one to a char. */
  public static String encode(String text) {
    return new String(text.getBytes(StandardCharsets.UTF_8), StandardCharsets.ISO_8859_1);
  }

  /** The reverse of {@link #encode}. */
  public static String decode(String bytes) {
    return new String(bytes.getBytes(StandardCharsets.ISO_8859_1), StandardCharsets.UTF_8);
  }

  /** The same text, without what the lexer has noted. */
  public SourceText unread() {
    return new SourceText(markers.getFirst().file(), text);
  }

  public String text() {
    return text;
  }

  public Pragmas pragmas() {
    return pragmas;
  }

  /** Markers are added in order of offset, as the lexer meets them. */
  public void mark(Marker marker) {
    markers.add(marker);
  }

  public Origin originAt(int offset) {
    return markerAt(offset).origin();
  }

  Marker markerAt(int offset) {
    int low = 0;
    int high = markers.size() - 1;
    while (low < high) {
      int middle = (low + high + 1) >>> 1;
      if (markers.get(middle).offset() <= offset) {
        low = middle;
      } else {
        high = middle - 1;
      }
    }
    return markers.get(low);
  }

  int lineAt(int offset) {
    Marker marker = markerAt(offset);
    return marker.line() + physicalLine(offset) - physicalLine(marker.offset());
  }

  private int physicalLine(int offset) {
    if (lineStarts == null) {
      lineStarts = findLineStarts();
    }
    int found = Arrays.binarySearch(lineStarts, offset);
    return found >= 0 ? found : -found - 2;
  }

  private int[] findLineStarts() {
    int count = 1;
    for (int at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) {
      count++;
    }
    int[] starts = new int[count];
    for (int line = 1; line < count; line++) {
      starts[line] = text.indexOf('\n', starts[line - 1]) + 1;
    }
    return starts;
  }
}
