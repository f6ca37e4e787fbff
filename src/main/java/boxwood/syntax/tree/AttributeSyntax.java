package boxwood.syntax.tree;

import boxwood.diagnostics.Span;
import java.util.List;

/**
 * One attribute in any spelling, named without surrounding underscores or a {@code gnu::} prefix.
 * {@code _Alignas(x)} is {@code aligned(x)}, and {@code _Noreturn} is {@code noreturn}. A bare word
 * that is no type name is an {@link Expr.Name}, even if it is a keyword.
 */
public record AttributeSyntax(Span at, String name, List<Operand> arguments) {}
