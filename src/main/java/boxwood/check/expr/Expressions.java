package boxwood.check.expr;

import boxwood.check.generate.Reducers;
import boxwood.check.match.Reading;
import boxwood.check.resolve.Calls;
import boxwood.check.resolve.ExtraReadings;
import boxwood.check.resolve.Members;
import boxwood.check.resolve.NameReadings;
import boxwood.check.resolve.Pruning;
import boxwood.check.resolve.ReadingChooser;
import boxwood.check.resolve.WrittenOrder;
import boxwood.check.scope.Entry;
import boxwood.check.scope.Scope;
import boxwood.check.state.Site;
import boxwood.check.terms.Coercions;
import boxwood.diagnostics.Nullable;
import boxwood.diagnostics.Problem;
import boxwood.diagnostics.Rejection;
import boxwood.diagnostics.Span;
import boxwood.syntax.tree.Expr;
import boxwood.syntax.tree.Operator;
import boxwood.typed.Term;
import boxwood.typed.Terms;
import boxwood.types.Basic;
import boxwood.types.Cost;
import boxwood.types.Enumeration;
import boxwood.types.Keywords;
import boxwood.types.LibraryItem;
import boxwood.types.Type;
import boxwood.types.TypeVariable;
import boxwood.types.Types;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Gives each expression its readings. */
public final class Expressions {

  private final Site site;
  @Nullable private final Reading selected;

  /** The left operand of the {@code |} that is being read. */
  @Nullable private Expr startOfChain;

  public Expressions(Site site) {
    this(site, null);
  }

  /** {@code selected} is the object of the field list being read. */
  public Expressions(Site site, @Nullable Reading selected) {
    this.site = site;
    this.selected = selected;
  }

  public List<Reading> interpret(Expr expr) {
    return interpret(expr, null);
  }

  /** Never empty. The target is what a cast or initializer directly around the expression wants. */
  public List<Reading> interpret(Expr expr, @Nullable Type target) {
    if (site.isC()) {
      return one(CExpressions.check(site, expr, target));
    }
    List<Reading> readings;
    try {
      readings = direct(expr, target);
    } catch (Rejection rejection) {
      throw selected != null ? rejection : new OtherMistakes(site, rejection).in(expr);
    }
    List<Reading> all =
        new ExtraReadings(site, expr.at()).addTo(new Reducers(site, expr.at()).viewed(readings));
    return all == readings || expr instanceof Expr.Name ? all : pruned(expr, all);
  }

  private List<Reading> pruned(Expr expr, List<Reading> readings) {
    return new Pruning(site, expr.at()).require(readings);
  }

  /** The readings of the expression itself, without any that it may also stand for. */
  List<Reading> direct(Expr expr, @Nullable Type target) {
    Span at = expr.at();
    return switch (expr) {
      case Expr.Name name -> new NameReadings(site).readings(at, name.name());
      case Expr.QualifiedName name -> List.of(qualified(name));
      case Expr.IntegerLiteral literal ->
          one(new Term.IntegerConstant(Keywords.basic(at, literal.type()), literal.value()));
      case Expr.PointerLiteral literal ->
          ExtraReadings.asAnyPointer(new Term.IntegerConstant(Basic.SIZE, literal.address()));
      case Expr.CharacterLiteral literal ->
          one(Term.IntegerConstant.of(Keywords.basic(at, literal.type()), literal.value()));
      case Expr.FloatingLiteral literal -> {
        Basic type = Keywords.basic(at, literal.type());
        yield one(
            new Term.FloatingConstant(
                literal.imaginary() ? type.toComplex() : type, literal.spelling()));
      }
      case Expr.StringLiteral literal ->
          one(
              new Term.StringConstant(
                  new Type.Array(
                      Keywords.basic(at, literal.element()), new Type.Constant(literal.length())),
                  literal.spelling()));
      case Expr.Operation operation ->
          operation.operator() == Operator.OR
              ? chain(operation, target)
              : operation(operation, target);
      case Expr.Call call -> call(call, target);
      case Expr.Member member ->
          pruned(expr, new Members(site, at).named(interpret(member.object()), member.name()));
      case Expr.Component component ->
          pruned(
              expr,
              new Members(site, at).component(interpret(component.tuple()), component.index()));
      case Expr.Part part ->
          new Members(site, at)
              .part(direct(part.whole(), null).getFirst(), part.index(), part.count());
      case Expr.Selection selection ->
          pruned(
              expr,
              new TupleExpressions(site, at)
                  .selection(interpret(selection.object()), selection.fields()));
      case Expr.Selected _ -> List.of(Objects.requireNonNull(selected));
      case Expr.Tuple tuple ->
          pruned(expr, new TupleExpressions(site, at).tuple(interpretAll(tuple.components())));
      case Expr.AddressOf address -> addressOf(at, interpret(address.operand()));
      case Expr.LabelAddress address -> labelAddress(address);
      case Expr.Logical logical -> List.of(new Conditionals(site, at).logical(logical));
      case Expr.Conditional conditional ->
          pruned(expr, new Conditionals(site, at).conditional(conditional));
      case Expr.Comma comma -> new Conditionals(site, at).comma(comma);
      case Expr.Cast cast -> new Casts(site, at).cast(cast);
      case Expr.DescriptorCast cast -> new Casts(site, at).descriptorCast(cast);
      case Expr.Listed list -> List.of(new CompoundLiterals(site, at).listed(list, target));
      case Expr.CompoundLiteral literal -> List.of(new CompoundLiterals(site, at).reading(literal));
      case Expr.Measurement measurement -> new Measurements(site, at).measure(measurement);
      case Expr.OffsetOf offset -> one(new Measurements(site, at).offset(offset));
      case Expr.VaArg argument -> List.of(new Builtins(site, at).nextArgument(argument));
      case Expr.TypesCompatible test -> one(new Builtins(site, at).typesCompatible(test));
      case Expr.ComplexPart part -> List.of(new Builtins(site, at).complexPart(part));
      case Expr.Generic generic -> interpret(new Builtins(site, at).associationOf(generic), target);
      case Expr.Spawn _, Expr.StatementExpr _, Expr.Closure _ ->
          site.nested().statementIn(site, expr, target);
      case Expr.Unsupported unsupported -> throw Rejection.unsupported(at, unsupported.construct());
    };
  }

  private static List<Reading> one(Term term) {
    return List.of(Reading.of(term));
  }

  List<List<Reading>> interpretAll(List<Expr> exprs) {
    var all = new ArrayList<List<Reading>>(exprs.size());
    for (Expr expr : exprs) {
      all.add(
          expr instanceof Expr.Listed list
              ? List.of(new CompoundLiterals(site, list.at()).argument(list))
              : interpret(expr));
    }
    return all;
  }

  private List<Reading> call(Expr.Call call, @Nullable Type target) {
    if (!(call.callee() instanceof Expr.Name name)) {
      return new Calls(site, call.at())
          .byValue(interpret(call.callee()), interpretAll(call.arguments()), target);
    }
    Entry local = site.scope().hidingLocal(name.name());
    if (local != null && hidesFunctions(Types.referent(local.type()))) {
      return new Calls(site, call.at())
          .byValue(
              List.of(new NameReadings(site).reading(name.at(), local)),
              interpretAll(call.arguments()),
              target);
    }
    if (name.name().startsWith("_") && site.scope().lookup(name.name()).isEmpty()) {
      List<Reading> generic =
          new Builtins(site, call.at()).call(name.name(), call.arguments(), target);
      if (!generic.isEmpty()) {
        return generic;
      }
    }
    List<List<Reading>> arguments = receiving(Operator.named(name.name()), call.arguments());
    for (int index = 0; index < arguments.size(); index++) {
      if (call.arguments().get(index) instanceof Expr.StringLiteral
          && takesRange(name.name(), index)) {
        arguments.set(index, List.of(withoutFinalNul(arguments.get(index).getFirst())));
      }
    }
    return new Calls(site, call.at()).byName(name.name(), arguments, target);
  }

  /**
   * Any other variable leaves the functions of its name callable, as in {@code auto size =
   * size(v)}.
   */
  private static boolean hidesFunctions(Type variable) {
    return Types.isClosure(variable)
        || Types.isItem(variable, LibraryItem.FUNCTION)
        || Types.functionIn(variable) != null;
  }

  private boolean takesRange(String function, int position) {
    for (Entry entry : site.scope().lookup(function)) {
      Type.Function type = entry.callable();
      if (type != null
          && position < type.parameters().size()
          && type.parameters().get(position) instanceof Type.Reference(TypeVariable variable)
          && variable.isRange()) {
        return true;
      }
    }
    return false;
  }

  /** As a range, a string constant has the same characters that a loop over it visits. */
  private static Reading withoutFinalNul(Reading text) {
    var whole = (Type.Array) text.type().bare();
    long length = ((Type.Constant) Objects.requireNonNull(whole.length())).value();
    Type shorter = new Type.Array(whole.element(), new Type.Constant(length - 1));
    return text.derive(
        shorter,
        true,
        Cost.ZERO,
        term ->
            new Term.Dereference(
                shorter, new Term.Cast(new Type.Pointer(shorter), Terms.addressOf(term))));
  }

  private List<List<Reading>> receiving(@Nullable Operator operator, List<Expr> arguments) {

    List<List<Reading>> all = interpretAll(arguments);
    if (!all.isEmpty() && (operator == Operator.CONSTRUCT || operator == Operator.DESTROY)) {
      all.set(0, Reducers.unviewed(all.getFirst()));
    }
    return all;
  }

  /** {@code stream | a | b}, whose order is settled once, at its last operator. */
  private List<Reading> chain(Expr.Operation link, @Nullable Type target) {
    boolean isLast = link != startOfChain;
    startOfChain = link.operands().getFirst();
    List<Reading> readings = operation(link, target);
    if (!isLast || !(link.operands().getFirst() instanceof Expr.Operation)) {
      return readings;
    }
    var ordered = new ArrayList<Reading>(readings.size());
    for (Reading reading : readings) {
      ordered.add(
          reading.withBuilder(
              outcome -> new WrittenOrder(site, link.at()).ofChain(reading.build(outcome))));
    }
    return ordered;
  }

  private List<Reading> operation(Expr.Operation operation, @Nullable Type target) {
    Span at = operation.at();
    String name = operation.operator().identifier();
    if (operation.operator().isAssignment()
        && operation.operands().getLast() instanceof Expr.Listed list) {
      Reading object =
          new ReadingChooser(site).settle(at, interpret(operation.operands().getFirst()));
      return new Calls(site, at)
          .byName(name, List.of(List.of(object), interpret(list, object.type())), target);
    }
    List<List<Reading>> operands = receiving(operation.operator(), operation.operands());
    if (operation.operator().isComparison()
        && operation.operands().stream().anyMatch(Expr.IntegerLiteral.class::isInstance)) {
      operands.replaceAll(ReadingChooser::withoutJoins);
    }
    Promotions.promoteOperands(operation.operator(), operands);
    if (operation.operator() == Operator.SUBSCRIPT && isOfArray(operands)) {
      return new Calls(site, at).builtIn(Operator.SUBSCRIPT, operands);
    }
    if (operation.operator() != Operator.CONSTRUCT) {
      return new Calls(site, at).byName(name, operands, target);
    }
    // The form x{...} yields its object, which must be evaluated once.
    var effects = new ArrayList<Term>();
    var held = new ArrayDeque<Term>();
    var receivers = new ArrayList<Reading>();
    for (Reading object : operands.getFirst()) {
      receivers.add(
          object.isTuple()
              ? object
              : object.withBuilder(
                  outcome -> {
                    held.add(
                        site.frame().stable(at, Terms.referent(object.build(outcome)), effects));
                    return held.getLast();
                  }));
    }
    operands.set(0, receivers);
    Reading construction =
        new Pruning(site, at).choose(new Calls(site, at).byName(name, operands, null), true);
    if (construction.origin().operands().isEmpty()
        || construction.origin().operands().getFirst().isTuple()) {
      return List.of(construction);
    }
    Type type =
        new Type.Reference(Types.referent(construction.origin().operands().getFirst().type()));
    return List.of(
        construction.derive(
            type,
            false,
            Cost.ZERO,
            call -> {
              effects.add(call);
              return Terms.sequence(
                  effects,
                  Terms.addressOf(
                      new Type.Reference(held.getLast().type().bare()), held.getLast()));
            }));
  }

  /**
   * A function that subscripts a pointer to a container must not capture an array of containers.
   */
  private static boolean isOfArray(List<List<Reading>> operands) {
    return operands.get(0).stream()
            .allMatch(
                base ->
                    Types.referent(base.type()).bare() instanceof Type.Array array
                        && array.element().bare() instanceof Type.Instance)
        && operands.get(1).stream()
            .anyMatch(
                index ->
                    Types.referent(index.type()).bare() instanceof Basic basic
                        && Types.isIntegral(basic));
  }

  private List<Reading> labelAddress(Expr.LabelAddress address) {
    Span at = address.at();
    // Only on a reference can && mean anything else.
    if (site.scope().lookup(address.name().name()).stream()
            .noneMatch(entry -> Types.isReference(entry.type()))
        || site.frame().jumps().hasPlaced(address.name().name())) {
      return one(new Term.LabelAddress(site.frame().jumps().addressOf(at, address.name().name())));
    }
    return addressOf(at, addressOf(at, interpret(address.name())));
  }

  /** On a reference that is an lvalue, this gives the pointer inside it, which can be assigned. */
  private List<Reading> addressOf(Span at, List<Reading> operands) {
    var readings = new ArrayList<Reading>();
    for (Reading operand : operands) {
      if (operand.lvalue()) {
        readings.add(
            operand.derive(
                pointerInside(operand.type(), Types.referenceDepth(operand.type())),
                false,
                Cost.ZERO,
                term -> {
                  if (Terms.isBitField(term)) {
                    throw new Rejection(at, Problem.BIT_FIELD_ADDRESS);
                  }
                  return Terms.addressOf(
                      pointerInside(term.type(), Types.referenceDepth(term.type())),
                      new Coercions(site, at).addressable(term));
                }));
      } else if (Types.isReference(operand.type())) {
        int depth = Types.referenceDepth(operand.type()) - 1;
        readings.add(
            operand.derive(
                pointerInside(operand.type(), depth),
                false,
                Cost.ZERO,
                term -> Terms.cast(pointerInside(term.type(), depth), term)));
      }
    }
    if (readings.isEmpty()) {
      throw new Rejection(at, Problem.ADDRESS_OF_VALUE, at);
    }
    return readings;
  }

  private static Type pointerInside(Type type, int references) {
    Type result = new Type.Pointer(Types.referent(type));
    for (int level = 0; level < references; level++) {
      result = new Type.Reference(result);
    }
    return result;
  }

  /** {@code E.a} */
  private Reading qualified(Expr.QualifiedName name) {
    Type type = site.type(name.type()).bare();
    Scope members =
        type instanceof Enumeration enumeration
            ? site.scope().tags().tagOf(enumeration).members()
            : null;
    List<Entry> found = members == null ? List.of() : members.declaredHere(name.name());
    if (found.isEmpty()) {
      throw new Rejection(name.at(), Problem.NO_ENUMERATOR, type, name.name());
    }
    return new NameReadings(site).reading(name.at(), found.getFirst());
  }
}
