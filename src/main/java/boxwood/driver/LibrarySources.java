package boxwood.driver;

import java.io.File;
import java.nio.file.Path;
import java.util.NavigableMap;
import java.util.TreeMap;

/** Lists the files that go into the library archive, and stamps what each one depends on. */
final class LibrarySources {
  private final NavigableMap<String, Long> sources = new TreeMap<>();
  private long shared;

  private LibrarySources() {}

  /**
   * Maps each source, by its path from the installation's home, to a stamp. The stamp changes with
   * that source, with any header, and with the C compiler.
   */
  static NavigableMap<String, Long> scan(Installation installation, CCompiler compiler) {
    var scan = new LibrarySources();
    scan.visit(installation.library().toFile(), "library");
    scan.visit(installation.runtime().toFile(), "runtime");
    for (Path program : compiler.programs()) {
      scan.shared += stamp(program.toFile(), program.toString());
    }
    for (var source : scan.sources.entrySet()) {
      source.setValue(source.getValue() + scan.shared);
    }
    return scan.sources;
  }

  private void visit(File folder, String path) {
    File[] files = folder.listFiles();
    if (files == null) {
      return;
    }
    for (File file : files) {
      String name = path + "/" + file.getName();
      if (file.getName().startsWith(".")) {
        continue;
      }
      if (isSource(name)) {
        sources.put(name, stamp(file, name));
      } else if (file.isDirectory()) {
        visit(file, name);
      } else {
        shared += stamp(file, name);
      }
    }
  }

  private static boolean isSource(String path) {
    return path.startsWith("runtime/")
        ? path.endsWith(".c") || path.endsWith(".S")
        : path.endsWith(".cfa") && !path.equals("library/builtins.cfa");
  }

  /** Stamps are summed, so each is scrambled to keep two changes from cancelling out. */
  private static long stamp(File file, String name) {
    return scramble(scramble(scramble(name.hashCode()) + file.lastModified()) + file.length());
  }

  private static long scramble(long value) {
    long product = value * 0x9E3779B97F4A7C15L;
    return product ^ (product >>> 29);
  }
}
