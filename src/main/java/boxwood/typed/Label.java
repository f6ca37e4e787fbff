package boxwood.typed;

/** The target of a jump. Labels compare by identity; names are not unique. */
public final class Label {
  private final String name;

  public Label(String name) {
    this.name = name;
  }

  public String name() {
    return name;
  }
}
