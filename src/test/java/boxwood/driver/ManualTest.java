package boxwood.driver;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/**
 * Runs the manual's examples: each {@code cforall} block that a {@code text} block of its output
 * follows.
 */
@Execution(ExecutionMode.CONCURRENT)
class ManualTest {
  private static final Pattern EXAMPLE =
      Pattern.compile("(?s)```cforall\n((?:(?!```).)*+)```\\s*```text\n(.*?)```");

  @TestFactory
  List<DynamicTest> examples() throws IOException {
    var tests = new ArrayList<DynamicTest>();
    for (Path page : pages()) {
      String text = TextFiles.read(page);
      for (Matcher example = EXAMPLE.matcher(text); example.find(); ) {
        String place =
            page.getFileName() + ":" + (text.substring(0, example.start()).lines().count() + 1);
        String source = example.group(1);
        String output = example.group(2);
        for (String mode : List.of("-O0", "-O2")) {
          tests.add(
              dynamicTest(
                  place + " " + mode,
                  () -> assertEquals(output, run(source, mode), place + " " + mode)));
        }
      }
    }
    assertFalse(tests.isEmpty(), "the manual has no examples");
    return tests;
  }

  private static List<Path> pages() throws IOException {
    try (Stream<Path> docs = Files.list(Shell.HOME.resolve("docs"))) {
      return Stream.concat(Stream.of(Shell.HOME.resolve("README.md")), docs.sorted())
          .filter(page -> page.toString().endsWith(".md") && Files.exists(page))
          .toList();
    }
  }

  private static String run(String source, String mode) {
    try (var scratch = new Scratch()) {
      Path file = scratch.file("example.cfa");
      Path program = scratch.file("example");
      TextFiles.write(file, source);
      var shell = new Shell(file.getParent());
      shell
          .boxwood(
              List.of(
                  mode, "-Wall", "-Wextra", "-Werror", file.toString(), "-o", program.toString()))
          .succeeded();
      return shell.run(program.toString()).succeeded().out();
    }
  }
}
