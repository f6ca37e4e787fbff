package boxwood.driver;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import boxwood.diagnostics.Nullable;
import boxwood.diagnostics.Suggestions;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Says what the preprocessor does not, about a source that it cannot read. */
record SourceAdvice(Installation installation, Caller caller) {
  /** The C compiler would report a stream of null characters. */
  void refuseWideEncodings(String path) throws IOException {
    Path file = caller.resolve(path);
    if (!Files.isRegularFile(file)) {
      return;
    }
    try (InputStream stream = Files.newInputStream(file)) {
      // Such a file starts with a byte order mark, or with ASCII, whose other byte is zero.
      String start = new String(stream.readNBytes(4), ISO_8859_1);
      boolean hasZeros =
          start.length() == 4
              && (start.charAt(0) + start.charAt(2) == 0 || start.charAt(1) + start.charAt(3) == 0);
      if (hasZeros || start.startsWith("\377\376") || start.startsWith("\376\377")) {
        throw new Failure(path + ": this file is in UTF-16; save it as UTF-8");
      }
    }
  }

  /** Suggests the library header that a missing one is a misspelling of. */
  void suggestHeader(String messages) throws IOException {
    Matcher missing =
        Pattern.compile("([\\w./]+\\.hfa)(: No such file|' file not found)").matcher(messages);
    String nearest = missing.find() ? nearestHeader(missing.group(1)) : null;
    if (nearest != null) {
      caller.err().println("hint: did you mean <" + nearest + ">?");
    }
  }

  @Nullable
  String nearestHeader(String missing) throws IOException {
    try (Stream<Path> files = Files.walk(installation.library())) {
      List<String> headers =
          files
              .filter(file -> !file.toString().contains("/bits/"))
              .map(file -> file.toFile().getName())
              .filter(name -> name.endsWith(".hfa"))
              .toList();
      return Suggestions.nearest(missing, headers);
    }
  }
}
