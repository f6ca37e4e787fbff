package boxwood.syntax;

/** The parsers of the grammar's areas, which call one another through this, and what they share. */
final class Grammar {
  final Cursor in;
  final Names names;
  final Lookahead lookahead;

  final DeclarationParser declarations;
  final SpecifierParser specifiers;
  final DeclaratorParser declarators;
  final PrefixTypeParser prefixTypes;
  final TagParser tags;
  final ForallParser foralls;
  final AttributeParser attributes;
  final InitializerParser initializers;
  final ExpressionParser expressions;
  final PostfixParser postfixes;
  final PrimaryParser primaries;
  final ClosureParser closures;
  final PartsParser parts;
  final StatementParser statements;
  final ForControlParser forControls;
  final ConcurrencyParser concurrency;
  final ForkJoinParser forkJoin;
  final AsmParser assembly;

  Grammar(Cursor in, Dialect dialect) {
    this.in = in;
    names = new Names(dialect);
    lookahead = new Lookahead(in);
    declarations = new DeclarationParser(this);
    specifiers = new SpecifierParser(this);
    declarators = new DeclaratorParser(this);
    prefixTypes = new PrefixTypeParser(this);
    tags = new TagParser(this);
    foralls = new ForallParser(this);
    attributes = new AttributeParser(this);
    initializers = new InitializerParser(this);
    expressions = new ExpressionParser(this);
    postfixes = new PostfixParser(this);
    primaries = new PrimaryParser(this);
    closures = new ClosureParser(this);
    parts = new PartsParser(this);
    statements = new StatementParser(this);
    forControls = new ForControlParser(this);
    concurrency = new ConcurrencyParser(this);
    forkJoin = new ForkJoinParser(this);
    assembly = new AsmParser(this);
  }
}
