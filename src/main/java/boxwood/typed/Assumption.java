package boxwood.typed;

import boxwood.diagnostics.Span;
import boxwood.types.Assertion;
import boxwood.types.Type;

/** An assertion as the body that makes it sees it: the caller supplies the function. */
public final class Assumption implements Callable {
  private final Assertion assertion;

  public Assumption(Assertion assertion) {
    this.assertion = assertion;
  }

  public Assertion assertion() {
    return assertion;
  }

  @Override
  public Span at() {
    return assertion.at();
  }

  @Override
  public String name() {
    return assertion.name();
  }

  @Override
  public Type.Function type() {
    return assertion.witnessType();
  }
}
