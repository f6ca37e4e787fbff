package boxwood.syntax.tree;

import boxwood.diagnostics.Nullable;
import boxwood.diagnostics.Span;
import java.util.List;

/** An initializer as written. */
public sealed interface Init {
  Span at();

  record Single(Span at, Expr value) implements Init {}

  record Braced(Span at, List<Item> items) implements Init {}

  record Item(List<Designator> designators, Init value) {}

  /** A step into an object, in an initializer or in {@code offsetof}. */
  sealed interface Designator {
    Span at();
  }

  record Field(Span at, String name) implements Designator {}

  /** {@code [first]}, or the inclusive range {@code [first ... last]}. */
  record Index(Span at, Expr first, @Nullable Expr last) implements Designator {}
}
