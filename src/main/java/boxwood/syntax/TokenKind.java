package boxwood.syntax;

import boxwood.target.Target;
import java.util.List;

/** The kinds of token. Keywords and punctuators list their spellings, the usual one first. */
enum TokenKind {
  END(Group.OTHER),
  NAME(Group.OTHER),
  /** {@code ?+?}, {@code ^?{}}, {@code ?`word} and the like. */
  OPERATOR_NAME(Group.OTHER),
  NUMBER(Group.OTHER),
  CHARACTER(Group.OTHER),
  STRING(Group.OTHER),
  DIRECTIVE(Group.OTHER),
  /** {@code #pragma cilk grainsize}; the rest of its line follows as tokens. */
  CILK_GRAIN(Group.OTHER),
  /**
   * The sign of {@code +~} or {@code -~}, once {@link ForControlParser} has found it in a range.
   */
  DIRECTION(Group.OTHER),

  LEFT_PAREN(Group.PUNCTUATOR, "("),
  RIGHT_PAREN(Group.PUNCTUATOR, ")"),
  LEFT_BRACKET(Group.PUNCTUATOR, "[", "<:"),
  RIGHT_BRACKET(Group.PUNCTUATOR, "]", ":>"),
  LEFT_BRACE(Group.PUNCTUATOR, "{", "<%"),
  RIGHT_BRACE(Group.PUNCTUATOR, "}", "%>"),
  SEMICOLON(Group.PUNCTUATOR, ";"),
  COMMA(Group.PUNCTUATOR, ","),
  COLON(Group.PUNCTUATOR, ":"),
  QUESTION(Group.PUNCTUATOR, "?"),
  DOT(Group.PUNCTUATOR, "."),
  ELLIPSIS(Group.PUNCTUATOR, "..."),
  ARROW(Group.PUNCTUATOR, "->"),
  BACKQUOTE(Group.PUNCTUATOR, "`"),
  AT(Group.PUNCTUATOR, "@"),
  AT_ASSIGN(Group.PUNCTUATOR, "@="),
  AT_BRACKET(Group.PUNCTUATOR, "@["),
  PLUS_PLUS(Group.PUNCTUATOR, "++"),
  MINUS_MINUS(Group.PUNCTUATOR, "--"),
  BANG(Group.PUNCTUATOR, "!"),
  TILDE(Group.PUNCTUATOR, "~"),
  BACKSLASH(Group.PUNCTUATOR, "\\"),
  STAR(Group.PUNCTUATOR, "*"),
  SLASH(Group.PUNCTUATOR, "/"),
  PERCENT(Group.PUNCTUATOR, "%"),
  PLUS(Group.PUNCTUATOR, "+"),
  MINUS(Group.PUNCTUATOR, "-"),
  SHIFT_LEFT(Group.PUNCTUATOR, "<<"),
  SHIFT_RIGHT(Group.PUNCTUATOR, ">>"),
  LESS(Group.PUNCTUATOR, "<"),
  GREATER(Group.PUNCTUATOR, ">"),
  LESS_EQUAL(Group.PUNCTUATOR, "<="),
  GREATER_EQUAL(Group.PUNCTUATOR, ">="),
  EQUAL(Group.PUNCTUATOR, "=="),
  NOT_EQUAL(Group.PUNCTUATOR, "!="),
  AMPERSAND(Group.PUNCTUATOR, "&"),
  CARET(Group.PUNCTUATOR, "^"),
  BAR(Group.PUNCTUATOR, "|"),
  AND_AND(Group.PUNCTUATOR, "&&"),
  OR_OR(Group.PUNCTUATOR, "||"),
  ASSIGN(Group.PUNCTUATOR, "="),
  COMPOUND_ASSIGN(
      Group.PUNCTUATOR, "+=", "-=", "*=", "/=", "%=", "\\=", "<<=", ">>=", "&=", "^=", "|="),

  TYPEDEF(Group.C, "typedef"),
  EXTERN(Group.C, "extern"),
  STATIC(Group.C, "static"),
  AUTO(Group.C, "auto"),
  REGISTER(Group.C, "register"),
  THREAD_LOCAL(Group.C, "_Thread_local", "__thread", "thread_local"),
  CONSTEXPR(Group.C, "constexpr"),
  INLINE(Group.C, "inline", "__inline", "__inline__"),
  NORETURN(Group.C, "_Noreturn"),
  ALIGNAS(Group.C, "_Alignas", "alignas"),
  CONST(Group.C, "const", "__const", "__const__"),
  VOLATILE(Group.C, "volatile", "__volatile", "__volatile__"),
  RESTRICT(Group.C, "restrict", "__restrict", "__restrict__"),
  ATOMIC(Group.C, "_Atomic"),
  /** Accepted among qualifiers, and without meaning. */
  NULLABILITY(Group.C, "_Nonnull", "_Nullable", "_Null_unspecified"),
  CHAR(Group.C, "char"),
  SHORT(Group.C, "short"),
  INT(Group.C, "int"),
  LONG(Group.C, "long"),
  DOUBLE(Group.C, "double"),
  SIGNED(Group.C, "signed", "__signed", "__signed__"),
  UNSIGNED(Group.C, "unsigned"),
  COMPLEX(Group.C, "_Complex", "__complex", "__complex__"),
  INT128(Group.C, "__int128", "__int128_t", "int128"),
  /** A keyword that is a whole type by itself; {@link BasicType} tells which. */
  SIMPLE_TYPE(
      Group.C,
      "void",
      "_Bool",
      "bool",
      "__bf16",
      "__fp16",
      "_Decimal32",
      "_Decimal64",
      "_Decimal128",
      "float",
      "__uint128_t",
      "_Float16",
      "_Float32",
      "_Float32x",
      "_Float64",
      "_Float64x",
      "_Float128",
      "_Float128x",
      "__float80",
      "float80",
      "__float128",
      "float128",
      "zero_t",
      "one_t",
      "__builtin_va_list",
      "__builtin_sysv_va_list",
      "__auto_type"),
  UNSUPPORTED_TYPE(Group.C, "_Imaginary", "__builtin_ms_va_list"),
  BIT_INT(Group.C, "_BitInt"),
  STRUCT(Group.C, "struct"),
  UNION(Group.C, "union"),
  ENUM(Group.C, "enum"),
  TYPEOF(Group.C, "typeof", "__typeof", "__typeof__"),
  TYPEOF_UNQUAL(Group.C, "typeof_unqual", "__typeof_unqual", "__typeof_unqual__"),
  ATTRIBUTE(Group.C, "__attribute__", "__attribute"),
  EXTENSION(Group.C, "__extension__"),
  STATIC_ASSERT(Group.C, "_Static_assert", "static_assert"),
  ASM(Group.C, "asm", "__asm", "__asm__"),
  SIZEOF(Group.C, "sizeof"),
  ALIGNOF(Group.C, "_Alignof", "__alignof", "__alignof__", "alignof"),
  GENERIC(Group.C, "_Generic"),
  REAL(Group.C, "__real__", "__real"),
  IMAG(Group.C, "__imag__", "__imag"),
  OFFSETOF(Group.C, "__builtin_offsetof"),
  VA_ARG(Group.C, "__builtin_va_arg"),
  TYPES_COMPATIBLE(Group.C, "__builtin_types_compatible_p"),
  CONVERT_VECTOR(Group.C, "__builtin_convertvector"),
  BIT_CAST(Group.C, "__builtin_bit_cast"),
  LABEL(Group.C, "__label__"),
  IF(Group.C, "if"),
  ELSE(Group.C, "else"),
  WHILE(Group.C, "while"),
  DO(Group.C, "do"),
  FOR(Group.C, "for"),
  SWITCH(Group.C, "switch"),
  CASE(Group.C, "case"),
  DEFAULT(Group.C, "default"),
  BREAK(Group.C, "break"),
  CONTINUE(Group.C, "continue"),
  GOTO(Group.C, "goto"),
  RETURN(Group.C, "return"),
  CILK_SPAWN(Group.C, "_Cilk_spawn"),
  CILK_SYNC(Group.C, "_Cilk_sync"),
  CILK_SCOPE(Group.C, "_Cilk_scope"),
  CILK_FOR(Group.C, "_Cilk_for"),
  CILK_REDUCER(Group.C, "_Hyperobject"),

  FORALL(Group.CFORALL, "forall"),
  TRAIT(Group.CFORALL, "trait"),
  FTYPE(Group.CFORALL, "ftype"),
  OLD_TYPE_CLASS(Group.CFORALL, "otype", "dtype", "ttype"),
  BASETYPEOF(Group.CFORALL, "basetypeof"),
  FORTRAN(Group.CFORALL, "fortran"),
  EXCEPTION(Group.CFORALL, "exception"),
  GENERATOR(Group.CFORALL, "generator"),
  COROUTINE(Group.CFORALL, "coroutine"),
  MONITOR(Group.CFORALL, "monitor"),
  THREAD(Group.CFORALL, "thread"),
  MUTEX(Group.CFORALL, "mutex"),
  VTABLE(Group.CFORALL, "vtable"),
  VIRTUAL(Group.CFORALL, "virtual"),
  COERCE(Group.CFORALL, "coerce"),
  TYPEID(Group.CFORALL, "typeid"),
  COUNTOF(Group.CFORALL, "countof"),
  RELOCATABLE(Group.CFORALL, "__builtin_cfa_relocatable"),
  PLAIN(Group.CFORALL, "__builtin_cfa_plain"),
  CHOOSE(Group.CFORALL, "choose"),
  FALLTHROUGH(Group.CFORALL, "fallthrough"),
  WITH(Group.CFORALL, "with"),
  TRY(Group.CFORALL, "try"),
  THROW(Group.CFORALL, "throw"),
  THROW_RESUME(Group.CFORALL, "throwResume"),
  ENABLE(Group.CFORALL, "enable", "disable"),
  SUSPEND(Group.CFORALL, "suspend"),
  WHEN(Group.CFORALL, "when"),
  WAITFOR(Group.CFORALL, "waitfor"),
  WAITUNTIL(Group.CFORALL, "waituntil"),
  CORUN(Group.CFORALL, "corun"),
  COFOR(Group.CFORALL, "cofor");

  /** {@code C} and {@code CFORALL} are the keywords of those languages. */
  enum Group {
    OTHER,
    PUNCTUATOR,
    C,
    CFORALL
  }

  final Group group;

  @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
  final List<String> spellings;

  TokenKind(Group group, String... spellings) {
    this.group = group;
    this.spellings = List.of(spellings);
  }

  /** Whether {@code spelling}, one of this keyword's, is reserved in Cforall. */
  boolean isReservedInCforall(String spelling, Target.Standard standard) {
    return switch (spelling) {
      case "bool", "constexpr", "typeof_unqual" -> standard.isC23();
      default -> true;
    };
  }

  boolean isReservedInC(String spelling, Target.Standard standard) {
    return switch (spelling) {
      case "bool",
          "constexpr",
          "typeof_unqual",
          "thread_local",
          "alignas",
          "alignof",
          "static_assert" ->
          standard.isC23();
      case "typeof" -> standard.isC23() || !standard.isStrict();
      case "asm" -> !standard.isStrict();
      case "inline" -> standard.isC99() || !standard.isStrict();
      case "restrict" -> standard.isC99();
      case "int128", "float80", "float128", "zero_t", "one_t" -> false;
      default -> group != Group.CFORALL;
    };
  }

  boolean isOpener() {
    return this == LEFT_PAREN || this == LEFT_BRACKET || this == LEFT_BRACE || this == AT_BRACKET;
  }
}
