package boxwood.syntax;

import boxwood.diagnostics.Pragmas;
import boxwood.diagnostics.SourceText;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Takes what the program cannot reach out of the headers' tokens, so that it is neither parsed nor
 * checked. An {@link Item} that stays keeps every other that it mentions, in whatever sense, except
 * that a header's own variables and members do not keep functions of the same name.
 */
final class Abridgement {
  /** What the items that stay have done with a name, and the items that wait for more. */
  private static final class Demand {
    final List<Item> waiting = new ArrayList<>(2);
    boolean isNamed;
    boolean isCalled;

    /** Of a seal; see {@link Prerequisites}. */
    boolean isSupplied;
  }

  private final Token[] tokens;
  private final SourceText source;
  private final List<Item> items;
  private final Map<String, Demand> demands = new HashMap<>();
  private final Deque<Item> unread = new ArrayDeque<>();
  private int count;

  private Abridgement(Token[] tokens, SourceText source) {
    this.tokens = tokens;
    this.source = source;
    items = Itemizer.of(tokens, source);
  }

  /** The same array if less than a tenth would go, as in a large program. */
  static Token[] of(Token[] tokens, SourceText source) {
    var abridgement = new Abridgement(tokens, source);
    return abridgement.sift(tokens.length - tokens.length / 10) ? abridgement.rest() : tokens;
  }

  /** Gives up as soon as {@code enough} tokens stay. */
  private boolean sift(int enough) {
    for (Item item : items) {
      switch (item.kind) {
        case NEEDED -> keep(item);
        case FUNCTION -> consider(item);
        case DATA, TRAIT -> {
          for (Word name : item.names) {
            demand(name.text).waiting.add(item);
          }
        }
        case BRACKET -> {}
      }
    }
    while (!unread.isEmpty() && count < enough) {
      read(unread.pop());
    }
    return count < enough;
  }

  private Demand demand(String name) {
    return demands.computeIfAbsent(name, _ -> new Demand());
  }

  /** Keeps a function, or has it wait for the first thing that it lacks. */
  private void consider(Item function) {
    for (Word word : function.prerequisites) {
      Demand demand = demand(word.text);
      if (word.seal == word ? !demand.isSupplied : !demand.isNamed) {
        demand.waiting.add(function);
        return;
      }
    }
    Word name = function.names.isEmpty() ? null : function.names.getFirst();
    if (name != null && name.seal == name) {
      supply(name.text);
    }
    if (name == null || demand(name.text).isCalled) {
      keep(function);
    } else {
      demand(name.text).waiting.add(function);
    }
  }

  private void keep(Item item) {
    for (Item each = item; each != null && !each.stays; each = each.block) {
      each.stays = true;
      count += each.end - each.start;
      unread.add(each);
    }
  }

  private void read(Item item) {
    boolean supplies = item.kind != Item.Kind.TRAIT && item.kind != Item.Kind.BRACKET;
    for (int index = item.start; index < item.end; index++) {
      Token token = tokens[index];
      Word word = token.word();
      if (token.kind() == TokenKind.BACKQUOTE) {
        mention("?`" + tokens[index + 1].text(), true);
      } else if (token.kind() == TokenKind.DIRECTIVE) {
        for (String part :
            Pragmas.words(source.text().substring(token.start(), token.end())).split(" ", -1)) {
          mention(part, true);
          supply(part);
        }
      } else if (!word.isCalled && word != Word.NONE) {
        word.isCalled =
            item.isUsers || token.kind() != TokenKind.NAME || mayBeFunction(item, index);
        mention(word.text, word.isCalled);
        if (word.binary != null) {
          mention(word.binary.identifier(), true);
          mention(word.binary.applied().identifier(), true);
        }
      }
      if (word.seal != null && supplies) {
        supply(word.seal.text);
      }
    }
  }

  /** False for a member, and for a name that the item has declared as something else. */
  private boolean mayBeFunction(Item item, int index) {
    Word word = tokens[index].word();
    if (tokens[index + 1].kind() == TokenKind.LEFT_PAREN) {
      return true;
    }
    TokenKind before = tokens[Math.max(0, index - 1)].kind();
    if (followsType(index)) {
      word.declaredIn = item;
    }
    return word.declaredIn != item && before != TokenKind.DOT && before != TokenKind.ARROW;
  }

  private boolean followsType(int index) {
    int last = index - 1;
    while (last > 0
        && (tokens[last].kind() == TokenKind.STAR || tokens[last].kind() == TokenKind.AMPERSAND)) {
      last--;
    }
    TokenKind kind = tokens[Math.max(0, last)].kind();
    return switch (kind) {
      case RETURN, ELSE, SIZEOF -> false;
      // After a cast, an ampersand could take a function's address.
      case RIGHT_PAREN -> tokens[index + 1].kind() == TokenKind.ASSIGN;
      default -> kind == TokenKind.NAME || kind.group == TokenKind.Group.C;
    };
  }

  private void mention(String name, boolean mayCall) {
    Demand demand = demand(name);
    if (!demand.isNamed || (mayCall && !demand.isCalled)) {
      demand.isNamed = true;
      demand.isCalled |= mayCall;
      wake(demand);
    }
  }

  private void supply(String seal) {
    Demand demand = demand(seal);
    if (!demand.isSupplied) {
      demand.isSupplied = true;
      wake(demand);
    }
  }

  private void wake(Demand demand) {
    if (demand.waiting.isEmpty()) {
      return;
    }
    var woken = new ArrayList<>(demand.waiting);
    demand.waiting.clear();
    for (Item item : woken) {
      if (item.kind == Item.Kind.FUNCTION) {
        consider(item);
      } else {
        keep(item);
      }
    }
  }

  private Token[] rest() {
    var rest = new Token[tokens.length];
    int filled = 0;
    for (Item item : items) {
      boolean endsBlock = tokens[item.start].kind() == TokenKind.RIGHT_BRACE;
      if (item.stays || (endsBlock && item.block != null && item.block.stays)) {
        System.arraycopy(tokens, item.start, rest, filled, item.end - item.start);
        filled += item.end - item.start;
      }
    }
    return Arrays.copyOf(rest, filled);
  }
}
