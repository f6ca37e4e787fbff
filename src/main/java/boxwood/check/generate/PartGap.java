package boxwood.check.generate;

import boxwood.check.resolve.LifetimeCalls;
import boxwood.check.state.Site;
import boxwood.diagnostics.Outcome;
import boxwood.diagnostics.Span;
import boxwood.typed.Initializer;
import boxwood.typed.Statement;
import boxwood.typed.Term;
import boxwood.typed.Terms;
import boxwood.typed.Variable;
import boxwood.types.Type;
import boxwood.types.Types;
import java.util.List;

/**
 * Points to a part while it is dead inside a piece that is alive. That piece will destroy it
 * whatever happens, so an exception that passes builds it again.
 */
final class PartGap {
  private final Span at;
  private final Variable variable;

  PartGap(Site site, Span at, Type part) {
    this.at = at;
    this.variable =
        site.frame().local(at, "broken", new Type.Pointer(Types.deeplyUnqualified(part)));
    variable.annotations().allowUnused();
  }

  /**
   * Declares the pointer, null. With {@code mayAbort}, a part that has no default constructor is
   * not refused.
   */
  void declare(Site site, boolean mayAbort) {
    site.frame()
        .emit(new Statement.Declare(variable, new Initializer.Whole(nothing()), List.of(), null));
    new LifetimeCalls(site, at)
        .emitCleanup(
            new Term.Load(variable),
            true,
            (body, pointer) ->
                body.frame()
                    .emit(
                        new Statement.If(
                            at,
                            pointer,
                            body.frame().block(() -> refill(body, pointer, mayAbort)),
                            null)));
  }

  private void refill(Site body, Term pointer, boolean mayAbort) {
    Runnable construction =
        () -> new MemberOperations(body, at).construct(Terms.dereference(pointer), null);
    if (!mayAbort) {
      construction.run();
    } else if (Outcome.refusal(construction).isPresent()) {
      new HiddenCode(body, at)
          .abort(
              "an exception has left a member's member destroyed, and it has no default constructor");
    }
  }

  Term open(Term part) {
    return Terms.discard(
        Terms.store(new Term.Load(variable), Terms.addressOf(variable.type(), part)));
  }

  Term close() {
    return Terms.discard(Terms.store(new Term.Load(variable), nothing()));
  }

  private Term nothing() {
    return Terms.cast(variable.type(), Terms.ZERO);
  }
}
