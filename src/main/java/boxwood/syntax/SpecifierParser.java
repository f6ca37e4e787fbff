package boxwood.syntax;

import boxwood.diagnostics.Diagnostic;
import boxwood.diagnostics.Nullable;
import boxwood.diagnostics.Problem;
import boxwood.diagnostics.Rejection;
import boxwood.diagnostics.Span;
import boxwood.diagnostics.UsualHeaders;
import boxwood.syntax.Names.Meaning;
import boxwood.syntax.tree.AttributeSyntax;
import boxwood.syntax.tree.Decl.Storage;
import boxwood.syntax.tree.Operand;
import boxwood.syntax.tree.TypeSyntax;
import boxwood.syntax.tree.TypeSyntax.Qualifier;
import boxwood.target.Target;
import java.util.ArrayList;
import java.util.List;

/**
 * Declaration specifiers: storage classes, qualifiers, {@code forall} clauses and the base type.
 */
final class SpecifierParser extends AreaParser {
  SpecifierParser(Grammar grammar) {
    super(grammar);
  }

  @Nullable
  static Qualifier qualifier(TokenKind kind) {
    return switch (kind) {
      case CONST -> Qualifier.CONST;
      case VOLATILE -> Qualifier.VOLATILE;
      case RESTRICT -> Qualifier.RESTRICT;
      case ATOMIC -> Qualifier.ATOMIC;
      case MUTEX -> Qualifier.MUTEX;
      default -> null;
    };
  }

  @Nullable
  private static Storage storage(TokenKind kind) {
    return switch (kind) {
      case TYPEDEF -> Storage.TYPEDEF;
      case EXTERN -> Storage.EXTERN;
      case STATIC -> Storage.STATIC;
      case AUTO -> Storage.AUTO;
      case REGISTER -> Storage.REGISTER;
      case THREAD_LOCAL -> Storage.THREAD_LOCAL;
      case INLINE -> Storage.INLINE;
      case CONSTEXPR -> Storage.CONSTEXPR;
      default -> null;
    };
  }

  /** Parses specifiers that must include a type. */
  TypeSyntax requiredType(Head head) {
    TypeSyntax type = specifiers(head);
    if (!head.hasType && !head.hasQualifiers) {
      throw in.at(TokenKind.NAME) ? unknownType(in.peek()) : in.expected("a type");
    }
    return type;
  }

  Rejection unknownType(Token name) {
    return new Rejection(
        UsualHeaders.advise(
            Diagnostic.error(in.span(name), Problem.UNKNOWN_TYPE_NAME, name.text()), name.text()));
  }

  /** Returns the qualified base type, and leaves the other specifiers in {@code head}. */
  TypeSyntax specifiers(Head head) {
    int outer = in.descend();
    Token first = in.peek();
    var qualifiers = new ArrayList<Qualifier>();
    BasicType basic = null;
    TypeSyntax type = null;
    while (true) {
      if (type == null && BasicType.isKeyword(in.kind())) {
        basic = basic == null ? new BasicType() : basic;
        if (basic.isRedefinedAs(in.peek()) && head.has(Storage.TYPEDEF)) {
          in.next();
        } else {
          basic.add(in.next());
          if (in.peek(-1).kind() == TokenKind.BIT_INT) {
            basic.setWidth(grammar.expressions.parenthesized());
          }
        }
      } else if (!modifier(head, qualifiers, type != null || basic != null)) {
        TypeSyntax found = type == null && basic == null ? compoundType(head) : null;
        if (found == null) {
          break;
        }
        type = found;
      }
    }
    in.ascend(outer);
    Span at = in.from(first);
    head.hasType |= type != null || basic != null;
    head.hasQualifiers |= !qualifiers.isEmpty();
    if (head.has(Storage.CONSTEXPR)
        && !qualifiers.contains(Qualifier.CONST)
        && !Lookahead.isPointerOrReference(in.kind())) {
      qualifiers.add(Qualifier.CONST);
    }
    if (type == null && basic == null && isInferred(head)) {
      head.hasType = true;
      type = new TypeSyntax.Basic(at, TypeSyntax.Keyword.AUTO, false);
    } else if (type == null) {
      type =
          basic == null ? new TypeSyntax.Basic(at, TypeSyntax.Keyword.INT, false) : basic.type(at);
    }
    return qualifiers.isEmpty() ? type : new TypeSyntax.Qualified(at, type, qualifiers);
  }

  /**
   * Before C23, {@code auto x = 1.5} declares an int. A nested function's prototype starts so too.
   */
  private boolean isInferred(Head head) {
    return head.has(Storage.AUTO)
        && in.kind(1) != TokenKind.LEFT_PAREN
        && (!head.first.inC() || Target.current().standard().isC23());
  }

  /** Parses one specifier that is not a type, if there is one. */
  private boolean modifier(Head head, List<Qualifier> qualifiers, boolean afterType) {
    Token first = in.peek();
    Storage storage = storage(first.kind());
    Qualifier qualifier = qualifier(first.kind());
    boolean startsType =
        (qualifier == Qualifier.ATOMIC && in.kind(1) == TokenKind.LEFT_PAREN)
            || (qualifier == Qualifier.MUTEX && TagParser.aggregateKind(in.kind(1)) != null);
    if (storage != null) {
      if (storage != Storage.INLINE && head.has(storage)) {
        in.report(Diagnostic.error(in.span(first), Problem.DUPLICATE_SPECIFIER, first.text()));
      }
      head.isGenericTypedef |= storage == Storage.TYPEDEF && head.forall != null;
      addOnce(head.storage, storage);
    } else if (qualifier != null && (afterType || !startsType)) {
      addOnce(qualifiers, qualifier);
    } else if (lookahead.startsAttribute(0)) {
      grammar.attributes.addTo(head.attributes);
    } else if (in.at(TokenKind.FORALL)) {
      head.forall = grammar.foralls.forall(head.forall);
    } else if (in.accept(TokenKind.NORETURN)) {
      head.attributes.add(new AttributeSyntax(in.span(first), "noreturn", List.of()));
    } else if (in.accept(TokenKind.ALIGNAS)) {
      Operand alignment = grammar.expressions.parenthesizedOperand();
      head.attributes.add(new AttributeSyntax(in.from(first), "aligned", List.of(alignment)));
    } else {
      return in.accept(TokenKind.EXTENSION)
          || in.accept(TokenKind.NULLABILITY)
          || in.accept(TokenKind.FORTRAN);
    }
    return true;
  }

  /** Consumes a keyword; C lets it be repeated. */
  <T> void addOnce(List<T> list, T meaning) {
    in.next();
    if (!list.contains(meaning)) {
      list.add(meaning);
    }
  }

  /** Parses a type that is more than keywords, if one comes next. */
  @Nullable
  private TypeSyntax compoundType(Head head) {
    return switch (in.kind()) {
      case STRUCT, UNION, EXCEPTION, GENERATOR, COROUTINE, MONITOR, THREAD, MUTEX ->
          nested(in.peek(), grammar.tags.aggregate(head));
      case ENUM -> grammar.tags.enumeration();
      case TYPEOF, TYPEOF_UNQUAL, BASETYPEOF -> typeOf();
      case ATOMIC, VTABLE -> typeOperator();
      case NAME -> {
        if (lookahead.startsSealed(0)) {
          yield grammar.tags.aggregate(head);
        }
        if (lookahead.isTypeInDeclaration(0)) {
          yield namedType();
        }
        if (in.kind(1) == TokenKind.NAME) {
          throw unknownType(in.peek());
        }
        yield null;
      }
      case DOT -> lookahead.startsSpecifiers(0) ? namedType() : null;
      case STAR, AMPERSAND, AND_AND, LEFT_BRACKET ->
          lookahead.startsType(0) ? grammar.prefixTypes.prefixType(head) : null;
      default -> null;
    };
  }

  /** {@code ["."] named {"." named}} */
  TypeSyntax namedType() {
    Token first = in.peek();
    if (!in.accept(TokenKind.DOT)) {
      return nested(first, named());
    }
    TypeSyntax.Named inner = named();
    return nested(first, new TypeSyntax.Nested(in.from(first), null, inner));
  }

  private TypeSyntax nested(Token first, TypeSyntax outermost) {
    int outer = in.descend();
    TypeSyntax type = outermost;
    while (lookahead.continuesNestedType(0)) {
      in.descend();
      in.next();
      TypeSyntax.Named inner = named();
      type = new TypeSyntax.Nested(in.from(first), type, inner);
    }
    in.ascend(outer);
    return type;
  }

  /** {@code named = name ["(" operand,* ")"]} */
  private TypeSyntax.Named named() {
    if (in.kind(1) == TokenKind.LESS && in.peek().word().everGeneric) {
      throw new Rejection(in.span(in.peek(1)), Problem.ANGLE_BRACKETS, in.peek().text());
    }
    Token name = in.expectName();
    List<Operand> arguments = startsArguments(name) ? grammar.expressions.operands() : null;
    return new TypeSyntax.Named(in.from(name), name.text(), arguments);
  }

  /**
   * Whether a parenthesis after the type {@code name} starts arguments rather than a declarator.
   */
  boolean startsArguments(Token name) {
    Word word = name.word();
    if (!in.at(TokenKind.LEFT_PAREN) || name.inC()) {
      return false;
    }
    return word.meaning == Meaning.GENERIC
        || (word.everGeneric && word.meaning != Meaning.TYPE)
        || (in.kind(in.after(0)) == TokenKind.NAME && lookahead.startsSpecifiers(1));
  }

  private TypeSyntax typeOf() {
    Token first = in.next();
    Operand operand = grammar.expressions.parenthesizedOperand();
    return new TypeSyntax.TypeOf(
        in.from(first),
        operand,
        switch (first.kind()) {
          case TYPEOF -> TypeSyntax.Likeness.EXACT;
          case TYPEOF_UNQUAL -> TypeSyntax.Likeness.UNQUALIFIED;
          default -> TypeSyntax.Likeness.BASE;
        });
  }

  /** {@code ("_Atomic" | "vtable") "(" type ")"} */
  private TypeSyntax typeOperator() {
    Token first = in.next();
    in.expect(TokenKind.LEFT_PAREN);
    TypeSyntax operand = grammar.declarators.typeName();
    in.expect(TokenKind.RIGHT_PAREN);
    if (first.kind() == TokenKind.ATOMIC) {
      return new TypeSyntax.Qualified(in.from(first), operand, List.of(Qualifier.ATOMIC));
    }
    if (in.accept(TokenKind.DEFAULT)) {
      return new TypeSyntax.Unsupported(in.from(first), "default virtual tables");
    }
    return new TypeSyntax.Vtable(in.from(first), operand);
  }
}
