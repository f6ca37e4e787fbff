package boxwood.check;

import boxwood.diagnostics.Nullable;
import boxwood.types.Basic;
import boxwood.types.Type;
import boxwood.types.TypeVariable;
import boxwood.types.Types;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Remembers which matches decided a call, so that the next call with the same candidates and
 * argument types tries only those. Of the hundred functions that {@code sout | 1} could mean, about
 * four are ever looked at by {@link Pruning}.
 *
 * <p>Matching depends on types alone. Assertions also depend on the scope, so they are solved
 * afresh each time, and the precedent counts only if the same functions win again.
 */
final class CallMemory {
  private final Map<Shape, Precedent> precedents = new HashMap<>();

  /** All that matching can see of a call. */
  static final class Shape {
    private final List<Object> parts;
    private final int hash;

    private Shape(List<Object> parts) {
      this.parts = parts;
      this.hash = parts.hashCode();
    }

    /** Null if matching could see more, or if a type may yet change. */
    @Nullable
    static Shape of(String name, List<List<Reading>> arguments, @Nullable Type target) {
      if (target != null && Types.mentions(target, Shape::isUnsettled)) {
        return null;
      }
      var parts = new ArrayList<Object>();
      parts.add(name);
      parts.add(target == null ? Basic.VOID : target);
      for (List<Reading> readings : arguments) {
        parts.add(readings.size());
        for (Reading reading : readings) {
          if (!reading.demands().isEmpty()
              || reading.origin().deleted()
              || Types.mentions(reading.type(), Shape::isUnsettled)) {
            return null;
          }
          parts.add(reading.type());
          parts.add(reading.lvalue());
          if (reading != readings.getFirst()) {
            parts.add(reading.cost().minus(readings.getFirst().cost()));
          }
        }
      }
      return new Shape(parts);
    }

    private static boolean isUnsettled(Type part) {
      return part instanceof Type.Tuple
          || part instanceof Type.Computed
          || (part instanceof TypeVariable variable && variable.isOpen())
          || (part instanceof Type.Instance instance && !instance.aggregate().isComplete());
    }

    @Override
    public boolean equals(Object other) {
      return other instanceof Shape that && hash == that.hash && parts.equals(that.parts);
    }

    @Override
    public int hashCode() {
      return hash;
    }
  }

  /** An attempt without its arguments: {@code choices} says which reading of each it took. */
  private record Template(Attempt attempt, List<Integer> choices) {
    static Template of(Attempt attempt, List<List<Reading>> arguments) {
      var choices = new ArrayList<Integer>();
      for (Reading chosen : attempt.match().arguments()) {
        List<Reading> readings = arguments.get(choices.size());
        int index = 0;
        while (readings.get(index) != chosen) {
          index++;
        }
        choices.add(index);
      }
      return new Template(with(attempt, List.of()), choices);
    }

    Attempt fill(List<List<Reading>> arguments) {
      var chosen = new ArrayList<Reading>(choices.size());
      for (int index = 0; index < choices.size(); index++) {
        chosen.add(arguments.get(index).get(choices.get(index)));
      }
      return with(attempt, chosen);
    }

    private static Attempt with(Attempt attempt, List<Reading> arguments) {
      ArgumentMatcher.Match match = attempt.match();
      return new Attempt(
          attempt.callee(),
          attempt.opened(),
          new ArgumentMatcher.Match(arguments, match.bindings(), match.cost(), match.missing()));
    }
  }

  /** How an earlier call was resolved. */
  static final class Precedent {
    private final List<Entry> candidates;
    private final List<Template> templates = new ArrayList<>();
    private final List<Entry> winners = new ArrayList<>();

    private Precedent(List<Entry> candidates) {
      this.candidates = candidates;
    }

    List<Attempt> attempts(List<List<Reading>> arguments) {
      var attempts = new ArrayList<Attempt>(templates.size());
      for (Template template : templates) {
        attempts.add(template.fill(arguments));
      }
      return attempts;
    }

    boolean predicted(List<Reading> survivors) {
      boolean same = survivors.size() == winners.size();
      for (int index = 0; same && index < winners.size(); index++) {
        same = survivors.get(index).origin().entry() == winners.get(index);
      }
      return same;
    }
  }

  @Nullable
  Precedent find(Shape shape, List<Entry> candidates) {
    Precedent precedent = precedents.get(shape);
    return precedent != null && precedent.candidates.equals(candidates) ? precedent : null;
  }

  /** {@code decisive} are the attempts that won, or that would have if their assertions held. */
  void remember(
      Shape shape,
      List<Entry> candidates,
      List<List<Reading>> arguments,
      List<Attempt> decisive,
      List<Reading> survivors) {
    var precedent = new Precedent(candidates);
    for (Attempt attempt : decisive) {
      // A variable that is still open could reach another call of this shape, and be confused with
      // that call's own.
      if (Types.mentionsAny(
          attempt.match().bindings().apply(attempt.opened().arguments()), Types::isOpen)) {
        return;
      }
      precedent.templates.add(Template.of(attempt, arguments));
    }
    for (Reading survivor : survivors) {
      precedent.winners.add(Objects.requireNonNull(survivor.origin().entry()));
    }
    precedents.put(shape, precedent);
  }
}
