package boxwood.check.resolve;

import boxwood.check.match.ArgumentMatcher;
import boxwood.check.match.Callee;
import boxwood.check.match.Reading;
import boxwood.check.scope.Defaults;
import boxwood.check.scope.Entry;
import boxwood.check.state.MemberTracker;
import boxwood.check.state.Site;
import boxwood.check.terms.Coercions;
import boxwood.check.terms.IntrinsicTerms;
import boxwood.diagnostics.Diagnostic;
import boxwood.diagnostics.Nullable;
import boxwood.diagnostics.Problem;
import boxwood.diagnostics.Rejection;
import boxwood.diagnostics.Remark;
import boxwood.diagnostics.SourceText;
import boxwood.diagnostics.Span;
import boxwood.diagnostics.Warning;
import boxwood.syntax.tree.Expr;
import boxwood.syntax.tree.Operator;
import boxwood.target.Target;
import boxwood.typed.Linkage;
import boxwood.typed.Routine;
import boxwood.typed.Term;
import boxwood.typed.Terms;
import boxwood.typed.Use;
import boxwood.types.Attribute;
import boxwood.types.Basic;
import boxwood.types.Lineage;
import boxwood.types.Opened;
import boxwood.types.Substitution;
import boxwood.types.Type;
import boxwood.types.Types;
import boxwood.types.ValueTypes;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Builds the term of a call that has won: witnesses, conversions, argument copies and the result.
 */
final class CallBuilder {
  private final Site site;
  private final Span at;
  private final Coercions coercions;
  private final LifetimeCalls lifetimes;
  private final Deque<Term> pending = new ArrayDeque<>(2);
  private final List<Term> effects = new ArrayList<>();
  private boolean isGeneric;

  CallBuilder(Site site, Span at) {
    this.site = site;
    this.at = at;
    this.coercions = new Coercions(site, at);
    this.lifetimes = new LifetimeCalls(site, at);
  }

  Term build(Callee callee, Opened opened, ArgumentMatcher.Match match, Substitution outcome) {
    Term pointer =
        callee.pointer() == null ? null : coercions.value(callee.pointer().build(outcome));
    try {
      for (Reading argument : match.arguments()) {
        pending.add(argument.build(outcome));
      }
    } catch (Rejection rejection) {
      for (Reading later :
          match.arguments().subList(pending.size() + 1, match.arguments().size())) {
        rejection.alsoCheck(() -> later.build(outcome));
      }
      throw rejection;
    }
    Type.Function type = outcome.apply(opened.type());
    Entry entry = callee.entry();
    if (entry == null && !callee.declared().forall().isEmpty()) {
      Use caller =
          new PolymorphicPointers(site, at)
              .caller(callee.declared(), outcome.apply(opened.arguments()));
      pending.addFirst(
          Terms.cast(caller.type().parameters().getFirst(), Objects.requireNonNull(pointer)));
      return Terms.sequence(effects, direct(caller, null));
    }
    if (entry == null) {
      return Terms.sequence(effects, indirect(Objects.requireNonNull(pointer), type));
    }
    Operator operator = entry.operator();
    boolean transfers = transfers(entry, type);
    if (!transfers
        && operator == Operator.CONSTRUCT
        && Types.isCopy(type, false)
        && entry.isDeleted()) {
      lifetimes.refuseCopyOfMovable(type.parameters().getLast().bare());
    }
    if (!transfers) {
      entry.requireUsable(at);
    }
    if (entry.at().origin() == SourceText.Origin.LIBRARY) {
      coercions.acceptTemporaries();
    }
    requireUsualLongDouble(entry);
    if (operator == Operator.ADD
        && entry.symbolOrNull() instanceof Routine routine
        && Attribute.has(routine.annotations().attributes(), "cfa_joins_code")) {
      site.reporter().warn(at, Warning.JOINS_CODE);
    }
    addDefaults(entry, type, match.missing());
    MemberTracker tracker = site.frame().tracker();
    Term own = null;
    if (tracker != null
        && (operator == Operator.CONSTRUCT || operator == Operator.DESTROY)
        && tracker.isOwn(Terms.referent(pending.getFirst()))) {
      own = site.frame().stable(at, Terms.referent(pending.remove()), effects);
      pending.addFirst(own);
    }
    if (operator == Operator.ASSIGN && pending.size() == 2) {
      checkAssignment(entry, match.arguments().getFirst());
    }
    Use use =
        callee.isIntrinsic() || transfers
            ? null
            : new NameReadings(site).use(at, entry, outcome.apply(opened.arguments()));
    site.reporter().observer().mentionCall(at, entry, use);
    if (!transfers
        && entry.kind() == Entry.Kind.GENERATED
        && operator == Operator.CONSTRUCT
        && Types.isCopy(type, false)) {
      lifetimes.warnOfSharing(type.parameters().getLast());
    }
    Term call =
        transfers
            ? transfer(operator, type.result())
            : use == null
                ? new IntrinsicTerms(site, at)
                    .apply(Objects.requireNonNull(operator), type, leaves())
                : direct(use, operator);
    if (tracker != null && operator != null && own != null) {
      call = tracker.mark(at, operator, own, call);
    }
    return Terms.sequence(effects, call);
  }

  /** Whether it is a copy constructor or an assignment whose work a move does instead. */
  private boolean transfers(Entry entry, Type.Function type) {
    if (!entry.isLifetime()
        || entry.kind() == Entry.Kind.INTRINSIC
        || pending.size() != 2
        || !Types.isCopy(type, true)) {
      return false;
    }
    Term value = pending.getLast();
    var transfers = new Transfers(site, at);
    return value.type().bare().equals(Types.referent(pending.getFirst().type()).bare())
        && (entry.operator() == Operator.ASSIGN
            ? transfers.assigns(entry, value)
            : transfers.takes(value));
  }

  private Term transfer(@Nullable Operator operator, Type result) {
    Term target = Terms.referent(pending.getFirst());
    if (operator == Operator.CONSTRUCT) {
      return new Transfers(site, at).construct(target, pending.getLast());
    }
    Term assigned = new Transfers(site, at).assign(target, pending.getLast());
    return Types.isVoid(result) ? Terms.discard(assigned) : coercions.convert(assigned, result);
  }

  private void requireUsualLongDouble(Entry entry) {
    if (!Target.current().hasUsualLongDouble()
        && entry.kind() == Entry.Kind.WRITTEN
        && entry.definition() == null
        && entry.at().origin() == SourceText.Origin.LIBRARY
        && Types.mentions(
            entry.type(),
            part -> part instanceof Basic basic && basic.toReal() == Basic.LONG_DOUBLE)) {
      throw new Rejection(at, Problem.CHANGED_LONG_DOUBLE, entry);
    }
  }

  private void addDefaults(Entry entry, Type.Function type, int missing) {
    Defaults defaults = entry.defaults();
    for (int remaining = missing; defaults != null && remaining > 0; remaining--) {
      Expr value = defaults.values().get(defaults.values().size() - remaining);
      Set<Expr> begun = site.shared().defaultsInHand();
      if (!begun.add(value)) {
        throw new Rejection(value.at(), Problem.DEFAULT_NEEDS_ITSELF);
      }
      try {
        pending.add(
            site.nested()
                .argument(
                    site.in(defaults.scope()),
                    value,
                    type.parameters().get(type.parameters().size() - remaining)));
      } finally {
        begun.remove(value);
      }
    }
  }

  private void checkAssignment(Entry entry, Reading target) {
    Term left = Terms.referent(pending.getFirst());
    if (Terms.isPure(left) && left.equals(Terms.referent(pending.getLast()))) {
      site.reporter().warn(at, Warning.SELF_ASSIGNMENT, at);
    }
    if (entry.kind() == Entry.Kind.GENERATED && Types.isConst(Types.referent(target.type()))) {
      throw new Rejection(at, Problem.CHANGES_CONST, at);
    }
  }

  private Term indirect(Term pointer, Type.Function type) {
    if (pointer instanceof Term.FunctionAddress function && function.use().type().equals(type)) {
      return direct(function.use(), null);
    }
    if (type.variadic()) {
      Stream.concat(Stream.of(type.result()), type.parameters().stream())
          .filter(part -> !Types.isVoid(part))
          .forEach(
              part ->
                  site.requireLayout(
                      at,
                      part,
                      "a parameter or result, through a pointer to a variadic function,"));
    }
    return lifetimes.own(
        new Term.IndirectCall(at, requireResult(type), pointer, arguments(type, true)));
  }

  private Term direct(Use use, @Nullable Operator operator) {
    Type.Function type = use.type();
    Type subject =
        Operator.isLifetime(operator) ? Types.referent(type.parameters().getFirst()) : Basic.VOID;
    if (Lineage.isAbstract(subject)) {
      MemberTracker tracker = site.frame().tracker();
      if (operator == Operator.DESTROY
          && tracker != null
          && Terms.referent(pending.getFirst()) instanceof Term.Member member
          && tracker.isOwn(member)) {
        return new Term.Call(
            at, Objects.requireNonNull(lifetimes.destructor(subject)), arguments(type, false));
      }
      if (operator != Operator.DESTROY && !site.frame().buildsParts()) {
        Coercions.requireConcrete(at, subject);
      }
    }
    if (operator != null
        && use.isTrivial()
        && (operator != Operator.ASSIGN || lifetimes.isPlain(type.result()))) {
      return new IntrinsicTerms(site, at).apply(operator, type, leaves());
    }
    requireResult(type);
    boolean copies =
        operator != Operator.DESTROY
            && !(operator == Operator.CONSTRUCT && Types.isCopy(use.target().type(), false));
    isGeneric = !use.witnesses().isEmpty();
    List<Term> arguments = arguments(type, copies);
    boolean leftToRight =
        operator == Operator.CONSTRUCT
            && isUsers()
            && WrittenOrder.matters(arguments.subList(1, arguments.size()));
    refuseObjectsForC(use, arguments);
    site.frame().uses().add(use);
    return lifetimes.own(new Term.Call(at, use, arguments, leftToRight));
  }

  private boolean isUsers() {
    return !at.isBuiltIn() && at.origin() == SourceText.Origin.USER;
  }

  /** {@code printf("%s", text)} would print the bits of a string. */
  private void refuseObjectsForC(Use use, List<Term> arguments) {
    if (!use.type().variadic()
        || !(use.target() instanceof Routine routine)
        || (routine.linkage() != Linkage.C
            && !Attribute.has(routine.annotations().attributes(), "format"))) {
      return;
    }
    for (Term argument : arguments.subList(use.type().parameters().size(), arguments.size())) {
      if (argument.type().bare() instanceof Type.Instance instance
          && ValueTypes.isMarked(instance.aggregate())) {
        throw new Rejection(
            Diagnostic.error(at, Problem.OBJECT_AS_VARIABLE_ARGUMENT, instance, routine.name())
                .withHint(Remark.PASS_C_STRING));
      }
    }
  }

  private Type requireResult(Type.Function type) {
    if (!Types.isVoid(type.result())) {
      coercions.requireComplete(type.result());
    }
    return type.result();
  }

  private List<Term> leaves() {
    var leaves = new ArrayList<Term>();
    while (!pending.isEmpty()) {
      leaves.addAll(coercions.spread(pending.remove(), effects));
    }
    return leaves;
  }

  private List<Term> arguments(Type.Function type, boolean copies) {
    var arguments = new ArrayList<Term>();
    for (Type parameter : type.parameters()) {
      arguments.add(take(parameter));
    }
    for (Term leaf : leaves()) {
      Term value = coercions.value(leaf);
      coercions.requireComplete(value.type());
      site.requireLayout(at, value.type(), "a variable argument");
      arguments.add(
          value.type().bare() instanceof Basic basic && basic.isUnit()
              ? Terms.cast(Basic.INT, value)
              : value);
    }
    if (copies) {
      arguments.replaceAll(this::pass);
    }
    return arguments;
  }

  /**
   * Generic code copies out of sight of the warning about sharing, so the call's own copy stays to
   * draw it.
   */
  private Term pass(Term value) {
    var transfers = new Transfers(site, at);
    boolean moves =
        !lifetimes.isPlain(value.type())
            && transfers.takes(value)
            && !(isGeneric
                && ValueTypes.isFreedTwiceIfCopied(value.type())
                && !transfers.isMoved(value));
    return moves ? transfers.argument(value) : lifetimes.copy(value);
  }

  /** Converts as many pending values as the parameter needs, splitting and joining tuples. */
  private Term take(Type parameter) {
    Type next = pending.isEmpty() ? Basic.VOID : Types.referent(pending.getFirst().type()).bare();
    if (parameter.bare() instanceof Type.Tuple tuple && !next.equals(tuple)) {
      var parts = new ArrayList<Term>();
      for (Type component : tuple.components()) {
        parts.add(take(component));
      }
      return new Term.Composite(tuple, parts);
    }
    if (next instanceof Type.Tuple && !(Types.referent(parameter).bare() instanceof Type.Tuple)) {
      coercions.components(pending.remove(), effects).reversed().forEach(pending::addFirst);
      return take(parameter);
    }
    return coercions.convert(pending.remove(), parameter);
  }
}
