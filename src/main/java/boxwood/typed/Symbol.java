package boxwood.typed;

import boxwood.diagnostics.Span;
import boxwood.types.Type;

/** What a name can stand for. Symbols compare by identity. */
public sealed interface Symbol permits Variable, Callable, Enumerator {
  Span at();

  String name();

  Type type();
}
