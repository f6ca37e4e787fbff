package boxwood.typed;

import boxwood.diagnostics.Span;
import boxwood.types.Type;
import java.math.BigInteger;

/** An enumeration constant. The typed tree holds only its value. */
public record Enumerator(Span at, String name, Type type, BigInteger value) implements Symbol {}
