package boxwood.driver.packing;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.io.InputStream;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassModel;
import java.lang.constant.ClassDesc;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.LongUnaryOperator;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

class PrelinkerTest {
  /** Computes with every construct that the prelinker replaces. */
  public static final class Sample implements Supplier<List<Object>> {
    record Every(
        boolean flag,
        byte small,
        char letter,
        long large,
        float single,
        double real,
        String text) {}

    record Box(Object content) {}

    record Empty() {}

    interface Describer {
      static String describe(Object value) {
        return switch (value) {
          case null -> "null";
          case String text when text.isEmpty() -> "empty text";
          case Box(Integer number) when number > 0 -> "positive";
          case Box(Box(var inner)) -> "nested " + describe(inner);
          case Box _, Empty _ -> "record";
          case CharSequence _ -> "text";
          case int[] _ -> "array";
          default -> "other";
        };
      }
    }

    sealed interface Shape {
      default String named(String prefix) {
        return prefix + sides();
      }

      default int sides() {
        return 0;
      }
    }

    record Circle() implements Shape {}

    record Square() implements Shape {
      @Override
      public int sides() {
        return 4;
      }
    }

    private int calls;

    private boolean counts(Object value) {
      calls += value.hashCode();
      return calls > 1;
    }

    private List<Object> ofLambdas(long step, String text) {
      LongUnaryOperator stepped = number -> number + step + text.length();
      Function<Object, Box> boxed = Box::new;
      Function<String, Integer> length = String::length;
      Function<Integer, String> digits = Integer::toHexString;
      Function<Integer, Long> widened = Long::valueOf;
      Consumer<Object> counted = this::counts;
      counted.accept(2);
      List<Shape> shapes = List.of(new Circle(), new Square());
      return List.of(
          stepped.applyAsLong(1),
          boxed.apply(text).hashCode(),
          length.apply(text),
          digits.apply(255),
          widened.apply(3),
          shapes.stream().map(shape -> shape.named(text)).filter(this::counts).toList(),
          shapes.stream().map(Shape::sides).toList(),
          calls);
    }

    @Override
    public List<Object> get() {
      List<Object> values =
          Arrays.asList(
              null,
              "",
              "x",
              new Empty(),
              new Empty(),
              new Box(1),
              new Box(-1),
              new Box(null),
              new Box(new Box("")),
              new Box(new Box("")),
              new Every(true, (byte) -1, 'a', 1L << 40, Float.NaN, 0.0, "t"),
              new Every(true, (byte) -1, 'a', 1L << 40, Float.NaN, 0.0, "t"),
              new Every(true, (byte) -1, 'a', 1L << 40, Float.NaN, -0.0, "t"),
              new Every(false, (byte) -1, 'a', 1L << 40, Float.NaN, 0.0, null));
      var results = new ArrayList<Object>(List.of(Describer.describe(new int[0])));
      for (Object value : values) {
        results.add(Describer.describe(value));
        if (value != null) {
          results.add(value.hashCode());
          values.forEach(other -> results.add(value.equals(other)));
        }
      }
      results.addAll(ofLambdas(1L << 40, "text"));
      return results;
    }
  }

  /** Loads this test's own classes anew, rewritten. */
  private static final class RewritingLoader extends ClassLoader {
    final Map<ClassDesc, byte[]> classes;

    RewritingLoader() throws IOException {
      super(getPlatformClassLoader());
      var nest = new ArrayList<ClassModel>();
      for (Class<?> member : PrelinkerTest.class.getNestMembers()) {
        String file = "/" + member.getName().replace('.', '/') + ".class";
        try (InputStream stream = PrelinkerTest.class.getResourceAsStream(file)) {
          nest.add(ClassFile.of().parse(stream.readAllBytes()));
        }
      }
      classes = new Prelinker(PrelinkerTest.class.getClassLoader(), nest).rewrite();
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
      byte[] bytes = classes.get(ClassDesc.of(name));
      if (bytes == null) {
        throw new ClassNotFoundException(name);
      }
      return defineClass(name, bytes, 0, bytes.length);
    }
  }

  @Test
  void rewrittenCodeComputesWhatTheJvmWould() throws ReflectiveOperationException, IOException {
    var loader = new RewritingLoader();
    Object rewritten = loader.loadClass(Sample.class.getName()).getConstructor().newInstance();
    assertEquals(new Sample().get(), ((Supplier<?>) rewritten).get());
    var all = new StringBuilder();
    loader.classes.values().forEach(bytes -> all.append(new String(bytes, ISO_8859_1)));
    for (String helper : List.of("typeSwitch$0", "equals$", "hashCode$", "$$LongUnaryOperator")) {
      assertTrue(all.indexOf(helper) >= 0, helper);
    }
  }
}
