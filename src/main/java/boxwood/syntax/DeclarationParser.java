package boxwood.syntax;

import boxwood.diagnostics.Diagnostic;
import boxwood.diagnostics.Nullable;
import boxwood.diagnostics.Problem;
import boxwood.diagnostics.Rejection;
import boxwood.diagnostics.Span;
import boxwood.syntax.DeclaratorParser.Naming;
import boxwood.syntax.Names.Meaning;
import boxwood.syntax.tree.Decl;
import boxwood.syntax.tree.Decl.InitStyle;
import boxwood.syntax.tree.Decl.Storage;
import boxwood.syntax.tree.Expr;
import boxwood.syntax.tree.ForallSyntax;
import boxwood.syntax.tree.Init;
import boxwood.syntax.tree.Operand;
import boxwood.syntax.tree.Stmt;
import boxwood.syntax.tree.TypeSyntax;
import boxwood.syntax.tree.TypeSyntax.Parameter;
import boxwood.target.Target;
import java.util.ArrayList;
import java.util.List;

/** Declarations and function definitions, wherever they stand. */
final class DeclarationParser extends AreaParser {
  /** Where a declaration stands. In a {@code CONTROL} clause, the caller reads what ends it. */
  private enum Place {
    FILE,
    BLOCK,
    CONTROL,
    MEMBER,
    ASSERTION
  }

  DeclarationParser(Grammar grammar) {
    super(grammar);
  }

  List<Decl> translationUnit() {
    return itemsUntil(TokenKind.END, this::external, List::add);
  }

  private void external(List<Decl> into) {
    while (in.at(TokenKind.EXTENSION)) {
      in.next();
    }
    if (in.at(TokenKind.EXTERN) && in.kind(1) == TokenKind.STRING) {
      into.add(linkage());
    } else if (in.at(TokenKind.ASM)) {
      into.add(grammar.assembly.definition());
    } else if (in.at(TokenKind.DIRECTIVE) && in.pragmas().followAtFileScope(in.span(in.peek()))) {
      in.next();
    } else if (!in.accept(TokenKind.SEMICOLON)) {
      Decl declaration = declaration(Place.FILE);
      if (!isEmptyTypedef(declaration)) {
        into.add(declaration);
      }
    }
  }

  /** What remains of a header's {@code typedef float _Float32;}, whose name is a keyword here. */
  private static boolean isEmptyTypedef(Decl declaration) {
    return declaration instanceof Decl.Declaration plain
        && plain.declarators().isEmpty()
        && plain.base() instanceof TypeSyntax.Basic
        && plain.specifiers().storage().contains(Storage.TYPEDEF);
  }

  /** {@code "extern" string (external | "{" {external} "}")} */
  private Decl linkage() {
    Token first = in.next();
    Expr.StringLiteral language = grammar.primaries.string();
    boolean isC = language.spelling().equals("\"C\"");
    if (!isC && !language.spelling().equals("\"Cforall\"")) {
      throw new Rejection(language.at(), Problem.UNKNOWN_LINKAGE, language.spelling());
    }
    Span at = in.from(first);
    if (in.at(TokenKind.LEFT_BRACE)) {
      return new Decl.Linkage(at, isC, braced(this::external, List::add));
    }
    int outer = in.descend();
    var one = new ArrayList<Decl>();
    external(one);
    in.ascend(outer);
    return new Decl.Linkage(at, isC, one);
  }

  Decl local() {
    return declaration(Place.BLOCK);
  }

  /** A declaration in the parentheses of an {@code if} or a loop, without its semicolon. */
  Decl control() {
    return declaration(Place.CONTROL);
  }

  void member(List<Decl> into) {
    if (!in.accept(TokenKind.SEMICOLON)) {
      into.add(declaration(Place.MEMBER));
    }
  }

  void assertion(List<Decl.Declaration> into) {
    Decl member = declaration(Place.ASSERTION);
    if (!(member instanceof Decl.Declaration declaration) || declaration.declarators().isEmpty()) {
      throw new Rejection(member.at(), Problem.EMPTY_ASSERTION);
    }
    into.add(declaration);
  }

  private Decl declaration(Place place) {
    while (in.at(TokenKind.EXTENSION)) {
      in.next();
    }
    Token first = in.peek();
    if (in.accept(TokenKind.DIRECTIVE)) {
      return new Decl.Directive(in.span(first));
    }
    if (in.at(TokenKind.STATIC_ASSERT)) {
      return staticAssertion();
    }
    if (in.at(TokenKind.OLD_TYPE_CLASS)) {
      throw Rejection.unsupported(in.span(first), "'" + first.text() + "' declarations");
    }
    int scope = names.open();
    Decl declaration = afterSpecifiers(place, new Head(first));
    if (place != Place.MEMBER || hasForall(declaration)) {
      names.closeTemporaries(scope);
    }
    return declaration;
  }

  /** A member typedef is temporary too, but must last to the end of its aggregate. */
  private static boolean hasForall(Decl declaration) {
    return declaration instanceof Decl.Declaration plain
        && (plain.specifiers().forall() != null
            || (plain.base() instanceof TypeSyntax.Aggregate aggregate
                && aggregate.forall() != null));
  }

  /** {@code "_Static_assert" "(" conditional ["," string] ")" ";"} */
  private Decl staticAssertion() {
    Token first = in.next();
    in.expect(TokenKind.LEFT_PAREN);
    Expr condition = grammar.expressions.conditional();
    String message = in.accept(TokenKind.COMMA) ? grammar.primaries.string().spelling() : null;
    in.expect(TokenKind.RIGHT_PAREN);
    Span at = in.from(first);
    in.expectSemicolon();
    return new Decl.StaticAssert(at, condition, message);
  }

  private Decl afterSpecifiers(Place place, Head head) {
    TypeSyntax base = grammar.specifiers.specifiers(head);
    if (!head.hasType) {
      if (in.at(TokenKind.TRAIT)) {
        return grammar.foralls.trait(head);
      }
      if (in.at(TokenKind.LEFT_BRACE) && place == Place.FILE && !head.isEmpty()) {
        return distribution(head);
      }
      checkImplicitInt(place, head);
    }
    if ((place == Place.BLOCK || place == Place.CONTROL) && grammar.parts.startsAfter(base)) {
      return finish(place, head, base, grammar.parts.declarators(base));
    }
    var declarators = new ArrayList<Decl.Declarator>();
    boolean inlineMember = place == Place.MEMBER && head.has(Storage.INLINE);
    if (!inlineMember
        && (in.at(TokenKind.SEMICOLON)
            || (place == Place.MEMBER && in.at(TokenKind.RIGHT_BRACE)))) {
      return finish(place, head, head.giveForallToAggregate(base, true), declarators);
    }
    Token start = in.peek();
    Shape shape = shape(place, head, base);
    if ((place == Place.FILE || place == Place.BLOCK) && startsBody(shape)) {
      return functionDefinition(head, base, shape);
    }
    base = head.giveForallToAggregate(base, false);
    declarators.add(declarator(place, start, shape, base));
    while (in.accept(TokenKind.COMMA)) {
      start = in.peek();
      shape = shape(place, head, base);
      if (place == Place.FILE && head.first.kind() == TokenKind.LEFT_BRACKET && startsBody(shape)) {
        return prototypesThenDefinition(head, base, declarators, shape);
      }
      declarators.add(declarator(place, start, shape, base));
    }
    return finish(place, head, base, declarators);
  }

  /** {@code [int] f(), g() {...}}: the last function in a Cforall-style list may have a body. */
  private Decl prototypesThenDefinition(
      Head head, TypeSyntax base, List<Decl.Declarator> prototypes, Shape last) {
    Decl declaration =
        new Decl.Declaration(in.from(head.first), head.specifiers(), base, prototypes);
    List<Decl> both = List.of(declaration, functionDefinition(head, base, last));
    return new Decl.Distribution(
        in.from(head.first), new Decl.Specifiers(List.of(), null, List.of()), both);
  }

  /** A missing type means {@code int}, unless what follows reads better as a misspelt type. */
  private void checkImplicitInt(Place place, Head head) {
    if (in.at(TokenKind.NAME)) {
      TokenKind next = in.kind(1);
      if (lookahead.looksLikeInstance(0)
          || Lookahead.isPointerOrReference(next)
          || next == TokenKind.OPERATOR_NAME
          || (head.isEmpty() && place != Place.FILE)) {
        throw grammar.specifiers.unknownType(in.peek());
      }
    }
    boolean declarator =
        in.at(TokenKind.NAME)
            || in.at(TokenKind.STAR)
            || in.at(TokenKind.LEFT_PAREN)
            || in.at(TokenKind.OPERATOR_NAME);
    if (head.isEmpty() && (place != Place.FILE || !declarator)) {
      throw in.expected("a declaration");
    }
  }

  private Decl finish(Place place, Head head, TypeSyntax base, List<Decl.Declarator> declarators) {
    Span at = in.from(head.first);
    if (place != Place.CONTROL && (place != Place.MEMBER || !in.at(TokenKind.RIGHT_BRACE))) {
      in.expectSemicolon();
    }
    ForallSyntax clause = head.forall;
    if (head.has(Storage.TYPEDEF) && clause != null && !head.isGenericTypedef) {
      head.forall = null;
      declarators.replaceAll(
          declarator ->
              declarator.withType(new TypeSyntax.Polymorphic(at, clause, declarator.type())));
    }
    if (head.has(Storage.TYPEDEF)
        && !head.hasType
        && !declarators.isEmpty()
        && declarators.getFirst().initializer() != null) {
      return new Decl.Unsupported(at, "'typedef name = expression'");
    }
    if (place == Place.MEMBER && head.has(Storage.STATIC)) {
      return new Decl.Unsupported(at, "static members");
    }
    return new Decl.Declaration(at, head.specifiers(), base, declarators);
  }

  /** {@code specifiers "{" {external} "}"} */
  private Decl distribution(Head head) {
    Span at = in.from(head.first);
    if (head.hasQualifiers) {
      throw new Rejection(at, Problem.QUALIFIED_BLOCK);
    }
    boolean outer = grammar.tags.underForall;
    grammar.tags.underForall |= head.forall != null;
    try {
      return new Decl.Distribution(at, head.specifiers(), braced(this::external, List::add));
    } finally {
      grammar.tags.underForall = outer;
    }
  }

  /** Parses a declarator, and brings its name into scope. */
  private Shape shape(Place place, Head head, TypeSyntax base) {
    boolean nameless =
        place == Place.MEMBER
            && (head.has(Storage.INLINE)
                || in.kind(lookahead.afterAttributes(0)) == TokenKind.COLON);
    Shape shape = grammar.declarators.declarator(nameless ? Naming.NONE : Naming.REQUIRED, head);
    Token name = shape.name;
    if (name == null) {
      return shape;
    }
    if (!head.has(Storage.TYPEDEF)) {
      if (place == Place.MEMBER) {
        name.word().everMember = true;
      } else {
        names.declare(name, Meaning.VALUE);
      }
    } else if (head.isGenericTypedef) {
      name.word().everGeneric = true;
      names.declare(name, Meaning.GENERIC);
    } else if (place == Place.MEMBER) {
      names.declareTemporary(name, Meaning.TYPE);
    } else {
      name.word().everEnumeration |= base instanceof TypeSyntax.Enumeration;
      names.declare(name, Meaning.TYPE);
    }
    return shape;
  }

  /**
   * {@code [asm-label] [":" conditional] ["=" initializer | "@=" initializer | braced-list | "="
   * "void"]}
   */
  private Decl.Declarator declarator(Place place, Token start, Shape shape, TypeSyntax base) {
    Shape.Signature signature = shape.signature();
    if (signature != null && signature.oldStyle()) {
      throw grammar.specifiers.unknownType(signature.names().getFirst());
    }
    Span at = shape.name == null ? in.from(start) : in.span(shape.name);
    String asmLabel = in.at(TokenKind.ASM) ? grammar.assembly.label() : null;
    Expr width =
        place == Place.MEMBER && in.accept(TokenKind.COLON)
            ? grammar.expressions.conditional()
            : null;
    grammar.attributes.addTo(shape.attributes);
    InitStyle style = InitStyle.CONSTRUCTED;
    Init initializer = null;
    if (in.at(TokenKind.ASSIGN) || in.at(TokenKind.AT_ASSIGN) || in.at(TokenKind.LEFT_BRACE)) {
      Span where = in.span(in.peek());
      if (place == Place.ASSERTION) {
        throw new Rejection(where, Problem.MISPLACED_INITIALIZER, "an assertion");
      }
      if (place == Place.MEMBER && !in.at(TokenKind.ASSIGN)) {
        throw new Rejection(where, Problem.MEMBER_BODY);
      }
      style = initStyle();
      if (place == Place.MEMBER && style == InitStyle.DELETED) {
        throw new Rejection(where, Problem.MEMBER_BODY);
      }
      initializer = style == InitStyle.DELETED ? null : grammar.initializers.initializer();
    }
    return new Decl.Declarator(
        at,
        shape.nameText(),
        shape.apply(base),
        width,
        style,
        initializer,
        asmLabel,
        shape.attributes);
  }

  private InitStyle initStyle() {
    if (in.accept(TokenKind.AT_ASSIGN)) {
      return InitStyle.PLAIN;
    }
    boolean deleted =
        in.accept(TokenKind.ASSIGN)
            && in.peek().text().equals("void")
            && in.accept(TokenKind.SIMPLE_TYPE);
    return deleted ? InitStyle.DELETED : InitStyle.CONSTRUCTED;
  }

  private boolean startsBody(Shape shape) {
    Shape.Signature signature = shape.signature();
    return signature != null
        && (in.at(TokenKind.LEFT_BRACE)
            || in.at(TokenKind.WITH)
            || (signature.oldStyle() && lookahead.startsType(0)));
  }

  /** {@code specifiers declarator {declaration} ["with" "(" operand,+ ")"] block} */
  private Decl functionDefinition(Head head, TypeSyntax base, Shape shape) {
    Span heading = in.from(head.first);
    if (head.has(Storage.AUTO) && !head.hasType && !head.first.inC()) {
      in.report(Diagnostic.error(heading, Problem.NOTHING_TO_INFER_FROM));
    }
    Shape.Signature signature = (Shape.Signature) shape.steps.getFirst();
    boolean outer = grammar.tags.underForall;
    grammar.tags.underForall = false;
    int scope = names.open();
    try {
      for (Token parameter : signature.names()) {
        names.declareTemporary(parameter, Meaning.VALUE);
      }
      while (signature.oldStyle() && lookahead.startsType(0)) {
        declareOldStyle(signature.parameters(), local());
      }
      if (signature.variadic()
          && signature.parameters().isEmpty()
          && head.first.inC()
          && !Target.current().standard().isC23()) {
        shape.steps.set(
            0, new Shape.Signature(signature.at(), null, List.of(), false, List.of(), false));
      }
      List<Operand> with = in.accept(TokenKind.WITH) ? grammar.expressions.operands() : List.of();
      grammar.attributes.addTo(shape.attributes);
      Stmt.Block body = grammar.statements.block();
      var declarator =
          new Decl.Declarator(
              shape.name == null ? heading : in.span(shape.name),
              shape.nameText(),
              shape.apply(base),
              null,
              InitStyle.CONSTRUCTED,
              null,
              null,
              shape.attributes);
      var header = new Decl.Declaration(heading, head.specifiers(), base, List.of(declarator));
      return new Decl.FunctionDefinition(in.from(head.first), header, with, body);
    } finally {
      names.close(scope);
      grammar.tags.underForall = outer;
    }
  }

  /** Gives K&amp;R parameters the types that {@code declaration} has for them. */
  private static void declareOldStyle(List<Parameter> parameters, Decl declaration) {
    if (!(declaration instanceof Decl.Declaration plain)) {
      throw new Rejection(declaration.at(), Problem.EXPECTED_PARAMETER);
    }
    for (Decl.Declarator declarator : plain.declarators()) {
      parameters.set(
          indexOf(parameters, declarator.name(), declarator.at()),
          new Parameter(
              declarator.at(),
              declarator.name(),
              plain.specifiers().forall(),
              declarator.type(),
              null,
              declarator.attributes()));
    }
  }

  private static int indexOf(List<Parameter> parameters, @Nullable String name, Span at) {
    for (int index = 0; index < parameters.size(); index++) {
      if (name != null && name.equals(parameters.get(index).name())) {
        return index;
      }
    }
    throw new Rejection(at, Problem.NOT_A_PARAMETER, at.text());
  }
}
