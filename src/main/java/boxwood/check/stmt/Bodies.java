package boxwood.check.stmt;

import boxwood.check.decl.Attributes;
import boxwood.check.decl.Declarations;
import boxwood.check.decl.ObjectDeclarations;
import boxwood.check.decl.TypeResolver;
import boxwood.check.expr.Initializations;
import boxwood.check.generate.ActiveLifetimes;
import boxwood.check.generate.HiddenCode;
import boxwood.check.generate.MemberLifetimes;
import boxwood.check.generate.MonitorEntry;
import boxwood.check.resolve.LifetimeCalls;
import boxwood.check.scope.Entry;
import boxwood.check.state.Frame;
import boxwood.check.state.Jumps;
import boxwood.check.state.MemberTracker;
import boxwood.check.state.OpenClosure;
import boxwood.check.state.ResumePoints;
import boxwood.check.state.Site;
import boxwood.check.terms.CConversions;
import boxwood.diagnostics.Nullable;
import boxwood.diagnostics.Outcome;
import boxwood.diagnostics.Problem;
import boxwood.diagnostics.Rejection;
import boxwood.diagnostics.Span;
import boxwood.diagnostics.Warning;
import boxwood.flow.Completion;
import boxwood.syntax.tree.Decl;
import boxwood.syntax.tree.TypeSyntax;
import boxwood.typed.Assumption;
import boxwood.typed.Initializer;
import boxwood.typed.Label;
import boxwood.typed.Routine;
import boxwood.typed.Statement;
import boxwood.typed.Term;
import boxwood.typed.Terms;
import boxwood.typed.Variable;
import boxwood.types.Conversions;
import boxwood.types.Forall;
import boxwood.types.Type;
import boxwood.types.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Checks the body of one written function. */
public final class Bodies {
  private final Site site;
  private final Routine routine;
  private Type.Function type;
  private final List<Statement> conversions = new ArrayList<>();

  /** {@code outer} is where the function is declared, and {@code type} its type there. */
  public Bodies(Site outer, Routine routine, Type.Function type) {
    this.site = outer.inside(routine, type);
    this.routine = routine;
    this.type = type;
  }

  /** The first parameter is the closure, and is not written. */
  void check(OpenClosure closure, Decl.FunctionDefinition definition) {
    site.frame().setClosure(closure);
    check(definition);
  }

  public void check(Decl.FunctionDefinition definition) {
    Decl.Declarator declarator = definition.header().declarators().getFirst();
    var written = (TypeSyntax.Function) declarator.type();
    Frame frame = site.frame();
    frame.setDefinition(declarator.at());
    List<Assumption> assumptions = site.scope().assume(type.forall());
    if (!Types.isVoid(type.result()) && !Types.isComplete(type.result())) {
      throw new Rejection(declarator.at(), Problem.INCOMPLETE_RESULT, type.result());
    }
    OpenClosure closure = frame.closure();
    List<Variable> parameters =
        parameters(
            written, type.parameters().subList(closure == null ? 0 : 1, type.parameters().size()));
    MemberTracker tracker = MemberTracker.of(routine.name(), type, parameters);
    frame.track(tracker);
    ResumePoints suspensions = Suspensions.of(site, routine, parameters);
    frame.setSuspensions(suspensions);
    var epilogue = new Jumps.Target("done");
    if (tracker != null) {
      frame.setEpilogue(epilogue);
    }
    Span at = declarator.at();
    int errors = site.reporter().errorCount();
    Statement.Block inner =
        frame.block(
            () -> {
              site.reporter().attempt(() -> enterMonitors(at, written, parameters));
              frame.emit(
                  frame
                      .forks()
                      .region(
                          at, () -> frame.block(() -> emitBody(definition, written.resultName()))));
            });
    List<Statement> ending = frame.collect(() -> Statements.placeIfUsed(site, at, epilogue));
    frame.jumps().verify(site.reporter());
    frame.track(null);
    if (closure != null) {
      parameters.addFirst(closure.receiver());
      type =
          new Type.Function(Forall.NONE, frame.result().type(), type.parameters(), type.variadic());
      routine.givePrototype(type);
    }
    if (frame.hasNestedFunction() && !site.isC()) {
      new Escapes(site, routine).statement(inner);
    }
    if (site.reporter().errorCount() > errors) {
      // The paths through what is left of the body tell nothing.
      return;
    }
    Statement.Block body =
        frame.block(
            () -> {
              if (suspensions != null) {
                frame.emit(suspensions.dispatch(at));
              }
              if (tracker == null) {
                frame.emit(inner.statements().size() == 1 ? inner.statements().getFirst() : inner);
              } else {
                var whole = new ArrayList<>(ending);
                whole.addFirst(inner);
                emitWithMembers(
                    at,
                    definition.body().at().last(),
                    tracker,
                    new Statement.Block(whole),
                    epilogue.label());
              }
            });
    body =
        body.statements().size() == 1
                && body.statements().getFirst() instanceof Statement.Block only
            ? only
            : body;
    body = withoutFallingOff(definition.body().at().last(), body);
    List<Type> parameterTypes =
        parameters.stream().map(parameter -> Types.unqualified(parameter.type())).toList();
    routine.define(
        new Routine.Definition(
            at,
            new Type.Function(type.forall(), type.result(), parameterTypes, type.variadic()),
            parameters,
            assumptions,
            frame.result(),
            body));
  }

  /** The caller destroys the result even if it does not use it, so one is built by default. */
  private Statement.Block withoutFallingOff(Span end, Statement.Block body) {
    if (site.isC()
        || Types.isVoid(type.result())
        || new LifetimeCalls(site, end).isPlain(type.result())
        || !Completion.mayReachEnd(body)) {
      return body;
    }
    site.reporter().warn(end, Warning.MAY_NOT_RETURN, type.result());
    return site.frame()
        .block(
            () -> {
              site.frame().emit(body);
              Term result = new Term.Load(site.frame().result());
              Outcome<Term> built =
                  Outcome.trial(() -> new LifetimeCalls(site, end).construct(result, List.of()));
              if (built.holds()) {
                site.frame().emit(new Statement.ReturnConstructed(end, built.orReject(), null));
              } else {
                new HiddenCode(site, end)
                    .abort(
                        "the function '"
                            + routine.name()
                            + "' has ended without returning a value");
              }
            });
  }

  private void emitWithMembers(
      Span at, Span end, MemberTracker tracker, Statement.Block written, Label exit) {
    var activeTypes = new ActiveLifetimes(site, at);
    var members = new MemberLifetimes(site, at, tracker, written);
    if (!tracker.constructs()) {
      activeTypes.emitDispatch(tracker.object());
    }
    members.emitPrologue();
    site.frame().emit(members.body());
    members.emitEnding(end, exit);
    if (tracker.constructs() && ActiveLifetimes.hasEpilogue(tracker.object().type())) {
      members.emitUnlessDelegated(() -> activeTypes.emitEpilogue(tracker.object()));
    }
  }

  private void enterMonitors(Span at, TypeSyntax.Function written, List<Variable> parameters) {
    var objects = new ArrayList<Term>();
    for (int index = 0; index < parameters.size(); index++) {
      if (written.parameters().get(index).isMutex()) {
        objects.add(Terms.referent(new Term.Load(parameters.get(index))));
      }
    }
    if (!objects.isEmpty()) {
      new MonitorEntry(site, at).emitEntry(routine.name(), objects);
    }
  }

  private void emitBody(Decl.FunctionDefinition definition, @Nullable String resultName) {
    conversions.forEach(site.frame()::emit);
    Site inner =
        definition.with().isEmpty() ? site : new WithClauses(site).open(definition.with(), true);
    if (resultName != null && !Types.isVoid(type.result())) {
      Variable result = site.frame().local(routine.at(), resultName, type.result());
      new Initializations(inner, routine.at()).define(result, null, false);
      inner.scope().declare(Entry.written(result));
    }
    new Statements(inner).checkAll(definition.body().statements());
  }

  private List<Variable> parameters(TypeSyntax.Function written, List<Type> types) {
    var parameters = new ArrayList<Variable>();
    for (int index = 0; index < types.size(); index++) {
      TypeSyntax.Parameter parameter = written.parameters().get(index);
      Type declared = types.get(index);
      // Read again for its qualifiers, and so that a length names the real parameters.
      Type own =
          definesType(parameter.type())
              ? declared
              : new TypeResolver(site).forParameters().parameter(parameter);
      if (!Types.isComplete(declared)) {
        throw new Rejection(parameter.at(), Problem.INCOMPLETE_PARAMETER, declared);
      }
      Type chosen = Types.isVariablyModified(own) ? own : Types.qualify(declared, own.qualifiers());
      Variable variable =
          site.frame()
              .local(
                  parameter.at(), Objects.requireNonNullElse(parameter.name(), "unnamed"), chosen);
      variable.annotations().add(new Attributes(site).check(parameter.attributes()), null);
      if (parameter.name() == null) {
        variable.annotations().allowUnused();
      }
      parameters.add(variable);
      if (site.isC()
          && CConversions.isScalar(own)
          && !Conversions.canAlias(own, declared)
          && !Types.isVariablyModified(own)) {
        declare(narrowed(variable, own));
      } else if (parameter.name() != null) {
        declare(variable);
      }
    }
    return parameters;
  }

  /** An old-style definition may declare a parameter narrower than its prototype passes it. */
  private Variable narrowed(Variable passed, Type own) {
    Variable variable = site.frame().local(passed.at(), passed.name(), own);
    conversions.add(
        new Statement.Declare(
            variable,
            new Initializer.Whole(Terms.cast(own, new Term.Load(passed))),
            List.of(),
            null));
    return variable;
  }

  private void declare(Variable parameter) {
    Entry entry = Entry.written(parameter);
    Entry earlier = site.scope().redeclared(entry);
    if (earlier != null && earlier.kind() == Entry.Kind.WRITTEN) {
      site.reporter()
          .report(
              ObjectDeclarations.conflict(parameter.at(), earlier, Problem.DEFINED_TWICE, entry)
                  .diagnostic());
    }
    entry.define(parameter.at());
    if (site.frame().closure() != null) {
      entry.hideEveryType();
    }
    site.scope().declare(entry);
  }

  private static boolean definesType(TypeSyntax type) {
    return switch (Declarations.specifierOf(type)) {
      case TypeSyntax.Aggregate aggregate -> aggregate.members() != null;
      case TypeSyntax.Enumeration enumeration -> enumeration.items() != null;
      case TypeSyntax.Pointer pointer -> definesType(pointer.target());
      case TypeSyntax.Reference reference -> definesType(reference.target());
      case TypeSyntax.Array array -> definesType(array.element());
      default -> false;
    };
  }
}
