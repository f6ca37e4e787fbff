package boxwood.driver.lsp;

import boxwood.diagnostics.Nullable;
import boxwood.driver.Analyzer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.function.Function;
import org.eclipse.lsp4j.CompletionItem;
import org.eclipse.lsp4j.CompletionList;
import org.eclipse.lsp4j.CompletionParams;
import org.eclipse.lsp4j.DefinitionParams;
import org.eclipse.lsp4j.DidChangeTextDocumentParams;
import org.eclipse.lsp4j.DidCloseTextDocumentParams;
import org.eclipse.lsp4j.DidOpenTextDocumentParams;
import org.eclipse.lsp4j.DidSaveTextDocumentParams;
import org.eclipse.lsp4j.DocumentSymbol;
import org.eclipse.lsp4j.DocumentSymbolParams;
import org.eclipse.lsp4j.Hover;
import org.eclipse.lsp4j.HoverParams;
import org.eclipse.lsp4j.Location;
import org.eclipse.lsp4j.LocationLink;
import org.eclipse.lsp4j.PublishDiagnosticsParams;
import org.eclipse.lsp4j.ReferenceParams;
import org.eclipse.lsp4j.SymbolInformation;
import org.eclipse.lsp4j.TextDocumentIdentifier;
import org.eclipse.lsp4j.jsonrpc.messages.Either;
import org.eclipse.lsp4j.services.LanguageClient;
import org.eclipse.lsp4j.services.TextDocumentService;

/**
 * The open documents. One thread checks them and answers requests, in the order of the messages.
 */
final class Documents implements TextDocumentService {
  private final Analyzer analyzer;
  private final Executor worker = Executors.newSingleThreadExecutor();
  private final Map<String, String> texts = new ConcurrentHashMap<>();
  private final Map<String, Document> checked = new HashMap<>();
  @Nullable private LanguageClient client;

  Documents(Analyzer analyzer) {
    this.analyzer = analyzer;
  }

  void connect(LanguageClient remote) {
    client = remote;
  }

  /** A saved header may change what any document means. */
  void checkAll() {
    worker.execute(
        () -> {
          checked.clear();
          texts.keySet().forEach(this::current);
        });
  }

  /** Only the newest text is checked, so a burst of keystrokes costs one or two checks. */
  private Document current(String uri) {
    String text = texts.getOrDefault(uri, "");
    Document document = checked.get(uri);
    if (document == null || !document.text().equals(text)) {
      document = Document.check(analyzer, uri, text);
      checked.put(uri, document);
      if (client != null) {
        client.publishDiagnostics(new PublishDiagnosticsParams(uri, document.diagnostics()));
      }
    }
    return document;
  }

  private void update(String uri, String text) {
    texts.put(uri, text);
    worker.execute(() -> current(uri));
  }

  private <T> CompletableFuture<T> answer(
      TextDocumentIdentifier document, Function<Document, T> query) {
    return CompletableFuture.supplyAsync(() -> query.apply(current(document.getUri())), worker);
  }

  @Override
  public void didOpen(DidOpenTextDocumentParams parameters) {
    update(parameters.getTextDocument().getUri(), parameters.getTextDocument().getText());
  }

  @Override
  public void didChange(DidChangeTextDocumentParams parameters) {
    update(
        parameters.getTextDocument().getUri(), parameters.getContentChanges().getLast().getText());
  }

  @Override
  public void didClose(DidCloseTextDocumentParams parameters) {
    String uri = parameters.getTextDocument().getUri();
    texts.remove(uri);
    worker.execute(
        () -> {
          // An empty document has no diagnostics, so this clears them.
          current(uri);
          checked.remove(uri);
        });
  }

  @Override
  public void didSave(DidSaveTextDocumentParams parameters) {
    checkAll();
  }

  @Override
  public CompletableFuture<Hover> hover(HoverParams parameters) {
    return answer(
        parameters.getTextDocument(),
        document -> document.hover(parameters.getPosition()).orElse(null));
  }

  @Override
  public CompletableFuture<Either<List<? extends Location>, List<? extends LocationLink>>>
      definition(DefinitionParams parameters) {
    return answer(
        parameters.getTextDocument(),
        document -> Either.forLeft(document.definition(parameters.getPosition())));
  }

  @Override
  public CompletableFuture<List<? extends Location>> references(ReferenceParams parameters) {
    return answer(
        parameters.getTextDocument(),
        document ->
            document.references(
                parameters.getPosition(), parameters.getContext().isIncludeDeclaration()));
  }

  @Override
  public CompletableFuture<List<Either<SymbolInformation, DocumentSymbol>>> documentSymbol(
      DocumentSymbolParams parameters) {
    return answer(
        parameters.getTextDocument(),
        document ->
            document.symbols().stream()
                .map(Either::<SymbolInformation, DocumentSymbol>forRight)
                .toList());
  }

  @Override
  public CompletableFuture<Either<List<CompletionItem>, CompletionList>> completion(
      CompletionParams parameters) {
    return answer(
        parameters.getTextDocument(),
        document ->
            Either.forLeft(new Completions(analyzer, document).at(parameters.getPosition())));
  }
}
