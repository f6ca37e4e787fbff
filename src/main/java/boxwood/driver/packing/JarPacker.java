package boxwood.driver.packing;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** Packs the compiler's classes into the launcher's jar: {@code JarPacker CLASSES JAR}. */
public final class JarPacker {
  private JarPacker() {}

  public static void main(String[] arguments) throws IOException {
    Path classes = Path.of(arguments[0]);
    List<Path> files;
    try (Stream<Path> walk = Files.walk(classes)) {
      files = walk.filter(Files::isRegularFile).sorted().toList();
    }
    var prelinker = new Prelinker(JarPacker.class.getClassLoader());
    var stream = new BufferedOutputStream(Files.newOutputStream(Path.of(arguments[1])));
    try (var jar = new ZipOutputStream(stream)) {
      jar.setLevel(0);
      for (Path file : files) {
        String name = classes.relativize(file).toString();
        if (!name.startsWith("boxwood/driver/packing/")) {
          jar.putNextEntry(new ZipEntry(name));
          jar.write(prelinker.rewrite(Files.readAllBytes(file)));
        }
      }
    }
  }
}
