package boxwood.types;

import boxwood.diagnostics.Nullable;
import boxwood.diagnostics.Span;
import java.util.List;

/** A member of an aggregate. Members overload, so a name does not identify one. */
public final class Field {
  /** The name of the hidden first member of a sealed hierarchy's root. */
  public static final String KIND = "kind$";

  /** The name of the hidden first member of a generator, coroutine, monitor or thread. */
  public static final String DESCRIPTOR = "descriptor$";

  /** The name of the member that points to the table of an exception or other virtual type. */
  public static final String TABLE = "virtual_table";

  /** The name of the first member of such a table, which identifies the type. */
  public static final String IDENTITY = "__cfavir_typeid";

  private final Span at;
  @Nullable private final String name;
  private final Type type;
  private final int index;
  private final int bitWidth;
  private final List<Attribute> attributes;

  public Field(
      Span at,
      @Nullable String name,
      Type type,
      int index,
      int bitWidth,
      List<Attribute> attributes) {
    this.at = at;
    this.name = name;
    this.type = type;
    this.index = index;
    this.bitWidth = bitWidth;
    this.attributes = attributes;
  }

  public Span at() {
    return at;
  }

  /** Null for padding, an anonymous aggregate and an {@code inline} member. */
  @Nullable
  public String name() {
    return name;
  }

  /** In terms of the aggregate's parameters; see {@link Type.Instance#typeOf}. */
  public Type type() {
    return type;
  }

  public int index() {
    return index;
  }

  /** Negative unless this is a bit-field. */
  public int bitWidth() {
    return bitWidth;
  }

  public List<Attribute> attributes() {
    return attributes;
  }

  /** An unnamed bit-field. */
  public boolean isPadding() {
    return name == null && bitWidth >= 0;
  }

  public boolean isDescriptor() {
    return DESCRIPTOR.equals(name);
  }

  public boolean isKindTag() {
    return KIND.equals(name);
  }

  /** Whether it marks a struct that is also read as the structs of its ancestors. */
  public boolean isVirtual() {
    return TABLE.equals(name) || IDENTITY.equals(name);
  }

  /** Whether initializers and generated functions pass over it. */
  public boolean isSkipped() {
    return isPadding() || isKindTag();
  }

  /** Whether the outer type converts to this member and shows its members. */
  public boolean isInline() {
    return name == null && bitWidth < 0;
  }
}
