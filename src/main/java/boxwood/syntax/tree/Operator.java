package boxwood.syntax.tree;

import boxwood.diagnostics.Nullable;
import java.util.HashMap;
import java.util.Map;

/** The overloadable operators, each with the identifier that names it. */
public enum Operator {
  PLUS("+?"),
  NEGATE("-?"),
  DEREFERENCE("*?"),
  NOT("!?"),
  COMPLEMENT("~?"),
  PRE_INCREMENT("++?"),
  PRE_DECREMENT("--?"),
  POST_INCREMENT("?++"),
  POST_DECREMENT("?--"),
  ADD("?+?"),
  SUBTRACT("?-?"),
  MULTIPLY("?*?"),
  DIVIDE("?/?"),
  REMAINDER("?%?"),
  POWER("?\\?"),
  SHIFT_LEFT("?<<?"),
  SHIFT_RIGHT("?>>?"),
  AND("?&?"),
  XOR("?^?"),
  OR("?|?"),
  LESS("?<?"),
  GREATER("?>?"),
  LESS_EQUAL("?<=?"),
  GREATER_EQUAL("?>=?"),
  EQUAL("?==?"),
  NOT_EQUAL("?!=?"),
  ASSIGN("?=?"),
  ADD_ASSIGN("?+=?"),
  SUBTRACT_ASSIGN("?-=?"),
  MULTIPLY_ASSIGN("?*=?"),
  DIVIDE_ASSIGN("?/=?"),
  REMAINDER_ASSIGN("?%=?"),
  POWER_ASSIGN("?\\=?"),
  SHIFT_LEFT_ASSIGN("?<<=?"),
  SHIFT_RIGHT_ASSIGN("?>>=?"),
  AND_ASSIGN("?&=?"),
  XOR_ASSIGN("?^=?"),
  OR_ASSIGN("?|=?"),
  SUBSCRIPT("?[?]"),
  CALL("?()"),
  CONSTRUCT("?{}"),
  DESTROY("^?{}");

  private static final Map<String, Operator> BY_IDENTIFIER = new HashMap<>();

  static {
    for (Operator operator : values()) {
      BY_IDENTIFIER.put(operator.identifier, operator);
    }
  }

  private final String identifier;
  private final String symbol;

  Operator(String identifier) {
    this.identifier = identifier;
    this.symbol = identifier.replace("?", "");
  }

  @Nullable
  public static Operator named(String identifier) {
    return BY_IDENTIFIER.get(identifier);
  }

  public String identifier() {
    return identifier;
  }

  /** The operator as it stands in an expression: {@code +=} for {@code ?+=?}. */
  public String symbol() {
    return symbol;
  }

  /** An increment or decrement. */
  public boolean isStep() {
    return compareTo(PRE_INCREMENT) >= 0 && compareTo(POST_DECREMENT) <= 0;
  }

  /** It computes a number from the values of numbers. */
  public boolean isArithmetic() {
    return this == PLUS
        || this == NEGATE
        || this == COMPLEMENT
        || (compareTo(ADD) >= 0 && compareTo(OR) <= 0);
  }

  public boolean isComparison() {
    return compareTo(LESS) >= 0 && compareTo(NOT_EQUAL) <= 0;
  }

  /** Plain or compound assignment. */
  public boolean isAssignment() {
    return compareTo(ASSIGN) >= 0 && compareTo(OR_ASSIGN) <= 0;
  }

  /** Constructor, destructor or plain assignment: the functions that every type is given. */
  public static boolean isLifetime(@Nullable Operator operator) {
    return operator == CONSTRUCT || operator == DESTROY || operator == ASSIGN;
  }

  /** The operator that a compound assignment applies; any other is itself. */
  public Operator applied() {
    return switch (this) {
      case ADD_ASSIGN -> ADD;
      case SUBTRACT_ASSIGN -> SUBTRACT;
      case MULTIPLY_ASSIGN -> MULTIPLY;
      case DIVIDE_ASSIGN -> DIVIDE;
      case REMAINDER_ASSIGN -> REMAINDER;
      case POWER_ASSIGN -> POWER;
      case SHIFT_LEFT_ASSIGN -> SHIFT_LEFT;
      case SHIFT_RIGHT_ASSIGN -> SHIFT_RIGHT;
      case AND_ASSIGN -> AND;
      case XOR_ASSIGN -> XOR;
      case OR_ASSIGN -> OR;
      default -> this;
    };
  }
}
