package boxwood.driver;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Checks the verdicts of tools/run-suite on a small suite, with gcc as the compiler under test. */
class RunSuiteTest {
  private static final String MAKEFILE =
      """
      pair_SOURCES = first.cfa second.cfa
      first-ERR : first.cfa
      \t${CFACOMPILE_SYNTAX} -DBAD
      first-elsewhere : first.cfa
      \t${CFACOMPILE_SYNTAX} -DBAD
      first-accepted : first.cfa
      \t${CFACOMPILE_SYNTAX}
      """;

  @Test
  void judgesOutputStatusAndBlame(@TempDir Path folder) {
    var shell = new Shell(folder);
    shell.write("Makefile.am", MAKEFILE);
    shell.write(
        "first.cfa", "int f(void);\nint main() { return f(); }\n#ifdef BAD\nint x = ;\n#endif\n");
    shell.write(
        "second.cfa", "#include <stdio.h>\nint f(void) { return putchar(getchar()) < 0; }\n");
    shell.write(".in/pair.txt", "p");
    shell.write(".expect/pair.txt", "p");
    shell.write(".expect/first-ERR.txt", "first.cfa:4:1 error: other words\n");
    shell.write(".expect/first-elsewhere.txt", "first.cfa:2:1 error: other words\n");
    shell.write(".expect/first-accepted.txt", "first.cfa:4:1 error: other words\n");
    shell.write("more/silent.cfa", "int main() {}\n");
    shell.write("more/.expect/silent.txt", "words\n");
    shell.write("more/status.cfa", "int main() { return 3; }\n");
    shell.write("more/.expect/status.txt", "");
    shell.write("concurrency/.expect/left-out.txt", "");

    String tool = Shell.HOME.resolve("tools/run-suite").toString();
    Outcome outcome =
        shell.run(
            tool, ".", "--compiler", "gcc -x c", "--sequential", "--work", "work", "--jobs", "1");

    assertEquals(
        List.of(
            "PASS first-ERR",
            "FAIL first-accepted: was accepted",
            "FAIL first-elsewhere: errors on other lines: missing first.cfa:2 extra first.cfa:4",
            "FAIL more/silent: output differs: 1d0 < words",
            "FAIL more/status: exit status 3: ",
            "PASS pair",
            "2 passed, 4 failed"),
        outcome.out().lines().filter(line -> !line.startsWith("The failures")).toList());
    assertEquals(1, outcome.status());
    assertTrue(shell.exists("work/more.silent/diff"));
  }
}
