package boxwood.driver;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import boxwood.diagnostics.Diagnostic;
import boxwood.diagnostics.Log;
import boxwood.diagnostics.SourceText;
import boxwood.syntax.Dialect;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Optional;

/** Runs the {@link Pipeline} on one file, gives it the files it asks for, and shows its log. */
record Translation(Installation installation, Options options, Caller caller) {
  /** The C text, or nothing once an error has been shown. */
  Optional<String> translate(String file, Dialect dialect, String preprocessed) {
    var source = new SourceText(new String(file.getBytes(UTF_8), ISO_8859_1), preprocessed);
    var log = new Log();
    Optional<String> code;
    boolean clean;
    try {
      code = Pipeline.translate(source, dialect, options, this::builtins, log);
    } finally {
      // Also after an internal error, which is often the echo of an error already logged.
      clean = show(log);
    }
    return clean ? code : Optional.empty();
  }

  private String builtins() {
    return options.prelude ? TextFiles.read(installation.builtins()) : "";
  }

  /** Returns false if anything shown was an error. */
  private boolean show(Log log) {
    var renderer = Pipeline.renderer(this::readSource, options.colours(caller));
    boolean clean = true;
    for (Diagnostic logged : log.diagnostics()) {
      Optional<Diagnostic> shown = options.warnings.apply(logged);
      if (shown.isPresent() && concernsUser(logged)) {
        String text = renderer.apply(shown.get());
        caller.err().writeBytes((text.endsWith("\n") ? text : text + "\n").getBytes(ISO_8859_1));
        clean &= !shown.get().isError();
      }
    }
    return clean;
  }

  private boolean concernsUser(Diagnostic diagnostic) {
    return switch (diagnostic.at().origin()) {
      case USER -> true;
      case LIBRARY -> diagnostic.isError() || options.eager;
      case SYSTEM -> diagnostic.isError();
    };
  }

  private Optional<String> readSource(String name) {
    try {
      Path file = caller.resolve(new String(name.getBytes(ISO_8859_1), UTF_8));
      return Files.isRegularFile(file) ? Optional.of(TextFiles.read(file)) : Optional.empty();
    } catch (InvalidPathException | UncheckedIOException unreadable) {
      return Optional.empty();
    }
  }
}
