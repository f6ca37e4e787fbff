package boxwood.driver;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Uses the driver as a build system would. */
@Execution(ExecutionMode.CONCURRENT)
class DriverTest {
  private Shell shell;

  @BeforeEach
  void writeSources(@TempDir Path directory) {
    shell = new Shell(directory);
    shell.write("include/answer.h", "int answer(void);\n");
    shell.write("answer.cfa", "int answer(void) { return 42; }\n");
    shell.write("main.cfa", "#include \"include/answer.h\"\nint main() { return answer(); }\n");
    shell.write("broken.cfa", "int broken = ;\n");
  }

  private void assertAnswers(String program) {
    assertEquals(42, shell.run(program).status());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "-O2 -nodebug",
        "-static",
        "-flto -O2",
        "--cc clang-19 -Wall -Werror",
        "-std=c99 -g"
      })
  void buildsSeveralFiles(String flags) {
    shell.boxwood("main.cfa answer.cfa " + flags).succeeded();
    assertAnswers("./a.out");
  }

  @Test
  void readsASuffixInCapitals() {
    shell.write("ANSWER.CFA", shell.read("answer.cfa"));
    shell.boxwood("main.cfa ANSWER.CFA").succeeded();
    assertAnswers("./a.out");
  }

  @Test
  void linksObjectsAndAssembly() {
    shell.boxwood("-c main.cfa").succeeded();
    shell.boxwood("-S answer.cfa").succeeded();
    shell.boxwood("main.o answer.s -o program").succeeded();
    assertAnswers("./program");
  }

  @Test
  void findsLibrariesNamedBeforeTheFiles() {
    shell.boxwood("-c answer.cfa").succeeded();
    shell.run("ar", "rcs", "libanswer.a", "answer.o").succeeded();
    shell.boxwood("-L. -lanswer main.cfa").succeeded();
    assertAnswers("./a.out");
  }

  @Test
  void buildsSharedLibraries() {
    shell.boxwood("-shared -fPIC answer.cfa -o libanswer.so").succeeded();
    shell.boxwood("main.cfa -L. -lanswer -Wl,-rpath,$ORIGIN").succeeded();
    assertAnswers("./a.out");
  }

  @Test
  void givesCFilesToTheCCompiler() {
    shell.write(
        "plain.c",
        "#ifdef __cforall\n#error read as Cforall\n#endif\nint main(void) { return 42; }\n");
    shell.boxwood("plain.c").succeeded();
    assertAnswers("./a.out");
    shell.boxwood("-x cfa plain.c").refusedWith("read as Cforall");
  }

  @Test
  void emitsCThatNeedsNothingElse() {
    shell.boxwood("--emit-c answer.cfa -o answer.i").succeeded();
    assertEquals(shell.read("answer.i"), shell.boxwood("-CFA answer.cfa").succeeded().out());
    shell.run("gcc", "-c", "answer.i").succeeded();
    shell.boxwood("main.cfa answer.o").succeeded();
    assertAnswers("./a.out");
  }

  @Test
  void keepsTheGeneratedCWhenAsked() {
    shell.boxwood("-c -save-temps answer.cfa").succeeded();
    assertTrue(shell.read("answer.ifa").contains("42"));
  }

  @Test
  void definesTheMacrosOfTheMode() {
    shell.write("macros.cfa", "seen __cforall __CFA_DEBUG__ EXTRA\n");
    assertTrue(shell.boxwood("-E -P -DEXTRA=7 macros.cfa").out().endsWith("seen 1 1 7\n"));
    assertTrue(
        shell.boxwood("-E -P -nodebug macros.cfa").out().endsWith("seen 1 __CFA_DEBUG__ EXTRA\n"));
  }

  @ParameterizedTest
  @CsvSource({
    "-MMD, main.d, main.o",
    "-MD -o include/x.o, include/x.d, include/x.o",
    "-MMD -MP -MF deps -MT goal, deps, goal",
    "--cc clang-19 -MMD -o x.o, x.d, x.o",
  })
  void writesDependencies(String flags, String file, String target) {
    shell.boxwood("-c main.cfa " + flags).succeeded();
    String rule = shell.read(file);
    assertTrue(rule.startsWith(target + ": main.cfa"), rule);
    assertTrue(rule.contains("include/answer.h"), rule);
    assertEquals(flags.contains("-MP"), rule.contains("include/answer.h:"), rule);
  }

  @Test
  void readsNestedResponseFiles() {
    shell.write("outer", "main.cfa @inner");
    shell.write("inner", "answer.cfa\n-o 'two words'\n");
    shell.boxwood("@outer").succeeded();
    assertAnswers("./two words");
  }

  @Test
  void reportsEveryBadFileInOrderAndStillCompilesTheRest() {
    shell.write("worse.cfa", "int worse = ;\n");
    Outcome outcome = shell.boxwood("-c worse.cfa broken.cfa answer.cfa");
    outcome.refusedWith("worse.cfa:1:");
    assertTrue(outcome.err().indexOf("worse.cfa:1:") < outcome.err().indexOf("broken.cfa:1:"));
    assertTrue(shell.exists("answer.o"));
    assertFalse(shell.exists("broken.o"));
  }

  @Test
  void checksSyntaxWithoutOutput() {
    shell.boxwood("-fsyntax-only -c answer.cfa -o answer.o").succeeded();
    assertFalse(shell.exists("answer.o"));
    shell.boxwood("-fsyntax-only broken.cfa").refusedWith("broken.cfa:1:");
  }

  @Test
  void answersQuestions() {
    assertTrue(shell.boxwood("--help").succeeded().out().contains("--emit-c"));
    assertEquals(shell.run("gcc", "-dumpmachine").out(), shell.boxwood("-dumpmachine").out());
    String version = shell.boxwood("--version").succeeded().out().split(" ", -1)[1];
    assertTrue(
        new Shell(Shell.HOME).read("pom.xml").contains("\n  <version>" + version + "</version>"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          -O2                                 | no input files
          missing.cfa                         | missing.cfa: No such file or directory
          include                             | Is a directory
          main.cfa -o                         | missing argument to
          main.cfa -o ./main.cfa              | is the same as the output file
          main.cfa -o nowhere/program         | cannot write nowhere/program
          -c main.cfa answer.cfa -o a.out     | cannot specify -o with -c
          main.cfa -m32                       | does not support -m32
          main.cfa -XCFA,--wrong              | unknown translator option
          main.cfa -fno-such-option           | -fno-such-option
          main.cfa --cc no-such-compiler      | install gcc or clang
          main.cfa                            | undefined reference
          run -c main.cfa                     | needs a program
          @missing                            | cannot read response file
          @loop                               | includes itself
          """)
  void refusesWithoutLeavingAnOutput(String arguments, String message) {
    shell.write("loop", "@loop");
    shell.boxwood(arguments).refusedWith(message);
    assertFalse(shell.exists("a.out"));
  }
}
