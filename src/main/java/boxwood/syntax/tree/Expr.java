package boxwood.syntax.tree;

import boxwood.diagnostics.Nullable;
import boxwood.diagnostics.Span;
import java.math.BigInteger;
import java.util.List;

/** An expression as written. Parentheses leave no node, and a span covers the whole expression. */
public sealed interface Expr {
  Span at();

  /** An identifier, an operator name such as {@code ?+?}, or a postfix name such as {@code ?`s}. */
  record Name(Span at, String name) implements Expr {}

  /** {@code E.a} */
  record QualifiedName(Span at, TypeSyntax type, String name) implements Expr {}

  /** The spellings {@code 0} and {@code 1} have types {@code ZERO} and {@code ONE}. */
  record IntegerLiteral(Span at, BigInteger value, TypeSyntax.Keyword type) implements Expr {}

  /** {@code 5p}: a pointer of whatever type the context needs. */
  record PointerLiteral(Span at, BigInteger address) implements Expr {}

  /** {@code spelling} is valid GNU C, suffix included. {@code 2i} is a complex double. */
  record FloatingLiteral(Span at, String spelling, TypeSyntax.Keyword type, boolean imaginary)
      implements Expr {}

  /** The value is as C gives it: {@code '\xff'} is -1, and {@code 'ab'} an {@code INT}. */
  record CharacterLiteral(Span at, long value, TypeSyntax.Keyword type) implements Expr {}

  /**
   * Adjacent strings, joined.
   *
   * @param spelling valid C: quoted, prefixed pieces with a blank between them
   * @param length in elements, the terminator included
   */
  record StringLiteral(Span at, String spelling, TypeSyntax.Keyword element, int length)
      implements Expr {}

  /**
   * Any overloadable operator but the call. {@code a[i, j]} has a tuple as its second operand;
   * {@code x{a, b}} has the operands x, a and b.
   */
  record Operation(Span at, Operator operator, List<Expr> operands) implements Expr {}

  /** Also {@code e`w}, whose callee is the name {@code ?`w}. */
  record Call(Span at, Expr callee, List<Expr> arguments) implements Expr {}

  /** {@code p->m} is a member of the operation {@code *p}. */
  record Member(Span at, Expr object, String name) implements Expr {}

  /** One of the {@code count} components or members that {@code auto [a, b]} names. */
  record Part(Span at, Expr whole, int index, int count) implements Expr {}

  /** {@code t.0} */
  record Component(Span at, Expr tuple, int index) implements Expr {}

  /** {@code s.[a, b.c]}: each field is an expression built on {@link Selected}. */
  record Selection(Span at, Expr object, List<Expr> fields) implements Expr {}

  /** Stands for the object of the nearest enclosing {@link Selection} field list. */
  record Selected(Span at) implements Expr {}

  record Tuple(Span at, List<Expr> components) implements Expr {}

  record AddressOf(Span at, Expr operand) implements Expr {}

  /**
   * {@code &&x} for a plain name: a label's address if there is such a label, else {@code &(&x)}.
   */
  record LabelAddress(Span at, Name name) implements Expr {}

  record Logical(Span at, boolean isAnd, Expr left, Expr right) implements Expr {}

  /** {@code c ?: b} has no middle operand. */
  record Conditional(Span at, Expr condition, @Nullable Expr whenTrue, Expr whenFalse)
      implements Expr {}

  record Comma(Span at, Expr first, Expr second) implements Expr {}

  enum CastKind {
    CONVERT,
    RETURN,
    VIRTUAL,
    /** {@code __builtin_convertvector} */
    ELEMENTS,
    /** {@code __builtin_bit_cast} */
    BITS
  }

  record Cast(Span at, CastKind kind, TypeSyntax type, Expr operand) implements Expr {}

  /** {@code (thread &)x}, {@code (thread *)x} or {@code x.thread}. */
  record DescriptorCast(Span at, TypeSyntax.AggregateKind kind, Expr operand) implements Expr {}

  /** A list in braces that is passed, assigned or returned, and has the type of where it goes. */
  record Listed(Span at, Init.Braced items) implements Expr {}

  /** {@code (T){...}}, or with {@code plain} set, {@code (T)@{...}}. */
  record CompoundLiteral(
      Span at, TypeSyntax type, Init.Braced items, boolean plain, boolean isStatic)
      implements Expr {}

  enum Measure {
    SIZE,
    ALIGNMENT,
    COUNT,
    /** {@code __builtin_cfa_relocatable} */
    RELOCATABLE,
    /** {@code __builtin_cfa_plain} */
    PLAIN
  }

  record Measurement(Span at, Measure measure, Operand operand) implements Expr {}

  record OffsetOf(Span at, TypeSyntax type, List<Init.Designator> path) implements Expr {}

  record VaArg(Span at, Expr list, TypeSyntax type) implements Expr {}

  record TypesCompatible(Span at, TypeSyntax left, TypeSyntax right) implements Expr {}

  /** {@code __real__} or {@code __imag__}. */
  record ComplexPart(Span at, boolean imaginary, Expr operand) implements Expr {}

  record Generic(Span at, Expr controlling, List<Association> associations) implements Expr {}

  /** {@code default} has no type. */
  record Association(@Nullable TypeSyntax type, Expr value) {}

  /** {@code cilk_spawn} within an expression. */
  record Spawn(Span at, Expr call) implements Expr {}

  record StatementExpr(Span at, Stmt.Block block) implements Expr {}

  /** How a closure holds a variable. */
  enum Holding {
    NONE,
    COPY,
    REFERENCE
  }

  /** {@code x}, {@code &x}, or with an initializer, a new member. */
  record Capture(Span at, String name, Holding holding, @Nullable Expr initializer) {}

  /**
   * {@code [=, &x](int y) -> long {...}}
   *
   * @param usual how it holds the variables that are not listed
   * @param infersResult whether no result is written; the signature then has void
   */
  record Closure(
      Span at,
      Holding usual,
      List<Capture> captures,
      TypeSyntax.Function signature,
      boolean infersResult,
      Stmt.Block body)
      implements Expr {}

  /** An expression that parses but has no meaning; {@code construct} names it for the error. */
  record Unsupported(Span at, String construct) implements Expr {}
}
