package boxwood.syntax;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Finds the words without which a function of the library cannot be called, whoever names it.
 *
 * <p>One is the struct of a parameter: if nothing else names {@code ifstream}, there is no argument
 * for {@code close(ifstream &)}. The other is the <em>seal</em> of a trait in its clause, which is
 * an asserted function whose name ends in {@code $}. Only the library supplies those, so with no
 * {@code input_of$(ifstream &)} nothing is a {@code basic_istream}.
 */
final class Prerequisites {
  private final Token[] tokens;
  private final Set<Word> structs = new HashSet<>();

  Prerequisites(Token[] tokens) {
    this.tokens = tokens;
  }

  void noteStruct(Word tag) {
    structs.add(tag);
  }

  /** A trait without a seal of its own has that of one that it includes. */
  void noteTrait(Word name, int start, int end) {
    for (int index = start; index < end && name.seal == null; index++) {
      Word word = tokens[index].word();
      if (word.seal != null) {
        name.seal = word.seal;
      } else if (word.text.endsWith("$") && isAssertedAt(index)) {
        name.seal = word;
        word.seal = word;
      }
    }
  }

  /** A type's name may also precede a parenthesis, but does not follow a result type. */
  private boolean isAssertedAt(int index) {
    return tokens[index + 1].kind() == TokenKind.LEFT_PAREN
        && !structs.contains(tokens[index].word())
        && switch (tokens[index - 1].kind()) {
          case LEFT_BRACE, SEMICOLON, LEFT_PAREN, COMMA, BAR, CONST, TRAIT -> false;
          default -> true;
        };
  }

  /** Of a block's start, or of a function. */
  List<Word> of(Item item) {
    List<Word> outer = item.block == null ? List.of() : item.block.prerequisites;
    var found = new ArrayList<>(outer);
    int heading = item.parameters > 0 ? item.parameters - 1 : item.end;
    for (int index = item.start; index < heading; index++) {
      Word word = tokens[index].word();
      if (word.seal != null && word.seal != word) {
        found.add(word.seal);
      }
    }
    for (int index = item.parameters;
        index > 0 && tokens[index].kind() != TokenKind.RIGHT_PAREN; ) {
      index = readParameter(index + 1, found);
    }
    return found;
  }

  /** Returns the place of the comma or parenthesis that ends it. */
  private int readParameter(int start, List<Word> found) {
    int type = tokens[start].kind() == TokenKind.CONST ? start + 1 : start;
    boolean isGeneric = tokens[type + 1].kind() == TokenKind.LEFT_PAREN;
    boolean needsValue = structs.contains(tokens[type].word());
    int depth = 0;
    for (int index = type; ; index++) {
      TokenKind kind = tokens[index].kind();
      if (depth == 0 && (kind == TokenKind.COMMA || kind == TokenKind.RIGHT_PAREN)) {
        if (needsValue) {
          found.add(tokens[type].word());
        }
        return index;
      }
      // A default needs no argument, and a null pointer has no type but must show a generic's.
      needsValue &=
          switch (kind) {
            case ASSIGN -> false;
            case STAR, LEFT_BRACKET -> isGeneric;
            case LEFT_PAREN -> depth > 0 || index == type + 1;
            default -> true;
          };
      if (kind == TokenKind.LEFT_PAREN || kind == TokenKind.LEFT_BRACE) {
        depth++;
      } else if (kind == TokenKind.RIGHT_PAREN || kind == TokenKind.RIGHT_BRACE) {
        depth--;
      }
    }
  }
}
