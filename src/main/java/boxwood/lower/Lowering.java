package boxwood.lower;

import boxwood.diagnostics.Log;
import boxwood.emit.CUnit;
import boxwood.lower.translate.Unit;
import boxwood.typed.Program;

/** Translates a checked program to C. */
public final class Lowering {
  /**
   * With {@code specialize}, polymorphic functions whose bodies are visible are cloned for concrete
   * types.
   */
  public record Options(boolean specialize) {}

  private Lowering() {}

  /** The unit is not fit to print if the log has errors afterwards. */
  public static CUnit lower(Program program, Options options, Log log) {
    return Unit.translate(program, options.specialize(), log);
  }
}
