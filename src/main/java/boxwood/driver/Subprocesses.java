package boxwood.driver;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import boxwood.emit.Demangler;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;

/** Runs other programs in the caller's directory and locale. */
record Subprocesses(Scratch scratch, boolean verbose) {
  /** Runs a tool and returns its status. Its messages reach the caller in one piece, demangled. */
  int run(List<String> command, Caller caller, OutputStream output) throws IOException {
    if (verbose) {
      caller.err().println(String.join(" ", command));
    }
    // A file, unlike a second pipe, needs no thread to drain it.
    Path messages = scratch.file("messages");
    Process process = start(prepare(command, caller).redirectError(messages.toFile()));
    try (var stream = process.getInputStream()) {
      stream.transferTo(output);
    }
    int status = await(process);
    byte[] said = Files.readAllBytes(messages);
    // Under -fdiagnostics-format=json, gcc says this when it has nothing to say.
    if (said.length > 0 && !Arrays.equals(said, new byte[] {'[', ']', '\n'})) {
      caller.err().writeBytes(Demangler.filter(new String(said, ISO_8859_1)).getBytes(ISO_8859_1));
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
  int runProgram(List<String> command, Caller caller) {
    int status = await(start(prepare(command, caller).inheritIO()));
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

  private static ProcessBuilder prepare(List<String> command, Caller caller) {
    var builder = new ProcessBuilder(command);
    builder.directory(caller.directory().toFile()).redirectInput(Redirect.INHERIT);
    // The launcher starts the JVM in a UTF-8 locale, so that file names need not be ASCII.
    String locale = System.getProperty("boxwood.locale");
    if (locale != null && locale.isEmpty()) {
      builder.environment().remove("LC_ALL");
    } else if (locale != null) {
      builder.environment().put("LC_ALL", locale);
    }
    return builder;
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
