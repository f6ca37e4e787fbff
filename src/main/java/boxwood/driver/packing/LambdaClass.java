package boxwood.driver.packing;

import static java.lang.classfile.ClassFile.ACC_FINAL;
import static java.lang.classfile.ClassFile.ACC_PRIVATE;
import static java.lang.classfile.ClassFile.ACC_PUBLIC;
import static java.lang.classfile.ClassFile.ACC_STATIC;
import static java.lang.classfile.ClassFile.ACC_SYNTHETIC;
import static java.lang.constant.ConstantDescs.CD_Object;
import static java.lang.constant.ConstantDescs.CD_int;
import static java.lang.constant.ConstantDescs.INIT_NAME;
import static java.lang.constant.ConstantDescs.MTD_void;

import java.lang.classfile.ClassBuilder;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Label;
import java.lang.classfile.TypeKind;
import java.lang.classfile.attribute.NestHostAttribute;
import java.lang.classfile.instruction.SwitchCase;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;

/**
 * One plain class for all the lambdas of one interface in one source file. An object has a number
 * that says which it is. The class joins the file's nest, so it may call private methods.
 */
final class LambdaClass {
  private static final String NUMBER = "number";
  private static final String MAKE = "make";

  private final ClassDesc host;
  private final ClassDesc face;
  private final ClassDesc name;
  private final List<Lambda> lambdas = new ArrayList<>();

  LambdaClass(ClassDesc host, ClassDesc face) {
    this.host = host;
    this.face = face;
    name = host.nested("$" + face.displayName());
  }

  ClassDesc name() {
    return name;
  }

  void add(Lambda lambda) {
    if (!lambdas.contains(lambda)) {
      lambdas.add(lambda);
    }
  }

  /** Emits what turns the captures on the stack into the lambda's object. */
  void emitMaking(CodeBuilder code, Lambda lambda) {
    code.loadConstant(lambdas.indexOf(lambda)).invokestatic(name, MAKE, makerOf(lambda));
  }

  private MethodTypeDesc makerOf(Lambda lambda) {
    var parameters = new ArrayList<ClassDesc>();
    capturesOf(lambda).forEach(capture -> parameters.add(capture.type()));
    parameters.add(CD_int);
    return MethodTypeDesc.of(face, parameters);
  }

  private static List<Capture> capturesOf(Lambda lambda) {
    var captures = new ArrayList<Capture>();
    for (int index = 0; index < lambda.maker().parameterCount(); index++) {
      captures.add(Capture.of(lambda.maker(), index));
    }
    return captures;
  }

  void build(ClassBuilder builder) {
    builder.withFlags(ACC_FINAL | ACC_SYNTHETIC).withInterfaceSymbols(face);
    builder.with(NestHostAttribute.of(host));
    builder.withField(NUMBER, CD_int, ACC_PRIVATE);
    lambdas.stream()
        .flatMap(lambda -> capturesOf(lambda).stream())
        .distinct()
        .forEach(capture -> builder.withField(capture.name(), capture.type(), ACC_PRIVATE));
    builder.withMethodBody(
        INIT_NAME,
        MTD_void,
        ACC_PRIVATE,
        code -> code.aload(0).invokespecial(CD_Object, INIT_NAME, MTD_void).return_());
    var makers = new LinkedHashSet<MethodTypeDesc>();
    for (Lambda lambda : lambdas) {
      if (makers.add(makerOf(lambda))) {
        builder.withMethodBody(
            MAKE, makerOf(lambda), ACC_STATIC, code -> make(code, capturesOf(lambda)));
      }
    }
    Lambda first = lambdas.getFirst();
    builder.withMethodBody(first.method(), first.erased(), ACC_PUBLIC, this::dispatch);
  }

  private void make(CodeBuilder code, List<Capture> captures) {
    code.new_(name).dup().invokespecial(name, INIT_NAME, MTD_void);
    for (int index = 0; index < captures.size(); index++) {
      Capture capture = captures.get(index);
      code.dup().loadLocal(TypeKind.from(capture.type()), code.parameterSlot(index));
      code.putfield(name, capture.name(), capture.type());
    }
    code.dup().iload(code.parameterSlot(captures.size())).putfield(name, NUMBER, CD_int).areturn();
  }

  private void dispatch(CodeBuilder code) {
    var cases = new ArrayList<SwitchCase>();
    for (int number = 0; number < lambdas.size(); number++) {
      cases.add(SwitchCase.of(number, code.newLabel()));
    }
    Label first = cases.getFirst().target();
    if (cases.size() > 1) {
      code.aload(0).getfield(name, NUMBER, CD_int).tableswitch(first, cases);
    }
    for (SwitchCase each : cases) {
      code.labelBinding(each.target());
      lambdas.get(each.caseValue()).emitCall(code, name);
    }
  }
}
