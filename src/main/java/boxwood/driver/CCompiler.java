package boxwood.driver;

import boxwood.diagnostics.Nullable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * The C compiler, which also preprocesses, assembles and links.
 *
 * @param words its command, which may hold a wrapper or options
 * @param programs the real files behind the words that name programs
 */
record CCompiler(List<String> words, List<Path> programs) {
  private static final List<String> DEFAULTS = List.of("gcc", "cc", "clang", "clang-19");
  private static final String ADVICE =
      "; install gcc or clang (on Debian: apt-get install gcc libc6-dev), or name one with --cc";

  /** Finds the compiler that the user named, or else the first default that is installed. */
  static CCompiler find(@Nullable String option, Caller caller) throws IOException {
    String command = option != null ? option : System.getenv("BOXWOOD_CC");
    if (command != null && !command.isBlank()) {
      return named(command, caller);
    }
    for (String name : DEFAULTS) {
      Path program = locate(name, caller);
      if (program != null) {
        return new CCompiler(List.of(name), List.of(program));
      }
    }
    throw new Failure("found no C compiler" + ADVICE);
  }

  private static CCompiler named(String command, Caller caller) throws IOException {
    boolean onePath = locate(command, caller) != null;
    List<String> words = onePath ? List.of(command) : ResponseFiles.split(command);
    var programs = new ArrayList<Path>();
    for (String word : words) {
      Path program = locate(word, caller);
      if (program != null) {
        programs.add(program);
      } else if (programs.isEmpty()) {
        throw new Failure("cannot find the C compiler '" + word + "'" + ADVICE);
      }
    }
    return new CCompiler(words, programs);
  }

  @Nullable
  private static Path locate(String name, Caller caller) throws IOException {
    String searchPath = name.contains("/") ? "." : System.getenv("PATH");
    for (String folder : (searchPath != null ? searchPath : "/usr/bin:/bin").split(":", -1)) {
      Path candidate = caller.resolve(folder).resolve(name);
      if (Files.isRegularFile(candidate) && Files.isExecutable(candidate)) {
        return candidate.toRealPath();
      }
    }
    return null;
  }

  /** Judged by name, because asking the compiler would cost a process on every run. */
  boolean isClang() {
    for (Path program : programs) {
      if (program.toFile().getName().contains("clang")) {
        return true;
      }
    }
    return words.getFirst().endsWith("clang");
  }

  /** The start of a command: the compiler, and the options that every stage takes. */
  List<String> command(Options options, Caller caller) {
    var command = new ArrayList<>(words);
    if (isClang()) {
      command.add("-Qunused-arguments");
    }
    command.addAll(options.commonFlags);
    if (options.jsonDiagnostics && !isClang()) {
      command.add("-fdiagnostics-format=json");
    } else if (options.colours(caller)) {
      command.add("-fdiagnostics-color=always");
    }
    return command;
  }
}
