package boxwood.driver;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import boxwood.driver.lsp.Server;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.eclipse.lsp4j.CompletionItem;
import org.eclipse.lsp4j.CompletionParams;
import org.eclipse.lsp4j.DefinitionParams;
import org.eclipse.lsp4j.Diagnostic;
import org.eclipse.lsp4j.DidChangeTextDocumentParams;
import org.eclipse.lsp4j.DidOpenTextDocumentParams;
import org.eclipse.lsp4j.DocumentSymbolParams;
import org.eclipse.lsp4j.HoverParams;
import org.eclipse.lsp4j.InitializeParams;
import org.eclipse.lsp4j.MessageActionItem;
import org.eclipse.lsp4j.MessageParams;
import org.eclipse.lsp4j.Position;
import org.eclipse.lsp4j.PublishDiagnosticsParams;
import org.eclipse.lsp4j.ReferenceContext;
import org.eclipse.lsp4j.ReferenceParams;
import org.eclipse.lsp4j.ShowMessageRequestParams;
import org.eclipse.lsp4j.TextDocumentContentChangeEvent;
import org.eclipse.lsp4j.TextDocumentIdentifier;
import org.eclipse.lsp4j.TextDocumentItem;
import org.eclipse.lsp4j.VersionedTextDocumentIdentifier;
import org.eclipse.lsp4j.launch.LSPLauncher;
import org.eclipse.lsp4j.services.LanguageClient;
import org.eclipse.lsp4j.services.LanguageServer;
import org.eclipse.lsp4j.services.TextDocumentService;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Talks to the server, in a process of its own, through the protocol. */
class LanguageServerTest {
  private static final String PROGRAM =
      """
      struct Point { int across, down; };
      forall(T) T same(T value) { return value; }
      int same(int value) { return value; }
      int main() {
        Point origin = { 0, 0 };
        same(origin);
        return same(origin.down);
      }
      """;

  private static final class Client implements LanguageClient {
    final BlockingQueue<List<Diagnostic>> published = new LinkedBlockingQueue<>();

    @Override
    public void publishDiagnostics(PublishDiagnosticsParams parameters) {
      published.add(parameters.getDiagnostics());
    }

    @Override
    public void telemetryEvent(Object event) {}

    @Override
    public void showMessage(MessageParams message) {}

    @Override
    public CompletableFuture<MessageActionItem> showMessageRequest(
        ShowMessageRequestParams request) {
      return CompletableFuture.completedFuture(null);
    }

    @Override
    public void logMessage(MessageParams message) {}
  }

  private final Client client = new Client();
  private TextDocumentService documents;
  private TextDocumentIdentifier file;

  @Test
  @Timeout(120)
  void servesAnEditingSession(@TempDir Path directory) throws Exception {
    Process process =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-cp",
                System.getProperty("java.class.path"),
                "-Dboxwood.home=" + Shell.HOME,
                "-Dboxwood.build=" + directory,
                Server.class.getName())
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();
    try {
      var launcher =
          LSPLauncher.createClientLauncher(
              client, process.getInputStream(), process.getOutputStream());
      var listening = launcher.startListening();
      LanguageServer server = launcher.getRemoteProxy();
      assertTrue(
          server
              .initialize(new InitializeParams())
              .get()
              .getCapabilities()
              .getHoverProvider()
              .getLeft());
      documents = server.getTextDocumentService();
      file = new TextDocumentIdentifier(directory.resolve("never saved.cfa").toUri().toString());
      documents.didOpen(
          new DidOpenTextDocumentParams(
              new TextDocumentItem(file.getUri(), "cforall", 1, PROGRAM)));
      assertEquals(List.of(), client.published.take());
      navigates();
      followsTyping();
      server.shutdown().get();
      server.exit();
      assertTrue(process.waitFor(30, TimeUnit.SECONDS));
      assertEquals(0, process.exitValue());
      listening.cancel(true);
    } finally {
      process.destroyForcibly();
    }
  }

  private void navigates() throws Exception {
    assertEquals(
        "```cforall\nforall(T) T same(T)\nT = Point\n```",
        documents
            .hover(new HoverParams(file, new Position(5, 3)))
            .get()
            .getContents()
            .getRight()
            .getValue());
    assertEquals(
        new Position(2, 4),
        documents
            .definition(new DefinitionParams(file, new Position(6, 10)))
            .get()
            .getLeft()
            .getFirst()
            .getRange()
            .getStart());
    assertEquals(
        new Position(0, 7),
        documents
            .definition(new DefinitionParams(file, new Position(4, 3)))
            .get()
            .getLeft()
            .getFirst()
            .getRange()
            .getStart());
    assertEquals(
        List.of(4, 5, 6),
        documents
            .references(new ReferenceParams(file, new Position(4, 9), new ReferenceContext(true)))
            .get()
            .stream()
            .map(location -> location.getRange().getStart().getLine())
            .toList());
    assertEquals(
        List.of("Point", "same", "same", "main"),
        documents.documentSymbol(new DocumentSymbolParams(file)).get().stream()
            .map(symbol -> symbol.getRight().getName())
            .toList());
  }

  private void followsTyping() throws Exception {
    List<Diagnostic> undeclared = type("  orig;");
    assertEquals(
        "'orig' is not declared",
        undeclared.getFirst().getMessage().lines().findFirst().orElseThrow());
    assertEquals(new Position(5, 2), undeclared.getFirst().getRange().getStart());
    assertEquals(List.of("origin"), completions(6));
    assertTrue(type("  origin.").size() > 0);
    assertEquals(List.of("across", "down"), completions(9));
    assertEquals(5, type("#include <absent.h>").getFirst().getRange().getStart().getLine());
  }

  private List<Diagnostic> type(String line) throws InterruptedException {
    var change = new TextDocumentContentChangeEvent(PROGRAM.replace("  same(origin);", line));
    documents.didChange(
        new DidChangeTextDocumentParams(
            new VersionedTextDocumentIdentifier(file.getUri(), 2), List.of(change)));
    return client.published.take();
  }

  private List<String> completions(int character) throws Exception {
    return documents
        .completion(new CompletionParams(file, new Position(5, character)))
        .get()
        .getLeft()
        .stream()
        .map(CompletionItem::getLabel)
        .toList();
  }
}
