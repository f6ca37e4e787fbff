package boxwood.diagnostics;

import java.util.ArrayList;
import java.util.List;

/**
 * What is wrong, where, and what to try.
 *
 * @param warning the name that {@code -Wno-} takes, or null for an error
 */
public record Diagnostic(
    Span at, String message, @Nullable String warning, List<Note> notes, @Nullable String hint) {

  /** A related place. A built-in span is rendered without a location. */
  public record Note(Span at, String message) {}

  public static Diagnostic error(Span at, String message) {
    return new Diagnostic(at, message, null, List.of(), null);
  }

  public static Diagnostic warning(Span at, String name, String message) {
    return new Diagnostic(at, message, name, List.of(), null);
  }

  public boolean isError() {
    return warning == null;
  }

  public Diagnostic withNote(Span place, String text) {
    return withNotes(List.of(new Note(place, text)));
  }

  public Diagnostic withNotes(List<Note> more) {
    var all = new ArrayList<>(notes);
    all.addAll(more);
    return new Diagnostic(at, message, warning, List.copyOf(all), hint);
  }

  public Diagnostic withHint(String text) {
    return new Diagnostic(at, message, warning, notes, text);
  }
}
