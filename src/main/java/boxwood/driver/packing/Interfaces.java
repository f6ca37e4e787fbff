package boxwood.driver.packing;

import java.lang.classfile.Attributes;
import java.lang.classfile.ClassModel;
import java.lang.classfile.CodeElement;
import java.lang.classfile.MethodModel;
import java.lang.classfile.Opcode;
import java.lang.classfile.instruction.InvokeInstruction;
import java.lang.classfile.instruction.TypeCheckInstruction;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.reflect.AccessFlag;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What need not be looked up in an interface at run time. The fast JIT compiler has no profiles, so
 * it searches a class's interfaces for each such call and cast.
 */
final class Interfaces {
  private final Set<String> names = new HashSet<>();

  /** How many classes declare a method of this name and type. */
  private final Map<String, Integer> declarations = new HashMap<>();

  private final Set<String> defaults = new HashSet<>();

  Interfaces(List<ClassModel> classes) {
    for (ClassModel model : classes) {
      for (MethodModel method : model.methods()) {
        declarations.merge(signature(method), 1, Integer::sum);
      }
      if (model.flags().has(AccessFlag.INTERFACE)) {
        names.add(model.thisClass().asInternalName());
      }
    }
    for (ClassModel model : classes) {
      for (MethodModel method : model.methods()) {
        if (isFinalDefault(model, method)) {
          defaults.add(model.thisClass().asInternalName() + "." + signature(method));
        }
      }
    }
  }

  private static String signature(MethodModel method) {
    return method.methodName().stringValue() + method.methodType().stringValue();
  }

  /** Whether it is a default method of a sealed interface, and nothing overrides it. */
  boolean isFinalDefault(ClassModel model, MethodModel method) {
    return model.flags().has(AccessFlag.INTERFACE)
        && model.findAttribute(Attributes.permittedSubclasses()).isPresent()
        && method.code().isPresent()
        && method.flags().has(AccessFlag.PUBLIC)
        && !method.flags().has(AccessFlag.STATIC)
        && declarations.getOrDefault(signature(method), 0) == 1;
  }

  boolean callsFinalDefault(CodeElement element) {
    return element instanceof InvokeInstruction call
        && call.opcode() == Opcode.INVOKEINTERFACE
        && defaults.contains(call.owner().asInternalName() + "." + call.name() + call.type());
  }

  /** The type of such a method's static twin. */
  static MethodTypeDesc withReceiver(ClassDesc owner, MethodTypeDesc type) {
    return type.insertParameterTypes(0, owner);
  }

  /** The verifier needs no cast to an interface, and a call through one checks its receiver. */
  boolean isNeedlessCast(CodeElement element) {
    return element instanceof TypeCheckInstruction cast
        && cast.opcode() == Opcode.CHECKCAST
        && (names.contains(cast.type().asInternalName())
            || cast.type().name().equalsString("java/util/List"));
  }
}
