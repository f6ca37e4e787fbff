package boxwood.driver.lsp;

import boxwood.driver.Analyzer;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import org.eclipse.lsp4j.CompletionOptions;
import org.eclipse.lsp4j.DidChangeConfigurationParams;
import org.eclipse.lsp4j.DidChangeWatchedFilesParams;
import org.eclipse.lsp4j.InitializeParams;
import org.eclipse.lsp4j.InitializeResult;
import org.eclipse.lsp4j.ServerCapabilities;
import org.eclipse.lsp4j.ServerInfo;
import org.eclipse.lsp4j.TextDocumentSyncKind;
import org.eclipse.lsp4j.launch.LSPLauncher;
import org.eclipse.lsp4j.services.LanguageServer;
import org.eclipse.lsp4j.services.TextDocumentService;
import org.eclipse.lsp4j.services.WorkspaceService;

/** {@code boxwood lsp}. It has its own entry point, so that no compile ever loads LSP4J. */
public final class Server implements LanguageServer, WorkspaceService {
  private final Documents documents;
  private boolean shutDown;

  private Server(Analyzer analyzer) {
    this.documents = new Documents(analyzer);
  }

  /** The arguments are compiler options, such as {@code -I}. */
  public static void main(String[] arguments) throws InterruptedException, ExecutionException {
    var server = new Server(Analyzer.fromLauncher(List.of(arguments)));
    var launcher = LSPLauncher.createServerLauncher(server, System.in, System.out);
    server.documents.connect(launcher.getRemoteProxy());
    launcher.startListening().get();
    server.exit();
  }

  @Override
  public CompletableFuture<InitializeResult> initialize(InitializeParams parameters) {
    var capabilities = new ServerCapabilities();
    capabilities.setTextDocumentSync(TextDocumentSyncKind.Full);
    capabilities.setHoverProvider(true);
    capabilities.setDefinitionProvider(true);
    capabilities.setReferencesProvider(true);
    capabilities.setDocumentSymbolProvider(true);
    capabilities.setCompletionProvider(new CompletionOptions(false, List.of(".", ">")));
    return CompletableFuture.completedFuture(
        new InitializeResult(capabilities, new ServerInfo("boxwood")));
  }

  @Override
  public CompletableFuture<Object> shutdown() {
    shutDown = true;
    return CompletableFuture.completedFuture(null);
  }

  @Override
  public void exit() {
    System.exit(shutDown ? 0 : 1);
  }

  @Override
  public TextDocumentService getTextDocumentService() {
    return documents;
  }

  @Override
  public WorkspaceService getWorkspaceService() {
    return this;
  }

  @Override
  public void didChangeConfiguration(DidChangeConfigurationParams parameters) {
    documents.checkAll();
  }

  @Override
  public void didChangeWatchedFiles(DidChangeWatchedFilesParams parameters) {
    documents.checkAll();
  }
}
