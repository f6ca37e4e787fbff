package boxwood.driver;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Checks what is rebuilt, and when, on an installation with a two-file runtime. */
class LibraryArchiveTest {
  private Shell shell;
  private long compilerStamp = 1;
  private boolean quick;

  @BeforeEach
  void install(@TempDir Path home) {
    shell = new Shell(home);
    shell.write("runtime/value.h", "#define VALUE 1\n");
    shell.write("runtime/value.c", "#include \"value.h\"\nint value(void) { return VALUE; }\n");
    shell.write("runtime/other.c", "int other(void) { return 0; }\n");
    shell.write("main.c", "int value(void);\nint main(void) { return value(); }\n");
  }

  private Outcome build(String flags) {
    Path home = shell.directory();
    var installation = new Installation(home, home.resolve("build"), compilerStamp, quick);
    return shell.boxwood(installation, ResponseFiles.split("main.c " + flags));
  }

  private boolean rebuilds(String flags) {
    return build(flags).succeeded().err().contains("boxwood: building");
  }

  @Test
  void isBuiltOnceForEachCompilerAndMode() {
    for (String flags : new String[] {"", "-nodebug", "--cc clang-19"}) {
      assertTrue(rebuilds(flags));
      assertFalse(rebuilds(flags));
    }
    assertFalse(rebuilds(""));
  }

  @Test
  void isNotNeededWithoutLinking() {
    assertFalse(rebuilds("-c"));
    assertFalse(shell.exists("build"));
  }

  @Test
  void followsHeaders() {
    build("").succeeded();
    shell.write("runtime/value.h", "#define VALUE 20\n");
    build("").succeeded();
    assertEquals(20, shell.run("./a.out").status());
  }

  @Test
  void recompilesOnlyTheSourceThatChanged() {
    build("").succeeded();
    shell.write("runtime/other.c", "int other(void) { return 100; }\n");
    String commands = build("-v").succeeded().err();
    assertTrue(commands.contains("runtime/other.c"), commands);
    assertFalse(commands.contains("runtime/value.c"), commands);
  }

  @Test
  void dropsADeletedSource() throws IOException {
    build("").succeeded();
    Files.delete(shell.directory().resolve("runtime/value.c"));
    build("").refusedWith("undefined reference");
  }

  @Test
  void followsTheCompilerExceptInQuickMode() {
    build("").succeeded();
    compilerStamp++;
    quick = true;
    assertFalse(rebuilds(""));
    quick = false;
    assertTrue(rebuilds(""));
  }

  @Test
  void aBrokenSourceStopsEveryLinkExceptInQuickMode() {
    shell.write("runtime/other.c", "broken");
    build("").refusedWith("cannot compile runtime/other.c");
    quick = true;
    assertTrue(build("").succeeded().err().contains("linking without runtime/other.c"));
    assertFalse(rebuilds(""));
    quick = false;
    build("").refusedWith("cannot compile runtime/other.c");
  }
}
