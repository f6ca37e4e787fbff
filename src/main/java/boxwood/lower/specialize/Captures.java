package boxwood.lower.specialize;

import boxwood.typed.Routine;
import boxwood.typed.Variable;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Tells the nested functions that need a frame from those that could stand at file scope. */
final class Captures {
  private final Map<Routine, Set<Object>> mentions = new HashMap<>();
  private final Map<List<Object>, Boolean> answers = new HashMap<>();

  /**
   * Whether the routine, or a nested one that it reaches, uses a local or the table of a function
   * around it.
   */
  boolean needsFrame(Routine routine, Version outer) {
    return answers.computeIfAbsent(Arrays.asList(routine, outer), _ -> search(routine, outer));
  }

  private boolean search(Routine start, Version outer) {
    var seen = new HashSet<>(List.of(start));
    var pending = new ArrayDeque<>(seen);
    while (!pending.isEmpty()) {
      for (Object mentioned : mentions.computeIfAbsent(pending.remove(), Mentions::of)) {
        if (mentioned instanceof Routine nested) {
          if (seen.add(nested)) {
            pending.add(nested);
          }
        } else if (mentioned instanceof Variable variable
            ? isLocalOf(variable, outer)
            : outer.holderOf(mentioned) != null) {
          return true;
        }
      }
    }
    return false;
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
