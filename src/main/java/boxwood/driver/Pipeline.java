package boxwood.driver;

import boxwood.check.Checker;
import boxwood.diagnostics.Diagnostic;
import boxwood.diagnostics.Log;
import boxwood.diagnostics.Rejection;
import boxwood.diagnostics.Renderer;
import boxwood.diagnostics.SourceText;
import boxwood.emit.Printer;
import boxwood.lower.Lowering;
import boxwood.syntax.Dialect;
import boxwood.syntax.Parser;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;

/** The compiler proper, phase by phase: preprocessed Cforall in, C out. */
final class Pipeline {
  private Pipeline() {}

  /** The C text, or nothing if the log holds an error. */
  static Optional<String> translate(
      SourceText source, Dialect dialect, Options options, Supplier<String> builtins, Log log) {
    try {
      var declarations = Parser.parse(source, dialect, log);
      if (log.hasErrors()) {
        return Optional.empty();
      }
      var checking =
          new Checker.Options(
              dialect, options.eager, options.wrapMain && dialect == Dialect.CFORALL, builtins);
      var program = Checker.check(declarations, checking, log);
      if (log.hasErrors()) {
        return Optional.empty();
      }
      var lowering = new Lowering.Options(options.specializes(), dialect == Dialect.CFORALL);
      var unit = Lowering.lower(program, lowering, log);
      if (log.hasErrors()) {
        return Optional.empty();
      }
      return Optional.of(Printer.print(unit, options.marksLines()));
    } catch (Rejection rejection) {
      log.report(rejection.diagnostic());
      return Optional.empty();
    }
  }

  static Function<Diagnostic, String> renderer(
      Function<String, Optional<String>> readFile, boolean colour) {
    return new Renderer(readFile, colour)::render;
  }
}
