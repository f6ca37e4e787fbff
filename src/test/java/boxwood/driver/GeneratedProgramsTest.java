package boxwood.driver;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import boxwood.lower.ProgramGenerator;
import java.nio.file.Path;
import java.util.stream.LongStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Makes the boxed and specialized builds of generated programs check each other. */
@Execution(ExecutionMode.CONCURRENT)
class GeneratedProgramsTest {
  private static final String FLAGS =
      " -Wall -Wextra -Werror -Wno-psabi -Wno-unused -I " + Shell.HOME.resolve("tests/boxing");

  /** {@code -Dseeds=N} runs more of them. */
  static LongStream seeds() {
    return LongStream.rangeClosed(1, Long.getLong("seeds", 8));
  }

  /** A program aborts unless each object dies once, at the address where it was built. */
  @ParameterizedTest
  @MethodSource("seeds")
  void bothBuildsPrintTheSameTrace(long seed, @TempDir Path directory) {
    var shell = new Shell(directory);
    shell.write("program.cfa", ProgramGenerator.program(seed));
    String boxed = trace(shell, "-fno-specialize");
    assertTrue(
        boxed.lines().anyMatch(line -> line.matches("round: [1-9].*")),
        "seed " + seed + " makes no objects");
    assertEquals(boxed, trace(shell, "-fspecialize"), "seed " + seed);
  }

  private static String trace(Shell shell, String mode) {
    shell.boxwood("program.cfa -o program " + mode + FLAGS).succeeded();
    return shell.run(shell.directory().resolve("program").toString()).succeeded().out();
  }
}
