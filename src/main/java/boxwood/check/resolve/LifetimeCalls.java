package boxwood.check.resolve;

import boxwood.check.match.Reading;
import boxwood.check.scope.Entry;
import boxwood.check.scope.Key;
import boxwood.check.scope.Satisfaction;
import boxwood.check.scope.Witness;
import boxwood.check.state.Site;
import boxwood.check.terms.CConversions;
import boxwood.check.terms.GeneratedRoutine;
import boxwood.diagnostics.Diagnostic;
import boxwood.diagnostics.Nullable;
import boxwood.diagnostics.Outcome;
import boxwood.diagnostics.Problem;
import boxwood.diagnostics.Rejection;
import boxwood.diagnostics.Remark;
import boxwood.diagnostics.Span;
import boxwood.diagnostics.Warning;
import boxwood.syntax.tree.Operator;
import boxwood.typed.Annotations;
import boxwood.typed.Constants;
import boxwood.typed.Initializer;
import boxwood.typed.Routine;
import boxwood.typed.Statement;
import boxwood.typed.Term;
import boxwood.typed.Terms;
import boxwood.typed.Use;
import boxwood.typed.Variable;
import boxwood.types.Assertion;
import boxwood.types.Attribute;
import boxwood.types.Basic;
import boxwood.types.Field;
import boxwood.types.Lineage;
import boxwood.types.Type;
import boxwood.types.TypeVariable;
import boxwood.types.Types;
import boxwood.types.ValueTypes;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.Predicate;

/** The constructor, copy and destructor calls that a program implies, as seen from one place. */
public final class LifetimeCalls {
  private final Site site;
  private final Span at;

  public LifetimeCalls(Site site, Span at) {
    this.site = site;
    this.at = at;
  }

  /**
   * Whether a variable of the type is constructed and destroyed, rather than initialized as in C.
   */
  public boolean isManaged(Type declared) {
    Type type = Types.innermostElement(declared).bare();
    if (type instanceof Type.Tuple tuple) {
      return tuple.components().stream().anyMatch(this::isManaged);
    }
    if (type instanceof Type.Reference || Types.isPack(type) || Types.isReducer(type)) {
      return Types.isReducer(type);
    }
    // A constructor for a built-in type can be called, but never changes what C's declarations
    // mean.
    boolean isBuiltIn =
        type instanceof Basic || type instanceof Type.Pointer || type instanceof Type.Vector;
    for (Entry entry : isBuiltIn ? List.<Entry>of() : site.scope().lookup(Key.Head.of(type))) {
      if (entry.callable() != null && entry.operator() != Operator.ASSIGN) {
        return true;
      }
    }
    return type instanceof Type.Instance instance
        && !instance.aggregate().isUnion()
        && (site.scope().tags().tagOf(instance.aggregate()).membersManaged()
            || anyDependentMember(instance, this::isManaged));
  }

  /** Whether, in every scope, copying a value copies bits and destroying one does nothing. */
  public boolean isPlain(Type declared) {
    Type type = Types.innermostElement(declared).bare();
    if (type instanceof Type.Tuple tuple) {
      return tuple.components().stream().allMatch(this::isPlain);
    }
    if (type instanceof Type.Reference || Types.isPack(type)) {
      return true;
    }
    if (type instanceof TypeVariable) {
      return !isManaged(type);
    }
    if (site.scope().tags().customCopiedHeads().contains(Key.Head.of(type))) {
      return false;
    }
    return !(type instanceof Type.Instance instance)
        || instance.aggregate().isUnion()
        || (site.scope().tags().tagOf(instance.aggregate()).membersPlain()
            && !anyDependentMember(instance, member -> !isPlain(member)));
  }

  private static boolean anyDependentMember(Type.Instance instance, Predicate<Type> test) {
    for (Field field :
        instance.arguments().isEmpty() ? List.<Field>of() : instance.aggregate().fields()) {
      if (Types.mentionsVariable(field.type()) && test.test(instance.typeOf(field))) {
        return true;
      }
    }
    return false;
  }

  /** Tests whether each lifetime function that the type has here is trivial. */
  public Term plainTest(Type declared) {
    Type type = Types.innermostElement(declared).bare();
    Type reference = new Type.Reference(type);
    if (find(Operator.DESTROY, List.of(reference)).witness() == null) {
      // Code that has not been given the destructor must not take it for trivial.
      return Term.IntegerConstant.of(Basic.INT, 0);
    }
    var tests = new ArrayList<Term>();
    for (Satisfaction result :
        List.of(
            find(Operator.CONSTRUCT, List.of(reference)),
            find(Operator.CONSTRUCT, List.of(reference, type)),
            find(Operator.DESTROY, List.of(reference)),
            new AssertionSolver(site, at)
                .solve(
                    new Assertion(
                        at,
                        Operator.ASSIGN.identifier(),
                        new Type.Function(type, List.of(reference, type)),
                        null)))) {
      Witness witness = result.witness();
      if (witness != null && witness.entry().isDeleted()) {
        return Term.IntegerConstant.of(Basic.INT, 0);
      }
      if (witness != null) {
        tests.add(new Term.IsTrivial(WitnessUses.of(witness, site, at)));
      }
    }
    return tests.stream()
        .reduce((left, right) -> new Term.Logical(true, left, right))
        .orElse(Term.IntegerConstant.of(Basic.INT, 1));
  }

  /** Looks up the constructor or destructor with exactly these parameters. */
  public Satisfaction find(Operator operator, List<Type> parameters) {
    return find(operator.identifier(), parameters);
  }

  private Satisfaction find(String name, List<Type> parameters) {
    return new AssertionSolver(site, at)
        .solve(new Assertion(at, name, new Type.Function(Basic.VOID, parameters), null));
  }

  /** The destructor of the type, or of its innermost elements; null if it would do nothing. */
  @Nullable
  public Use destructor(Type declared) {
    return destructor(declared, true);
  }

  /** As {@link #destructor}, but also null if there is none to be had. */
  @Nullable
  public Use destructorIfAny(Type declared) {
    return destructor(declared, false);
  }

  @Nullable
  private Use destructor(Type declared, boolean required) {
    Type type = Types.innermostElement(declared).bare();
    if (isPlain(type)) {
      return null;
    }
    // Held by value, a sealed struct is the parent part of a leaf that is being destroyed already.
    Satisfaction result =
        find(
            Lineage.isAbstract(type) ? Overloads.PART_DESTRUCTOR : Operator.DESTROY.identifier(),
            List.of(new Type.Reference(type)));
    Witness witness = result.witness();
    if (!required && (witness == null || witness.entry().isDeleted())) {
      return null;
    }
    if (witness == null) {
      if (type instanceof TypeVariable) {
        return null;
      }
      List<Diagnostic.Note> notes = Objects.requireNonNull(result.unmet()).notes();
      throw new Rejection(
          Diagnostic.error(at, Problem.NO_USABLE_DESTRUCTOR, type)
              .withNotes(notes.subList(1, notes.size())));
    }
    Use use = WitnessUses.of(witness, site, at);
    site.frame().uses().add(use);
    return use.isTrivial() ? null : use;
  }

  /**
   * The constructor with exactly these parameters, unless there is none or it needs anything that
   * is deleted.
   */
  @Nullable
  public Use usable(List<Type> parameters) {
    Witness witness = find(Operator.CONSTRUCT, parameters).witness();
    return witness == null || witness.isDeleted() ? null : WitnessUses.of(witness, site, at);
  }

  public boolean canCopy(Type type) {
    Witness witness = find(Operator.CONSTRUCT, List.of(new Type.Reference(type), type)).witness();
    return witness != null && !witness.isDeleted();
  }

  /**
   * Refuses a copy of a type that only moves. One that cannot do that either is left to the deleted
   * function's own error.
   */
  void refuseCopyOfMovable(Type type) {
    if (!isPlain(type)
        && !(type instanceof TypeVariable)
        && !(type instanceof Type.Tuple)
        && !ValueTypes.isImmovable(type)
        && !canCopy(type)) {
      throw new Rejection(
          Diagnostic.error(at, Problem.CANNOT_COPY, type).withHint(Remark.MOVE_INSTEAD));
    }
  }

  /** For a copy by the generated constructor. */
  void warnOfSharing(Type type) {
    Routine routine = site.frame().routine();
    if (ValueTypes.isFreedTwiceIfCopied(type)
        && (routine == null || routine.role() == Routine.Role.WRITTEN)) {
      site.reporter().warn(at, Warning.SHARED_POINTER, type.bare());
    }
  }

  /** An argument passed by value: a constructed copy, or the value itself if bits will do. */
  public Term copy(Term value) {
    return isPlain(value.type()) ? value : copy(value, destructor(value.type()));
  }

  /** A copy that gets the given destructor, if any. */
  public Term copy(Term value, @Nullable Use destructor) {
    Type type = Types.unqualified(value.type());
    if (isPlain(type)) {
      return value;
    }
    Variable variable = site.frame().local(at, "copy", type);
    Term construction = copyInto(new Term.Load(variable), value);
    Term stored = Terms.storedValue(construction, variable);
    if (stored == null) {
      return site.frame().temporary(variable, null, construction, destructor);
    }
    return destructor == null
        ? stored
        : site.frame().temporary(variable, new Initializer.Whole(stored), null, destructor);
  }

  private Term copyInto(Term target, Term value) {
    Type type = target.type().bare();
    Witness witness =
        type instanceof Type.Tuple
            ? null
            : find(Operator.CONSTRUCT, List.of(new Type.Reference(type), type)).witness();
    if (witness != null && witness.isDeleted()) {
      refuseCopyOfMovable(type);
    }
    if (witness == null && type instanceof TypeVariable) {
      return Terms.discard(Terms.store(target, value));
    }
    if (witness == null) {
      return construct(target, List.of(List.of(Reading.of(value))));
    }
    warnOfSharing(type);
    Use use = WitnessUses.of(witness, site, at);
    site.frame().uses().add(use);
    return use.isTrivial()
        ? Terms.discard(Terms.store(target, value))
        : new Term.Call(at, use, List.of(Terms.receiver(target), value));
  }

  /** Has a step run on a variable when the block is left, or only if an exception leaves it. */
  public void emitCleanup(Term variable, boolean onlyUnwinding, BiConsumer<Site, Term> step) {
    var synthesis =
        new GeneratedRoutine(
            site,
            at,
            "undo",
            new Type.Function(Basic.VOID, List.of(new Type.Reference(variable.type()))));
    synthesis.define(
        (body, parameters) -> step.accept(body, Terms.referent(parameters.getFirst())));
    site.frame()
        .emit(new Statement.Cleanup(at, variable, new Use(synthesis.routine()), onlyUnwinding));
    site.frame().jumps().guard(at, "an object with a destructor");
  }

  /** Takes charge of a value that has just been made, such as a call's result. */
  public Term own(Term value) {
    Use destructor = Types.isVoid(value.type()) ? null : destructor(value.type());
    if (destructor == null) {
      return value;
    }
    return site.frame()
        .temporary(
            site.frame().local(at, "result", Types.unqualified(value.type())),
            new Initializer.Whole(value),
            null,
            destructor);
  }

  /**
   * Zeroes an object that a list in braces leaves out, as C does, unless a written constructor will
   * see to it.
   */
  public Term zeroing(Term object) {
    Type type = object.type().bare();
    Type element = Types.innermostElement(type).bare();
    boolean isWritten =
        element instanceof Type.Instance
            && !new Overloads(site).declared(Operator.CONSTRUCT, element).isEmpty();
    if (isWritten || Types.isReducer(element) || Types.isFlexible(type)) {
      return Terms.NOTHING;
    }
    if (CConversions.isScalar(type) || Types.isReference(type)) {
      return Terms.discard(Terms.store(object, Terms.cast(type, Terms.ZERO)));
    }
    return zeroBytes(object);
  }

  public static Term zeroBytes(Term object) {
    return new Term.Builtin(
        Basic.VOID,
        "__builtin_memset",
        List.of(
            Terms.addressOf(Types.VOID_POINTER, object),
            Terms.cast(Basic.INT, Terms.ZERO),
            Constants.measure(object.type().bare(), false)));
  }

  public Term construct(Term target, List<List<Reading>> arguments) {
    return apply(Operator.CONSTRUCT, target, arguments);
  }

  /** Calls a constructor, destructor or assignment for its effect. */
  public Term apply(Operator operator, Term target, List<List<Reading>> arguments) {
    var all = new ArrayList<>(arguments);
    all.addFirst(List.of(Reading.of(target)));
    return new ReadingChooser(site)
        .discarded(at, new Calls(site, at).byName(operator.identifier(), all, null));
  }

  /** Returns a value from the function in hand, by constructing its result. */
  public void emitReturn(List<Reading> written) {
    Variable result = site.frame().result();
    Type type = result.type().bare();
    Routine routine = site.frame().routine();
    boolean givesBits =
        routine != null
            && Attribute.has(routine.annotations().attributes(), Annotations.MOVES.name())
            && Types.isReference(written.getFirst().type());
    List<Reading> value =
        Types.isReference(type)
            ? written
            : written.stream()
                .map(
                    reading ->
                        reading.lvalue()
                            ? reading.withBuilder(
                                outcome -> new Transfers(site, at).returned(reading.build(outcome)))
                            : reading)
                .toList();
    boolean bitsWillDo =
        (type instanceof Type.Tuple || type instanceof TypeVariable) && isPlain(type);
    if (Types.isReference(type)
        || givesBits
        || (bitsWillDo
            && !new ReadingChooser(site).conversions(at, value, type, false).isEmpty())) {
      site.frame()
          .emit(new Statement.Return(at, new ReadingChooser(site).converted(at, value, type)));
      return;
    }
    Outcome<Term> built = Outcome.trial(() -> construct(new Term.Load(result), List.of(value)));
    if (!built.holds() && !isManaged(type)) {
      site.frame()
          .emit(new Statement.Return(at, new ReadingChooser(site).converted(at, value, type)));
      return;
    }
    Term construction = built.orReject();
    Term stored = Terms.storedValue(construction, result);
    Use destructor = destructorIfAny(type);
    site.frame()
        .emit(
            stored != null && destructor == null
                ? new Statement.Return(at, stored)
                : new Statement.ReturnConstructed(at, construction, destructor));
  }
}
