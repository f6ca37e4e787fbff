package boxwood.check.decl;

import boxwood.check.expr.Initializations;
import boxwood.check.match.Reading;
import boxwood.check.resolve.Calls;
import boxwood.check.resolve.ReadingChooser;
import boxwood.check.scope.Entry;
import boxwood.check.scope.Scope;
import boxwood.check.scope.Signature;
import boxwood.check.state.CLinkage;
import boxwood.check.state.Site;
import boxwood.check.terms.GeneratedRoutine;
import boxwood.diagnostics.Diagnostic;
import boxwood.diagnostics.Problem;
import boxwood.diagnostics.Rejection;
import boxwood.diagnostics.Remark;
import boxwood.diagnostics.SourceText;
import boxwood.diagnostics.Span;
import boxwood.syntax.tree.AttributeSyntax;
import boxwood.syntax.tree.Decl;
import boxwood.syntax.tree.Expr;
import boxwood.syntax.tree.Init;
import boxwood.syntax.tree.Operand;
import boxwood.syntax.tree.TypeSyntax;
import boxwood.typed.Linkage;
import boxwood.typed.Routine;
import boxwood.typed.Statement;
import boxwood.typed.Term;
import boxwood.typed.Terms;
import boxwood.typed.Use;
import boxwood.typed.Variable;
import boxwood.types.Basic;
import boxwood.types.Qualifiers;
import boxwood.types.Type;
import boxwood.types.TypeNames;
import boxwood.types.Types;
import boxwood.types.Unifier;
import java.util.List;
import java.util.Objects;

/** Declares one variable, or merges it with an earlier declaration, and defines it. */
public final class ObjectDeclarations {
  private final Site site;
  private final Specifiers specifiers;
  private final Decl.Declarator declarator;
  private final Span at;
  private final String name;

  ObjectDeclarations(Site site, Specifiers specifiers, Decl.Declarator declarator) {
    this.site = site;
    this.specifiers = specifiers;
    this.declarator = declarator;
    this.at = declarator.at();
    this.name = Objects.requireNonNullElse(declarator.name(), "anonymous");
  }

  public static Rejection conflict(Span at, Entry earlier, Problem problem, Object... data) {
    return new Rejection(
        Diagnostic.error(at, problem, data)
            .withNote(
                Objects.requireNonNullElse(earlier.definition(), earlier.at()),
                Remark.EARLIER_DECLARATION));
  }

  static void claimDefinition(Entry entry, Span at) {
    if (entry.definition() != null) {
      throw conflict(at, entry, Problem.DEFINED_TWICE, entry);
    }
    entry.define(at);
  }

  /** Names with C linkage are not mangled, so they cannot overload one another. */
  static void requireSingleCName(Scope scope, Entry entry, Linkage linkage) {
    if (linkage != Linkage.C || entry.at().origin() == SourceText.Origin.SYSTEM) {
      return;
    }
    for (Entry other : scope.declaredHere(entry.name())) {
      if ((other.symbolOrNull() instanceof Routine routine && routine.linkage() == Linkage.C)
          || (other.symbolOrNull() instanceof Variable variable
              && variable.linkage() == Linkage.C)) {
        throw conflict(entry.at(), other, Problem.C_NAME_CONFLICT, entry, other);
      }
    }
  }

  public void declare(Type type) {
    if (site.isC()) {
      declareInC(type);
    } else {
      declareInCforall(type);
    }
  }

  private void declareInC(Type type) {
    CLinkage names = site.shared().cLinkage();
    boolean atFileScope = site.frame().routine() == null;
    boolean isExtern = specifiers.has(Decl.Storage.EXTERN);
    Entry entry = CNames.declare(site, Entry.written(variable(type)), atFileScope || isExtern);
    var variable = (Variable) entry.symbol();
    annotate(variable);
    site.reporter().observer().declareObject(at, entry, !isExtern);
    if (declarator.initializer() != null || (!atFileScope && !isExtern)) {
      claimDefinition(entry, at);
      names.setTentative(variable, false);
      define(variable);
    } else if (!isExtern && entry.definition() == null) {
      names.setTentative(variable, true);
    }
  }

  private void declareInCforall(Type written) {
    boolean isTable = Declarations.specifierOf(declarator.type()) instanceof TypeSyntax.Vtable;
    Type type = isTable ? Types.qualify(written, Qualifiers.CONST) : written;
    boolean isDefinition = !specifiers.has(Decl.Storage.EXTERN) || declarator.initializer() != null;
    // Each instance of a generic exception has a table of its own, which must outlive the call.
    Entry fresh =
        Entry.written(
            isTable && isDefinition && Types.mentionsVariable(type)
                ? site.frame().local(at, name, new Type.Reference(type))
                : variable(type));
    Entry earlier = declarator.name() == null ? null : site.scope().redeclared(fresh);
    Entry entry =
        earlier != null && earlier.kind() == Entry.Kind.WRITTEN ? merge(earlier, type) : fresh;
    var variable = (Variable) entry.symbol();
    annotate(variable);
    site.reporter().observer().declareObject(at, entry, isDefinition);
    if (entry == fresh && site.frame().routine() == null) {
      requireSingleCName(site.scope(), entry, variable.linkage());
    }
    // A variable is not seen in its own initializer, unless the name could mean nothing else.
    boolean isNew = entry == fresh && declarator.name() != null;
    if (variable.owner() != null && Declarations.isAuto(InferredTypes.core(declarator.type()))) {
      entry.hideEveryType();
    }
    boolean early =
        isNew && (declarator.initializer() == null || site.scope().lookup(name).isEmpty());
    if (early) {
      site.scope().declare(entry);
    }
    try {
      if (declarator.style() == Decl.InitStyle.DELETED) {
        claimDefinition(entry, at);
        entry.delete(Remark.DELETED_HERE);
      } else if (isDefinition && !isRepeatedTentative(entry, variable)) {
        claimDefinition(entry, at);
        define(variable);
      }
    } finally {
      if (isNew && !early) {
        site.scope().declare(entry);
      }
    }
  }

  private void annotate(Variable variable) {
    variable
        .annotations()
        .add(new Attributes(site).check(specifiers.attributes()), declarator.asmLabel());
    Attributes.addVisibility(at, variable.linkage(), variable.annotations());
  }

  private boolean isRepeatedTentative(Entry entry, Variable variable) {
    return entry.definition() != null
        && variable.linkage() == Linkage.C
        && declarator.initializer() == null;
  }

  private Variable variable(Type type) {
    Routine owner = site.frame().routine();
    boolean external =
        specifiers.has(Decl.Storage.EXTERN)
            || (owner == null
                && !specifiers.has(Decl.Storage.STATIC)
                && !specifiers.has(Decl.Storage.CONSTEXPR)
                && declarator.name() != null);
    if (external && owner != null && !site.isC()) {
      var probe = new Signature(name, type);
      for (Entry entry : site.atFileScope().scope().lookup(name)) {
        if (entry.symbolOrNull() instanceof Variable global && entry.signature().equals(probe)) {
          return global;
        }
      }
    }
    Variable.Storage storage = Variable.Storage.AUTOMATIC;
    if (specifiers.has(Decl.Storage.THREAD_LOCAL)) {
      storage = Variable.Storage.THREAD;
    } else if (external || owner == null || specifiers.has(Decl.Storage.STATIC)) {
      storage = Variable.Storage.STATIC;
    }
    return new Variable(
        at,
        name,
        type,
        storage,
        external ? specifiers.externalLinkage(at) : Linkage.INTERNAL,
        external ? null : owner);
  }

  private Entry merge(Entry earlier, Type type) {
    if (!(earlier.symbol() instanceof Variable known)) {
      throw conflict(at, earlier, Problem.NOT_A_VARIABLE_BEFORE, name);
    }
    if (!Unifier.same(known.type(), type) && earlier.definition() == null) {
      throw conflict(
          at, earlier, Problem.TOO_ALIKE_TO_OVERLOAD, TypeNames.declaration(type, name), earlier);
    }
    if (!Types.isComplete(known.type())) {
      known.completeType(type);
    }
    return earlier;
  }

  private void define(Variable variable) {
    if (Declarations.specifierOf(declarator.type()) instanceof TypeSyntax.Vtable table) {
      new ExceptionTypes(site)
          .defineTable(
              variable, new TypeResolver(site).check(table.exception()), declarator.initializer());
      return;
    }
    if (declarator.initializer() instanceof Init.Single(Span _, Expr.Spawn spawn)
        && site.frame().routine() != null) {
      site.nested().spawnInto(site, variable, spawn);
      return;
    }
    if (specifiers.has(Decl.Storage.CONSTEXPR)) {
      new Initializations(site, at).defineConstexpr(variable, declarator.initializer());
      return;
    }
    new Initializations(site, at)
        .define(variable, declarator.initializer(), declarator.style() == Decl.InitStyle.PLAIN);
    AttributeSyntax cleanup = Attributes.find(specifiers.attributes(), "cleanup");
    if (cleanup != null && variable.storage() == Variable.Storage.AUTOMATIC) {
      cleanUp(variable, cleanup);
    }
  }

  private void cleanUp(Variable variable, AttributeSyntax attribute) {
    if (attribute.arguments().size() != 1
        || !(attribute.arguments().getFirst() instanceof Operand.OfExpr(Span place, Expr expr))
        || !(expr instanceof Expr.Name function)) {
      throw new Rejection(attribute.at(), Problem.BAD_CLEANUP);
    }
    var synthesis =
        new GeneratedRoutine(
            site,
            at,
            "cleanup",
            new Type.Function(Basic.VOID, List.of(new Type.Pointer(variable.type()))));
    synthesis.define(
        (body, parameters) ->
            GeneratedRoutine.finishWith(
                body,
                at,
                new ReadingChooser(body)
                    .discarded(
                        place,
                        new Calls(body, place)
                            .byName(
                                function.name(),
                                List.of(List.of(Reading.of(parameters.getFirst()))),
                                null))));
    // As a member of nothing, an array would be cleaned up element by element.
    Term object = new Term.Load(variable);
    if (variable.type().bare() instanceof Type.Array) {
      object = Terms.dereference(Terms.addressOf(new Type.Pointer(Basic.CHAR), object));
    }
    site.frame().emit(new Statement.Cleanup(at, object, new Use(synthesis.routine()), false));
    site.frame().jumps().guard(at, "'" + name + "'");
  }
}
