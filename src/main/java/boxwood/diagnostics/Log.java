package boxwood.diagnostics;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** The diagnostics of one translation unit, each kept once, in the order reported. */
public final class Log {
  private final Set<Diagnostic> diagnostics = new LinkedHashSet<>();
  private boolean hasErrors;

  public void report(Diagnostic diagnostic) {
    diagnostics.add(diagnostic);
    hasErrors |= diagnostic.isError();
  }

  public boolean hasErrors() {
    return hasErrors;
  }

  public List<Diagnostic> diagnostics() {
    return List.copyOf(diagnostics);
  }
}
