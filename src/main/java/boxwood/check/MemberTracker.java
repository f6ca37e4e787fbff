package boxwood.check;

import boxwood.diagnostics.Diagnostic;
import boxwood.diagnostics.Nullable;
import boxwood.diagnostics.Rejection;
import boxwood.diagnostics.Span;
import boxwood.syntax.tree.Expr;
import boxwood.syntax.tree.Operator;
import boxwood.typed.Term;
import boxwood.typed.Variable;
import boxwood.types.Field;
import boxwood.types.Lineage;
import boxwood.types.Type;
import boxwood.types.TypeNames;
import boxwood.types.Types;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * Watches the body of a struct's constructor or destructor, to supply the calls on members that the
 * body does not make itself.
 */
final class MemberTracker {

  private final Site site;
  private final Operator kind;
  private final Variable receiver;
  @Nullable private final Variable source;
  private final Set<Field> handled = new HashSet<>();
  private final Map<Field, List<Span>> earlyUses = new HashMap<>();

  /** For each object that the body constructs itself, a variable that points to it once it has. */
  private final Map<Term, Variable> built = new LinkedHashMap<>();

  private boolean delegates;

  private MemberTracker(Site site, Operator kind, Variable receiver, @Nullable Variable source) {
    this.site = site;
    this.kind = kind;
    this.receiver = receiver;
    this.source = source;
  }

  /** Null unless the function is a constructor or destructor of a struct. */
  @Nullable
  static MemberTracker of(Site site, String name, Type.Function type, List<Variable> parameters) {
    Operator kind = Operator.named(name);
    if ((kind != Operator.CONSTRUCT && kind != Operator.DESTROY)
        || !(Types.referent(type.parameters().getFirst()).bare() instanceof Type.Instance instance)
        || instance.aggregate().isUnion()) {
      return null;
    }
    return new MemberTracker(
        site, kind, parameters.getFirst(), Heads.isCopy(type, false) ? parameters.get(1) : null);
  }

  private boolean isReceiver(Term term) {
    if (!(term instanceof Term.Dereference object)) {
      return false;
    }
    Term pointer = object.pointer() instanceof Term.Cast cast ? cast.operand() : object.pointer();
    return pointer instanceof Term.Load load && load.variable() == receiver;
  }

  /** Whether another function of the same kind does this one's work on the members. */
  boolean delegates() {
    return delegates;
  }

  /** Whether the term is a member of the object being constructed or destroyed. */
  boolean isOwnMember(Term term) {
    return term instanceof Term.Member member && isReceiver(member.object());
  }

  static void noteUse(Site site, Span at, Term term) {
    MemberTracker tracker = site.frame().tracker();
    if (tracker != null
        && term instanceof Term.Member member
        && tracker.isReceiver(member.object())
        && !tracker.handled.contains(member.field())) {
      tracker.earlyUses.computeIfAbsent(member.field(), _ -> new ArrayList<>()).add(at);
    }
  }

  /** A call of the same kind on the object itself, even through a cast, handles every member. */
  void noteCast(String name, Expr.Cast first) {
    delegates |=
        Lineage.of(Types.referent(receiver.type())) == null
            && name.equals(kind.identifier())
            && first.operand() instanceof Expr.Name object
            && object.name().equals(receiver.name());
  }

  /** Returns the call, with whatever must go with it. */
  Term noteCall(Operator operator, Term object, Term call) {
    Field field =
        object instanceof Term.Member member && isReceiver(member.object()) ? member.field() : null;
    if (field == null && !isReceiver(object)) {
      return call;
    }
    if (operator == kind && field == null) {
      delegates = true;
    } else if (operator == kind
        && field != null
        && handled.add(field)
        && kind == Operator.CONSTRUCT) {
      List<Span> uses = earlyUses.getOrDefault(field, List.of());
      if (uses.size() > 1 && !delegates) {
        site.unit()
            .report(
                Diagnostic.error(
                        uses.getFirst(),
                        "the member '"
                            + Objects.requireNonNullElse(field.name(), TypeNames.of(field.type()))
                            + "' is used before it is constructed")
                    .withNote(uses.getLast(), "it is constructed here"));
      }
    }
    return kind == Operator.CONSTRUCT ? recordState(operator, object, call) : call;
  }

  /** If the constructor throws, what it has built by hand is destroyed like any other member. */
  private Term recordState(Operator operator, Term object, Term call) {
    Variable state = built.get(object);
    if (state == null
        && operator == Operator.CONSTRUCT
        && new Lifetimes(site, receiver.at()).destructorIfAny(object.type()) != null) {
      state = site.frame().local(receiver.at(), "built", new Type.Pointer(object.type().bare()));
      built.put(object, state);
    }
    if (state == null) {
      return call;
    }
    Type pointer = state.type();
    Term note =
        Terms.discard(
            Terms.store(
                new Term.Load(state),
                operator == Operator.CONSTRUCT
                    ? Terms.addressOf(pointer, object)
                    : Terms.cast(pointer, Terms.ZERO)));
    return operator == Operator.CONSTRUCT
        ? Terms.sequence(List.of(call), note)
        : Terms.sequence(List.of(note), call);
  }

  /** Emits what goes ahead of the body, once the body has been checked. */
  void emitPrologue(Span at) {
    site.frame().track(null);
    Term object = Terms.referent(new Term.Load(receiver));
    var operations = new MemberOperations(site, at);
    if (kind == Operator.CONSTRUCT) {
      Kinds.emitTagging(site, at, object);
    }
    for (Field field :
        delegates
            ? List.<Field>of()
            : ((Type.Instance) object.type().bare()).aggregate().fields()) {
      if (field.isSkipped() || handled.contains(field) || Types.isReference(field.type())) {
        continue;
      }
      try {
        if (kind == Operator.DESTROY) {
          operations.destroyAtExit(Terms.member(object, field));
        } else {
          operations.construct(
              Terms.member(object, field),
              source == null ? null : Terms.member(new Term.Load(source), field));
        }
      } catch (Rejection rejection) {
        String verb = kind == Operator.DESTROY ? "destroy" : "construct";
        site.unit()
            .report(
                Diagnostic.error(
                        at,
                        "this function must "
                            + verb
                            + " the member '"
                            + Objects.requireNonNullElse(field.name(), TypeNames.of(field.type()))
                            + "' itself")
                    .withNote(field.at(), rejection.diagnostic().message()));
      }
    }
    for (Variable pointer : built.values()) {
      new Lifetimes(site, at).emitDestructionThrough(pointer, true);
    }
  }
}
