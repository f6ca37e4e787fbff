package boxwood.syntax.tree;

import boxwood.diagnostics.Nullable;
import boxwood.diagnostics.Span;
import java.util.List;

/** One or more {@code forall} clauses, joined in order. */
public record ForallSyntax(Span at, List<Parameter> parameters, List<Assertion> assertions) {
  public enum Kind {
    /** {@code T} */
    VALUE,
    /** {@code T *} */
    SIZED,
    /** {@code T &} */
    OBJECT,
    /** {@code T ...} */
    PACK,
    /** {@code ftype F} */
    FUNCTION,
    /** {@code [N]} */
    DIMENSION
  }

  public record Parameter(Span at, String name, Kind kind, @Nullable TypeSyntax defaultType) {}

  public sealed interface Assertion {}

  public record TraitUse(Span at, String name, List<Operand> arguments) implements Assertion {}

  public record Members(List<Decl.Declaration> declarations) implements Assertion {}
}
