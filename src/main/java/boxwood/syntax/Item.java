package boxwood.syntax;

import boxwood.diagnostics.Nullable;
import java.util.List;

/** The tokens of a declaration at file scope, or of the start or end of a block of those. */
final class Item {
  enum Kind {
    /** It stays whatever the rest of the unit says. */
    NEEDED,
    /** A function, which stays if it may be called and its prerequisites are met. */
    FUNCTION,
    /** Types and variables, which stay if one is named. */
    DATA,
    /** As {@link #DATA}, but what it mentions is not thereby supplied. */
    TRAIT,
    /** The start or end of a block, which stays with anything in it. */
    BRACKET
  }

  final int start;
  final int end;
  final boolean isUsers;

  /** The start of the block that it lies in, or ends. */
  @Nullable final Item block;

  Kind kind = Kind.NEEDED;

  /** What it declares, or more. A function that the language calls unnamed has none. */
  List<Word> names = List.of();

  /** See {@link Prerequisites}. */
  List<Word> prerequisites = List.of();

  /** Where a function's list of them opens. */
  int parameters;

  boolean stays;

  Item(int start, int end, boolean isUsers, @Nullable Item block) {
    this.start = start;
    this.end = end;
    this.isUsers = isUsers;
    this.block = block;
  }
}
