package boxwood.driver;

import boxwood.check.Index;
import boxwood.diagnostics.Diagnostic;
import boxwood.diagnostics.Renderer;
import boxwood.diagnostics.Span;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** {@code boxwood explain FILE:LINE:COLUMN}: why a call resolved as it did. */
record Explanation(Installation installation, Caller caller) {
  private static final Pattern POSITION = Pattern.compile("(.+):(\\d{1,9}):(\\d{1,9})");

  int run(List<String> arguments) {
    Matcher position = POSITION.matcher(arguments.isEmpty() ? "" : arguments.getFirst());
    if (!position.matches()) {
      throw new Failure("usage: boxwood explain FILE:LINE:COLUMN [OPTION]...");
    }
    String file = position.group(1);
    int line = Integer.parseInt(position.group(2));
    Analyzer.Analysis analysis =
        new Analyzer(installation, caller, arguments.subList(1, arguments.size()))
            .analyze(file, TextFiles.read(caller.resolve(file)));
    Optional<Index.Mention> call =
        analysis.mentionAt(line, Integer.parseInt(position.group(3)), true);
    if (call.isPresent()) {
      caller.out().writeBytes(describe(analysis, call.get()).getBytes(StandardCharsets.ISO_8859_1));
      return 0;
    }
    caller.err().print(analysis.failure());
    var renderer = new Renderer(analysis.locator(), caller.terminal());
    for (Diagnostic diagnostic : analysis.diagnostics()) {
      if (diagnostic.at().line() == line && diagnostic.at().file().equals(analysis.file())) {
        caller.err().writeBytes(renderer.render(diagnostic).getBytes(StandardCharsets.ISO_8859_1));
      }
    }
    throw new Failure("no call was resolved at " + arguments.getFirst());
  }

  private static String describe(Analyzer.Analysis analysis, Index.Mention mention) {
    Span call = Objects.requireNonNull(mention.call());
    var text = new StringJoiner("\n", "", "\n");
    text.add(analysis.locator().locate(call) + ": " + call.text());
    text.add(
        "calls "
            + mention.description()
            + ", "
            + (mention.declared().isBuiltIn()
                ? "built in"
                : "from " + analysis.locator().locate(mention.declared())));
    mention.details().forEach(detail -> text.add("  " + detail));
    text.add("candidates that fit the arguments, cheapest first:");
    analysis.index().candidatesOf(call).forEach(candidate -> text.add("  " + candidate));
    return text.toString();
  }
}
