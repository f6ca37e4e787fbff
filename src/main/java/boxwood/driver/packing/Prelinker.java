package boxwood.driver.packing;

import java.lang.classfile.Attributes;
import java.lang.classfile.ClassBuilder;
import java.lang.classfile.ClassElement;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassHierarchyResolver;
import java.lang.classfile.ClassModel;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.CodeElement;
import java.lang.classfile.CodeModel;
import java.lang.classfile.FieldModel;
import java.lang.classfile.FieldTransform;
import java.lang.classfile.MethodModel;
import java.lang.classfile.MethodTransform;
import java.lang.classfile.attribute.NestMembersAttribute;
import java.lang.classfile.instruction.InvokeDynamicInstruction;
import java.lang.classfile.instruction.InvokeInstruction;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.reflect.AccessFlag;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Does ahead of time what a short run would spend much of its time on. Lambdas, pattern switches,
 * and the {@code equals} and {@code hashCode} of records become plain bytecode, calls of {@link
 * Getters} read their fields, and {@link Interfaces} are searched less.
 *
 * <p>javac leaves the first three to an {@code invokedynamic}, for which the JVM generates classes
 * at first use. A compiler meets hundreds in a short run. The ahead-of-time cache keeps only the
 * lambdas that its training met, and those are still slow to link and to make.
 */
final class Prelinker {
  private final ClassFile classFile;
  private final List<ClassModel> classes;
  private final Getters getters;
  private final Interfaces interfaces;

  /** By the host of a nest, and then by interface. */
  private final Map<ClassDesc, Map<ClassDesc, LambdaClass>> lambdas = new HashMap<>();

  /** {@code loader} must be able to read the classes that these mention. They are whole nests. */
  Prelinker(ClassLoader loader, List<ClassModel> classes) {
    this.classes = classes;
    getters = new Getters(classes);
    interfaces = new Interfaces(classes);
    var hierarchy = ClassHierarchyResolver.ofResourceParsing(loader).cached();
    classFile = ClassFile.of(ClassFile.ClassHierarchyResolverOption.of(hierarchy));
    for (ClassModel model : classes) {
      model.methods().stream()
          .flatMap(method -> method.code().stream())
          .flatMap(CodeModel::elementStream)
          .flatMap(element -> Lambda.of(element).stream())
          .forEach(lambda -> classOf(lambda, model).add(lambda));
    }
  }

  /** The rewritten classes, and those made for their lambdas. */
  Map<ClassDesc, byte[]> rewrite() {
    var rewritten = new LinkedHashMap<ClassDesc, byte[]>();
    for (ClassModel model : classes) {
      ClassDesc name = model.thisClass().asSymbol();
      rewritten.put(name, classFile.transformClass(model, new Rewrite(model)));
      for (LambdaClass made : lambdasOf(name).values()) {
        rewritten.put(made.name(), classFile.build(made.name(), made::build));
      }
    }
    return rewritten;
  }

  private Map<ClassDesc, LambdaClass> lambdasOf(ClassDesc host) {
    return lambdas.computeIfAbsent(host, _ -> new LinkedHashMap<>());
  }

  private LambdaClass classOf(Lambda lambda, ClassModel user) {
    ClassDesc host =
        user.findAttribute(Attributes.nestHost())
            .map(attribute -> attribute.nestHost().asSymbol())
            .orElse(user.thisClass().asSymbol());
    return lambdasOf(host)
        .computeIfAbsent(lambda.maker().returnType(), face -> new LambdaClass(host, face));
  }

  private static Optional<Consumer<CodeBuilder>> plainCode(InvokeDynamicInstruction call) {
    return switch (call.bootstrapMethod().owner().descriptorString()) {
      case "Ljava/lang/runtime/SwitchBootstraps;" -> SwitchCode.of(call);
      case "Ljava/lang/runtime/ObjectMethods;" -> RecordCode.of(call);
      default -> Optional.empty();
    };
  }

  private record Helper(String name, MethodTypeDesc type, Consumer<CodeBuilder> body) {}

  private final class Rewrite implements ClassTransform {
    private final ClassModel model;
    private final ClassDesc owner;
    private final List<Helper> helpers = new ArrayList<>();
    private final List<ClassDesc> nest = new ArrayList<>();

    Rewrite(ClassModel model) {
      this.model = model;
      owner = model.thisClass().asSymbol();
    }

    @Override
    public void accept(ClassBuilder builder, ClassElement element) {
      switch (element) {
        case MethodModel method -> {
          builder.transformMethod(method, MethodTransform.transformingCode(this::replace));
          if (interfaces.isFinalDefault(model, method)) {
            builder.withMethodBody(
                method.methodName().stringValue(),
                Interfaces.withReceiver(owner, method.methodTypeSymbol()),
                ClassFile.ACC_PUBLIC | ClassFile.ACC_STATIC | ClassFile.ACC_SYNTHETIC,
                code -> method.code().orElseThrow().forEach(part -> replace(code, part)));
          }
        }
        case FieldModel field -> {
          // Any class may now read it.
          int hidden = ClassFile.ACC_PRIVATE | ClassFile.ACC_PROTECTED;
          int flags = (field.flags().flagsMask() & ~hidden) | ClassFile.ACC_PUBLIC;
          builder.transformField(
              field, FieldTransform.endHandler(opened -> opened.withFlags(flags)));
        }
        case NestMembersAttribute members ->
            members.nestMembers().forEach(member -> nest.add(member.asSymbol()));
        default -> builder.with(element);
      }
    }

    private void replace(CodeBuilder code, CodeElement element) {
      if (element instanceof InvokeDynamicInstruction call) {
        link(code, call);
      } else if (element instanceof InvokeInstruction call && interfaces.callsFinalDefault(call)) {
        ClassDesc face = call.owner().asSymbol();
        code.invokestatic(
            face,
            call.name().stringValue(),
            Interfaces.withReceiver(face, call.typeSymbol()),
            true);
      } else if (!interfaces.isNeedlessCast(element)) {
        getters.readBy(element).ifPresentOrElse(code::getfield, () -> code.with(element));
      }
    }

    private void link(CodeBuilder code, InvokeDynamicInstruction call) {
      Optional<Lambda> lambda = Lambda.of(call);
      Optional<Consumer<CodeBuilder>> body = plainCode(call);
      if (lambda.isPresent()) {
        classOf(lambda.get(), model).emitMaking(code, lambda.get());
      } else if (body.isPresent()) {
        String name = call.name().stringValue() + "$" + helpers.size();
        helpers.add(new Helper(name, call.typeSymbol(), body.get()));
        code.invokestatic(owner, name, call.typeSymbol(), model.flags().has(AccessFlag.INTERFACE));
      } else {
        code.with(call);
      }
    }

    @Override
    public void atEnd(ClassBuilder builder) {
      int flags = ClassFile.ACC_PRIVATE | ClassFile.ACC_STATIC | ClassFile.ACC_SYNTHETIC;
      for (Helper helper : helpers) {
        builder.withMethodBody(helper.name(), helper.type(), flags, helper.body());
      }
      lambdasOf(owner).values().forEach(made -> nest.add(made.name()));
      if (!nest.isEmpty()) {
        builder.with(NestMembersAttribute.ofSymbols(nest));
      }
    }
  }
}
