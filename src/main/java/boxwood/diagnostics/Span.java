package boxwood.diagnostics;

/** A half-open range of preprocessed text. */
public record Span(SourceText source, int start, int end) {
  /** The place of what the compiler declares itself. */
  public static final Span BUILT_IN = new Span(new SourceText("<built-in>", ""), 0, 0);

  public String file() {
    return source.markerAt(start).file();
  }

  public int line() {
    return source.lineAt(start);
  }

  public SourceText.Origin origin() {
    return source.originAt(start);
  }

  public boolean isBuiltIn() {
    return source.text().isEmpty();
  }

  public String text() {
    return source.text().substring(start, end);
  }

  /** From the start of this span to the end of {@code last}. */
  public Span to(Span last) {
    return new Span(source, start, Math.max(end, last.end));
  }

  /** The last character, such as a block's closing brace. */
  public Span last() {
    return new Span(source, Math.max(start, end - 1), end);
  }
}
