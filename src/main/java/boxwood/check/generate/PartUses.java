package boxwood.check.generate;

import boxwood.check.state.MemberTracker;
import boxwood.check.state.Site;
import boxwood.diagnostics.Diagnostic;
import boxwood.diagnostics.Nullable;
import boxwood.diagnostics.Problem;
import boxwood.diagnostics.Remark;
import boxwood.diagnostics.Span;
import boxwood.flow.Part;
import boxwood.flow.PartStates;
import boxwood.typed.Term;
import boxwood.typed.Terms;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/** Builds the pieces that a constructor uses while they may be dead, or refuses the use. */
final class PartUses {
  /**
   * The call on a part that a use is an operand of. It is tracked if it builds or destroys whole
   * pieces.
   */
  record Call(Part.Access access, boolean isTracked) {}

  private final Site site;
  private final BodyRepair.Facts facts;

  /** {@link PartStates} does not know of these. */
  private final Set<Part> builtOnDemand = new HashSet<>();

  PartUses(Site site, BodyRepair.Facts facts) {
    this.site = site;
    this.facts = facts;
  }

  boolean buildAny() {
    return !builtOnDemand.isEmpty();
  }

  boolean mayBuild(Part piece) {
    return builtOnDemand.contains(piece);
  }

  /** Emits what must come before the use. */
  void prepare(Term use, Part.Access access, Span place, @Nullable Call around) {
    boolean isInTrackedCall = around != null && around.isTracked();
    if (around != null && isInTrackedCall && around.access().equals(access)) {
      return;
    }
    for (Part piece : facts.flags().keySet()) {
      int number = facts.parts().indexOf(piece);
      PartStates.State state = facts.states().before(use, number);
      boolean isDirect = piece.contains(access.part());
      if (!state.mayBeDead() || !(isDirect || access.part().contains(piece))) {
        continue;
      }
      boolean isMember = piece.path().size() == 1;
      boolean isBuiltLater = facts.states().mayBeBuiltAfter(use, number);
      boolean delegates = facts.plan().isCalledItself(Part.WHOLE);
      // The object's address is often handed on while it is being built.
      boolean isHandedOn = isBuiltLater && !isDirect && (isMember || isInTrackedCall || delegates);
      if (isBuiltLater
          && isDirect
          && isMember
          && state == PartStates.State.DEAD
          && facts.plan().isCalledItself(piece)
          && !delegates) {
        prepareEarlyUse(piece, place, around);
      } else if (!isHandedOn) {
        buildOnDemand(
            piece,
            access.indices().stream().allMatch(Terms::isRepeatable) ? access.indices() : List.of());
      }
    }
  }

  /** Before a member's own construction, only that of a part of it is no mistake. */
  private void prepareEarlyUse(Part piece, Span place, @Nullable Call around) {
    boolean buildsPartOfIt =
        around != null
            && !around.access().part().equals(piece)
            && piece.contains(around.access().part());
    if (!buildsPartOfIt || !buildOnDemand(piece, List.of())) {
      site.reporter()
          .report(
              Diagnostic.error(place, Problem.USED_BEFORE_CONSTRUCTED, piece.describe())
                  .withNote(firstCallOn(piece), Remark.CONSTRUCTED_HERE));
    }
  }

  /** A call would build it on demand, but only after the old part has been destroyed. */
  void buildHolder(Part.Access access) {
    for (Part piece : facts.flags().keySet()) {
      if (facts.tracker().constructs() && piece.contains(access.part())) {
        buildOnDemand(piece, access.indices());
      }
    }
  }

  private boolean buildOnDemand(Part piece, List<Term> indices) {
    boolean isBuilt = Objects.requireNonNull(facts.flags().get(piece)).tryBuild(site, indices);
    if (isBuilt) {
      builtOnDemand.add(piece);
    }
    return isBuilt;
  }

  private Span firstCallOn(Part piece) {
    return facts.calls().values().stream()
        .filter(call -> call.access().part().equals(piece))
        .map(MemberTracker.Call::at)
        .min(Comparator.comparingInt(Span::start))
        .orElseThrow();
  }
}
