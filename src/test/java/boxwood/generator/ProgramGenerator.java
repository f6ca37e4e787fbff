package boxwood.generator;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;

/**
 * Writes a file of well-typed programs from a seed. It includes tests/generated/counted.hfa, which
 * checks each object's life, and runs each program once with each of its constructions throwing.
 */
public final class ProgramGenerator {
  private static final int STRUCTS = 2;
  private static final int FUNCTIONS = 3;

  private ProgramGenerator() {}

  /** The programs share their features, and so the cost of compiling the library. */
  public static String programs(long seed, int count) {
    var script = new Script(seed);
    var features = EnumSet.noneOf(Feature.class);
    for (Feature feature : Feature.values()) {
      if (script.oneIn(feature == Feature.VALUES || feature == Feature.ABSTRACTIONS ? 2 : 4)) {
        features.add(feature);
        script.line("#define %s", feature);
      }
    }
    script.line("#include \"counted.hfa\"");
    Kinds.writeCounted(script);
    var works = new ArrayList<String>();
    while (works.size() < count) {
      works.add(writeProgram(script, features));
    }
    script.line("int main() {");
    works.forEach(work -> script.line("with_each_fuse(%s);", work));
    script.line("}");
    return script.toString();
  }

  /** Returns the name of the function that runs it. */
  private static String writeProgram(Script script, EnumSet<Feature> features) {
    var kinds =
        new Kinds(script, features.contains(Feature.LIBRARY), features.contains(Feature.VALUES));
    for (int count = 0; count < STRUCTS; count++) {
      kinds.writeStruct();
    }
    var functions = new ArrayList<FunctionWriter.Function>();
    for (int count = 0; count < FUNCTIONS; count++) {
      functions.add(new FunctionWriter(script, kinds, features, List.copyOf(functions)).write());
    }
    String work = script.fresh("work");
    writeWork(script, kinds, work, functions.getLast());
    return work;
  }

  private static void writeWork(
      Script script, Kinds kinds, String name, FunctionWriter.Function last) {
    var scope = new Scope(script);
    Kind first = kinds.managed();
    Kind second = kinds.concrete();
    script.line("static void %s(void)", name);
    scope.block(
        () -> {
          scope.variable(new Kind("Counted0"));
          scope.declare(
              last.result().with(first, second),
              " = %s(%s, %s, %s)"
                  .formatted(
                      last.name(),
                      scope.variable(first),
                      scope.variable(second),
                      scope.variable(last.extra().with(first, second))));
          script.line("note(weigh(%s));", scope.any().name());
        });
  }
}
