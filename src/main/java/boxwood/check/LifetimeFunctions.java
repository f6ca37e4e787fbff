package boxwood.check;

import boxwood.syntax.tree.Operator;
import java.util.List;

/** The constructors, destructor and assignment that the compiler supplies for one type. */
interface LifetimeFunctions {
  /** Those that might take so many operands, the object included. */
  List<Entry> entries(Operator operator, int operands);
}
