package boxwood.types;

import java.util.List;
import java.util.StringJoiner;

/**
 * What an interpretation costs. Costs add pointwise and compare in the order of their counters.
 *
 * @param specific zero or negative: a reward for assertions and for structure around type variables
 */
public record Cost(
    int unsafe,
    int implicit,
    int polymorphic,
    int safe,
    int sign,
    int variables,
    int specific,
    int references)
    implements Comparable<Cost> {
  public static final Cost ZERO = safe(0);
  public static final Cost SAFE = safe(1);
  public static final Cost UNSAFE = new Cost(1, 0, 0, 0, 0, 0, 0, 0);
  public static final Cost POLYMORPHIC = generic(1, 0, 0);
  public static final Cost ENUM_VALUE = new Cost(0, 1, 0, 0, 1, 0, 0, 0);

  /** More than the enum values of any one expression. */
  private static final int HIDDEN_NAME = 1 << 12;

  /**
   * A function that a variable would hide in C is meant only where the variable does not fit
   * safely. Else {@code !left} would test the library's function, wherever the variable needs an
   * overload.
   */
  public static final Cost SHADOWED = new Cost(0, HIDDEN_NAME, 0, 0, 0, 0, 0, 0);

  public static Cost safe(int steps) {
    return safe(steps, 0);
  }

  public static Cost safe(int steps, int sign) {
    return new Cost(0, 0, 0, steps, sign, 0, 0, 0);
  }

  public static Cost references(int levels) {
    return levels == 0 ? ZERO : new Cost(0, 0, 0, 0, 0, 0, 0, levels);
  }

  public static Cost generic(int polymorphic, int variables, int specificity) {
    return new Cost(0, 0, polymorphic, 0, 0, variables, -specificity, 0);
  }

  public Cost plus(Cost other) {
    if (other == ZERO || this == ZERO) {
      return other == ZERO ? this : other;
    }
    return new Cost(
        unsafe + other.unsafe,
        implicit + other.implicit,
        polymorphic + other.polymorphic,
        safe + other.safe,
        sign + other.sign,
        variables + other.variables,
        specific + other.specific,
        references + other.references);
  }

  public Cost minus(Cost other) {
    return new Cost(
        unsafe - other.unsafe,
        implicit - other.implicit,
        polymorphic - other.polymorphic,
        safe - other.safe,
        sign - other.sign,
        variables - other.variables,
        specific - other.specific,
        references - other.references);
  }

  /** The counters that are not zero, in the order in which they are compared. */
  public String describe() {
    var parts = new StringJoiner(", ").setEmptyValue("no cost");
    List<String> names =
        List.of(
            "unsafe",
            "hidden name",
            "enum value",
            "polymorphic",
            "safe",
            "sign",
            "type variables",
            "specificity",
            "references");
    int[] counters = {
      unsafe,
      implicit / HIDDEN_NAME,
      implicit % HIDDEN_NAME,
      polymorphic,
      safe,
      sign,
      variables,
      specific,
      references
    };
    for (int index = 0; index < counters.length; index++) {
      if (counters[index] != 0) {
        parts.add(names.get(index) + " " + counters[index]);
      }
    }
    return parts.toString();
  }

  @Override
  public int compareTo(Cost other) {
    int order = unsafe - other.unsafe;
    order = order != 0 ? order : implicit - other.implicit;
    order = order != 0 ? order : polymorphic - other.polymorphic;
    order = order != 0 ? order : safe - other.safe;
    order = order != 0 ? order : sign - other.sign;
    order = order != 0 ? order : variables - other.variables;
    order = order != 0 ? order : specific - other.specific;
    return order != 0 ? order : references - other.references;
  }
}
