package boxwood.syntax;

import boxwood.diagnostics.Span;
import boxwood.syntax.DeclaratorParser.Naming;
import boxwood.syntax.tree.TypeSyntax;
import java.util.ArrayList;
import java.util.List;

/**
 * Cforall-style types, which read from left to right: {@code [4] * char}, {@code [int, char]}. Such
 * a type is the base of its declaration, so it applies to every name declared.
 */
final class PrefixTypeParser extends AreaParser {
  PrefixTypeParser(Grammar grammar) {
    super(grammar);
  }

  /** {@code ("*" | "&" | "&&" | dimension) specifiers | tuple [parameters]} */
  TypeSyntax prefixType(Head head) {
    Token first = in.peek();
    if (in.at(TokenKind.LEFT_BRACKET)) {
      if (!startsDimension()) {
        return tuple(head);
      }
      Shape.Step array = grammar.declarators.dimension();
      return array.apply(grammar.specifiers.requiredType(head));
    }
    in.next();
    TypeSyntax target = grammar.specifiers.requiredType(head);
    Span at = in.from(first);
    return switch (first.kind()) {
      case STAR -> new TypeSyntax.Pointer(at, target);
      case AMPERSAND -> new TypeSyntax.Reference(at, target);
      default -> new TypeSyntax.Reference(at, new TypeSyntax.Reference(at, target));
    };
  }

  private boolean startsDimension() {
    if (in.kind(1) == TokenKind.RIGHT_BRACKET) {
      return lookahead.startsType(lookahead.afterAttributes(2));
    }
    int ahead = 1;
    while (in.kind(ahead) == TokenKind.STATIC
        || SpecifierParser.qualifier(in.kind(ahead)) != null) {
      ahead++;
    }
    return !lookahead.startsType(ahead);
  }

  /** {@code "[" parameter,* "]"}: a tuple type, or the results of a function. */
  private TypeSyntax tuple(Head head) {
    Token first = in.next();
    var components = new ArrayList<TypeSyntax>();
    Token name = null;
    boolean variadic = false;
    while (!in.at(TokenKind.RIGHT_BRACKET)) {
      var own = new Head(in.peek());
      TypeSyntax base = grammar.specifiers.requiredType(own);
      variadic |= in.accept(TokenKind.ELLIPSIS);
      Shape shape = grammar.declarators.declarator(Naming.OPTIONAL, own);
      components.add(shape.apply(base));
      name = shape.name;
      if (!in.accept(TokenKind.COMMA)) {
        break;
      }
    }
    in.expect(TokenKind.RIGHT_BRACKET);
    Span at = in.from(first);
    if (variadic) {
      return new TypeSyntax.Unsupported(at, "'...' in a tuple type");
    }
    if (in.at(TokenKind.LEFT_PAREN) && startsParameters()) {
      return grammar.declarators.parameters(null).apply(result(at, components));
    }
    int next = lookahead.afterAttributes(0);
    boolean named = in.kind(next) == TokenKind.NAME || in.kind(next) == TokenKind.OPERATOR_NAME;
    if (in.kind(named ? next + 1 : next) == TokenKind.LEFT_PAREN) {
      head.resultName = components.size() == 1 ? name : null;
      return result(at, components);
    }
    if (name != null && (in.at(TokenKind.SEMICOLON) || in.at(TokenKind.ASSIGN))) {
      return unnamedTuple(at);
    }
    return new TypeSyntax.Tuple(at, components);
  }

  private boolean startsParameters() {
    return in.kind(1) == TokenKind.RIGHT_PAREN
        || in.kind(1) == TokenKind.ELLIPSIS
        || lookahead.startsType(1);
  }

  private TypeSyntax unnamedTuple(Span at) {
    if (in.accept(TokenKind.ASSIGN)) {
      grammar.initializers.initializer();
    }
    return new TypeSyntax.Unsupported(at, "declaring variables inside a tuple");
  }

  private static TypeSyntax result(Span at, List<TypeSyntax> components) {
    return switch (components.size()) {
      case 0 -> new TypeSyntax.Basic(at, TypeSyntax.Keyword.VOID, false);
      case 1 -> components.getFirst();
      default -> new TypeSyntax.Tuple(at, components);
    };
  }
}
