package boxwood.driver;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.fail;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** Runs Boxwood, in this JVM, and other programs in one directory. */
record Shell(Path directory) {
  static final Path HOME = Path.of("").toAbsolutePath();
  static final Path NO_INPUT = Path.of("/dev/null");

  private static final Installation INSTALLATION =
      new Installation(
          HOME,
          HOME.resolve("target/test-build"),
          newestClassTime(),
          "1".equals(System.getenv("BOXWOOD_QUICK")));

  private static long newestClassTime() {
    try (Stream<Path> files = Files.walk(HOME.resolve("target/classes"))) {
      return files.mapToLong(file -> file.toFile().lastModified()).max().orElseThrow();
    } catch (IOException problem) {
      throw new UncheckedIOException(problem);
    }
  }

  /** Splits {@code arguments} as a response file is split. */
  Outcome boxwood(String arguments) {
    return boxwood(INSTALLATION, ResponseFiles.split(arguments));
  }

  Outcome boxwood(List<String> arguments) {
    return boxwood(INSTALLATION, arguments);
  }

  Outcome boxwood(Installation installation, List<String> arguments) {
    var out = new ByteArrayOutputStream();
    var err = new ByteArrayOutputStream();
    var caller =
        new Caller(
            directory, new PrintStream(out, true, UTF_8), new PrintStream(err, true, UTF_8), false);
    int status = new Driver(installation, caller).run(arguments);
    return new Outcome(status, out.toString(ISO_8859_1), err.toString(ISO_8859_1));
  }

  Outcome run(String... command) {
    return run(List.of(command), NO_INPUT, 300);
  }

  Outcome run(List<String> command, Path input, int seconds) {
    try (var scratch = new Scratch()) {
      Path out = scratch.file("out");
      Path err = scratch.file("err");
      var builder = new ProcessBuilder(command).directory(directory.toFile());
      builder
          .environment()
          .keySet()
          .removeIf(name -> name.startsWith("BOXWOOD_") && !name.equals("BOXWOOD_JDK"));
      builder
          .redirectInput(input.toFile())
          .redirectOutput(out.toFile())
          .redirectError(err.toFile());
      Process process = builder.start();
      if (!process.waitFor(seconds, TimeUnit.SECONDS)) {
        process.descendants().forEach(ProcessHandle::destroyForcibly);
        process.destroyForcibly();
        fail(command + " did not end in " + seconds + " seconds");
      }
      return new Outcome(process.exitValue(), TextFiles.read(out), TextFiles.read(err));
    } catch (IOException | InterruptedException problem) {
      throw new AssertionError("cannot run " + command, problem);
    }
  }

  void write(String name, String text) {
    directory.resolve(name).toFile().getParentFile().mkdirs();
    TextFiles.write(directory.resolve(name), text);
  }

  String read(String name) {
    return TextFiles.read(directory.resolve(name));
  }

  boolean exists(String name) {
    return Files.exists(directory.resolve(name));
  }
}
