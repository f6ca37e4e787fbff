package boxwood.check.generate;

import boxwood.check.match.Reading;
import boxwood.check.resolve.Calls;
import boxwood.check.resolve.LifetimeCalls;
import boxwood.check.resolve.Overloads;
import boxwood.check.resolve.Transfers;
import boxwood.check.resolve.WitnessUses;
import boxwood.check.scope.Entry;
import boxwood.check.scope.LifetimeFunctions;
import boxwood.check.state.Site;
import boxwood.check.terms.GeneratedRoutine;
import boxwood.diagnostics.Nullable;
import boxwood.diagnostics.Span;
import boxwood.syntax.tree.Operator;
import boxwood.typed.Assumption;
import boxwood.typed.Routine;
import boxwood.typed.Statement;
import boxwood.typed.Term;
import boxwood.typed.Terms;
import boxwood.typed.Use;
import boxwood.typed.Variable;
import boxwood.types.Assertion;
import boxwood.types.Basic;
import boxwood.types.Field;
import boxwood.types.Forall;
import boxwood.types.Lineage;
import boxwood.types.Type;
import boxwood.types.Types;
import boxwood.types.ValueTypes;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.UnaryOperator;

/**
 * The constructors, destructor and assignment of one struct, union or tuple. Each is made when a
 * call first looks for it, but sees only what was declared before the type's definition ended. In a
 * sealed hierarchy, each sees the whole unit instead.
 */
public final class GeneratedFunctions implements LifetimeFunctions {
  private final Site site;
  private final Span at;
  private final Type self;
  private final Forall clause;
  private final List<Type> partTypes = new ArrayList<>();
  private final Map<Operator, Entry> unary = new EnumMap<>(Operator.class);
  private final Map<Operator, Entry> copying = new EnumMap<>(Operator.class);
  private final Map<Integer, Entry> fieldConstructors = new HashMap<>();
  @Nullable private Entry dispatcher;

  public GeneratedFunctions(Site site, Span at, Type self, Forall clause) {
    this.site = site;
    this.at = at;
    this.self = self;
    this.clause = clause;
  }

  private boolean isLate() {
    return Lineage.of(self) != null;
  }

  private boolean isUnion() {
    return self instanceof Type.Instance instance && instance.aggregate().isUnion();
  }

  private List<Term> parts(Term object) {
    var parts = new ArrayList<Term>();
    if (self instanceof Type.Instance instance) {
      for (Field field : instance.aggregate().fields()) {
        if (!field.isSkipped()) {
          parts.add(Terms.member(object, field));
        }
      }
    } else {
      for (int index = 0; index < ((Type.Tuple) self).components().size(); index++) {
        parts.add(Terms.component(object, index));
      }
    }
    return parts;
  }

  @Override
  public List<Entry> entries(Operator operator, int operands) {
    var entries = new ArrayList<Entry>();
    if (operator == Operator.DESTROY && Lineage.isAbstract(self)) {
      entries.add(dispatcher());
    } else if (operator != Operator.ASSIGN) {
      entries.add(unary.computeIfAbsent(operator, this::makeUnary));
    }
    if (operator != Operator.DESTROY) {
      entries.add(copying.computeIfAbsent(operator, this::makeCopying));
    }
    if (operator == Operator.CONSTRUCT && self instanceof Type.Instance instance && operands > 1) {
      addFieldConstructors(instance, operands - 1, entries);
    }
    return entries;
  }

  /** Destroys the whole leaf that a sealed object is part of. */
  private Entry dispatcher() {
    if (dispatcher == null) {
      dispatcher =
          make(
              Operator.DESTROY,
              clause,
              List.of(),
              false,
              (body, parameters) ->
                  KindTags.emitDispatch(body, at, Terms.referent(parameters.getFirst())));
    }
    return dispatcher;
  }

  @Override
  public List<Entry> partDestructor() {
    return List.of(unary.computeIfAbsent(Operator.DESTROY, this::makeUnary));
  }

  private void addFieldConstructors(Type.Instance instance, int values, List<Entry> entries) {
    if (partTypes.isEmpty()) {
      for (Field field : instance.aggregate().fields()) {
        if (!field.isSkipped() && !field.isDescriptor()) {
          partTypes.add(Types.unqualified(Types.decay(Types.viewOf(field.type()))));
        }
      }
    }
    int most = Math.min(isUnion() ? 1 : values, partTypes.size());
    for (int count = 1; count <= most; count++) {
      List<Type> taken = partTypes.subList(0, count);
      boolean looksLikeCopy = count == 1 && Types.referent(taken.getFirst()).bare().equals(self);
      if (Types.flatten(taken).size() == values && !looksLikeCopy) {
        entries.add(fieldConstructors.computeIfAbsent(count, this::makeFieldConstructor));
      }
    }
  }

  private Entry makeUnary(Operator operator) {
    return make(
        operator,
        clause,
        List.of(),
        true,
        (body, parameters) -> {
          var operations = new MemberOperations(body, at);
          List<Term> parts = isUnion() ? List.of() : parts(Terms.referent(parameters.getFirst()));
          List<Entry> written =
              isLate() ? new Overloads(body).declared(Operator.DESTROY, self) : List.of();
          if (operator == Operator.CONSTRUCT) {
            parts.forEach(part -> operations.construct(part, null));
          } else if (!written.isEmpty()) {
            GeneratedRoutine.finishWith(
                body, at, new Calls(body, at).callAmong(written, parameters));
          } else {
            new ActiveLifetimes(body, at).emitDispatch(Terms.referent(parameters.getFirst()));
            // Cleanups run in reverse, and a tuple is destroyed first to last.
            (self instanceof Type.Tuple ? parts.reversed() : parts)
                .forEach(operations::destroyAtExit);
            if (ActiveLifetimes.excludes(self)) {
              new MonitorEntry(body, at)
                  .emitEntry(operator.identifier(), List.of(Terms.referent(parameters.getFirst())));
            }
          }
        });
  }

  private Entry makeCopying(Operator operator) {
    Forall needed = clause;
    boolean copiesEveryBit = true;
    if (operator == Operator.ASSIGN && !isLate()) {
      // The result is built by the caller's copy constructor, as the caller's destructor destroys
      // it.
      var assertions = new ArrayList<>(clause.assertions());
      assertions.add(
          new Assertion(
              at,
              Operator.CONSTRUCT.identifier(),
              new Type.Function(Basic.VOID, List.of(new Type.Reference(self), self)),
              null));
      needed = new Forall(clause.variables(), assertions);
      copiesEveryBit =
          isUnion()
              || parts(new Term.Load(Variable.automatic(at, "", self, null))).stream()
                  .allMatch(part -> !Types.isReference(part.type()) && !Types.isConst(part.type()));
    }
    return make(
        operator,
        needed,
        List.of(self),
        copiesEveryBit,
        (body, parameters) -> {
          Term target = Terms.referent(parameters.getFirst());
          if (isUnion()) {
            body.frame()
                .emit(
                    new Statement.Evaluate(
                        at, Terms.discard(Terms.store(target, parameters.get(1)))));
          } else {
            copyParts(body, operator, parts(target), parts(parameters.get(1)), part -> part);
          }
          if (operator == Operator.ASSIGN && isLate()) {
            new LifetimeCalls(body, at).emitReturn(List.of(Reading.of(target)));
          } else if (operator == Operator.ASSIGN) {
            emitResult(body, target);
          }
        });
  }

  /**
   * Calls the hidden assumption itself: the type may look plain here, and not be where it is used.
   */
  private void emitResult(Site body, Term target) {
    Use copy =
        WitnessUses.of(
            Objects.requireNonNull(
                new LifetimeCalls(body, at)
                    .find(Operator.CONSTRUCT, List.of(new Type.Reference(self), self))
                    .witness()),
            body,
            at);
    Term construction =
        new Term.Call(
            at, copy, List.of(Terms.receiver(new Term.Load(body.frame().result())), target));
    body.frame().emit(new Statement.ReturnConstructed(at, construction, null));
  }

  private void copyParts(
      Site body,
      Operator operator,
      List<Term> targets,
      List<Term> sources,
      UnaryOperator<Term> reading) {
    var operations = new MemberOperations(body, at);
    for (int index = 0; index < targets.size(); index++) {
      if (index >= sources.size()) {
        operations.constructOmitted(targets.get(index));
      } else if (operator == Operator.CONSTRUCT) {
        operations.construct(targets.get(index), sources.get(index), reading);
      } else if (!Types.isConst(Types.referent(targets.get(index).type()))) {
        operations.assign(targets.get(index), sources.get(index));
      }
    }
  }

  private Entry makeFieldConstructor(int count) {
    return make(
        Operator.CONSTRUCT,
        clause,
        partTypes.subList(0, count),
        false,
        (body, parameters) -> {
          List<Term> parts = parts(Terms.referent(parameters.getFirst()));
          if (parts.getFirst() instanceof Term.Member first && first.field().isDescriptor()) {
            new MemberOperations(body, at).construct(parts.removeFirst(), null);
          }
          if (isUnion() && !(parts.getFirst().type().bare() instanceof Type.Array)) {
            body.frame()
                .emit(
                    new Statement.Evaluate(
                        at, Terms.discard(Terms.store(parts.getFirst(), parameters.get(1)))));
          } else {
            copyParts(
                body,
                Operator.CONSTRUCT,
                isUnion() ? parts.subList(0, 1) : parts,
                parameters.subList(1, parameters.size()),
                new Transfers(body, at)::kept);
          }
        });
  }

  private Entry make(
      Operator operator,
      Forall needed,
      List<Type> rest,
      boolean mayBeTrivial,
      BiConsumer<Site, List<Term>> body) {
    var parameters = new ArrayList<>(rest);
    parameters.addFirst(new Type.Reference(self));
    Type result = operator == Operator.ASSIGN ? self : Basic.VOID;
    var synthesis =
        new GeneratedRoutine(
            site, at, operator.identifier(), new Type.Function(needed, result, parameters, false));
    var shown = new Type.Function(clause, result, parameters, false);
    BiConsumer<Site, List<Term>> whole =
        operator == Operator.CONSTRUCT
            ? (inner, arguments) -> construct(inner, arguments, body)
            : body;
    if (isLate()) {
      // A move must know before the unit ends that there is no copy.
      return rest.equals(List.of(self)) && ValueTypes.holdsUncopyable(self)
          ? synthesis.entry(shown, whole, _ -> {})
          : synthesis.lateEntry(shown, whole);
    }
    return synthesis.entry(
        shown,
        whole,
        calls -> {
          if (mayBeTrivial
              && !ActiveLifetimes.hasEpilogue(self)
              && calls.stream().allMatch(call -> isTrivialGiven(call, needed))) {
            synthesis.routine().markTrivial();
          }
        });
  }

  /** What every constructor does before and after it builds the members. */
  private void construct(Site body, List<Term> parameters, BiConsumer<Site, List<Term>> members) {
    Term object = Terms.referent(parameters.getFirst());
    KindTags.emitTagging(body, at, object);
    members.accept(body, parameters);
    new ActiveLifetimes(body, at).emitEpilogue(object);
  }

  /** Whether the use is trivial provided that the function's own assumptions are. */
  private static boolean isTrivialGiven(Use use, Forall needed) {
    if (use.target() instanceof Assumption assumption) {
      return needed.assertions().contains(assumption.assertion());
    }
    return use.isTrivial()
        || (((Routine) use.target()).role() == Routine.Role.TRIVIAL
            && use.witnesses().stream()
                .allMatch(
                    witness ->
                        !Operator.isLifetime(witness.target().operator())
                            || isTrivialGiven(witness, needed)));
  }
}
