package boxwood.check.expr;

import boxwood.check.generate.KindTags;
import boxwood.check.generate.Reducers;
import boxwood.check.match.Reading;
import boxwood.check.resolve.LifetimeCalls;
import boxwood.check.state.Site;
import boxwood.check.terms.CConversions;
import boxwood.check.terms.Coercions;
import boxwood.diagnostics.Diagnostic;
import boxwood.diagnostics.Nullable;
import boxwood.diagnostics.Outcome;
import boxwood.diagnostics.Problem;
import boxwood.diagnostics.Rejection;
import boxwood.diagnostics.Remark;
import boxwood.diagnostics.Span;
import boxwood.flow.Changes;
import boxwood.syntax.tree.Expr;
import boxwood.syntax.tree.Init;
import boxwood.typed.Initializer;
import boxwood.typed.Linkage;
import boxwood.typed.Routine;
import boxwood.typed.Statement;
import boxwood.typed.StaticConstants;
import boxwood.typed.Term;
import boxwood.typed.Terms;
import boxwood.typed.Use;
import boxwood.typed.Variable;
import boxwood.types.Layout;
import boxwood.types.Type;
import boxwood.types.TypeVariable;
import boxwood.types.Types;
import java.util.ArrayList;
import java.util.List;

/** Decides how a variable gets its first value: by a constructor, or as in C. */
public final class Initializations {
  private final Site site;
  private final Span at;
  private final LifetimeCalls lifetimes;

  public Initializations(Site site, Span at) {
    this.site = site;
    this.at = at;
    this.lifetimes = new LifetimeCalls(site, at);
  }

  /** Emits the declaration. {@code plain} is {@code @=}. */
  public void define(Variable variable, @Nullable Init init, boolean plain) {
    try {
      emit(plan(variable, init, plain));
      if (!plain) {
        site.frame().constructed().add(variable);
      }
    } catch (Rejection rejection) {
      throw init == null ? rejection : new OtherMistakes(site, rejection).in(init);
    }
  }

  public void defineConstexpr(Variable variable, @Nullable Init init) {
    Statement.Declare declaration = plan(variable, init, true);
    if (init == null || !StaticConstants.split(declaration).construction().isEmpty()) {
      throw new Rejection(at, Problem.CONSTEXPR_NOT_CONSTANT);
    }
    variable.setConstantValue(declaration.initializer());
    variable.annotations().allowUnused();
    emit(declaration);
  }

  private void emit(Statement.Declare declaration) {
    Variable variable = declaration.variable();
    if (variable.storage() != Variable.Storage.AUTOMATIC) {
      if (Layout.of(variable.type()) == null) {
        throw new Rejection(at, Problem.STATIC_SIZE_UNKNOWN);
      }
      if (declaration.destructor() != null) {
        requireClosed(variable, declaration.destructor());
      }
      site.frame().emit(StaticConstants.split(withStaticReferent(declaration)));
      return;
    }
    site.frame().emit(declaration);
    if (declaration.destructor() != null) {
      site.frame().jumps().guardObject(at, "'" + variable.name() + "'");
    } else if (!declaration.construction().isEmpty()
        || Layout.of(variable.type()) == null
        || Types.isVariablyModified(variable.type())) {
      site.frame().jumps().guard(at, "'" + variable.name() + "'");
    }
  }

  /** The destructor of a static object runs when the call that built it is over. */
  private void requireClosed(Variable variable, Use destructor) {
    if (!(destructor.target() instanceof Routine routine)
        || Types.mentionsAny(destructor.typeArguments(), Types::mentionsVariable)) {
      site.needConcreteTypes(at, "a static object whose destructor depends on a type variable");
    } else if (routine.enclosing() != null && Changes.readsOuterLocals(routine)) {
      throw new Rejection(at, Problem.STATIC_DESTRUCTOR_NEEDS_CALL, variable.name());
    }
    destructor.witnesses().forEach(witness -> requireClosed(variable, witness));
  }

  Statement.Declare plan(Variable variable, @Nullable Init init, boolean plain) {
    Type type = variable.type();
    boolean getsLength =
        type.bare() instanceof Type.Array array && array.length() == null && init != null;
    if (!getsLength && !Types.isComplete(type)) {
      throw new Rejection(at, Problem.INCOMPLETE_VARIABLE, type);
    }
    Coercions.requireConcrete(at, type);
    if (plain && KindTags.isLeaf(type)) {
      return new Statement.Declare(
          variable,
          tagged(
              type, init == null ? new Initializer.Parts(List.of()) : initialize(variable, init)),
          List.of(),
          null);
    }
    if (!plain
        && init != null
        && Types.holdsReducer(type)
        && (site.isC() || Types.isReducer(Types.innermostElement(type)))) {
      return initializeReducers(variable, init);
    }
    boolean isArray = type.bare() instanceof Type.Array;
    boolean variableLength = isArray && !getsLength && Layout.of(type) == null && init != null;
    Type element = Types.innermostElement(type).bare();

    if (!plain && !Types.isReference(element) && (variableLength || lifetimes.isManaged(type))) {
      return isArray
          ? new ArrayInitializations(site, at).declaration(variable, init)
          : construct(variable, init);
    }
    Outcome<Statement.Declare> asInC =
        Outcome.trial(
            () ->
                new Statement.Declare(
                    variable, init == null ? null : initialize(variable, init), List.of(), null));
    return asInC.holds() || !hasMoreConstructors(type.bare(), init)
        ? asInC.orReject()
        : Outcome.trial(() -> construct(variable, init)).orReject(asInC::rejection);
  }

  private static Initializer tagged(Type leaf, Initializer initializer) {
    if (!(initializer instanceof Initializer.Parts parts)) {
      return initializer;
    }
    var items = new ArrayList<>(parts.items());
    items.addFirst(
        new Initializer.Item(
            KindTags.pathToTag(leaf).stream()
                .<Initializer.Step>map(Initializer.Member::new)
                .toList(),
            KindTags.kindOf(leaf)));
    return new Initializer.Parts(items);
  }

  /** A reducer's initializer is that of its leftmost view. */
  private Statement.Declare initializeReducers(Variable variable, Init init) {
    Type element = Types.innermostElement(variable.type());
    if (site.isC() || !lifetimes.isManaged(Types.viewOf(element))) {
      return new ReducerInitializations(site, at).after(variable, initialize(variable, init));
    }
    if (element != variable.type()) {
      return new ArrayInitializations(site, at).declaration(variable, init);
    }
    Term reducer = new Term.Load(variable);
    Term construction =
        Terms.sequence(
            List.of(constructor(Reducers.leftmost(reducer), init)),
            new Reducers(site, at).register(reducer));
    return new Statement.Declare(
        variable,
        null,
        List.of(new Statement.Evaluate(at, construction)),
        lifetimes.destructor(variable.type()));
  }

  /** These have constructors that take more than a C initializer does. */
  private static boolean hasMoreConstructors(Type type, @Nullable Init init) {
    return CConversions.isScalar(type)
        || type instanceof Type.Tuple
        || (type instanceof Type.Instance instance && !instance.arguments().isEmpty())
        || (init instanceof Init.Single single && single.value() instanceof Expr.Tuple);
  }

  private Initializer initialize(Variable variable, Init init) {
    var braces = new BraceInitializers(site);
    Initializer initializer = braces.check(variable.type(), init);
    FlexibleMembers.requireRoom(init.at(), variable, initializer);
    if (variable.type().bare() instanceof Type.Array array && array.length() == null) {
      variable.completeType(new Type.Array(array.element(), new Type.Constant(braces.length())));
    }
    boolean keeps =
        variable.storage() == Variable.Storage.AUTOMATIC || Types.isReference(variable.type());
    return keeps && initializer instanceof Initializer.Whole(Term value)
        ? new Initializer.Whole(keepingTemporaries(variable, value))
        : initializer;
  }

  private Term keepingTemporaries(Variable variable, Term value) {
    return !site.isC() && KeptTemporaries.borrows(variable.type())
        ? new KeptTemporaries(site.frame(), variable).in(value)
        : value;
  }

  /** What a static reference is bound to must be static too. */
  private Statement.Declare withStaticReferent(Statement.Declare declaration) {
    Variable reference = declaration.variable();
    if (!(declaration.initializer() instanceof Initializer.Whole(Term value))) {
      return declaration;
    }
    Term address = value instanceof Term.Cast cast ? cast.operand() : value;
    if (!Types.isReference(reference.type())
        || !(address instanceof Term.AddressOf(Type _, Term.Temporary held))
        || held.construction() != null) {
      return declaration;
    }
    var referent =
        new Variable(
            at,
            "referent",
            held.type(),
            reference.storage(),
            Linkage.INTERNAL,
            site.frame().routine());
    site.frame()
        .emit(
            StaticConstants.split(
                withStaticReferent(
                    new Statement.Declare(
                        referent, held.initializer(), List.of(), held.destructor()))));
    return new Statement.Declare(
        reference,
        new Initializer.Whole(Terms.addressOf(reference.type(), new Term.Load(referent))),
        List.of(),
        null);
  }

  private Statement.Declare construct(Variable variable, @Nullable Init init) {
    Term construction = keepingTemporaries(variable, constructor(new Term.Load(variable), init));
    Use destructor = lifetimes.destructor(variable.type());
    Term stored = Terms.storedValue(construction, variable);
    if (stored != null) {
      return new Statement.Declare(variable, new Initializer.Whole(stored), List.of(), destructor);
    }
    return new Statement.Declare(
        variable,
        null,
        construction == Terms.NOTHING
            ? List.of()
            : List.of(new Statement.Evaluate(at, construction)),
        destructor);
  }

  /** The call that constructs an object from its initializer. */
  public Term constructor(Term target, @Nullable Init init) {
    if (init instanceof Init.Braced braced
        && PartInitializations.applies(site, target.type(), braced)) {
      return new PartInitializations(site, at).construct(target, braced);
    }
    Term listed =
        init instanceof Init.Braced braced
            ? new ListInitializations(site, at).construct(target, braced)
            : null;
    if (listed != null) {
      return listed;
    }
    var arguments = new ArrayList<Expr>();
    if (init instanceof Init.Single single) {
      arguments.add(single.value());
    } else if (init instanceof Init.Braced braced) {
      for (Init.Item item : braced.items()) {
        arguments.add(
            switch (withoutDesignator(item)) {
              case Init.Single single -> single.value();
              case Init.Braced inner -> new Expr.Listed(inner.at(), inner);
            });
      }
    }
    List<List<Reading>> readings = new Expressions(site).interpretAll(arguments);
    if (init instanceof Init.Single
        && readings.getFirst().stream().allMatch(Initializations::isAnyType)) {
      // Every constructor would fit, so the declared type decides.
      readings =
          List.of(new Expressions(site).interpret(arguments.getFirst(), target.type().bare()));
    }
    Term construction =
        init instanceof Init.Single
            ? fromOneValue(target, readings.getFirst())
            : lifetimes.construct(target, readings);
    return init != null && arguments.isEmpty()
        ? Terms.discard(Terms.sequence(List.of(lifetimes.zeroing(target)), construction))
        : construction;
  }

  /**
   * Where several constructors fit a value that is overloaded on its type, the declared type
   * decides.
   */
  private Term fromOneValue(Term target, List<Reading> readings) {
    List<Reading> same =
        readings.stream()
            .filter(reading -> Types.referent(reading.type()).bare().equals(target.type().bare()))
            .toList();
    if (same.isEmpty() || same.size() == readings.size()) {
      return lifetimes.construct(target, List.of(readings));
    }
    Outcome<Term> any = Outcome.trial(() -> lifetimes.construct(target, List.of(readings)));
    return any.holds()
        ? any.orReject()
        : Outcome.trial(() -> lifetimes.construct(target, List.of(same))).orReject(any::rejection);
  }

  private static boolean isAnyType(Reading reading) {
    return reading.type() instanceof TypeVariable variable && variable.isOpen();
  }

  static Init withoutDesignator(Init.Item item) {
    if (!item.designators().isEmpty()) {
      throw new Rejection(
          Diagnostic.error(item.designators().getFirst().at(), Problem.DESIGNATOR_WITH_CONSTRUCTOR)
              .withHint(Remark.INITIALIZE_PLAINLY));
    }
    return item.value();
  }
}
