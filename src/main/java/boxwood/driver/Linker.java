package boxwood.driver;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;

/** Links a program or a shared library. */
record Linker(Toolchain tools, Options options, Caller caller) {
  /** OpenCilk's library of that name is part of the runtime, which then has to see every spawn. */
  private static final String PEDIGREES = "opencilk-pedigrees";

  private static final String KEEP_PEDIGREES =
      "-Wl,--wrap=__boxwood_room,--wrap=__boxwood_queue,--wrap=__boxwood_loop";

  /** Programs may declare threading_enabled weak, and loaded libraries share our descriptors. */
  private static final String ALWAYS_LINKED =
      "-Wl,-u,_X17threading_enabledFbE,--export-dynamic-symbol=__boxwood_describe";

  /** Sends the heap functions through runtime/heap_static.c. */
  private static final String STATIC_HEAP =
      "-Wl,-u,malloc,--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=memalign,--wrap=free,"
          + "--wrap=aligned_alloc,--wrap=posix_memalign,--wrap=valloc,--wrap=pvalloc,-u,__wrap_free";

  /** {@code objects} stand for the command line's sources, in order. */
  boolean link(List<String> objects, LibraryArchive archive, String output) throws IOException {
    List<String> command = tools.compiler().command(options, caller);
    command.add("-Wl,-z,noexecstack");
    var libraries = new ArrayList<String>();
    Iterator<String> nextObject = objects.iterator();
    for (Input input : options.inputs) {
      switch (input) {
        case Input.Source _ -> command.add(nextObject.next());
        case Input.LinkerFile(String path) -> command.add(path);
        case Input.LinkerFlag(String text) -> command.add(text);
        case Input.Library(String name) when name.equals(PEDIGREES) -> command.add(KEEP_PEDIGREES);
        case Input.Library(String name) -> {
          command.add("-l" + name);
          libraries.add("-l" + name);
        }
      }
    }
    if (options.linkLibrary) {
      // The user's libraries come again in a group with ours, so that the place of a -l never
      // matters, and either side may call the other. The C library comes first, so that calling
      // malloc does not pull in the heap tracker, which also defines it.
      Collections.addAll(command, "-pthread", "-lc", "-Wl,--push-state,--as-needed,--start-group");
      command.addAll(libraries);
      command.add(ALWAYS_LINKED);
      if (command.contains("-static") || command.contains("-static-pie")) {
        command.add(STATIC_HEAP);
      }
      if (options.checkRaces) {
        Collections.addAll(command, RaceChecking.LINKER_FLAG, archive.raceChecker().toString());
      }
      command.add(archive.file().toString());
      Collections.addAll(command, "-Wl,--end-group", "-latomic", "-ldl", "-lm", "-Wl,--pop-state");
    }
    Collections.addAll(command, "-o", output);
    var messages = new ByteArrayOutputStream();
    boolean linked =
        tools
            .subprocesses()
            .succeeds(
                command, caller.withStreams(caller.out(), new PrintStream(messages, true, UTF_8)));
    if (messages.size() > 0) {
      messages.writeTo(caller.err());
      if (messages.toString(ISO_8859_1).contains("__boxwood_abi_") && options.linkLibrary) {
        caller.say(
            "error: an object was built for another version of Boxwood's ABI; compile it again");
      }
    }
    return linked;
  }
}
