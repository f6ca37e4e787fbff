package boxwood.lower;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;

/**
 * Writes a well-typed generic program from a seed: nested generic structs over types of odd sizes
 * and alignments, and functions that copy them about and leave their scopes in every way. The
 * program includes tests/boxing/counted.hfa, which checks each object's life.
 */
public final class ProgramGenerator {
  private static final int COUNTED_TYPES = 3;
  private static final int STRUCTS = 3;
  private static final int FUNCTIONS = 4;
  private static final int ROUNDS = 40;
  private static final int DEEPEST_BLOCK = 3;
  private static final List<String> PLAIN =
      List.of("char", "short", "float", "long", "long double");
  private static final Kind FIRST = new Kind("A", List.of());
  private static final Kind SECOND = new Kind("B", List.of());
  private static final String CLAUSE = "forall(A, B | weighed(A) | weighed(B))";

  /** A type. */
  private record Kind(String name, List<Kind> arguments) {
    Kind with(Kind first, Kind second) {
      if (equals(FIRST) || equals(SECOND)) {
        return equals(FIRST) ? first : second;
      }
      return new Kind(name, arguments.stream().map(kind -> kind.with(first, second)).toList());
    }

    @Override
    public String toString() {
      return arguments.isEmpty()
          ? name
          : arguments.stream()
              .map(Kind::toString)
              .collect(Collectors.joining(", ", name + "(", ")"));
    }
  }

  private record Variable(String name, Kind kind) {}

  /** Takes {@code (A, B &, extra)}. */
  private record Function(String name, Kind result, Kind extra) {}

  /** What a statement may jump out of. Neither holds in a finally block. */
  private record Context(int depth, boolean inLoop, boolean mayReturn) {
    Context deeper() {
      return new Context(depth + 1, inLoop, mayReturn);
    }
  }

  private final Random random;
  private final StringBuilder out = new StringBuilder();
  private final List<Function> functions = new ArrayList<>();
  private final List<Variable> scope = new ArrayList<>();
  private int structs;
  private int names;
  private Kind result = FIRST;

  private ProgramGenerator(long seed) {
    random = new Random(seed);
  }

  public static String program(long seed) {
    var generator = new ProgramGenerator(seed);
    generator.line("#include \"counted.hfa\"");
    for (int index = 0; index < COUNTED_TYPES; index++) {
      generator.line(
          "COUNTED(Counted%d, %d, %d)",
          index, 1 + generator.random.nextInt(40), 1 << generator.random.nextInt(8));
    }
    for (int index = 0; index < STRUCTS; index++) {
      generator.struct();
    }
    for (int index = 0; index < FUNCTIONS; index++) {
      generator.function();
    }
    generator.entryPoint();
    return generator.out.toString();
  }

  @SuppressWarnings("AnnotateFormatMethod") // The annotation is not on the class path.
  private void line(String format, Object... arguments) {
    out.append(format.formatted(arguments)).append('\n');
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  private String fresh(String prefix) {
    return prefix + names++;
  }

  private Kind concrete() {
    return new Kind(
        random.nextInt(3) == 0 ? pick(PLAIN) : "Counted" + random.nextInt(COUNTED_TYPES),
        List.of());
  }

  private Kind simple() {
    return random.nextInt(5) == 0 ? concrete() : pick(List.of(FIRST, SECOND));
  }

  private Kind any() {
    return structs > 0 && random.nextInt(3) == 0
        ? new Kind("Box" + random.nextInt(structs), List.of(simple(), simple()))
        : simple();
  }

  private void struct() {
    var parts = new ArrayList<String>();
    line("forall(A, B) struct Box%d {", structs);
    for (int index = 2 + random.nextInt(2); index > 0; index--) {
      String member = fresh("member");
      boolean array = random.nextInt(5) == 0;
      line("%s %s%s;", array ? simple() : any(), member, array ? "[2]" : "");
      parts.addAll(array ? List.of(member + "[0]", member + "[1]") : List.of(member));
    }
    line("};");
    line("%s unsigned weigh(Box%d(A, B) & this) {", CLAUSE, structs);
    line("unsigned weight = sizeof(this) + _Alignof(Box%d(A, B));", structs);
    parts.forEach(part -> line("weight = weight * 7 + weigh(this.%s);", part));
    line("return weight;\n}");
    line("%s void fill(Box%d(A, B) & this, unsigned value) {", CLAUSE, structs);
    parts.forEach(part -> line("fill(this.%s, value += 5);", part));
    line("}");
    structs++;
  }

  private void function() {
    var function = new Function(fresh("function"), any(), any());
    result = function.result;
    scope.clear();
    scope.addAll(
        List.of(
            new Variable("first", FIRST),
            new Variable("second", SECOND),
            new Variable("extra", function.extra)));
    line(
        "%s %s %s(A first, B & second, %s extra) {", CLAUSE, result, function.name, function.extra);
    String fallback = variable(result);
    line("if (--fuel > 0)");
    block(new Context(0, false, true));
    line("done: return %s;\n}", fallback);
    functions.add(function);
  }

  private void entryPoint() {
    line("int main() {");
    line("for (int round = 0; round < %d; round += 1) {", ROUNDS);
    line("fuel = 20; fuse = round %% 2 * round * 7;");
    for (int call = 0; call < 2; call++) {
      scope.clear();
      line("try {");
      Function last = functions.getLast();
      Kind first = new Kind("Counted" + call, List.of());
      Kind second = concrete();
      line(
          "%s(%s, %s, %s);",
          last.name, variable(first), variable(second), variable(last.extra.with(first, second)));
      line("} catch (Failure * failure) { printf(\"caught %%d\\n\", failure->code); }");
    }
    line("finish_round();\n}\n}");
  }

  private void block(Context context) {
    int outer = scope.size();
    line("{");
    for (int count = context.depth == 0 ? 5 : 1 + random.nextInt(3); count > 0; count--) {
      if (context.depth < DEEPEST_BLOCK && random.nextInt(3) == 0) {
        compound(context.deeper());
      } else {
        simpleStatement(context);
      }
    }
    line("}");
    scope.subList(outer, scope.size()).clear();
  }

  private void compound(Context context) {
    switch (random.nextInt(5)) {
      case 0 -> {
        line("if (chance(2))");
        block(context);
      }
      case 1 -> {
        String index = fresh("index");
        line("for (int %s = 0; %s < 2; %s += 1)", index, index, index);
        block(new Context(context.depth, true, context.mayReturn));
      }
      case 2 -> {
        line("try");
        block(context);
        line("catch (Failure * failure; failure->code %% 3 != %d)", random.nextInt(4));
        block(context);
      }
      case 3 -> {
        line("try");
        block(context);
        line("finally");
        block(new Context(context.depth, false, false));
      }
      default -> {
        String name = fresh("nested");
        line("void %s(void)", name);
        block(new Context(context.depth, false, false));
        line("%s();", name);
      }
    }
  }

  private void simpleStatement(Context context) {
    Variable some = pick(scope);
    switch (random.nextInt(9)) {
      case 0 -> assign(some);
      case 1 -> declare(some.kind, " = " + value(some.kind));
      case 2 -> array(any());
      case 3 -> throughPointer(some);
      case 4 -> line("if (chance(3)) %s;", exit(context));
      case 5 -> line("fill(%s, weigh(%s) + 1);", some.name, pick(scope).name);
      default -> call();
    }
    line("note(weigh(%s));", pick(scope).name);
  }

  private void assign(Variable target) {
    String source = value(target.kind);
    line("%s = %s;", target.name, source.equals(target.name) ? "identity(" + source + ")" : source);
  }

  private String exit(Context context) {
    var exits = new ArrayList<>(List.of("throw (Failure){ &failure_vt, " + names + " }"));
    if (context.inLoop) {
      exits.addAll(List.of("break", "continue"));
    }
    if (context.mayReturn) {
      exits.addAll(List.of("goto done", "return " + value(result)));
    }
    return pick(exits);
  }

  private void array(Kind kind) {
    String name = fresh("row");
    line(
        "%s %s[%s] = { %s };",
        kind, name, random.nextBoolean() ? "2" : "2 + fuel % 2 * fuel % 2", value(kind));
    line("fill(%s[1], %d);", name, random.nextInt(100));
    scope.add(new Variable(name + "[1]", kind));
  }

  private void throughPointer(Variable argument) {
    String name = fresh("relay");
    Variable other = pick(scope);
    line("%s %s(%s kept, %s dropped) {", argument.kind, name, argument.kind, other.kind);
    line("fill(kept, weigh(dropped) + weigh(second));\nreturn kept;\n}");
    line("%s (*%s_pointer)(%s, %s) = %s;", argument.kind, name, argument.kind, other.kind, name);
    declare(
        argument.kind, " = %s_pointer(%s, %s)".formatted(name, value(argument.kind), other.name));
  }

  private void call() {
    if (functions.isEmpty()) {
      variable(any());
      return;
    }
    Function callee = random.nextBoolean() ? functions.getLast() : pick(functions);
    Kind first = any();
    Kind second = simple();
    String call =
        "%s(%s, %s, %s)"
            .formatted(
                callee.name,
                value(first),
                variable(second),
                value(callee.extra.with(first, second)));
    if (random.nextBoolean()) {
      declare(callee.result.with(first, second), " = " + call);
    } else {
      line("%s;", call);
    }
  }

  /** An expression of the type. It may first declare variables. */
  private String value(Kind kind) {
    return switch (random.nextInt(6)) {
      case 0 -> "identity(" + value(kind) + ")";
      case 1 -> "(chance(2) ? " + value(kind) + " : " + value(kind) + ")";
      default -> variable(kind);
    };
  }

  private String variable(Kind kind) {
    List<Variable> fitting = scope.stream().filter(variable -> variable.kind.equals(kind)).toList();
    if (!fitting.isEmpty()) {
      return pick(fitting).name;
    }
    String name = declare(kind, "");
    line("fill(%s, %d);", name, random.nextInt(100));
    return name;
  }

  private String declare(Kind kind, String initializer) {
    String name = fresh("object");
    line("%s %s%s;", kind, name, initializer);
    scope.add(new Variable(name, kind));
    return name;
  }
}
