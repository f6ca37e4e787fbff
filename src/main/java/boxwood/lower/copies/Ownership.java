package boxwood.lower.copies;

import boxwood.diagnostics.Message;
import boxwood.diagnostics.Nullable;
import boxwood.diagnostics.Remark;
import boxwood.diagnostics.Span;
import boxwood.flow.LastReads;
import boxwood.flow.Path;
import boxwood.syntax.tree.Operator;
import boxwood.typed.Routine;
import boxwood.typed.Statement;
import boxwood.typed.Term;
import boxwood.typed.Terms;
import boxwood.typed.Use;
import boxwood.typed.ValueFunctions;
import boxwood.typed.Variable;
import boxwood.typed.Walk;
import boxwood.types.Attribute;
import boxwood.types.Qualifiers;
import boxwood.types.Type;
import boxwood.types.Types;
import boxwood.types.ValueTypes;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Which of the objects that one version copies it could give up instead. */
final class Ownership implements LastReads.Meaning {
  /**
   * C compilers know these by name. After a second return from one, any variable may be read again.
   */
  private static final Set<String> RETURNING_TWICE =
      Set.of(
          "setjmp",
          "_setjmp",
          "sigsetjmp",
          "__sigsetjmp",
          "__builtin_setjmp",
          "vfork",
          "getcontext");

  final Callees callees;
  final Regions regions;
  final Moves moves;

  private final Map<Term, Path> sources = new IdentityHashMap<>();

  /** The variables that the body declares, and destroys quietly. */
  private final Set<Variable> locals = new HashSet<>();

  /** The temporaries that are named again after their construction. */
  private final Set<Variable> renamed = new HashSet<>();

  private final LastReads lastReads;
  private final Map<Term, CallEffects.Whole> calls = new IdentityHashMap<>();
  private boolean returnsTwice;

  Ownership(Callees callees, Regions regions, ValueFunctions functions) {
    this.callees = callees;
    this.regions = regions;
    this.moves = new Moves(callees, functions);
    new Survey().statement(callees.definition.body());
    this.lastReads = new LastReads(callees.definition, this);
  }

  private final class Survey extends Walk {
    private final Set<Variable> built = new HashSet<>();

    @Override
    public void statement(Statement statement) {
      if (statement instanceof Statement.Declare declare
          && declare.variable().storage() == Variable.Storage.AUTOMATIC
          && declare.destructor() != null
          && callees.isQuiet(declare.destructor())) {
        locals.add(declare.variable());
      }
      super.statement(statement);
      if (statement instanceof Statement.Spawn spawn) {
        spawn.operands().forEach(operand -> locals.remove(operand.variable()));
      }
    }

    @Override
    public void term(Term term) {
      if (term instanceof Term.Load(Variable variable) && built.contains(variable)) {
        renamed.add(variable);
      }
      Callees.Copy copy = callees.copyIn(term);
      Path path = copy == null ? null : Path.of(copy.source());
      if (copy != null
          && path != null
          && (locals.contains(path.variable()) || parameter(path.variable()) >= 0)) {
        sources.put(copy.source(), path);
      }
      super.term(term);
      if (term instanceof Term.Temporary held) {
        built.add(held.variable());
      }
    }

    @Override
    public void use(Use use) {
      returnsTwice |=
          use.target() instanceof Routine routine
              && (RETURNING_TWICE.contains(routine.name())
                  || Attribute.has(routine.annotations().attributes(), "returns_twice"));
    }
  }

  @Override
  public Map<Term, Path> sources() {
    return sources;
  }

  @Override
  @Nullable
  public Path overwritten(Term.Call call) {
    return callees.overwrites(call)
            && call.arguments().getFirst() instanceof Term.AddressOf(Type _, Term object)
            && Path.start(object) instanceof Term.Load
            && Moves.isAssignedWhole(callees.typeOf(object))
        ? Path.of(object)
        : null;
  }

  @Override
  public List<Variable> reachedThrough(Variable variable) {
    return regions.reachedThrough(variable);
  }

  private Effects effects() {
    return new Effects(callees, regions, null).remembering(calls);
  }

  /** Negative for a variable that is no parameter. */
  int parameter(Variable variable) {
    return callees.definition.parameters().indexOf(variable);
  }

  /**
   * Why the source of a copy must keep its value, or null if it need not. A parameter is taken to
   * be the callee's to give.
   */
  @Nullable
  Message reasonToKeep(Term source) {
    Path path = Path.of(source);
    if (path == null || !isOwned(source, path) || isInOpaqueType(source)) {
      return (Terms.isLvalue(source) ? Remark.COPY_NOT_OWNED : Remark.COPY_OF_CHOICE).with();
    }
    Term call = Terms.callIn(Path.start(source));
    if (call != null && callees.mayGiveWindow(call)) {
      return Remark.COPY_OF_WINDOW.with();
    }
    Span later = lastReads.readAfter(source);
    if (later != null) {
      return Remark.COPY_READ_AGAIN.with(path.describe(), later.line());
    }
    boolean isReached =
        !regions.isPrivate(path.variable())
            || regions.isWatched(path.variable())
            || (returnsTwice && sources.containsKey(source));
    return isReached ? Remark.COPY_STILL_REACHED.with() : null;
  }

  private boolean isOwned(Term source, Path path) {
    if (Path.start(source) instanceof Term.Temporary held) {
      return held.variable().storage() == Variable.Storage.AUTOMATIC
          && held.destructor() != null
          && callees.isQuiet(held.destructor())
          && !renamed.contains(held.variable());
    }
    return sources.containsKey(source)
        && (locals.contains(path.variable()) || parameter(path.variable()) >= 0);
  }

  private static boolean isInOpaqueType(Term term) {
    return term instanceof Term.Member member
        && (ValueTypes.isOpaque(((Type.Instance) member.object().type().bare()).aggregate())
            || isInOpaqueType(member.object()));
  }

  /**
   * Whether the source of a copy is a whole local variable that nothing needs afterwards, not even
   * to assign to it.
   */
  boolean endsWith(Term source) {
    return source instanceof Term.Load(Variable variable)
        && locals.contains(variable)
        && !lastReads.isReassigned(variable)
        && reasonToKeep(source) == null;
  }

  /**
   * Whether an argument is a value that was moved into the parameter. The source of a copy
   * constructor never is.
   */
  boolean isSpare(Term.Call call, Term argument) {
    return argument instanceof Term.Temporary
        && !(call.use().target().operator() == Operator.CONSTRUCT
            && Types.isCopy(call.use().type(), false))
        && reasonToKeep(argument) == null;
  }

  /**
   * Whether a callee can be given the original of an argument, so that nothing changes it before
   * the call ends.
   */
  boolean canLend(Term.Call call, int index, Term source) {
    if (!Terms.isLvalue(source) || (source.type().qualifiers() & Qualifiers.VOLATILE) != 0) {
      return false;
    }
    Summary summary =
        callees.summary(call.use(), call.arguments().stream().map(callees::typeOf).toList());
    if (!summary.onlyReads(index)) {
      return false;
    }
    BitSet original = effects().place(source);
    var meanwhile = effects();
    List<Term> all = call.arguments();
    (call.leftToRight() ? all.subList(index + 1, all.size()) : all.subList(0, index))
        .forEach(meanwhile::term);
    if (!callees.borrows(call.use())) {
      meanwhile.writes.or(new CallEffects(effects()).writesOfCallee(call));
    }
    return !regions.overlap(original, meanwhile.writes);
  }

  /**
   * The source of the one copy in {@code x = f(x)} that nothing can miss before the assignment,
   * wherever x lies.
   */
  @Nullable
  Term overwrittenSource(Term.Call assignment) {
    Term target = Terms.dereference(assignment.arguments().getFirst());
    var value = new Statement.Evaluate(assignment.at(), assignment.arguments().getLast());
    var found = new ArrayList<Term>();
    Walk.anyTerm(
        value,
        term -> {
          Callees.Copy copy = callees.copiedArgument(term);
          return copy != null
              && SamePlace.is(target, copy.source(), callees, regions)
              && found.add(copy.source());
        });
    if (found.isEmpty()
        || !Moves.isAssignedWhole(callees.typeOf(target))
        || Walk.anyTerm(value, term -> term instanceof Term.Statements)) {
      return null;
    }
    var locating = effects();
    BitSet place = locating.place(target);
    var rest = new Effects(callees, regions, found.getFirst());
    rest.statement(value);
    boolean isSeen =
        rest.reads.get(Summary.OUTSIDE)
            || regions.overlap(rest.reads, place)
            || regions.overlap(rest.writes, place)
            || regions.overlap(rest.writes, locating.reads);
    return isSeen ? null : found.getFirst();
  }

  /** Whether a value can be built in an object while it is being computed. */
  boolean canBuildIn(Term target, Term value) {
    var effects = effects();
    effects.term(value);
    effects.reads.or(effects.writes);
    return target instanceof Term.Load(Variable variable)
        && !regions.overlap(effects.reads, Regions.only(regions.of(variable)));
  }
}
