package boxwood.lower.translate;

import boxwood.diagnostics.Nullable;
import boxwood.lower.build.Frame;
import boxwood.lower.build.Local;
import boxwood.lower.specialize.Version;
import boxwood.typed.Variable;
import java.util.HashMap;
import java.util.Map;

/**
 * What the C functions that make up one version of a routine share with each other and with those
 * nested in it.
 */
final class Activation {
  private final Version version;
  @Nullable private final Activation outer;
  private final Frame frame;
  private final Map<Variable, Local> variables = new HashMap<>();
  @Nullable private Local table;

  Activation(Unit unit, String name, Version version, @Nullable Activation outer) {
    this.version = version;
    this.outer = outer;
    this.frame = new Frame(unit.types.structs(), name, outer == null ? null : outer.frame);
    unit.register(frame);
  }

  Version version() {
    return version;
  }

  Frame frame() {
    return frame;
  }

  /** The activation, this one or one around it, of a version. */
  Activation of(@Nullable Version wanted) {
    if (version == wanted) {
      return this;
    }
    if (outer == null) {
      throw new IllegalStateException("the version does not enclose this function");
    }
    return outer.of(wanted);
  }

  Local table() {
    if (table == null) {
      throw new IllegalStateException("the function is not boxed");
    }
    return table;
  }

  void setTable(Local parameter) {
    table = parameter;
  }

  /** A constant local holds the variable's address; any other is the variable itself. */
  void bind(Variable variable, Local local) {
    variables.put(variable, local);
  }

  @Nullable
  Local lookup(Variable variable) {
    Local found = variables.get(variable);
    return found != null || outer == null ? found : outer.lookup(variable);
  }
}
