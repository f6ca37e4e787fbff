package boxwood.driver.packing;

import static java.lang.constant.ConstantDescs.CD_Object;

import java.lang.classfile.TypeKind;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;

/** The field that holds a captured value. The lambdas of one class share it, by place and kind. */
record Capture(String name, ClassDesc type) {
  static Capture of(MethodTypeDesc maker, int index) {
    ClassDesc type = maker.parameterType(index);
    return new Capture(TypeKind.from(type).name() + index, type.isPrimitive() ? type : CD_Object);
  }
}
