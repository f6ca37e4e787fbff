package boxwood.types;

import java.util.List;

/** How much structure a parameter type puts around its type variables; more is a better match. */
public final class Specificity {
  private static final int NO_VARIABLE = -1;

  private Specificity() {}

  public static int of(Type type) {
    return Math.max(0, depth(type, NO_VARIABLE));
  }

  /** One counter runs through generic arguments, so the last of them decides, as in cfa-cc. */
  private static int depth(Type type, int counter) {
    Type bare = type.bare();
    Type target = bare instanceof Type.Array array ? array.element() : Types.targetOf(bare);
    if (target != null) {
      return deeper(depth(target, counter));
    }
    if (bare instanceof Type.Instance instance) {
      int running = NO_VARIABLE;
      for (Type argument : instance.arguments()) {
        running = depth(argument, running);
      }
      return deeper(running);
    }
    if (bare instanceof Type.Function function) {
      return deeper(shallowest(function.parameters(), depth(function.result(), NO_VARIABLE)));
    }
    if (bare instanceof Type.Tuple tuple) {
      return deeper(shallowest(tuple.components(), NO_VARIABLE));
    }
    return bare instanceof TypeVariable ? 0 : counter;
  }

  private static int shallowest(List<Type> parts, int start) {
    int least = start;
    for (Type part : parts) {
      int depth = depth(part, NO_VARIABLE);
      if (depth != NO_VARIABLE && (least == NO_VARIABLE || depth < least)) {
        least = depth;
      }
    }
    return least;
  }

  private static int deeper(int depth) {
    return depth == NO_VARIABLE ? depth : depth + 1;
  }
}
