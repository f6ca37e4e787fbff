package boxwood.syntax;

import boxwood.diagnostics.Span;
import boxwood.syntax.tree.Expr;
import java.lang.reflect.RecordComponent;
import java.util.List;
import java.util.StringJoiner;

/**
 * Writes a syntax tree as nested lists, leaving out spans and whatever is absent, empty or false.
 */
final class Outline {
  private Outline() {}

  static String of(Object node) {
    return switch (node) {
      case Expr.Name name -> name.name();
      case Expr.IntegerLiteral literal -> literal.value().toString();
      case Expr.Operation operation ->
          "(" + operation.operator().identifier() + " " + of(operation.operands()) + ")";
      case List<?> items -> String.join(" ", items.stream().map(Outline::of).toList());
      case Record fields -> ofRecord(fields);
      default -> node.toString();
    };
  }

  private static String ofRecord(Record node) {
    var text = new StringJoiner(" ", "(", ")").add(node.getClass().getSimpleName());
    for (RecordComponent component : node.getClass().getRecordComponents()) {
      Object value;
      try {
        value = component.getAccessor().invoke(node);
      } catch (ReflectiveOperationException failure) {
        throw new LinkageError(component.getName(), failure);
      }
      if (value instanceof Boolean flag) {
        if (flag) {
          text.add(component.getName());
        }
      } else if (value != null && !(value instanceof Span) && !of(value).isEmpty()) {
        text.add(of(value));
      }
    }
    return text.toString();
  }
}
