package boxwood.driver.lsp;

import boxwood.check.Index;
import boxwood.diagnostics.Diagnostic;
import boxwood.diagnostics.Locator;
import boxwood.diagnostics.SourceText;
import boxwood.diagnostics.Span;
import boxwood.driver.Analyzer;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.eclipse.lsp4j.DiagnosticRelatedInformation;
import org.eclipse.lsp4j.DiagnosticSeverity;
import org.eclipse.lsp4j.DocumentSymbol;
import org.eclipse.lsp4j.Hover;
import org.eclipse.lsp4j.Location;
import org.eclipse.lsp4j.MarkupContent;
import org.eclipse.lsp4j.MarkupKind;
import org.eclipse.lsp4j.Position;
import org.eclipse.lsp4j.Range;
import org.eclipse.lsp4j.SymbolKind;

/** One version of a document, checked, in the protocol's terms: its positions count from 0. */
record Document(String uri, String text, Analyzer.Analysis analysis) {
  private static final Pattern PREPROCESSOR_ERROR =
      Pattern.compile(":(\\d{1,9})(?::\\d+)?: (?:fatal )?error: (.*)");

  static Document check(Analyzer analyzer, String uri, String text) {
    String path = uri.startsWith("file:") ? Path.of(URI.create(uri)).toString() : "untitled.cfa";
    return new Document(uri, text, analyzer.analyze(path, SourceText.encode(text)));
  }

  private Optional<Location> locate(Span at) {
    return Optional.ofNullable(analysis.locator().locate(at))
        .map(
            place ->
                new Location(
                    uriOf(place),
                    new Range(
                        new Position(place.line() - 1, place.column() - 1),
                        new Position(place.line() - 1, place.endColumn() - 1))));
  }

  private String uriOf(Locator.Place place) {
    return place.file().equals(analysis.file())
        ? uri
        : Path.of(SourceText.decode(place.file())).toUri().toString();
  }

  private static Range startOf(int line) {
    return new Range(new Position(line, 0), new Position(line, 1));
  }

  List<org.eclipse.lsp4j.Diagnostic> diagnostics() {
    var all = new ArrayList<>(analysis.diagnostics().stream().map(this::convert).toList());
    if (!analysis.failure().isEmpty()) {
      Matcher error = PREPROCESSOR_ERROR.matcher(analysis.failure());
      boolean placed = error.find();
      Range range = startOf(placed ? Math.max(0, Integer.parseInt(error.group(1)) - 1) : 0);
      all.add(
          new org.eclipse.lsp4j.Diagnostic(
              range,
              placed ? error.group(2) : analysis.failure(),
              DiagnosticSeverity.Error,
              "boxwood"));
    }
    return all;
  }

  /**
   * A problem in a header is shown on the first line, with its own place among the related ones.
   */
  private org.eclipse.lsp4j.Diagnostic convert(Diagnostic diagnostic) {
    var message = new StringBuilder(diagnostic.message());
    var related = new ArrayList<DiagnosticRelatedInformation>();
    Optional<Location> own = locate(diagnostic.at());
    own.filter(place -> !place.getUri().equals(uri))
        .ifPresent(place -> related.add(new DiagnosticRelatedInformation(place, "in this header")));
    for (Diagnostic.Note note : diagnostic.notes()) {
      locate(note.at())
          .ifPresentOrElse(
              place ->
                  related.add(
                      new DiagnosticRelatedInformation(place, SourceText.decode(note.message()))),
              () -> message.append('\n').append(note.message()));
    }
    message.append(diagnostic.hint() == null ? "" : "\n" + diagnostic.hint());
    Range range =
        own.filter(place -> place.getUri().equals(uri)).map(Location::getRange).orElse(startOf(0));
    var converted =
        new org.eclipse.lsp4j.Diagnostic(
            range,
            SourceText.decode(message.toString()),
            diagnostic.isError() ? DiagnosticSeverity.Error : DiagnosticSeverity.Warning,
            "boxwood");
    converted.setRelatedInformation(related);
    return converted;
  }

  Optional<Index.Mention> mentionAt(Position position) {
    return analysis.mentionAt(position.getLine() + 1, position.getCharacter() + 1, false);
  }

  private Optional<Index.Definition> definitionAt(Position position) {
    return analysis.index().definitions().stream()
        .filter(
            definition ->
                analysis.covers(
                    definition.at(), position.getLine() + 1, position.getCharacter() + 1))
        .findFirst();
  }

  private Optional<Span> declarationAt(Position position) {
    return definitionAt(position)
        .map(Index.Definition::at)
        .or(() -> mentionAt(position).map(Index.Mention::declared));
  }

  /** The chosen overload and its type arguments. */
  Optional<Hover> hover(Position position) {
    return definitionAt(position)
        .map(Index.Definition::description)
        .or(() -> mentionAt(position).map(Document::describe))
        .map(
            description ->
                new Hover(
                    new MarkupContent(
                        MarkupKind.MARKDOWN,
                        "```cforall\n" + SourceText.decode(description) + "\n```")));
  }

  private static String describe(Index.Mention mention) {
    Stream<String> arguments =
        mention.details().stream()
            .filter(detail -> !detail.startsWith("witness ") && !detail.startsWith(" "));
    return String.join("\n", Stream.concat(Stream.of(mention.description()), arguments).toList());
  }

  List<Location> definition(Position position) {
    return declarationAt(position).flatMap(this::locate).stream().toList();
  }

  /** Those in this document and the headers that it includes. */
  List<Location> references(Position position, boolean withDeclaration) {
    return declarationAt(position).filter(declared -> !declared.isBuiltIn()).stream()
        .flatMap(
            declared ->
                Stream.concat(
                    withDeclaration ? Stream.of(declared) : Stream.empty(),
                    analysis.index().mentions().stream()
                        .filter(mention -> mention.declared().equals(declared))
                        .map(Index.Mention::at)))
        .distinct()
        .flatMap(span -> locate(span).stream())
        .toList();
  }

  List<DocumentSymbol> symbols() {
    var symbols = new ArrayList<DocumentSymbol>();
    for (Index.Definition definition :
        analysis.index().definitions().stream().distinct().toList()) {
      if (definition.function() == null && definition.at().file().equals(analysis.file())) {
        locate(definition.at())
            .ifPresent(
                place ->
                    symbols.add(
                        new DocumentSymbol(
                            SourceText.decode(definition.name()),
                            kindOf(definition.kind()),
                            place.getRange(),
                            place.getRange(),
                            SourceText.decode(definition.description()))));
      }
    }
    return symbols;
  }

  private static SymbolKind kindOf(Index.Kind kind) {
    return switch (kind) {
      case FUNCTION -> SymbolKind.Function;
      case VARIABLE -> SymbolKind.Variable;
      case TYPE -> SymbolKind.Struct;
      case CONSTANT -> SymbolKind.EnumMember;
    };
  }
}
