package boxwood.types;

import boxwood.diagnostics.Nullable;

/** What unification has learned about open variables. Extending one leaves the original intact. */
public final class Bindings implements Substitution {
  public static final Bindings EMPTY = new Bindings(null, Basic.VOID, false, null);

  @Nullable private final TypeVariable variable;
  private final Type type;
  private final boolean widenable;
  @Nullable private final Bindings rest;

  private Bindings(
      @Nullable TypeVariable variable, Type type, boolean widenable, @Nullable Bindings rest) {
    this.variable = variable;
    this.type = type;
    this.widenable = widenable;
    this.rest = rest;
  }

  /** A widenable binding may later move to a common type. */
  public Bindings with(TypeVariable open, Type value, boolean mayWiden) {
    return new Bindings(open, value, mayWiden, this);
  }

  @Nullable
  private Bindings find(TypeVariable wanted) {
    Bindings link = wanted.isOpen() ? this : null;
    while (link != null && link.variable != wanted) {
      link = link.rest;
    }
    return link;
  }

  @Override
  @Nullable
  public Type lookup(TypeVariable wanted) {
    Bindings link = find(wanted);
    return link == null ? null : apply(link.type);
  }

  @Override
  public Type apply(Type original) {
    return this == EMPTY ? original : Substitution.super.apply(original);
  }

  boolean isWidenable(TypeVariable wanted) {
    Bindings link = find(wanted);
    return link != null && link.widenable;
  }

  /** The type with its outermost variable, if bound, replaced. */
  Type resolve(Type outer) {
    Bindings link = outer.bare() instanceof TypeVariable wanted ? find(wanted) : null;
    return link == null ? outer : Types.qualify(resolve(link.type), outer.qualifiers());
  }
}
