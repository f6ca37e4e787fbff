package boxwood.typed;

import boxwood.types.Type;

/** What a call can target. */
public sealed interface Callable extends Symbol permits Routine, Assumption {
  @Override
  Type.Function type();
}
