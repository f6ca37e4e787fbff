package boxwood.check.decl;

import boxwood.check.state.Site;
import boxwood.diagnostics.Diagnostic;
import boxwood.diagnostics.Nullable;
import boxwood.diagnostics.Problem;
import boxwood.diagnostics.Rejection;
import boxwood.diagnostics.Remark;
import boxwood.diagnostics.SourceText;
import boxwood.diagnostics.Span;
import boxwood.syntax.tree.Decl;
import boxwood.syntax.tree.ForallSyntax;
import boxwood.syntax.tree.Operand;
import boxwood.syntax.tree.Operator;
import boxwood.syntax.tree.Protocol;
import boxwood.types.Assertion;
import boxwood.types.Basic;
import boxwood.types.Forall;
import boxwood.types.Layout;
import boxwood.types.Substitution;
import boxwood.types.Type;
import boxwood.types.TypeVariable;
import boxwood.types.Types;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** Checks {@code forall} clauses and traits, declaring their variables in the site's scope. */
final class Clauses {
  private final Site site;
  private final List<TypeVariable> variables = new ArrayList<>();
  private final List<Assertion> assertions = new ArrayList<>();
  private final Map<String, List<Type>> asserted = new HashMap<>();
  private final List<Optional<Type>> defaults = new ArrayList<>();

  Clauses(Site site) {
    this.site = site;
  }

  /** The default of each variable checked so far. */
  List<Optional<Type>> defaults() {
    return defaults;
  }

  /** A trait's plain parameters do not imply the four lifetime functions. */
  Forall check(List<ForallSyntax> clauses, boolean ofTrait) {
    for (ForallSyntax clause : clauses) {
      for (ForallSyntax.Parameter parameter : clause.parameters()) {
        addVariable(parameter, ofTrait);
      }
      for (ForallSyntax.Assertion assertion : clause.assertions()) {
        switch (assertion) {
          case ForallSyntax.TraitUse use -> addTrait(use);
          case ForallSyntax.Members members -> addMembers(members.declarations(), null);
        }
      }
    }
    return result();
  }

  private Forall result() {
    return variables.isEmpty() && assertions.isEmpty()
        ? Forall.NONE
        : new Forall(List.copyOf(variables), List.copyOf(assertions));
  }

  Forall trait(List<ForallSyntax> clauses, Decl.Trait trait) {
    check(clauses, true);
    addMembers(trait.members(), trait.name());
    Forall result = result();
    site.reporter().observer().declareTrait(trait.at(), trait.name(), result);
    return result;
  }

  private void addVariable(ForallSyntax.Parameter parameter, boolean ofTrait) {
    TypeVariable variable =
        switch (parameter.kind()) {
          case VALUE, SIZED -> new TypeVariable(parameter.name(), TypeVariable.Kind.OBJECT, true);
          case OBJECT -> new TypeVariable(parameter.name(), TypeVariable.Kind.OBJECT, false);
          case PACK -> new TypeVariable(parameter.name(), TypeVariable.Kind.PACK, true);
          case FUNCTION -> new TypeVariable(parameter.name(), TypeVariable.Kind.FUNCTION, false);
          case DIMENSION -> new TypeVariable(parameter.name(), TypeVariable.Kind.DIMENSION, false);
        };
    defaults.add(
        parameter.defaultType() == null
            ? Optional.empty()
            : Optional.of(new TypeResolver(site).check(parameter.defaultType())));
    variables.add(variable);
    site.reporter().observer().declareTypeVariable(parameter.at(), variable);
    site.scope().declare(variable, parameter.at());
    if (parameter.kind() == ForallSyntax.Kind.VALUE && !ofTrait) {
      Type reference = new Type.Reference(variable);
      imply(parameter.at(), Operator.ASSIGN, variable, List.of(reference, variable));
      imply(parameter.at(), Operator.CONSTRUCT, Basic.VOID, List.of(reference));
      imply(parameter.at(), Operator.CONSTRUCT, Basic.VOID, List.of(reference, variable));
      imply(parameter.at(), Operator.DESTROY, Basic.VOID, List.of(reference));
    }
  }

  private void imply(Span at, Operator operator, Type result, List<Type> parameters) {
    add(new Assertion(at, operator.identifier(), new Type.Function(result, parameters), null));
  }

  private void add(Assertion assertion) {
    List<Type> types = asserted.computeIfAbsent(assertion.name(), _ -> new ArrayList<>());
    if (!types.contains(assertion.type())) {
      types.add(assertion.type());
      assertions.add(assertion);
      site.scope().noteAsserted(assertion.name());
      noteRole(assertion);
    }
  }

  /** Marks the variable that the assertion makes a range or a callable. */
  private static void noteRole(Assertion assertion) {
    boolean iterates = Protocol.ITERATE.is(assertion.name());
    if (!iterates && !assertion.name().equals(Operator.CALL.identifier())) {
      return;
    }
    List<Type> parameters = assertion.witnessType().parameters();
    if (!parameters.isEmpty()
        && parameters.getFirst() instanceof Type.Reference(Type target)
        && target.bare() instanceof TypeVariable variable) {
      if (iterates && parameters.size() == 1) {
        variable.makeRange();
      }
      if (assertion.at().origin() == SourceText.Origin.LIBRARY) {
        variable.admitConst();
      }
    }
  }

  private void addTrait(ForallSyntax.TraitUse use) {
    var arguments = new ArrayList<Type>();
    for (Operand operand : use.arguments()) {
      arguments.add(new TypeResolver(site).argument(operand));
    }
    Forall trait = site.scope().trait(use.name());
    site.reporter().observer().mentionTrait(use.at(), trait);

    if (trait == null) {
      throw new Rejection(
          site.reporter()
              .failedNames()
              .getOrDefault(
                  use.name(), Diagnostic.error(use.at(), Problem.UNKNOWN_TRAIT, use.name())));
    }
    if (arguments.size() != trait.variables().size()) {
      throw new Rejection(
          use.at(),
          Problem.TRAIT_ARGUMENT_COUNT,
          use.name(),
          trait.variables().size(),
          arguments.size());
    }
    for (int index = 0; index < arguments.size(); index++) {
      if (trait.variables().get(index).isSized()
          && arguments.get(index).bare() instanceof TypeVariable variable
          && variable.kind() == TypeVariable.Kind.OBJECT
          && variables.contains(variable)) {
        variable.makeSized();
      }
    }
    Substitution.of(trait.variables(), arguments)
        .applyToAssertions(trait.assertions())
        .forEach(this::add);
  }

  private void addMembers(List<Decl.Declaration> members, @Nullable String trait) {
    var types = new TypeResolver(site);
    for (Decl.Declaration member : members) {
      for (Decl.Declarator declarator : member.declarators()) {
        ForallSyntax own = member.specifiers().forall();
        Type type =
            own == null
                ? types.check(declarator.type())
                : types.polymorphic(declarator.type(), List.of(own));
        String name = Objects.requireNonNullElse(declarator.name(), "");
        Type.Function function = Types.functionIn(type);
        if (function != null) {
          FunctionDeclarations.checkShape(declarator.at(), name, function);
          checkVariadic(declarator.at(), function);
        }
        // The witness of a polymorphic assertion is a pointer to a polymorphic function.
        Type asserted =
            function == null
                ? type
                : function.forall().isEmpty() ? function : new Type.Pointer(function);
        var assertion = new Assertion(declarator.at(), name, asserted, trait);
        site.reporter().observer().declareAssertion(declarator, assertion);
        add(assertion);
      }
    }
  }

  /** A variadic witness is called as it is, with no adapter to pass values by address. */
  private void checkVariadic(Span at, Type.Function function) {
    if (function.variadic()
        && (isPolymorphicValue(function.result())
            || function.parameters().stream().anyMatch(Clauses::isPolymorphicValue))) {
      site.reporter()
          .report(Diagnostic.error(at, Problem.VARIADIC_ASSERTION).withHint(Remark.TAKE_VA_LIST));
    }
  }

  private static boolean isPolymorphicValue(Type type) {
    return Types.mentionsVariable(type) && Layout.of(type) == null;
  }
}
