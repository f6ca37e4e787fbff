package boxwood.check.decl;

import boxwood.check.expr.ExpressionTerms;
import boxwood.check.scope.Scope;
import boxwood.check.scope.TypeParameters;
import boxwood.check.state.Site;
import boxwood.diagnostics.Diagnostic;
import boxwood.diagnostics.Nullable;
import boxwood.diagnostics.Outcome;
import boxwood.diagnostics.Problem;
import boxwood.diagnostics.Rejection;
import boxwood.diagnostics.SourceText;
import boxwood.diagnostics.Span;
import boxwood.diagnostics.Warning;
import boxwood.syntax.tree.AttributeSyntax;
import boxwood.syntax.tree.Decl;
import boxwood.syntax.tree.Init;
import boxwood.syntax.tree.TypeSyntax;
import boxwood.typed.Statement;
import boxwood.types.Attribute;
import boxwood.types.Enumeration;
import boxwood.types.Forall;
import boxwood.types.Type;
import boxwood.types.TypeVariable;
import boxwood.types.Unifier;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Sorts declarations into their kinds, carrying on after any that is refused. */
public final class Declarations {
  /**
   * The clause of a {@code forall} block, checked once for all the functions that add nothing to
   * it.
   */
  private record SharedClause(Site site, Forall clause) {}

  private final Site site;
  private final Specifiers around;
  @Nullable private SharedClause shared;

  /** The pragmas that are about the next declaration. */
  private final List<AttributeSyntax> leading = new ArrayList<>(0);

  public Declarations(Site site) {
    this(site, site.isC() ? Specifiers.NONE.withLinkage(true) : Specifiers.NONE);
  }

  private Declarations(Site site, Specifiers around) {
    this.site = site;
    this.around = around;
  }

  public void declareAll(List<Decl> declarations) {
    var receives = new ActorLookahead(site, declarations);
    for (Decl declaration : declarations) {
      try {
        for (Decl prototype : receives.before(declaration)) {
          declare(prototype);
        }
        declare(declaration);
      } catch (Rejection rejection) {
        // What a C header declares is an error only for a program that uses it.
        if (declaration.at().origin() != SourceText.Origin.SYSTEM
            || site.frame().routine() != null
            || declaration instanceof Decl.StaticAssert) {
          site.reporter().report(rejection);
        }
        noteFailure(declaration, rejection.diagnostic());
      }
    }
  }

  void noteFailure(Decl declaration, Diagnostic cause) {
    Map<String, Diagnostic> failed = site.reporter().failedNames();
    switch (declaration) {
      case Decl.FunctionDefinition definition -> noteFailure(definition.header(), cause);
      case Decl.Trait trait -> failed.put(trait.name(), cause);
      case Decl.Broken broken -> broken.names().forEach(name -> failed.put(name, cause));
      case Decl.Declaration plain -> {
        for (Decl.Declarator declarator : plain.declarators()) {
          // A variable whose initializer is refused is declared all the same.
          if (declarator.name() != null
              && !site.scope().hasDeclared(declarator.name(), declarator.at())) {
            failed.put(declarator.name(), cause);
          }
        }
        if (specifierOf(plain.base()) instanceof TypeSyntax.Aggregate aggregate
            && aggregate.name() != null) {
          failed.put(aggregate.name(), cause);
        }
      }
      default -> {}
    }
  }

  private void declare(Decl decl) {
    switch (decl) {
      case Decl.Declaration declaration -> declaration(declaration, null);
      case Decl.FunctionDefinition definition -> declaration(definition.header(), definition);
      case Decl.Trait trait -> trait(trait);
      case Decl.Linkage block ->
          new Declarations(site, around.withLinkage(block.isC())).declareAll(block.declarations());
      case Decl.Distribution block ->
          new Declarations(site, around.with(block.specifiers())).declareAll(block.declarations());
      case Decl.StaticAssert assertion -> staticAssert(assertion);
      case Decl.Asm asm ->
          site.frame().emit(new Statement.Verbatim(asm.at(), "__asm__(" + asm.text() + ");"));
      case Decl.Directive(Span at) when Directives.leadsFunction(at) ->
          leading.add(new AttributeSyntax(at, Attribute.PRAGMA, List.of()));
      case Decl.Directive(Span at) -> new Directives(site).alone(at);
      case Decl.Broken broken -> throw new Rejection(broken.error());
      case Decl.Unsupported unsupported ->
          throw Rejection.unsupported(unsupported.at(), unsupported.construct());
    }
  }

  private void staticAssert(Decl.StaticAssert assertion) {
    if (new ExpressionTerms(site).constant(assertion.condition()).signum() == 0) {
      throw assertion.message() == null
          ? new Rejection(assertion.at(), Problem.STATIC_ASSERTION)
          : new Rejection(assertion.at(), Problem.STATIC_ASSERTION_WITH_TEXT, assertion.message());
    }
  }

  private void trait(Decl.Trait trait) {
    if (trait.oldForm()) {
      site.reporter().warn(trait.at(), Warning.OLD_TRAIT_SYNTAX, trait.name());
    }
    var clauses = new ArrayList<>(around.clauses());
    clauses.add(trait.forall());
    site.scope()
        .declareTrait(
            trait.name(),
            new Clauses(site.in(site.scope().child(Scope.Kind.CLAUSE))).trait(clauses, trait));
  }

  /** The type specifier under any qualifiers and attributes. */
  public static TypeSyntax specifierOf(TypeSyntax type) {
    return switch (type) {
      case TypeSyntax.Qualified qualified -> specifierOf(qualified.type());
      case TypeSyntax.Attributed attributed -> specifierOf(attributed.type());
      default -> type;
    };
  }

  private void declaration(
      Decl.Declaration declaration, @Nullable Decl.FunctionDefinition definition) {
    Specifiers specifiers =
        around.with(declaration.specifiers()).withAttributes(List.copyOf(leading));
    leading.clear();
    TypeSyntax specifier = specifierOf(declaration.base());
    var types = new TypeResolver(site);
    if (specifier instanceof TypeSyntax.Aggregate aggregate
        && aggregate.members() == null
        && declaration.declarators().isEmpty()
        && aggregate.arguments() == null) {
      if (aggregate.kind() == TypeSyntax.AggregateKind.EXCEPTION
          && !site.scope().tags().permittedChildren().containsKey(aggregate.name())) {
        // With no body to come, it has no members.
        new Aggregates(site)
            .check(
                new TypeSyntax.Aggregate(
                    aggregate.at(),
                    aggregate.kind(),
                    aggregate.name(),
                    aggregate.forall(),
                    List.of(),
                    null,
                    aggregate.attributes(),
                    List.of()),
                around.clauses());
      } else {
        new Aggregates(site).declare(aggregate, specifiers.clauses());
      }
      return;
    }
    if (specifier instanceof TypeSyntax.Aggregate aggregate && aggregate.members() != null) {
      Type type =
          new Aggregates(site).check(aggregate, definition == null ? around.clauses() : List.of());
      boolean isTemplate =
          aggregate.arguments() == null
              && (aggregate.forall() != null
                  || (definition == null && !around.clauses().isEmpty()));
      if (isTemplate && !declaration.declarators().isEmpty()) {
        throw new Rejection(
            declaration.declarators().getFirst().at(), Problem.GENERIC_WITHOUT_ARGUMENTS);
      }
      types = types.knowing(specifier, type);
    } else if (specifier instanceof TypeSyntax.Enumeration
        || (specifiers.clauses().isEmpty()
            && !isAuto(specifier)
            && !isPolymorphicTypedef(declaration))) {
      types = types.knowing(specifier, types.check(specifier));
    }
    TypeResolver resolver = types;
    Rejection first = null;
    for (Decl.Declarator declarator : declaration.declarators()) {
      Runnable step =
          () ->
              declarator(
                  declarator,
                  specifiers.withAttributes(declarator.attributes()),
                  resolver,
                  declaration.specifiers().forall() != null,
                  definition);
      if (first == null) {
        first = Outcome.refusal(step).orElse(null);
      } else {
        first.alsoCheck(step);
      }
    }
    if (first != null) {
      throw first;
    }
  }

  private static boolean isPolymorphicTypedef(Decl.Declaration declaration) {
    return !declaration.declarators().isEmpty()
        && declaration.declarators().getFirst().type() instanceof TypeSyntax.Polymorphic;
  }

  static boolean isAuto(TypeSyntax specifier) {
    return specifier instanceof TypeSyntax.Basic basic
        && basic.keyword() == TypeSyntax.Keyword.AUTO;
  }

  private void declarator(
      Decl.Declarator declarator,
      Specifiers specifiers,
      TypeResolver types,
      boolean hasOwnClause,
      @Nullable Decl.FunctionDefinition definition) {
    if (specifiers.has(Decl.Storage.TYPEDEF) && hasOwnClause) {
      Site inner = site.in(site.scope().child(Scope.Kind.CLAUSE));
      var clauses = new Clauses(inner);
      List<TypeVariable> variables = clauses.check(specifiers.clauses(), false).variables();
      typedef(declarator, types.at(inner).check(declarator.type()));
      site.scope()
          .parameterize(
              Objects.requireNonNullElse(declarator.name(), ""),
              new TypeParameters(variables, clauses.defaults()));
      return;
    }
    if (specifiers.has(Decl.Storage.TYPEDEF)) {
      typedef(
          declarator,
          new Attributes(site)
              .forTypeName(types.check(declarator.type()), specifiers.attributes()));
      return;
    }
    Type type;
    if (hasOwnClause) {
      type = types.polymorphic(declarator.type(), specifiers.clauses());
    } else if (!specifiers.clauses().isEmpty()
        && declarator.type() instanceof TypeSyntax.Function) {
      SharedClause clause = sharedClause();
      type =
          TypeResolver.withClause(
              declarator.at(), types.at(clause.site).check(declarator.type()), clause.clause);
    } else if (isAuto(InferredTypes.core(declarator.type()))
        && declarator.initializer() instanceof Init.Single initializer) {
      site.reporter().observer().infer(declarator.at());
      type =
          types
              .knowing(
                  InferredTypes.core(declarator.type()),
                  InferredTypes.of(site, declarator.type(), initializer.value()))
              .check(declarator.type());
    } else {
      type = types.check(declarator.type());
    }
    if (type.bare() instanceof Type.Function function) {
      new FunctionDeclarations(site, specifiers, declarator).declare(function, definition);
    } else {
      new ObjectDeclarations(site, specifiers, declarator)
          .declare(new Attributes(site).adjust(type, specifiers.attributes()));
    }
  }

  private SharedClause sharedClause() {
    if (shared == null) {
      Site inner = site.in(site.scope().child(Scope.Kind.CLAUSE));
      shared = new SharedClause(inner, new Clauses(inner).check(around.clauses(), false));
    }
    return shared;
  }

  private void typedef(Decl.Declarator declarator, Type type) {
    String name = Objects.requireNonNullElse(declarator.name(), "");
    Type earlier = site.scope().typeHere(name);
    if (earlier != null
        && !earlier.equals(type)
        && !(site.isC() && Unifier.same(earlier, type))
        && declarator.at().origin() != SourceText.Origin.SYSTEM) {
      throw new Rejection(declarator.at(), Problem.TYPEDEF_CONFLICT, name, earlier);
    }
    if (type.bare() instanceof Type.Instance instance) {
      instance.aggregate().nameIfAnonymous(name);
    } else if (type.bare() instanceof Enumeration enumeration) {
      enumeration.nameIfAnonymous(name);
    }
    site.reporter().observer().declareTypedef(declarator.at(), site.scope(), name, type);
    if (earlier == null) {
      site.scope().declareType(name, type);
    }
  }
}
