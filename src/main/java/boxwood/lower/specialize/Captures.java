package boxwood.lower.specialize;

import boxwood.diagnostics.Nullable;
import boxwood.typed.Assumption;
import boxwood.typed.Routine;
import boxwood.typed.Variable;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Tells the nested functions that need a frame from those that could stand at file scope. */
final class Captures {
  private final Sharing sharing;
  private final Map<List<Object>, Boolean> answers = new HashMap<>();

  Captures(Sharing sharing) {
    this.sharing = sharing;
  }

  /**
   * Whether the routine, or a nested one that it reaches, uses a local, the table or a capturing
   * witness of a function around it.
   */
  boolean needsFrame(Routine routine, Version outer) {
    return answers.computeIfAbsent(Arrays.asList(routine, outer), _ -> search(routine, outer));
  }

  private boolean search(Routine start, Version outer) {
    for (Object mentioned : sharing.reach(List.of(start))) {
      boolean needed =
          switch (mentioned) {
            case Variable variable -> isLocalOf(variable, outer);
            case Assumption assumption -> isOpen(outer.witnessOf(assumption));
            default -> outer.holderOf(mentioned) != null;
          };
      if (needed) {
        return true;
      }
    }
    return false;
  }

  private static boolean isOpen(@Nullable Target witness) {
    return witness != null && !witness.isClosed();
  }

  private static boolean isLocalOf(Variable variable, Version innermost) {
    for (Version version = innermost; version != null; version = version.outer()) {
      if (version.isOf(variable.owner())) {
        return true;
      }
    }
    return false;
  }
}
