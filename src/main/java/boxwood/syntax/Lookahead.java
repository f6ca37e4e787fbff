package boxwood.syntax;

import boxwood.syntax.Names.Meaning;

/**
 * Decides, without consuming anything, whether a type, a declaration or an attribute comes next.
 */
final class Lookahead {
  private final Cursor in;

  Lookahead(Cursor in) {
    this.in = in;
  }

  boolean startsDeclaration() {
    int ahead = 0;
    while (in.kind(ahead) == TokenKind.EXTENSION || startsAttribute(ahead)) {
      ahead = in.kind(ahead) == TokenKind.EXTENSION ? ahead + 1 : afterAttributes(ahead);
    }
    return switch (in.kind(ahead)) {
      case STATIC_ASSERT, TRAIT, OLD_TYPE_CLASS -> true;
      // The last two can only be declarations whose type is unknown.
      case NAME ->
          startsType(ahead)
              || startsSealed(ahead)
              || in.kind(ahead + 1) == TokenKind.NAME
              || looksLikeInstance(ahead);
      default -> startsType(ahead);
    };
  }

  /** {@code sealed} is a keyword only before {@code struct}. */
  boolean startsSealed(int ahead) {
    return in.kind(ahead + 1) == TokenKind.STRUCT
        && in.peek(ahead).isName("sealed")
        && !in.peek(ahead).inC();
  }

  /** Whether the name here is used as in {@code list(int) x}. */
  boolean looksLikeInstance(int ahead) {
    return in.kind(ahead + 1) == TokenKind.LEFT_PAREN
        && in.kind(in.after(ahead + 1)) == TokenKind.NAME
        && startsType(ahead + 2);
  }

  /** Whether specifiers or a Cforall-style type ({@code * int}, {@code [int, int]}) start here. */
  boolean startsType(int start) {
    int ahead = start;
    while (!in.peek(ahead).inC() && ahead - start <= 2 * Cursor.NESTING_LIMIT) {
      TokenKind kind = in.kind(ahead);
      if (isPointerOrReference(kind)) {
        ahead++;
      } else if (kind != TokenKind.LEFT_BRACKET || startsAttribute(ahead)) {
        break;
      } else if (startsClosure(ahead)) {
        return false;
      } else if (in.kind(ahead + 1) == TokenKind.RIGHT_BRACKET) {
        return true;
      } else {
        return startsBracketedType(ahead);
      }
    }
    return startsSpecifiers(ahead);
  }

  /** Whether the bracket here starts a list of captures, rather than a tuple or a type. */
  boolean startsClosure(int ahead) {
    TokenKind first = in.kind(ahead + 1);
    TokenKind second = in.kind(ahead + 2);
    boolean hasDefault =
        (first == TokenKind.AMPERSAND || first == TokenKind.ASSIGN)
            && (second == TokenKind.COMMA || second == TokenKind.RIGHT_BRACKET);
    int rest = in.after(ahead);
    if (in.peek(ahead).inC()) {
      return false;
    }
    if (first == TokenKind.RIGHT_BRACKET || hasDefault) {
      return in.kind(rest) == TokenKind.LEFT_BRACE || startsClosureBody(rest);
    }
    if (in.kind(rest) == TokenKind.LEFT_BRACE) {
      // `[a, b]{ 1, 2 }` constructs a tuple.
      return holdsStatement(rest) && !startsSpecifiers(ahead + 1);
    }
    // `[&a, &b](n)->member` calls one.
    return startsClosureBody(rest)
        && !startsSpecifiers(ahead + 1)
        && (startsSpecifiers(rest + 1)
            || in.kind(rest + 1) == TokenKind.RIGHT_PAREN
            || rest - ahead == (first == TokenKind.AMPERSAND ? 4 : 3));
  }

  private boolean holdsStatement(int brace) {
    for (int ahead = brace + 1; ahead < in.after(brace); ahead++) {
      if (in.kind(ahead) == TokenKind.SEMICOLON) {
        return true;
      }
    }
    return false;
  }

  /** Whether parameters come next, and then a body or a result. */
  private boolean startsClosureBody(int ahead) {
    TokenKind after = in.kind(in.after(ahead));
    return in.kind(ahead) == TokenKind.LEFT_PAREN
        && (after == TokenKind.LEFT_BRACE
            || after == TokenKind.ARROW
            || in.peek(in.after(ahead)).isName("mutable"));
  }

  private boolean startsBracketedType(int ahead) {
    int outer = in.descend();
    boolean type =
        startsType(ahead + 1) || (in.after(ahead) > ahead + 1 && startsType(in.after(ahead)));
    in.ascend(outer);
    return type;
  }

  boolean startsSpecifiers(int ahead) {
    return switch (in.kind(ahead)) {
      case TYPEDEF,
          EXTERN,
          STATIC,
          AUTO,
          REGISTER,
          CONSTEXPR,
          TYPEOF_UNQUAL,
          THREAD_LOCAL,
          INLINE,
          NORETURN,
          ALIGNAS,
          FORTRAN,
          CONST,
          VOLATILE,
          RESTRICT,
          ATOMIC,
          STRUCT,
          UNION,
          ENUM,
          TYPEOF,
          BASETYPEOF,
          FORALL,
          EXCEPTION,
          GENERATOR,
          COROUTINE,
          MONITOR,
          THREAD,
          VTABLE ->
          true;
      case MUTEX -> in.kind(ahead + 1) != TokenKind.LEFT_PAREN;
      case NAME -> isTypeName(ahead) && !startsEnumerator(ahead);
      case DOT -> in.peek(ahead + 1).word().everType && !in.peek(ahead).inC();
      default -> BasicType.isKeyword(in.kind(ahead)) || startsAttribute(ahead);
    };
  }

  /**
   * Whether the name here is a type. Where it could also be a value, such as a member opened by
   * {@code with} or a variable named after its own type, the next tokens decide.
   */
  boolean isTypeName(int ahead) {
    Word word = in.peek(ahead).word();
    return switch (word.meaning) {
      case UNDECLARED -> false;
      case VALUE -> word.everType && continuesOnlyType(ahead + 1);
      case TYPE_OVER_VALUE ->
          in.kind(ahead + 1) != TokenKind.LEFT_PAREN && !continuesOnlyValue(ahead + 1);
      case TYPE, GENERIC -> !word.everMember || !continuesOnlyValue(ahead + 1);
    };
  }

  /** Whether the name here is a type, in a place where no expression can stand. */
  boolean isTypeInDeclaration(int ahead) {
    Word word = in.peek(ahead).word();
    if (word.meaning != Meaning.VALUE) {
      return word.meaning != Meaning.UNDECLARED;
    }
    TokenKind next = in.kind(ahead + 1);
    return word.everType
        && (isPointerOrReference(next)
            || next == TokenKind.OPERATOR_NAME
            || continuesOnlyType(ahead + 1)
            || (word.everGeneric && next == TokenKind.LEFT_PAREN));
  }

  private boolean continuesOnlyType(int start) {
    int ahead = start;
    if (in.peek(ahead - 1).word().everGeneric && in.kind(ahead) == TokenKind.LEFT_PAREN) {
      ahead = in.after(ahead);
    }
    if (in.kind(ahead) == TokenKind.NAME || in.kind(ahead) == TokenKind.CONST) {
      return true;
    }
    if (!isPointerOrReference(in.kind(ahead))) {
      return false;
    }
    while (isPointerOrReference(in.kind(ahead))) {
      ahead++;
    }
    return switch (in.kind(ahead)) {
      case RIGHT_PAREN, COMMA, CONST -> true;
      case NAME -> in.kind(ahead + 1) == TokenKind.ASSIGN;
      default -> false;
    };
  }

  private boolean continuesOnlyValue(int ahead) {
    return switch (in.kind(ahead)) {
      case ARROW, PLUS_PLUS, MINUS_MINUS, QUESTION, OR_OR, BACKQUOTE, LEFT_BRACE -> true;
      case STAR, AMPERSAND -> in.kind(ahead + 1) == TokenKind.NUMBER;
      case DOT -> !in.peek(ahead - 1).word().everEnumeration && !in.peek(ahead + 1).word().everType;
      default -> in.peek(ahead).word().binary != null;
    };
  }

  /** Whether the type name here begins {@code E.a} or {@code A.E.a}, rather than a nested type. */
  private boolean startsEnumerator(int start) {
    int ahead = start;
    while (continuesNestedType(ahead + 1)) {
      ahead += 2;
    }
    return in.kind(ahead + 1) == TokenKind.DOT;
  }

  /** Whether {@code . Inner} follows a type at this place. */
  boolean continuesNestedType(int ahead) {
    return in.kind(ahead) == TokenKind.DOT
        && in.peek(ahead + 1).word().everType
        && !in.peek(ahead - 1).word().everEnumeration;
  }

  static boolean isPointerOrReference(TokenKind kind) {
    return kind == TokenKind.STAR || kind == TokenKind.AMPERSAND || kind == TokenKind.AND_AND;
  }

  boolean startsAttribute(int ahead) {
    TokenKind kind = in.kind(ahead);
    return kind == TokenKind.ATTRIBUTE
        || kind == TokenKind.AT_BRACKET
        || (kind == TokenKind.LEFT_BRACKET
            && in.kind(ahead + 1) == TokenKind.LEFT_BRACKET
            && holdsAttributes(ahead + 2));
  }

  int afterAttributes(int start) {
    int ahead = start;
    while (startsAttribute(ahead)) {
      ahead = in.after(in.kind(ahead) == TokenKind.ATTRIBUTE ? ahead + 1 : ahead);
    }
    return ahead;
  }

  /** Double brackets hold a nested tuple unless every item is a standard or prefixed attribute. */
  private boolean holdsAttributes(int start) {
    int ahead = start;
    while (true) {
      if (in.kind(ahead + 1) == TokenKind.COLON && in.kind(ahead + 2) == TokenKind.COLON) {
        ahead += 3;
      } else if (!in.peek(ahead).inC() && !isStandardAttribute(in.peek(ahead).text())) {
        return false;
      }
      ahead = in.kind(ahead + 1) == TokenKind.LEFT_PAREN ? in.after(ahead + 1) : ahead + 1;
      if (in.kind(ahead) != TokenKind.COMMA) {
        return in.kind(ahead) == TokenKind.RIGHT_BRACKET
            && in.kind(ahead + 1) == TokenKind.RIGHT_BRACKET;
      }
      ahead++;
    }
  }

  private static boolean isStandardAttribute(String name) {
    return switch (AttributeParser.plainName(name)) {
      case "deprecated",
          "nodiscard",
          "fallthrough",
          "maybe_unused",
          "noreturn",
          "_Noreturn",
          "unsequenced",
          "reproducible",
          "unused" ->
          true;
      default -> false;
    };
  }
}
