package boxwood.types;

import java.util.List;

/** The types that keywords name. Arithmetic types stand in the order that picks a common type. */
public enum Basic implements Type {
  BOOL("_Bool", 1, 0),
  CHAR("char", 1, 1),
  SIGNED_CHAR("signed char", 1, 1),
  UNSIGNED_CHAR("unsigned char", 1, 1),
  SHORT("short", 2, 2),
  UNSIGNED_SHORT("unsigned short", 2, 2),
  INT("int", 4, 3),
  UNSIGNED_INT("unsigned int", 4, 3),
  LONG("long", 8, 4),
  UNSIGNED_LONG("unsigned long", 8, 4),
  LONG_LONG("long long", 8, 5),
  UNSIGNED_LONG_LONG("unsigned long long", 8, 5),
  INT128("__int128", 16, 6),
  UNSIGNED_INT128("unsigned __int128", 16, 6),
  FLOAT16("_Float16", 2, 0),
  FLOAT16_COMPLEX("_Float16 _Complex", 4, 1),
  FLOAT32("_Float32", 4, 2),
  FLOAT32_COMPLEX("_Float32 _Complex", 8, 3),
  FLOAT("float", 4, 4),
  FLOAT_COMPLEX("float _Complex", 8, 5),
  FLOAT32X("_Float32x", 8, 6),
  FLOAT32X_COMPLEX("_Float32x _Complex", 16, 7),
  FLOAT64("_Float64", 8, 8),
  FLOAT64_COMPLEX("_Float64 _Complex", 16, 9),
  DOUBLE("double", 8, 10),
  DOUBLE_COMPLEX("double _Complex", 16, 11),
  FLOAT64X("_Float64x", 16, 12),
  FLOAT64X_COMPLEX("_Float64x _Complex", 32, 13),
  GNU_FLOAT80("__float80", 16, 14),
  LONG_DOUBLE("long double", 16, 15),
  LONG_DOUBLE_COMPLEX("long double _Complex", 32, 16),
  GNU_FLOAT128("__float128", 16, 17),
  FLOAT128("_Float128", 16, 18),
  FLOAT128_COMPLEX("_Float128 _Complex", 32, 19),
  /** Represented as an {@code int} that holds 0. */
  ZERO("zero_t", 4, -1),
  /** Represented as an {@code int} that holds 1. */
  ONE("one_t", 4, -1),
  /** Opaque; as a parameter it is passed as C passes it. */
  VA_LIST("__builtin_va_list", 24, -1),
  VOID("void", 1, -1);

  public static final Basic SIZE = UNSIGNED_LONG;
  public static final Basic POINTER_DIFFERENCE = LONG;

  private static final List<Basic> ALL = List.of(values());

  private final String spelling;
  private final int size;
  private final int rank;
  private final boolean complex;
  private final boolean unsigned;

  Basic(String spelling, int size, int rank) {
    this.spelling = spelling;
    this.size = size;
    this.rank = rank;
    this.complex = spelling.endsWith("_Complex");
    this.unsigned = spelling.startsWith("unsigned");
  }

  public String spelling() {
    return spelling;
  }

  public int size() {
    return size;
  }

  public int alignment() {
    if (this == VA_LIST) {
      return 8;
    }
    return complex ? size / 2 : size;
  }

  /** The rank of an integer type, or the position of a floating one. */
  public int rank() {
    return rank;
  }

  public boolean isInteger() {
    return compareTo(UNSIGNED_INT128) <= 0;
  }

  public boolean isArithmetic() {
    return rank >= 0;
  }

  public boolean isFloating() {
    return isArithmetic() && !isInteger();
  }

  public boolean isComplex() {
    return complex;
  }

  public boolean isUnsigned() {
    return unsigned;
  }

  /** {@code zero_t} or {@code one_t}. */
  public boolean isUnit() {
    return this == ZERO || this == ONE;
  }

  /** The first complex type at or after this one. */
  public Basic toComplex() {
    Basic found = this;
    while (!found.complex) {
      found = ALL.get(ALL.indexOf(found) + 1);
    }
    return found;
  }

  public Basic toReal() {
    return complex ? ALL.get(ALL.indexOf(this) - 1) : this;
  }

  /** The type that C computes in. */
  public Basic promoted() {
    return compareTo(INT) < 0 || isUnit() ? INT : this;
  }

  /** What C's usual arithmetic conversions make of two arithmetic types. */
  public Basic usual(Basic other) {
    Basic common = promoted().common(other.promoted());
    // Long long cannot hold every unsigned long.
    return common == LONG_LONG && (this == UNSIGNED_LONG || other == UNSIGNED_LONG)
        ? UNSIGNED_LONG_LONG
        : common;
  }

  /** The common type of two arithmetic types. */
  public Basic common(Basic other) {
    Basic later = compareTo(other) >= 0 ? this : other;
    return complex || other.complex ? later.toComplex() : later;
  }
}
