package boxwood.lower.build;

import boxwood.diagnostics.Nullable;
import boxwood.emit.CExpr;
import boxwood.emit.CStmt;
import boxwood.emit.CType;
import java.util.ArrayList;
import java.util.List;

/**
 * Makes operands seem to be evaluated in the order in which they are added, whichever order the C
 * compiler picks. An operand goes into a variable only if the order could be seen.
 */
public final class Operands {
  private record Entry(CType type, List<CStmt> gap, int emitted) {}

  private final Code code;
  private final List<CExpr> values = new ArrayList<>();
  private final List<Entry> entries = new ArrayList<>();
  private final List<Integer> positions = new ArrayList<>();

  public Operands(Code code) {
    this.code = code;
  }

  /** Adds an operand that has just been translated. One without a type is never moved. */
  public void add(CExpr value, @Nullable CType type) {
    if (type != null && !code.isConstantOnly() && !value.isConstant()) {
      entries.add(new Entry(type, code.gap(), code.emitted()));
      positions.add(values.size());
    }
    values.add(value);
  }

  /** The operands. If one still has effects, the others are constant. */
  public List<CExpr> finish() {
    int emitted = code.emitted();
    boolean laterEffects = false;
    boolean laterReads = false;
    for (int index = entries.size() - 1; index >= 0; index--) {
      Entry entry = entries.get(index);
      CExpr value = values.get(positions.get(index));
      boolean effects = value.hasEffects();
      if (emitted > entry.emitted || laterEffects || (effects && laterReads)) {
        values.set(positions.get(index), code.spill(entry.gap, entry.type, value));
      }
      laterEffects |= effects;
      laterReads = true;
    }
    return values;
  }
}
