package boxwood.types;

import boxwood.diagnostics.Nullable;
import boxwood.diagnostics.Span;
import java.util.List;

/**
 * A declaration that a polymorphic name needs from its user.
 *
 * @param trait the trait that it came from, for messages
 */
public record Assertion(Span at, String name, Type type, @Nullable String trait) {
  /** What the witness is called as. A variable's witness is a function that returns its bits. */
  public Type.Function witnessType() {
    return type instanceof Type.Function function
        ? function
        : new Type.Function(type.bare(), List.of());
  }

  public Assertion withType(Type other) {
    return new Assertion(at, name, other, trait);
  }
}
