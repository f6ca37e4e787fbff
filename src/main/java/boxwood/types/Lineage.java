package boxwood.types;

import boxwood.diagnostics.Nullable;
import java.util.List;

/**
 * A struct's place in a sealed hierarchy. Leaves are numbered depth first, so the kinds of any
 * subtree are the range from {@code firstKind} to {@code lastKind}.
 *
 * @param children empty for a leaf, and until a sealed struct is defined
 */
public record Lineage(
    @Nullable Aggregate parent,
    boolean sealed,
    int firstKind,
    int lastKind,
    List<Aggregate> children) {
  @Nullable
  public static Lineage of(Type type) {
    return type.bare() instanceof Type.Instance instance ? instance.aggregate().lineage() : null;
  }

  /** A sealed struct exists only as a part of a leaf. */
  public static boolean isAbstract(Type type) {
    Lineage lineage = of(type);
    return lineage != null && lineage.sealed;
  }

  /** The struct that a type's first member makes it extend, if any. */
  @Nullable
  public static Type baseOf(Type type) {
    if (!(type.bare() instanceof Type.Instance instance)
        || instance.aggregate().isUnion()
        || instance.aggregate().fields().isEmpty()) {
      return null;
    }
    Field first = instance.aggregate().fields().getFirst();
    return first.isInline() && instance.typeOf(first).bare() instanceof Type.Instance base
        ? base
        : null;
  }

  /** How many steps {@code derived} is below {@code base}, or -1. Everything extends void. */
  public static int distance(Type derived, Type base) {
    int steps = 0;
    for (Type type = derived; type != null; type = baseOf(type)) {
      if (Unifier.same(type.bare(), base.bare())) {
        return steps;
      }
      steps++;
    }
    return Types.isVoid(base) ? steps : -1;
  }

  /** The parent of a member of a hierarchy, with the same qualifiers and arguments. */
  @Nullable
  public static Type parentOf(Type type) {
    Lineage lineage = of(type);
    if (lineage == null || lineage.parent == null) {
      return null;
    }
    return Types.qualify(
        new Type.Instance(lineage.parent, ((Type.Instance) type.bare()).arguments()),
        type.qualifiers());
  }
}
