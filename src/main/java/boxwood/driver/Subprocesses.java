package boxwood.driver;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import boxwood.emit.Demangler;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** Runs other programs in the caller's directory and locale. */
record Subprocesses(Scratch scratch, boolean verbose) {
  private static final int LONGEST_COMMAND = 100_000;

  /**
   * The first start of a process searches every module for a logging service, which takes longer
   * than the preprocessor does. This has the search made while the options are read.
   */
  static void prepareEarly() {
    var search =
        new Thread(
            () ->
                System.getLogger(ProcessBuilder.class.getName())
                    .isLoggable(System.Logger.Level.DEBUG));
    search.setDaemon(true);
    search.start();
  }

  /** Runs a tool and returns its status. Its messages reach the caller in one piece, demangled. */
  int run(List<String> command, Caller caller, OutputStream output) throws IOException {
    if (verbose) {
      caller.err().println(String.join(" ", command));
    }
    // Files, unlike pipes, need no threads to drain them, and never keep the tool waiting.
    Path messages = scratch.file("messages");
    Path printed = scratch.file("output");
    List<String> words = shortened(Descriptors.forChild(command));
    ProcessBuilder builder = prepare(words, caller);
    int status =
        await(start(builder.redirectOutput(printed.toFile()).redirectError(messages.toFile())));
    output.write(Files.readAllBytes(printed));
    byte[] said = Files.readAllBytes(messages);
    // Under -fdiagnostics-format=json, gcc says this when it has nothing to say.
    if (said.length > 0 && !Arrays.equals(said, new byte[] {'[', ']', '\n'})) {
      caller
          .err()
          .writeBytes(
              Demangler.filter(Descriptors.fromChild(new String(said, ISO_8859_1)))
                  .getBytes(ISO_8859_1));
    }
    if (status != 0 && said.length == 0) {
      caller.say("error: " + command.getFirst() + " failed with status " + status);
    }
    return status;
  }

  boolean succeeds(List<String> command, Caller caller) throws IOException {
    return run(command, caller, caller.out()) == 0;
  }

  /** Runs the user's program on this process's own standard streams. */
  int runProgram(List<String> command, Caller caller) throws IOException {
    int status = await(start(prepare(Descriptors.forChild(command), caller).inheritIO()));
    // A shell would name the signal. Java gives 128 plus its number, as exit() could too.
    String crash =
        switch (status - 128) {
          case 4 -> "illegal instruction";
          case 6 -> "abort";
          case 7 -> "bus error";
          case 8 -> "arithmetic exception";
          case 11 -> "segmentation fault";
          default -> "";
        };
    if (!crash.isEmpty()) {
      caller.say("the program ended with status " + status + " (" + crash + ")");
    }
    return status;
  }

  /** The kernel limits the size of a command, so a tool gets a long one's options in a file. */
  private List<String> shortened(List<String> command) throws IOException {
    int length = 0;
    for (String word : command) {
      length += word.length() + 1;
    }
    if (length < LONGEST_COMMAND) {
      return command;
    }
    int kept = 1;
    while (kept < command.size() && !command.get(kept).startsWith("-")) {
      kept++;
    }
    var words = new ArrayList<>(command.subList(0, kept));
    words.add("@" + save("", command.subList(kept, command.size())));
    return words;
  }

  private Path save(String start, List<String> words) throws IOException {
    return Files.write(scratch.file("arguments"), RawText.bytes(start + ResponseFiles.join(words)));
  }

  ProcessBuilder prepare(List<String> command, Caller caller) throws IOException {
    // Java can pass on only arguments that are UTF-8.
    boolean passable = RawText.isUnicode(String.join(" ", command));
    var builder =
        new ProcessBuilder(
            passable ? command : List.of("/bin/sh", save("exec", command).toString()));
    builder.directory(caller.directory().toFile()).redirectInput(Redirect.INHERIT);
    restoreSettings(builder.environment());
    return builder;
  }

  /** Undoes what the launcher changed for the JVM's sake; see tools/launcher-state.sh. */
  private static void restoreSettings(Map<String, String> environment) {
    for (String name : System.getProperty("boxwood.changed", "").split(" ", -1)) {
      String original = environment.remove("BOXWOOD_WAS_" + name);
      if (original == null) {
        environment.remove(name);
      } else {
        environment.put(name, original);
      }
    }
  }

  private static Process start(ProcessBuilder builder) {
    try {
      return builder.start();
    } catch (IOException problem) {
      Throwable reason = problem.getCause() != null ? problem.getCause() : problem;
      throw new Failure("cannot run " + builder.command().getFirst() + ": " + reason.getMessage());
    }
  }

  private static int await(Process process) {
    try {
      return process.waitFor();
    } catch (InterruptedException interrupted) {
      process.destroy();
      Thread.currentThread().interrupt();
      throw new Failure("interrupted");
    }
  }
}
