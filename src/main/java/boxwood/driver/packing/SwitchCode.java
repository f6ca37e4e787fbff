package boxwood.driver.packing;

import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Label;
import java.lang.classfile.instruction.InvokeDynamicInstruction;
import java.lang.constant.ClassDesc;
import java.lang.constant.ConstantDesc;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** Plain bytecode for {@link java.lang.runtime.SwitchBootstraps#typeSwitch}. */
final class SwitchCode {
  private static final int VALUE = 0;
  private static final int RESTART = 1;

  private SwitchCode() {}

  /** Nothing if a label is a constant: those switches are rare, and are left to the JVM. */
  static Optional<Consumer<CodeBuilder>> of(InvokeDynamicInstruction call) {
    List<ConstantDesc> labels = call.bootstrapArgs();
    boolean onTypes =
        call.name().equalsString("typeSwitch")
            && !call.typeSymbol().parameterType(VALUE).isPrimitive()
            && labels.stream()
                .allMatch(label -> label instanceof ClassDesc type && !type.isPrimitive());
    return onTypes ? Optional.of(code -> firstMatch(code, labels)) : Optional.empty();
  }

  /** Returns the index of the first label from RESTART on that VALUE matches, or -1 for null. */
  private static void firstMatch(CodeBuilder code, List<ConstantDesc> labels) {
    Label present = code.newLabel();
    code.aload(VALUE).ifnonnull(present).iconst_m1().ireturn().labelBinding(present);
    for (int index = 0; index < labels.size(); index++) {
      Label next = code.newLabel();
      code.aload(VALUE).instanceOf((ClassDesc) labels.get(index)).ifeq(next);
      code.iload(RESTART).loadConstant(index).if_icmpgt(next);
      code.loadConstant(index).ireturn().labelBinding(next);
    }
    code.loadConstant(labels.size()).ireturn();
  }
}
