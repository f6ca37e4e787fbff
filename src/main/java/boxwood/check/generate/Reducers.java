package boxwood.check.generate;

import boxwood.check.match.Reading;
import boxwood.check.resolve.AssertionSolver;
import boxwood.check.resolve.NameReadings;
import boxwood.check.resolve.WitnessUses;
import boxwood.check.scope.Key;
import boxwood.check.scope.ReducerCallbacks;
import boxwood.check.scope.Satisfaction;
import boxwood.check.scope.Tag;
import boxwood.check.scope.Unmet;
import boxwood.check.scope.Witness;
import boxwood.check.state.Site;
import boxwood.check.terms.Coercions;
import boxwood.diagnostics.Diagnostic;
import boxwood.diagnostics.Nullable;
import boxwood.diagnostics.Problem;
import boxwood.diagnostics.Rejection;
import boxwood.diagnostics.Span;
import boxwood.syntax.tree.Expr;
import boxwood.syntax.tree.TypeSyntax;
import boxwood.typed.Constants;
import boxwood.typed.Term;
import boxwood.typed.Terms;
import boxwood.typed.Use;
import boxwood.types.Aggregate;
import boxwood.types.Assertion;
import boxwood.types.Basic;
import boxwood.types.Conversions;
import boxwood.types.Cost;
import boxwood.types.Field;
import boxwood.types.Forall;
import boxwood.types.Qualifiers;
import boxwood.types.Type;
import boxwood.types.TypeNames;
import boxwood.types.TypeVariable;
import boxwood.types.Types;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;

/**
 * Reducer types. Each pair of callbacks gives a generic struct whose only field is the leftmost
 * view; an expression of that type stands for the current strand's view.
 */
public final class Reducers {

  private final Site site;
  private final Span at;

  public Reducers(Site site, Span at) {
    this.site = site;
    this.at = at;
  }

  public static Term leftmost(Term reducer) {
    return Terms.member(
        reducer, ((Type.Instance) reducer.type().bare()).aggregate().fields().getFirst());
  }

  public Type type(Type view, TypeSyntax.Reducer syntax) {
    String defect = defectOf(view);
    if (defect != null) {
      throw new Rejection(at, Problem.BAD_REDUCER_VIEW, defect, view);
    }
    var callbacks =
        new ReducerCallbacks(
            syntax.identity().name(),
            syntax.reduce().name(),
            fixed(syntax.identity(), view, 1),
            fixed(syntax.reduce(), view, 2));
    return new Type.Instance(
        site.scope().tags().reducerKinds().computeIfAbsent(callbacks, this::declare),
        List.of(view));
  }

  @Nullable
  private static String defectOf(Type view) {
    if ((Types.innermostElement(view).qualifiers() & (Qualifiers.CONST | Qualifiers.VOLATILE))
        != 0) {
      return "const or volatile";
    }
    if (!Types.isComplete(view) || Types.isReference(view)) {
      return Types.isReference(view) ? "a reference" : "incomplete";
    }
    if (Types.isVariablyModified(view)) {
      return "of variable length";
    }
    return Types.holdsReducer(view) ? "a reducer, or hold one" : null;
  }

  private static Type.Function callbackType(Type view, int parameters) {
    return new Type.Function(Basic.VOID, Collections.nCopies(parameters, new Type.Pointer(view)));
  }

  /** Null if the callback takes pointers to the view's own type. */
  @Nullable
  private Use fixed(Expr.Name name, Type view, int parameters) {
    if (site.scope().lookup(name.name()).isEmpty()) {
      throw new NameReadings(site).undeclared(name.at(), name.name());
    }
    Witness untyped = find(name.name(), Basic.VOID, parameters);
    Witness found = untyped != null ? untyped : find(name.name(), view, parameters);
    if (found != null) {
      site.reporter().observer().mention(name.at(), found.entry(), null);
    }
    if (untyped != null) {
      return WitnessUses.of(untyped, site, name.at());
    }
    if (found == null && !Types.mentionsVariable(view)) {
      if (site.scope().lookup(name.name()).stream()
          .anyMatch(entry -> !entry.clause().assertions().isEmpty())) {
        Unmet unmet = Objects.requireNonNull(solve(name.name(), view, parameters).unmet());
        throw new Rejection(
            Diagnostic.error(name.at(), Problem.UNMET_ASSERTION, name.at(), unmet.summary())
                .withNotes(unmet.notes()));
      }
      throw new Rejection(
          name.at(),
          Problem.BAD_REDUCER_CALLBACK,
          TypeNames.declaration(callbackType(Basic.VOID, parameters), name.name()));
    }
    return null;
  }

  @Nullable
  private Witness find(String name, Type view, int parameters) {
    return solve(name, view, parameters).witness();
  }

  private Satisfaction solve(String name, Type view, int parameters) {
    site.scope().noteAsserted(name);
    return new AssertionSolver(site, at)
        .solve(new Assertion(at, name, callbackType(view, parameters), null));
  }

  private Aggregate declare(ReducerCallbacks callbacks) {
    var view = new TypeVariable("T", TypeVariable.Kind.OBJECT, true);
    String name = "cilk_reducer(" + callbacks.identityName() + ", " + callbacks.reduceName() + ")";
    var aggregate =
        new Aggregate(at, name, false, false, null, new Forall(List.of(view), List.of()));
    aggregate.complete(List.of(new Field(at, "leftmost$", view, 0, -1, List.of())), List.of(), 0);
    aggregate.makeReducer();
    site.scope().tags().register(aggregate, new Tag(aggregate, callbacks));
    site.scope().tags().customCopiedHeads().add(Key.Head.of(aggregate.self()));
    return aggregate;
  }

  private ReducerCallbacks callbacksOf(Term reducer) {
    return Objects.requireNonNull(
        site.scope().tags().tagOf(((Type.Instance) reducer.type().bare()).aggregate()).callbacks());
  }

  Term identity(Term reducer) {
    return callback(
        reducer, callbacksOf(reducer).identity(), callbacksOf(reducer).identityName(), 1);
  }

  Term reduce(Term reducer) {
    return callback(reducer, callbacksOf(reducer).reduce(), callbacksOf(reducer).reduceName(), 2);
  }

  private Term callback(Term reducer, @Nullable Use known, String name, int parameters) {
    Type view = Types.viewOf(reducer.type());
    Use use = known;
    if (use == null) {
      Witness witness = find(name, view, parameters);
      if (witness == null) {
        throw new Rejection(
            at,
            Problem.MISSING_REDUCER_CALLBACK,
            TypeNames.declaration(callbackType(view, parameters), name));
      }
      use = WitnessUses.of(witness, site, at);
    }
    Term address = new Term.FunctionAddress(new Type.Pointer(use.type()), use);
    return known != null
        ? address
        : new Term.Cast(new Type.Pointer(callbackType(Basic.VOID, parameters)), address);
  }

  /** The current strand's view of a reducer, an lvalue. */
  public Term view(Term reducer) {
    Term storage = Terms.addressOf(leftmost(new Coercions(site, at).addressable(reducer)));
    return Terms.dereference(
        new Term.View(storage.type(), storage, identity(reducer), reduce(reducer)));
  }

  /** Replaces each reducer by its view. The reducer itself remains for a context that needs it. */
  public List<Reading> viewed(List<Reading> readings) {
    if (site.scope().tags().reducerKinds().isEmpty()) {
      return readings;
    }
    var all = new ArrayList<Reading>();
    for (Reading reading : readings) {
      Type type = Types.referent(reading.type());
      if (Types.isReducer(type)) {
        all.add(
            reading.derive(
                Terms.memberType(Types.viewOf(type), type),
                true,
                Cost.ZERO,
                term -> view(Terms.referent(term))));
      }
      all.add(
          Types.isReducer(type)
              ? reading.derive(
                  reading.type(), reading.lvalue(), Conversions.LAST_RESORT, term -> term)
              : reading);
    }
    return all.size() == readings.size() ? readings : all;
  }

  /** The readings that are reducers themselves, if there are any. */
  public static List<Reading> unviewed(List<Reading> readings) {
    List<Reading> reducers =
        readings.stream()
            .filter(reading -> Types.isReducer(Types.referent(reading.type())))
            .toList();
    return reducers.isEmpty() ? readings : reducers;
  }

  /** Makes the reducer's storage, which must hold a value, the leftmost view. */
  public Term register(Term reducer) {
    Type view = Types.viewOf(reducer.type());
    return runtime(
        "__boxwood_reducer_register",
        List.of(
            key(reducer),
            Constants.measure(view, false),
            Constants.measure(view, true),
            identity(reducer),
            reduce(reducer)));
  }

  Term unregister(Term reducer) {
    return runtime("__boxwood_reducer_unregister", List.of(key(reducer)));
  }

  /** Gives raw storage the identity value. */
  public Term reset(Term reducer) {
    return new Term.IndirectCall(at, Basic.VOID, identity(reducer), List.of(key(reducer)));
  }

  private static Term key(Term reducer) {
    return Terms.addressOf(Types.VOID_POINTER, leftmost(reducer));
  }

  private Term runtime(String name, List<Term> arguments) {
    return site.shared().runtimeCall(at, Basic.VOID, name, arguments);
  }
}
