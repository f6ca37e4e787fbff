package boxwood.driver.packing;

import static java.lang.constant.ConstantDescs.CD_Object;
import static java.lang.constant.ConstantDescs.CD_void;
import static java.lang.constant.ConstantDescs.INIT_NAME;

import java.lang.classfile.CodeBuilder;
import java.lang.classfile.CodeElement;
import java.lang.classfile.TypeKind;
import java.lang.classfile.instruction.InvokeDynamicInstruction;
import java.lang.constant.ClassDesc;
import java.lang.constant.ConstantDesc;
import java.lang.constant.DirectMethodHandleDesc;
import java.lang.constant.DirectMethodHandleDesc.Kind;
import java.lang.constant.MethodTypeDesc;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A lambda or a method reference, as javac describes it to {@link
 * java.lang.invoke.LambdaMetafactory#metafactory}.
 *
 * @param maker takes what it captures, and returns its interface
 * @param erased the type of the interface's method
 * @param exact the same, with the type arguments of this use
 */
record Lambda(
    MethodTypeDesc maker,
    String method,
    MethodTypeDesc erased,
    MethodTypeDesc exact,
    DirectMethodHandleDesc target) {
  private static final Map<ClassDesc, ClassDesc> BOXES =
      Map.of(
          ClassDesc.ofDescriptor("Z"), ClassDesc.of("java.lang.Boolean"),
          ClassDesc.ofDescriptor("I"), ClassDesc.of("java.lang.Integer"),
          ClassDesc.ofDescriptor("J"), ClassDesc.of("java.lang.Long"));

  /** Nothing for any other element, or if a number changes its type: the JVM links those. */
  static Optional<Lambda> of(CodeElement element) {
    if (!(element instanceof InvokeDynamicInstruction call)
        || !call.bootstrapMethod().methodName().equals("metafactory")) {
      return Optional.empty();
    }
    List<ConstantDesc> facts = call.bootstrapArgs();
    var lambda =
        new Lambda(
            call.typeSymbol(),
            call.name().stringValue(),
            (MethodTypeDesc) facts.get(0),
            (MethodTypeDesc) facts.get(2),
            (DirectMethodHandleDesc) facts.get(1));
    return lambda.isPlain() ? Optional.of(lambda) : Optional.empty();
  }

  private boolean isPlain() {
    MethodTypeDesc wanted = target.invocationType();
    for (int index = 0; index < wanted.parameterCount(); index++) {
      int own = index - maker.parameterCount();
      ClassDesc given = own < 0 ? maker.parameterType(index) : exact.parameterType(own);
      if (!converts(given, wanted.parameterType(index))) {
        return false;
      }
    }
    return target.kind() != Kind.SPECIAL
        && target.kind() != Kind.INTERFACE_SPECIAL
        && (exact.returnType().equals(CD_void)
            || converts(wanted.returnType(), exact.returnType()));
  }

  private static boolean converts(ClassDesc from, ClassDesc to) {
    if (from.isPrimitive()) {
      return to.isPrimitive() ? from.equals(to) : to.equals(BOXES.get(from));
    }
    return !to.isPrimitive() || from.equals(BOXES.get(to));
  }

  /** Emits the interface's method, for an object of the holder, which has the captures. */
  void emitCall(CodeBuilder code, ClassDesc holder) {
    MethodTypeDesc wanted = target.invocationType();
    if (target.kind() == Kind.CONSTRUCTOR) {
      code.new_(target.owner()).dup();
    }
    for (int index = 0; index < maker.parameterCount(); index++) {
      Capture capture = Capture.of(maker, index);
      code.aload(0).getfield(holder, capture.name(), capture.type());
      convert(code, capture.type(), wanted.parameterType(index));
    }
    for (int index = 0; index < erased.parameterCount(); index++) {
      ClassDesc given = erased.parameterType(index);
      code.loadLocal(TypeKind.from(given), code.parameterSlot(index));
      convert(code, given, wanted.parameterType(maker.parameterCount() + index));
    }
    invokeTarget(code);
    if (!erased.returnType().equals(CD_void)) {
      convert(code, wanted.returnType(), erased.returnType());
    }
    code.return_(TypeKind.from(erased.returnType()));
  }

  private void invokeTarget(CodeBuilder code) {
    ClassDesc owner = target.owner();
    String name = target.methodName();
    MethodTypeDesc type = MethodTypeDesc.ofDescriptor(target.lookupDescriptor());
    switch (target.kind()) {
      case CONSTRUCTOR -> code.invokespecial(owner, INIT_NAME, type);
      case VIRTUAL -> code.invokevirtual(owner, name, type);
      case INTERFACE_VIRTUAL -> code.invokeinterface(owner, name, type);
      default -> code.invokestatic(owner, name, type, target.isOwnerInterface());
    }
  }

  private static void convert(CodeBuilder code, ClassDesc from, ClassDesc to) {
    if (from.equals(to)) {
      return;
    }
    if (from.isPrimitive()) {
      ClassDesc box = BOXES.get(from);
      code.invokestatic(box, "valueOf", MethodTypeDesc.of(box, from));
    } else if (to.isPrimitive()) {
      ClassDesc box = BOXES.get(to);
      code.checkcast(box).invokevirtual(box, to.displayName() + "Value", MethodTypeDesc.of(to));
    } else if (!to.equals(CD_Object)) {
      code.checkcast(to);
    }
  }
}
