package boxwood.driver;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A test program, and the files beside it that docs/testing.md describes. */
record ProgramCase(Path source) {
  static final boolean UPDATING = Boolean.getBoolean("golden.update");

  static List<ProgramCase> under(String folder) throws IOException {
    try (Stream<Path> files = Files.walk(Shell.HOME.resolve(folder))) {
      return files
          .filter(file -> file.toString().endsWith(".cfa") || file.toString().endsWith(".c"))
          .sorted()
          .map(ProgramCase::new)
          .filter(program -> program.has(".out") || program.has(".err"))
          .toList();
    }
  }

  String name() {
    return Input.withoutSuffix(Shell.HOME.relativize(source).toString());
  }

  boolean has(String suffix) {
    return Files.exists(beside(suffix));
  }

  /** Compiles in the source's folder, so that diagnostics name it without a path. */
  Outcome compile(List<String> flags, Path output) {
    var arguments = new ArrayList<>(flags);
    arguments.add(source.toFile().getName());
    if (has(".flags")) {
      arguments.addAll(ResponseFiles.split(TextFiles.read(beside(".flags"))));
    }
    arguments.addAll(List.of("-o", output.toString()));
    return new Shell(source.getParent()).boxwood(arguments);
  }

  Path input() {
    return has(".in") ? beside(".in") : Shell.NO_INPUT;
  }

  int expectedStatus() {
    return has(".status") ? Integer.parseInt(TextFiles.read(beside(".status")).strip()) : 0;
  }

  void expect(String suffix, String actual) {
    if (UPDATING) {
      TextFiles.write(beside(suffix), actual);
    }
    assertEquals(TextFiles.read(beside(suffix)), actual, name() + suffix);
  }

  private Path beside(String suffix) {
    return Path.of(Input.withoutSuffix(source.toString()) + suffix);
  }
}
