package boxwood.diagnostics;

import java.lang.annotation.ElementType;
import java.lang.annotation.Target;

/**
 * Marks a value that may be null; NullAway checks the rest. It is declared here so that the
 * launcher can build the compiler with javac alone.
 */
@Target({ElementType.FIELD, ElementType.METHOD, ElementType.PARAMETER})
public @interface Nullable {}
