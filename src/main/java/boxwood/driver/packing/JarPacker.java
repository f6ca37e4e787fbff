package boxwood.driver.packing;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassModel;
import java.lang.constant.ClassDesc;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** Packs the compiler's classes into the launcher's jar: {@code JarPacker CLASSES JAR}. */
public final class JarPacker {
  private JarPacker() {}

  public static void main(String[] arguments) throws IOException {
    Path classes = Path.of(arguments[0]);
    var models = new ArrayList<ClassModel>();
    try (Stream<Path> walk = Files.walk(classes)) {
      for (Path file : walk.filter(Files::isRegularFile).sorted().toList()) {
        if (!classes.relativize(file).startsWith("boxwood/driver/packing")) {
          models.add(ClassFile.of().parse(file));
        }
      }
    }
    var prelinker = new Prelinker(JarPacker.class.getClassLoader(), models);
    var stream = new BufferedOutputStream(Files.newOutputStream(Path.of(arguments[1])));
    try (var jar = new ZipOutputStream(stream)) {
      jar.setLevel(0);
      for (Map.Entry<ClassDesc, byte[]> each : prelinker.rewrite().entrySet()) {
        String descriptor = each.getKey().descriptorString();
        jar.putNextEntry(new ZipEntry(descriptor.substring(1, descriptor.length() - 1) + ".class"));
        jar.write(each.getValue());
      }
    }
  }
}
