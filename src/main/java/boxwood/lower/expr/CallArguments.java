package boxwood.lower.expr;

import boxwood.diagnostics.Nullable;
import boxwood.emit.CBasic;
import boxwood.emit.CConstant;
import boxwood.emit.CExpr;
import boxwood.emit.CStmt;
import boxwood.emit.CType;
import boxwood.emit.Name;
import boxwood.lower.build.Local;
import boxwood.lower.build.Operands;
import boxwood.lower.function.Body;
import boxwood.lower.objects.Argument;
import boxwood.lower.objects.Measures;
import boxwood.lower.objects.ObjectCode;
import boxwood.lower.objects.Places;
import boxwood.lower.objects.Witnesses;
import boxwood.lower.represent.Erasure;
import boxwood.lower.represent.Shapes;
import boxwood.lower.specialize.Resolved;
import boxwood.syntax.tree.Operator;
import boxwood.typed.Routine;
import boxwood.typed.Term;
import boxwood.typed.Terms;
import boxwood.typed.Variable;
import boxwood.types.Basic;
import boxwood.types.Type;
import boxwood.types.Types;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/** Evaluates the arguments of calls, from right to left unless a call says otherwise. */
public final class CallArguments {
  /** Builtins that look at their arguments without evaluating them. */
  private static final Set<String> UNEVALUATING =
      Set.of("__builtin_constant_p", "__builtin_object_size", "__builtin_dynamic_object_size");

  private final Body body;
  private final ObjectCode objects;
  private final ExpressionCode expressions;

  /** Variables that stand for the temporaries of a spawned call. */
  private final Set<Variable> parameterObjects = new HashSet<>(0);

  CallArguments(ExpressionCode expressions) {
    this.body = expressions.body;
    this.objects = expressions.objects;
    this.expressions = expressions;
  }

  void passAsItself(Variable variable) {
    parameterObjects.add(variable);
  }

  /** The result, which is {@code destination} if there is one. */
  CExpr direct(Term.Call call, @Nullable Argument destination) {
    body.blame(call.at());
    Resolved target = body.resolve(call.use());
    var type = (Type.Function) body.version.apply((Type) call.use().type());
    if (target instanceof Resolved.Known known
        && known.routine().role() == Routine.Role.BUILTIN
        && isSpecial(known.routine())) {
      return objects.invocations.deliver(
          builtin(known.name(), call.arguments(), type.result()), type.result(), destination);
    }
    if (Views.isUnregistration(call)) {
      return expressions.views.unregister(call.arguments().getFirst());
    }
    boolean copies = Witnesses.isCopyConstructor(target) && call.arguments().size() == 2;
    if (copies && target instanceof Resolved.Assumed) {
      List<Argument> arguments = evaluate(call.arguments(), true);
      boolean temporary = call.arguments().get(1) instanceof Term.Temporary;
      objects.witnesses.copyConstruct(target, arguments.get(0), arguments.get(1), temporary);
      return CConstant.NOTHING;
    }
    boolean alone = leavesArgumentsAlone(target);
    List<Term> terms = call.arguments();
    List<Argument> arguments =
        copies && !alone ? evaluateCopy(terms) : call.ordered(inTurn(call.ordered(terms), alone));
    body.blame(call.at());
    return objects.invocations.invoke(target, type.result(), arguments, destination);
  }

  /** A reducer is known by its address, so a source that holds one is never passed as an image. */
  private List<Argument> evaluateCopy(List<Term> terms) {
    Type type = body.typeOf(terms.get(1));
    boolean holdsReducer = Types.holdsReducer(type);
    if (holdsReducer || !body.erasure.isDynamic(type) || terms.get(1) instanceof Term.Temporary) {
      return evaluate(terms, holdsReducer);
    }
    List<Argument> shared = evaluate(terms, true);
    return List.of(
        shared.getFirst(),
        new Argument(type, sharedIf(Shapes.REDUCER, shared.get(1).value(), type), true));
  }

  /** The object itself if its shape has the flag, and otherwise an image. */
  private CExpr sharedIf(long flag, CExpr object, Type type) {
    if (!body.erasure.isDynamic(type)) {
      return object;
    }
    Name source = Name.variable("source");
    body.code.add(new CStmt.Declare(CBasic.ADDRESS, source, objects.places.untyped(object, type)));
    CExpr flagged =
        new CExpr.Binary("&", objects.measures.of(type).shape(), Measures.unsigned(flag));
    CExpr image = objects.places.scratch(type.bare());
    body.code.add(
        new CStmt.If(
            new CExpr.Prefix("!", flagged),
            body.code.nested(
                () -> {
                  objects.places.store(image, type, source.dereference());
                  body.code.assign(source, image.address());
                })));
    return source.dereference();
  }

  /** A generated constructor only passes images of its parameters on, so it needs none itself. */
  private static boolean leavesArgumentsAlone(Resolved target) {
    return target.isTrivial()
        || (target instanceof Resolved.Known known
            && known.routine().role() != Routine.Role.WRITTEN
            && known.operator() == Operator.CONSTRUCT);
  }

  CExpr indirect(Term.IndirectCall call, @Nullable Argument destination) {
    var terms = new ArrayList<>(call.arguments());
    terms.addFirst(call.pointer());
    List<Argument> operands = evaluate(terms, false);
    body.blame(call.at());
    var function =
        (Type.Function) Objects.requireNonNull(Types.targetOf(operands.getFirst().type())).bare();
    return objects.pointers.call(
        operands.getFirst(), function, operands.subList(1, operands.size()), destination);
  }

  private List<Argument> evaluate(List<Term> terms, boolean shared) {
    return inTurn(terms.reversed(), shared).reversed();
  }

  /** With {@code shared}, an argument that travels by address is passed without an image. */
  private List<Argument> inTurn(List<Term> terms, boolean shared) {
    var operands = new Operands(body.code);
    var types = new ArrayList<Type>();
    var modes = new ArrayList<Mode>();
    for (Term whole : terms) {
      Term term = expressions.terms.last(whole);
      Type type = body.typeOf(term);
      Mode mode =
          isForwardedPack(term) && body.erasure.travelsByAddress(type)
              ? Mode.PACK
              : modeOf(term, type, shared);
      switch (mode) {
        case VALUE ->
            operands.add(
                expressions.terms.value(term),
                isArgumentPack(term) ? null : expressions.terms.holderType(term));
        case OBJECT -> operands.add(expressions.terms.value(term), null);
        case IMAGE -> operands.add(expressions.terms.throughObject(term), null);
        case PACK ->
            operands.add(sharedIf(Shapes.PINNED, expressions.terms.value(term), type), null);
        case SHARED ->
            operands.add(
                objects.places.addressOf(expressions.terms.value(term), type),
                body.types.pointerTo(type));
      }
      types.add(mode == Mode.IMAGE ? type.bare() : type);
      modes.add(mode);
    }
    List<CExpr> values = operands.finish();
    var arguments = new ArrayList<Argument>();
    for (int index = 0; index < values.size(); index++) {
      Type type = types.get(index);
      CExpr value =
          modes.get(index) == Mode.SHARED
              ? objects.places.follow(values.get(index), type)
              : values.get(index);
      arguments.add(new Argument(type, value, modes.get(index) != Mode.VALUE));
    }
    return arguments;
  }

  private enum Mode {
    VALUE,
    OBJECT,
    IMAGE,
    SHARED,
    /** Nothing copies a pack's objects, so their owner must find them as the callee leaves them. */
    PACK
  }

  private static boolean isForwardedPack(Term term) {
    return Types.isPack(term.type()) && Terms.isLvalue(term);
  }

  private Mode modeOf(Term term, Type type, boolean shared) {
    if (term instanceof Term.Temporary
        || Erasure.isVaListArray(type)
        || (term instanceof Term.Load(Variable variable)
            && (variable.isForwarded() || parameterObjects.contains(variable)))) {
      return Mode.OBJECT;
    }
    if (!body.erasure.travelsByAddress(type)) {
      return Mode.VALUE;
    }
    return shared || term instanceof Term.Lent ? Mode.SHARED : Mode.IMAGE;
  }

  /** It stands for all the caller's variable arguments, and only as an argument. */
  private static boolean isArgumentPack(Term term) {
    String name =
        term instanceof Term.Call call
            ? call.use().target().name()
            : term instanceof Term.Builtin builtin ? builtin.name() : "";
    return name.equals("__builtin_va_arg_pack");
  }

  private static boolean isSpecial(Routine builtin) {
    return builtin.name().equals("__builtin_va_start")
        || UNEVALUATING.contains(builtin.name())
        || !builtin.type().forall().isEmpty();
  }

  /**
   * A type-generic builtin learns the size of an object from the type of a pointer, so that is not
   * erased.
   */
  private CExpr typed(Argument operand) {
    CExpr value = objects.invocations.variable(operand);
    Type target = Types.targetOf(operand.type());
    if (target == null || !Erasure.isErased(target)) {
      return value;
    }
    return body.erasure.isDynamic(target) ? value : value.as(body.types.of(target).pointer());
  }

  /** An outlined part has no variable arguments, so it copies a list that its function starts. */
  private CExpr startFromRoot(CExpr list) {
    Body root = body.root();
    Local started =
        root.code.inPrologue(
            () -> {
              Name name = Name.variable("arguments");
              CType type = root.types.of(Basic.VA_LIST);
              root.code.add(new CStmt.Declare(type, name, null));
              root.code.evaluate(Places.builtin("va_start", name, root.lastParameter()));
              return root.code.local(name, type);
            });
    body.code.evaluate(Places.builtin("va_copy", list, body.code.read(started)));
    return CConstant.NOTHING;
  }

  /** A builtin that gets its arguments as they stand. */
  public CExpr builtin(String name, List<Term> terms, Type result) {
    var arguments = new ArrayList<CExpr>();
    if (name.equals("__builtin_va_start")) {
      if (body.root() != body) {
        return startFromRoot(expressions.terms.value(terms.getFirst()));
      }
      arguments.add(expressions.terms.value(terms.getFirst()));
      arguments.add(body.lastParameter());
    } else if (name.equals("__builtin_convertvector") || name.equals("__builtin_bit_cast")) {
      arguments.add(expressions.terms.value(terms.getFirst()));
      arguments.add(
          name.endsWith("vector") ? 1 : 0, new CExpr.TypeOperand(body.types.ofValue(result)));
    } else if (UNEVALUATING.contains(name)) {
      for (Term term : terms) {
        CExpr simple = body.code.constant(() -> expressions.terms.value(term));
        // A call is neither constant nor a pointer into a known object.
        arguments.add(simple != null ? simple : Places.builtin("return_address", CConstant.ZERO));
      }
    } else {

      for (Argument operand : evaluate(terms, true)) {
        arguments.add(typed(operand));
      }
    }
    var call = new CExpr.Call(Name.exact(name, true), arguments);
    if (Types.isVoid(result)) {
      body.code.evaluate(call);
      return CConstant.NOTHING;
    }
    CType type = body.types.ofValue(result);
    return type instanceof CType.Pointer ? call.as(type) : call;
  }
}
