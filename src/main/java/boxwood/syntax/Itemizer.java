package boxwood.syntax;

import boxwood.diagnostics.SourceText;
import boxwood.syntax.tree.Operator;
import boxwood.syntax.tree.Protocol;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Cuts a unit's tokens into {@link Item}s without parsing them, and finds the names that each
 * declares. Only these kinds in headers can be left out: a prototype, a static function, a trait,
 * an {@code extern} variable, and a type that is no part of a hierarchy and runs no code.
 */
final class Itemizer {
  /** These give a function an effect although nothing names it. */
  private static final Set<String> ACTIVE_ATTRIBUTES =
      Set.of(
          "cfa_tied",
          "used",
          "__used__",
          "constructor",
          "__constructor__",
          "destructor",
          "__destructor__",
          "alias",
          "__alias__",
          "ifunc",
          "__ifunc__");

  /**
   * These only describe a call. By any other of its own marks, the compiler may find a function.
   */
  private static final Set<String> PASSIVE_MARKS =
      Set.of("cfa_borrows", "cfa_contained", "cfa_joins_code", "cfa_transient", "cfa_window");

  /** An open block such as {@code static inline forall(T) { ... }}. */
  private record Block(Item start, boolean isStatic) {}

  private final Token[] tokens;
  private final SourceText source;
  private final Prerequisites prerequisites;
  private final Deque<Block> blocks = new ArrayDeque<>();

  /** The functions that the language calls without their being named. */
  private final Set<String> implicit = new HashSet<>();

  private final Set<Word> tags = new HashSet<>();

  // What is known of the declaration in hand.
  private boolean isStatic;
  private boolean isExtern;
  private boolean isTypedef;
  private boolean isTrait;
  private boolean isMarked;
  private boolean hasSeveral;
  private boolean opensBlock;

  /** Whether it has no effect but to declare names. */
  private boolean isPlain;

  /** Where a function's list of them opens, or else zero. */
  private int parameters;

  /** The tags and enumerators that it declares. */
  private final List<Word> types = new ArrayList<>();

  /** The words that may be its declarators' names. */
  private final List<Word> declarators = new ArrayList<>();

  private Itemizer(Token[] tokens, SourceText source) {
    this.tokens = tokens;
    this.source = source;
    prerequisites = new Prerequisites(tokens);
    for (Protocol protocol : Protocol.values()) {
      implicit.add(protocol.identifier());
    }
    for (Operator operator : Operator.values()) {
      // No generated code raises to a power, so that operator's own token names it.
      if (operator.applied() != Operator.POWER) {
        implicit.add(operator.identifier());
      }
    }
  }

  static List<Item> of(Token[] tokens, SourceText source) {
    var itemizer = new Itemizer(tokens, source);
    var items = new ArrayList<Item>();
    for (int start = 0; start < tokens.length; start = items.getLast().end) {
      items.add(itemizer.item(start));
    }
    return items;
  }

  private Item item(int start) {
    Block block = blocks.peek();
    isStatic = block != null && block.isStatic;
    isExtern = false;
    isTypedef = false;
    isTrait = false;
    isMarked = false;
    hasSeveral = false;
    opensBlock = false;
    isPlain = true;
    parameters = 0;
    types.clear();
    declarators.clear();
    int end = endOfDeclaration(start);
    SourceText.Origin origin = originOf(start);
    boolean isUsers =
        origin == SourceText.Origin.USER || originOf(end - 1) == SourceText.Origin.USER;
    var item = new Item(start, end, isUsers, block == null ? null : block.start);
    if (opensBlock) {
      blocks.push(new Block(item, isStatic));
      item.kind = isPlain && !isUsers ? Item.Kind.BRACKET : Item.Kind.NEEDED;
      item.prerequisites = prerequisites.of(item);
    } else if (tokens[end - 1].kind() == TokenKind.RIGHT_BRACE && parameters == 0) {
      blocks.poll();
      item.kind = block != null && end == start + 1 ? Item.Kind.BRACKET : Item.Kind.NEEDED;
    } else if (isPlain && !isUsers && parameters > 0 && !isTypedef) {
      classifyFunction(item, origin);
    } else if (isPlain && !isUsers) {
      classifyData(item, origin);
    }
    return item;
  }

  private void classifyFunction(Item item, SourceText.Origin origin) {
    if (isMarked || hasSeveral || isTrait || !types.isEmpty()) {
      return;
    }
    Word name = tokens[parameters - 1].word();
    item.kind = Item.Kind.FUNCTION;
    item.parameters = parameters;
    item.names = implicit.contains(name.text) ? List.of() : List.of(name);
    if (origin == SourceText.Origin.LIBRARY) {
      item.prerequisites = prerequisites.of(item);
    }
  }

  private void classifyData(Item item, SourceText.Origin origin) {
    if ((!declarators.isEmpty() && !isTypedef && !isExtern)
        || (declarators.isEmpty() && types.isEmpty())) {
      return;
    }
    if (isTrait) {
      prerequisites.noteTrait(types.getFirst(), item.start, item.end);
    } else if (origin == SourceText.Origin.LIBRARY
        && tokens[item.end - 2].kind() == TokenKind.RIGHT_BRACE) {
      types.stream().filter(tags::contains).limit(1).forEach(prerequisites::noteStruct);
    }
    item.kind = isTrait ? Item.Kind.TRAIT : Item.Kind.DATA;
    item.names = new ArrayList<>(types);
    item.names.addAll(declarators);
  }

  private SourceText.Origin originOf(int index) {
    return source.originAt(tokens[index].start());
  }

  /** Reads the outermost tokens. */
  private int endOfDeclaration(int start) {
    boolean hasOnlySpecifiers = true;
    for (int index = start; ; index++) {
      switch (tokens[index].kind()) {
        case SEMICOLON -> {
          return index + 1;
        }
        case RIGHT_BRACE, DIRECTIVE, END -> {
          isPlain = false;
          parameters = 0;
          return index + 1;
        }
        case LEFT_BRACE -> {
          if (hasOnlySpecifiers) {
            opensBlock = true;
            return index + 1;
          }
          isPlain &= parameters == 0 || isStatic;
          index = closerOf(index, parameters == 0);
          if (parameters > 0) {
            return index + 1;
          }
        }
        case LEFT_PAREN -> index = readParentheses(index);
        case STATIC -> isStatic = true;
        case EXTERN -> {
          isStatic = false;
          isExtern = true;
        }
        case INLINE, FORALL, STRING, ATTRIBUTE, ASM, WITH -> {}
        default -> {
          index = readOther(index);
          hasOnlySpecifiers = false;
        }
      }
    }
  }

  /** The last name before a parenthesis is the function's: an earlier one is a generic type. */
  private int readParentheses(int opener) {
    int closer = closerOf(opener, false);
    switch (tokens[Math.max(0, opener - 1)].kind()) {
      case NAME, OPERATOR_NAME -> parameters = opener;
      case ATTRIBUTE -> readAttributes(opener, closer);
      case ASM, WITH, FORALL -> {}

      default -> parameters = 0;
    }
    // As in "int (*handler)(void)" and "Result (name)(void)".
    if (tokens[opener + 1].kind() == TokenKind.STAR
        || tokens[closer + 1].kind() == TokenKind.LEFT_PAREN
        || tokens[closer + 1].kind() == TokenKind.LEFT_BRACKET
        || (isTypedef && closer == opener + 2)) {
      for (int index = opener; index < closer; index++) {
        if (tokens[index].kind() == TokenKind.NAME) {
          declarators.add(tokens[index].word());
        }
      }
    }
    return closer;
  }

  private void readAttributes(int opener, int closer) {
    for (int index = opener; index < closer; index++) {
      if (tokens[index].kind() == TokenKind.NAME) {
        String name = tokens[index].text();
        isPlain &= !ACTIVE_ATTRIBUTES.contains(name);
        isMarked |= name.startsWith("cfa_") && !PASSIVE_MARKS.contains(name);
      }
    }
  }

  /** Returns the last token that it has read. */
  private int readOther(int index) {
    parameters = 0;
    switch (tokens[index].kind()) {
      case STRUCT, UNION, ENUM, EXCEPTION, TRAIT -> {
        isTrait |= tokens[index].kind() == TokenKind.TRAIT;
        return readTag(index);
      }
      case NAME -> readName(index);
      case TYPEDEF -> isTypedef = true;
      case COMMA -> hasSeveral = true;
      case OPERATOR_NAME -> isPlain &= tokens[index + 1].kind() == TokenKind.LEFT_PAREN;
      case ASSIGN, AT_ASSIGN, GENERATOR, COROUTINE, MONITOR, THREAD -> isPlain = false;
      default -> {}
    }
    return index;
  }

  private void readName(int index) {
    switch (tokens[index + 1].kind()) {
      case NAME, STAR, AMPERSAND -> {}
      // The "sealed" of a hierarchy.
      case STRUCT, EXCEPTION -> isPlain = false;
      default -> declarators.add(tokens[index].word());
    }
  }

  /** The first mention of a tag declares it, as a body does. Returns the heading's last token. */
  private int readTag(int keyword) {
    int last = keyword;
    while (tokens[last + 1].kind() == TokenKind.ATTRIBUTE) {
      last = closerOf(last + 2, false);
    }
    if (tokens[last + 1].kind() == TokenKind.NAME) {
      Word tag = tokens[++last].word();
      TokenKind next = tokens[last + 1].kind();
      if (tags.add(tag) || next == TokenKind.LEFT_BRACE || next == TokenKind.SEMICOLON) {
        types.add(tag);
      }
      // What follows the tag of a hierarchy, or of a trait in the old form.
      isPlain &= next != TokenKind.LEFT_PAREN && !tokens[last + 1].isName("permits");
    } else {
      isPlain &= tokens[last + 1].kind() == TokenKind.LEFT_BRACE;
    }
    if (tokens[keyword].kind() == TokenKind.ENUM
        && tokens[last + 1].kind() == TokenKind.LEFT_BRACE) {
      readEnumerators(last + 1);
    }
    // An enumeration may give its underlying type first.
    isPlain &= tokens[last + 1].kind() != TokenKind.COLON;
    return last;
  }

  private void readEnumerators(int opener) {
    for (int index = opener; index < tokens.length - 1; index++) {
      switch (tokens[index].kind()) {
        case LEFT_BRACE, COMMA -> {
          isPlain &= index == opener || tokens[index].kind() == TokenKind.COMMA;
          if (tokens[index + 1].kind() == TokenKind.NAME) {
            types.add(tokens[index + 1].word());
          }
        }
        case RIGHT_BRACE -> {
          return;
        }
        default -> {}
      }
    }
  }

  /** The bracket that closes this one, or else the last token before the end. */
  private int closerOf(int opener, boolean holdsMembers) {
    int depth = 0;
    for (int index = opener; index < tokens.length - 1; index++) {
      switch (tokens[index].kind()) {
        case LEFT_PAREN, LEFT_BRACE -> depth++;
        case RIGHT_PAREN, RIGHT_BRACE -> {
          if (--depth == 0) {
            return index;
          }
        }
        case STRUCT, UNION, ENUM -> index = readTag(index);
        case INLINE -> isPlain &= !holdsMembers;
        default -> {}
      }
    }
    isPlain = false;
    return tokens.length - 2;
  }
}
