package boxwood.check.resolve;

import boxwood.check.scope.Entry;
import boxwood.check.scope.Witness;
import boxwood.check.state.Site;
import boxwood.diagnostics.Rejection;
import boxwood.diagnostics.Remark;
import boxwood.diagnostics.Span;
import boxwood.flow.Changes;
import boxwood.syntax.tree.Operator;
import boxwood.typed.Callable;
import boxwood.typed.Routine;
import boxwood.typed.Use;
import boxwood.types.Assertion;
import boxwood.types.Bindings;
import boxwood.types.Type;
import boxwood.types.Types;
import boxwood.types.Unifier;
import java.util.ArrayList;
import java.util.List;

/** Turns witnesses into what a call passes. */
public final class WitnessUses {
  private WitnessUses() {}

  /** Refuses a deleted declaration anywhere in the tree. */
  public static Use of(Witness witness, Site site, Span at) {
    return witness.use(
        () -> {
          requireUsable(witness, at);
          return make(witness, site, at);
        });
  }

  private static void requireUsable(Witness witness, Span at) {
    try {
      witness.entry().requireUsable(at);
    } catch (Rejection deleted) {
      throw witness.entry().operator() == Operator.ASSIGN
          ? new Rejection(deleted.diagnostic().withHint(Remark.TYPE_MUST_COPY))
          : deleted;
    }
  }

  public static List<Use> of(List<Witness> witnesses, Site site, Span at) {
    var uses = new ArrayList<Use>(witnesses.size());
    for (Witness witness : witnesses) {
      uses.add(of(witness, site, at));
    }
    return uses;
  }

  private static Use make(Witness witness, Site site, Span at) {
    Entry entry = witness.entry();
    Assertion assertion = witness.assertion();
    if (entry.kind() == Entry.Kind.INTRINSIC) {
      return IntrinsicRoutines.use(site, entry.name(), assertion.witnessType());
    }
    if (!(entry.symbolOrNull() instanceof Callable target)
        || (!entry.isFunction() && !entry.type().equals(assertion.type()))) {
      return new Forwarders(site.remembering(), at).toVariable(assertion, entry);
    }
    if (target instanceof Routine routine) {
      site.agenda().require(routine);
    }
    var direct = new Use(target, witness.typeArguments(), of(witness.nested(), site, at));
    boolean fits =
        !entry.isFunction()
            || Unifier.functions(assertion.witnessType(), direct.type(), Bindings.EMPTY, true)
                != null;
    return fits && !changesPackedObject(assertion, site, at, direct)
        ? direct
        : new Forwarders(site.remembering(), at).toCopy(assertion, direct);
  }

  /** A pack is forwarded without a copy, and may be forwarded again. */
  private static boolean changesPackedObject(Assertion assertion, Site site, Span at, Use direct) {
    List<Type> wanted = assertion.witnessType().parameters();
    Routine.Definition definition =
        direct.target() instanceof Routine routine && routine.role() == Routine.Role.WRITTEN
            ? routine.definition()
            : null;
    if (definition == null
        || wanted.stream().noneMatch(parameter -> parameter.bare() instanceof Type.Tuple)
        || new LifetimeCalls(site, at).isPlain(new Type.Tuple(wanted))) {
      return false;
    }
    return definition.parameters().stream()
        .anyMatch(
            parameter ->
                !Types.isReference(parameter.type())
                    && Changes.assigns(definition.body(), parameter));
  }
}
