package boxwood.driver.packing;

import static java.lang.constant.ConstantDescs.CD_Boolean;
import static java.lang.constant.ConstantDescs.CD_Double;
import static java.lang.constant.ConstantDescs.CD_Float;
import static java.lang.constant.ConstantDescs.CD_Integer;
import static java.lang.constant.ConstantDescs.CD_Long;
import static java.lang.constant.ConstantDescs.CD_Object;
import static java.lang.constant.ConstantDescs.CD_boolean;
import static java.lang.constant.ConstantDescs.CD_int;

import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Label;
import java.lang.classfile.instruction.InvokeDynamicInstruction;
import java.lang.constant.ClassDesc;
import java.lang.constant.DirectMethodHandleDesc;
import java.lang.constant.MethodTypeDesc;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** Plain bytecode for a record's {@code equals} and {@code hashCode}, with the JDK's results. */
record RecordCode(ClassDesc owner, List<Field> fields) {
  private static final ClassDesc OBJECTS = ClassDesc.of("java.util.Objects");

  record Field(String name, ClassDesc type) {
    /** The class whose static methods compare and hash this field. */
    ClassDesc helper() {
      return switch (type.descriptorString()) {
        case "Z" -> CD_Boolean;
        case "B", "C", "S", "I" -> CD_Integer;
        case "J" -> CD_Long;
        case "F" -> CD_Float;
        case "D" -> CD_Double;
        default -> OBJECTS;
      };
    }

    ClassDesc helperParameter() {
      if (!type.isPrimitive()) {
        return CD_Object;
      }
      return helper().equals(CD_Integer) ? CD_int : type;
    }
  }

  static Optional<Consumer<CodeBuilder>> of(InvokeDynamicInstruction call) {
    // The bootstrap arguments are the class, the joined names, and then a getter for each field.
    List<Field> fields =
        call.bootstrapArgs().stream()
            .skip(2)
            .map(DirectMethodHandleDesc.class::cast)
            .map(getter -> new Field(getter.methodName(), getter.invocationType().returnType()))
            .toList();
    var record = new RecordCode(call.typeSymbol().parameterType(0), fields);
    return switch (call.name().stringValue()) {
      case "equals" -> Optional.of(record::compare);
      case "hashCode" -> Optional.of(record::hash);
      default -> Optional.empty();
    };
  }

  private void compare(CodeBuilder code) {
    Label distinct = code.newLabel();
    Label unequal = code.newLabel();
    code.aload(0).aload(1).if_acmpne(distinct).iconst_1().ireturn().labelBinding(distinct);
    code.aload(1).instanceOf(owner).ifeq(unequal);
    for (Field field : fields) {
      code.aload(0).getfield(owner, field.name(), field.type());
      code.aload(1).checkcast(owner).getfield(owner, field.name(), field.type());
      ClassDesc operand = field.helperParameter();
      if (field.type().isPrimitive()) {
        code.invokestatic(field.helper(), "compare", MethodTypeDesc.of(CD_int, operand, operand));
        code.ifne(unequal);
      } else {
        code.invokestatic(OBJECTS, "equals", MethodTypeDesc.of(CD_boolean, operand, operand));
        code.ifeq(unequal);
      }
    }
    code.iconst_1().ireturn().labelBinding(unequal).iconst_0().ireturn();
  }

  private void hash(CodeBuilder code) {
    code.iconst_0();
    for (Field field : fields) {
      code.bipush(31).imul().aload(0).getfield(owner, field.name(), field.type());
      code.invokestatic(
          field.helper(), "hashCode", MethodTypeDesc.of(CD_int, field.helperParameter()));
      code.iadd();
    }
    code.ireturn();
  }
}
