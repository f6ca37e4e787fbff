package boxwood.generator;

import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/** Writes the types of a generated program, and picks among them. */
final class Kinds {
  static final String CLAUSE = "forall(A, B | weighed(A) | weighed(B))";

  private static final List<String> PLAIN =
      List.of("char", "short", "float", "long", "long double");
  private static final List<String> CONTAINERS = List.of("vector", "maybe", "Table");

  private final Script script;
  private final boolean usesLibrary;
  private final boolean prefersValues;
  private final List<String> boxes = new ArrayList<>();

  /** What a struct's own functions may build and destroy, as written after its name. */
  private final List<List<String>> partsOfBoxes = new ArrayList<>();

  Kinds(Script script, boolean usesLibrary, boolean prefersValues) {
    this.script = script;
    this.usesLibrary = usesLibrary;
    this.prefersValues = prefersValues;
  }

  /** The types that the programs of one file share. */
  static void writeCounted(Script script) {
    for (int index = 0; index < 2; index++) {
      script.line("COUNTED(Counted%d, %d, %d)", index, 1 + script.below(40), 1 << script.below(8));
    }
  }

  Kind managed() {
    if (prefersValues && !script.oneIn(4)) {
      return new Kind(usesLibrary && script.oneIn(2) ? "string" : "Value");
    }
    return new Kind("Counted" + script.below(2));
  }

  Kind concrete() {
    return script.oneIn(3) ? new Kind(script.pick(PLAIN)) : managed();
  }

  Kind simple() {
    return script.oneIn(5) ? concrete() : script.pick(List.of(Kind.FIRST, Kind.SECOND));
  }

  Kind any() {
    if (usesLibrary && script.oneIn(6)) {
      return new Kind(script.pick(CONTAINERS), simple());
    }
    return !boxes.isEmpty() && script.oneIn(3)
        ? new Kind(script.pick(boxes), simple(), simple())
        : simple();
  }

  void writeStruct() {
    String name = script.fresh("Box");
    var members = new ArrayList<String>();
    var parts = new ArrayList<String>();
    script.line("forall(A, B) struct %s {", name);
    for (int count = 2 + script.below(2); count > 0; count--) {
      String member = script.fresh("member");
      boolean isArray = script.oneIn(4);
      Kind kind = any();
      script.line("%s %s%s;", kind, member, isArray ? "[2]" : "");
      for (String element : isArray ? List.of(member + "[0]", member + "[1]") : List.of(member)) {
        members.add(element);
        parts.add(element);
        if (boxes.contains(kind.name())) {
          partsOfBoxes
              .get(boxes.indexOf(kind.name()))
              .forEach(inner -> parts.add(element + "." + inner));
        }
      }
    }
    script.line("};");
    boolean isWritten = script.oneIn(prefersValues ? 4 : 2);
    if (isWritten) {
      writeLifetimeFunctions(name + "(A, B)", parts);
    }
    script.line("%s unsigned weigh(%s(A, B) & this) {", CLAUSE, name);
    script.line("unsigned weight = sizeof(this) + _Alignof(%s(A, B));", name);
    members.forEach(member -> script.line("weight = weight * 7 + weigh(this.%s);", member));
    script.line("return weight;\n}");
    script.line("%s void fill(%s(A, B) & this, unsigned value) {", CLAUSE, name);
    members.forEach(member -> script.line("fill(this.%s, value += 5);", member));
    script.line("}");
    boxes.add(name);
    partsOfBoxes.add(isWritten ? List.of() : parts);
  }

  private void writeLifetimeFunctions(String self, List<String> parts) {
    script.line("forall(A, B) void ?{}(%s & this) {", self);
    writeSteps(parts, part -> "(this.%s){};".formatted(part));
    script.line("forall(A, B) void ?{}(%s & this, %s that) {", self, self);
    writeSteps(parts, part -> "(this.%s){ that.%s };".formatted(part, part));
    if (script.oneIn(2)) {
      script.line("forall(A, B) void ^?{}(%s & this) {", self);
      writeSteps(parts, part -> "if (chance(2)) ^(this.%s){};".formatted(part));
    }
  }

  private void writeSteps(List<String> parts, UnaryOperator<String> step) {
    for (int count = script.below(4); count > 0; count--) {
      String part = script.pick(parts);
      switch (script.below(5)) {
        case 0 ->
            script.line(
                "if (chance(2)) { %s } else { %s }",
                step.apply(part), step.apply(script.pick(parts)));
        case 1 ->
            script.line("for (index; 2) { %s }", step.apply(part.replaceFirst("\\[.]", "[index]")));
        case 2 -> script.line("if (chance(3)) return;");
        case 3 -> script.line("try { %s } catch (Failure *; chance(2)) {}", step.apply(part));
        default -> script.line("%s", step.apply(part));
      }
    }
    script.line("}");
  }
}
