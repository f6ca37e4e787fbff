package boxwood.driver;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import boxwood.generator.ProgramGenerator;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Makes two builds of each generated program check each other: one boxed and with every copy, the
 * other specialized and optimized. One is gcc's and the other clang's, by turns.
 */
@Execution(ExecutionMode.CONCURRENT)
class GeneratedProgramsTest {
  private static final String FLAGS =
      " -Wall -Wextra -Werror -Wno-psabi -Wno-unused -Wno-self-assign -I "
          + Shell.HOME.resolve("tests/generated");
  private static final List<String> COMPILERS = List.of(" --cc gcc", " --cc clang-19");

  private static final int PROGRAMS_PER_FILE = Integer.getInteger("programs", 1);

  /** {@code -Dfirst=N -Dseeds=N} runs others, and more of them. */
  static LongStream seeds() {
    long first = Long.getLong("first", 1);
    return LongStream.range(first, first + Long.getLong("seeds", 10));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void bothBuildsPrintTheSameTrace(long seed, @TempDir Path directory) {
    var shell = new Shell(directory);
    String program = ProgramGenerator.programs(seed, PROGRAMS_PER_FILE);
    shell.write("program.cfa", program);
    try {
      // A tenth of the programs, in each pairing of compilers.
      String checks = seed % 20 == 3 || seed % 20 == 10 ? " -fsanitize=address" : "";
      String boxed = trace(shell, "-O0" + COMPILERS.get((int) (seed % 2)) + checks);
      assertTrue(
          boxed.lines().allMatch(line -> line.matches("round: [1-9].*")), "it makes no objects");
      assertEquals(boxed, trace(shell, "-O2" + COMPILERS.get((int) (1 - seed % 2)) + checks));
    } catch (AssertionError failure) {
      String kept = "target/generated-" + seed + ".cfa";
      new Shell(Shell.HOME).write(kept, program);
      throw new AssertionError(kept + ": " + failure.getMessage(), failure);
    }
  }

  private static String trace(Shell shell, String mode) {
    shell.boxwood("program.cfa -o program " + mode + FLAGS).succeeded();
    return shell.run(shell.directory().resolve("program").toString()).succeeded().out();
  }
}
