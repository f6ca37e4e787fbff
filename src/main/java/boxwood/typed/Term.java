package boxwood.typed;

import boxwood.diagnostics.Nullable;
import boxwood.diagnostics.Span;
import boxwood.syntax.tree.Operator;
import boxwood.types.Basic;
import boxwood.types.Field;
import boxwood.types.Type;
import boxwood.types.TypeVariable;
import boxwood.types.Types;
import java.math.BigInteger;
import java.util.List;

/**
 * A checked expression. It means what the same C means, whether or not its types have a layout
 * known when compiling: a reference is a pointer that is followed explicitly, and copying a value
 * copies bits. Constructors and destructors run only where a node says so. {@code const} has been
 * enforced, and does not hinder a store.
 *
 * <p>Arguments, results, stores and initializers have the type of their destination, apart from
 * qualifiers, reference versus pointer, and array lengths. The operands of {@link Unary} and {@link
 * Binary} are converted by C's own rules, so C may compute in a wider type than the node's.
 */
public sealed interface Term {
  Type type();

  /** Of an integer type, an enumeration, {@code zero_t} or {@code one_t}. */
  record IntegerConstant(Type type, BigInteger value) implements Term {
    public static IntegerConstant of(Type type, long value) {
      return new IntegerConstant(type, BigInteger.valueOf(value));
    }
  }

  /** {@code spelling} is GNU C. */
  record FloatingConstant(Type type, String spelling) implements Term {}

  /** An array lvalue; {@code spelling} is C. */
  record StringConstant(Type type, String spelling) implements Term {}

  /** An lvalue. */
  record Load(Variable variable) implements Term {
    @Override
    public Type type() {
      return variable.type();
    }
  }

  /** A plain C pointer of the given type, whose parameters match the use's as a witness's do. */
  record FunctionAddress(Type type, Use use) implements Term {}

  /**
   * Arguments are evaluated right to left unless it says otherwise. There is one for each declared
   * parameter and then those for {@code ...}. A {@link Temporary} argument is the parameter object
   * itself, which its destructor finds as the callee left it; any other argument is an image that
   * the callee may change freely.
   */
  public record Call(Span at, Use use, List<Term> arguments, boolean leftToRight) implements Term {
    public Call(Span at, Use use, List<Term> arguments) {
      this(at, use, arguments, false);
    }

    public Call with(Use other, List<Term> others) {
      return new Call(at, other, others, leftToRight);
    }

    /** Turns a list in the order of the arguments into that of their evaluation, or back. */
    public <T> List<T> ordered(List<T> items) {
      return leftToRight ? items : items.reversed();
    }

    @Override
    public Type type() {
      return use.type().result();
    }
  }

  /** As {@link Call}, through a pointer to a function. */
  record IndirectCall(Span at, Type type, Term pointer, List<Term> arguments) implements Term {}

  /** A type-generic function of the C compiler, which gets the arguments as they stand. */
  record Builtin(Type type, String name, List<Term> arguments) implements Term {}

  /** Plus, minus, not, complement, or an increment or decrement of an lvalue. */
  record Unary(Type type, Operator operator, Term operand) implements Term {}

  /**
   * C's operator on scalars or vectors, pointer arithmetic included. The left operand of an
   * assignment is an lvalue; plain assignment is for any type but an array. Its right operand is
   * evaluated first.
   */
  record Binary(Type type, Operator operator, Term left, Term right) implements Term {}

  /** The lvalue {@code base[index]}; the base is a pointer or a vector. */
  record Subscript(Type type, Term base, Term index) implements Term {}

  /** An lvalue, or a function that only {@link AddressOf} and {@link Cast} take. */
  record Dereference(Type type, Term pointer) implements Term {}

  record AddressOf(Type type, Term object) implements Term {}

  /** An lvalue if the object is one. */
  record Member(Type type, Term object, Field field) implements Term {}

  /** An lvalue if the tuple is one. */
  record Component(Type type, Term tuple, int index) implements Term {}

  /** A tuple or vector value, evaluated left to right. */
  record Composite(Type type, List<Term> parts) implements Term {}

  /** To void, between scalars or vectors, or from an array lvalue to a pointer. */
  record Cast(Type type, Term operand) implements Term {}

  record Logical(boolean isAnd, Term left, Term right) implements Term {
    @Override
    public Type type() {
      return Basic.INT;
    }
  }

  /** Never an lvalue. */
  record Conditional(Type type, Term condition, Term whenTrue, Term whenFalse) implements Term {}

  /** Evaluates the effects in order and then the value; an lvalue if the value is one. */
  record Sequence(List<Term> effects, Term value) implements Term {
    @Override
    public Type type() {
      return value.type();
    }
  }

  /** The size or alignment of a type whose layout is not known when compiling. */
  record Measure(Type measured, boolean alignment) implements Term {
    @Override
    public Type type() {
      return Basic.SIZE;
    }
  }

  /** The word that tells boxed code how C passes a type. */
  public record Shape(Type measured) implements Term {
    @Override
    public Type type() {
      return Basic.SIZE;
    }
  }

  /** Whether an object of the type may be moved bitwise: by a container, or if the program asks. */
  record IsRelocatable(Type measured, boolean ifAsked) implements Term {
    @Override
    public Type type() {
      return Basic.INT;
    }
  }

  /**
   * Whether a constructor, destructor or assignment is sure to be {@linkplain Use#isTrivial
   * trivial}.
   */
  record IsTrivial(Use use) implements Term {
    @Override
    public Type type() {
      return Basic.INT;
    }
  }

  /** The offset of a field in a type whose layout is not known when compiling. */
  record Offset(Type.Instance instance, Field field) implements Term {
    @Override
    public Type type() {
      return Basic.SIZE;
    }
  }

  /** The value of a dimension variable. */
  record Dimension(TypeVariable variable) implements Term {
    @Override
    public Type type() {
      return Basic.SIZE;
    }
  }

  /**
   * A pointer to the current strand's view of the reducer whose storage {@code leftmost} points to.
   * The callbacks are a {@code void (*)(void *)} and a {@code void (*)(void *, void *)}.
   */
  record View(Type type, Term leftmost, Term identity, Term reduce) implements Term {}

  record VaArg(Type type, Term list) implements Term {}

  /** {@code __real__} or {@code __imag__}; an lvalue if the operand is one. */
  record ComplexPart(Type type, boolean imaginary, Term operand) implements Term {}

  record LabelAddress(Label label) implements Term {
    @Override
    public Type type() {
      return Types.VOID_POINTER;
    }
  }

  /**
   * Runs the statements, takes the bits of the value, a full expression in their scope, and then
   * leaves the scope. Jumps may leave it too.
   */
  public record Statements(Type type, List<Statement> statements, @Nullable Term value)
      implements Term {}

  /** How long a temporary lives. */
  enum Extent {
    FULL_EXPRESSION,
    BLOCK
  }

  /**
   * Makes an object each time it is evaluated, and is that object, an lvalue. It is initialized and
   * then constructed, both optional; a call as the initializer builds its result in place. Later
   * parts of the same full expression may {@link Load} the variable.
   *
   * @param destructor runs at the end of the extent if construction finished; for an array, on each
   *     innermost element, last first
   * @param order those of one extent die in descending order
   */
  record Temporary(
      Variable variable,
      @Nullable Initializer initializer,
      @Nullable Term construction,
      @Nullable Use destructor,
      Extent extent,
      int order)
      implements Term {
    /**
     * Whether it ends with its full expression, so that whoever takes its bits may take its place.
     */
    public boolean isFresh() {
      return extent == Extent.FULL_EXPRESSION && variable.storage() == Variable.Storage.AUTOMATIC;
    }

    @Override
    public Type type() {
      return variable.type();
    }
  }

  /** An argument that the callee only reads, and so gets in place of a copy. It is an lvalue. */
  record Lent(Term object) implements Term {
    @Override
    public Type type() {
      return object.type();
    }
  }

  /** Evaluates the address of an object that is not built yet, and then builds the value there. */
  record Build(Term object, Term value) implements Term {
    @Override
    public Type type() {
      return Basic.VOID;
    }
  }

  /** Ends the duty to destroy a {@linkplain Variable#isReleasable releasable} variable. */
  record Release(Variable variable) implements Term {
    @Override
    public Type type() {
      return Basic.VOID;
    }
  }

  /**
   * The address of an array of these words that is never freed. Each is a constant, a size, an
   * identity or a function's address.
   */
  record Table(List<Term> words) implements Term {
    @Override
    public Type type() {
      return Types.VOID_POINTER;
    }
  }

  /**
   * A {@code const char *} that lasts for ever, and names a type. Equal types give equal text in
   * every unit. It is null where boxed code cannot tell the type.
   */
  record TypeIdentity(Type identified) implements Term {
    @Override
    public Type type() {
      return Types.STRING;
    }
  }
}
