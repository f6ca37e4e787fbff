package boxwood.types;

import java.util.List;

/** Type parameters and their assertions, with traits expanded and repeats removed. */
public record Forall(List<TypeVariable> variables, List<Assertion> assertions) {
  public static final Forall NONE = new Forall(List.of(), List.of());

  public boolean isEmpty() {
    return variables.isEmpty() && assertions.isEmpty();
  }
}
