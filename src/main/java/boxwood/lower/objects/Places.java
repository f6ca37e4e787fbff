package boxwood.lower.objects;

import boxwood.emit.CBasic;
import boxwood.emit.CConstant;
import boxwood.emit.CExpr;
import boxwood.emit.CStmt;
import boxwood.emit.CType;
import boxwood.emit.Name;
import boxwood.lower.build.Support;
import boxwood.lower.function.Body;
import boxwood.lower.represent.Erasure;
import boxwood.types.Type;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Objects as C lvalues without effects. An object of a dynamic type is the dereference of a {@code
 * void *}, which is never printed: whoever uses it takes its address again.
 */
public final class Places {
  private final Body body;
  private final Measures measures;
  private final Map<List<Object>, Rooms> rooms = new HashMap<>(0);

  Places(Body body, Measures measures) {
    this.measures = measures;
    this.body = body;
  }

  public static CExpr builtin(String name, CExpr... arguments) {
    return Name.exact("__builtin_" + name, true).call(arguments);
  }

  /** The object at an address of type {@code void *}. */
  public CExpr at(CExpr address, Type type) {
    return (body.erasure.isDynamic(type) ? address : address.as(body.types.of(type).pointer()))
        .dereference();
  }

  /** The object that a pointer to its type points to. */
  public CExpr follow(CExpr pointer, Type type) {
    if (Erasure.isErased(type)) {
      return at(body.code.withoutEffects(CBasic.ADDRESS, pointer), type);
    }
    return body.code.withoutEffects(body.types.of(type).pointer(), pointer).dereference();
  }

  /** A pointer to an object's type. A value that is not an object is put in one. */
  public CExpr addressOf(CExpr object, Type type) {
    CExpr address = materialize(object, type).address();
    return Erasure.isErased(type) && !body.erasure.isDynamic(type)
        ? address.as(CBasic.ADDRESS)
        : address;
  }

  /** The address as a {@code void *}. */
  public CExpr untyped(CExpr object, Type type) {
    CExpr address = materialize(object, type).address();
    return body.erasure.isDynamic(type) ? address : address.as(CBasic.ADDRESS);
  }

  public CExpr materialize(CExpr value, Type type) {
    if (value.isLvalue()) {
      return value;
    }
    CExpr object = scratch(type);
    store(object, type, value);
    return object;
  }

  /** A new object that lasts to the end of the full expression. */
  public CExpr scratch(Type type) {
    return body.fullExpressions.hoisted(
        type,
        () -> {
          if (body.erasure.isDynamic(type)) {
            return buffer("t", type, 0).dereference();
          }
          Name name = Name.variable("t");
          body.code.add(CStmt.Declare.optional(body.types.ofValue(type), name, null));
          return name;
        });
  }

  /**
   * Declares room for a dynamic type, and returns the variable that holds its address. Unless the
   * size depends on a local, the room is taken on entry, so that loops and jumps need no care.
   */
  public Name buffer(String name, Type type, long leastAlignment) {
    return Erasure.readsVariables(type)
        ? new Rooms(body.code, measures.of(type), leastAlignment, false).take(name)
        : body.code.inPrologue(() -> roomsOnEntry(type, leastAlignment).take(name));
  }

  private Rooms roomsOnEntry(Type type, long leastAlignment) {
    Measures.Measure measure = measures.of(type);
    return rooms.computeIfAbsent(
        List.of(measure.size(), measure.alignment(), leastAlignment),
        _ -> new Rooms(body.code, measure, leastAlignment, !body.isAlwaysInlined()));
  }

  /** A member of a struct, union or tuple. */
  public CExpr member(CExpr object, Type type, int index, Type memberType) {
    String name = body.types.structs().memberName(type, index);
    if (!body.erasure.isDynamic(type)) {
      body.types.of(type);
      return new CExpr.Member(
          body.erasure.livesInMemory(memberType) ? materialize(object, type) : object, name);
    }
    if (body.erasure.isInPrefix(type, index)) {
      return new CExpr.Member(
          object.address().as(body.types.of(type).pointer()).dereference(), name);
    }
    return at(new CExpr.Binary("+", object.address(), measures.offset(type, index)), memberType);
  }

  /** An element of an array; the index has no effects. */
  public CExpr element(CExpr array, Type.Array type, CExpr index) {
    if (!body.erasure.isDynamic(type)) {
      return new CExpr.Index(array, index);
    }
    return at(
        new CExpr.Binary(
            "+", array.address(), new CExpr.Binary("*", index, measures.size(type.element()))),
        type.element());
  }

  /** Copies the bits of a value to an object of the same type. */
  public void store(CExpr object, Type type, CExpr value) {
    // Only an `extern "C"` function gives a value that has room, rather than an object.
    if (body.erasure.livesInMemory(type) && (value.isLvalue() || !body.erasure.holdsRoom(type))) {
      CExpr size = measures.size(type);
      CExpr to = untyped(object, type);
      CExpr from = untyped(value, type);
      body.code.evaluate(
          body.erasure.isDynamic(type)
              ? body.unit.use(Support.COPY).call(to, from, size)
              : builtin("memmove", to, from, size));
    } else {
      body.code.assign(object, value);
    }
  }

  public void clear(CExpr object, Type type) {
    body.code.evaluate(
        builtin("memset", untyped(object, type), CConstant.ZERO, measures.size(type)));
  }

  /** A value as one of a type that differs at most in qualifiers, lengths or what is erased. */
  public CExpr convert(CExpr value, Type from, Type to) {
    if (from == to || body.erasure.livesInMemory(from) || body.erasure.livesInMemory(to)) {
      boolean same = from == to || body.erasure.isDynamic(from) == body.erasure.isDynamic(to);
      return same ? value : at(untyped(value, from), to);
    }
    return convert(value, body.types.ofValue(from), body.types.ofValue(to));
  }

  public CExpr convert(CExpr value, CType from, CType to) {
    if (CType.same(from, to) || onlyGainsConst(from, to)) {
      return value;
    }
    if (to instanceof CType.Pointer) {
      return value.as(to);
    }
    if (!isStruct(from) || !isStruct(to)) {
      return value;
    }
    Name original = body.code.spill(from, value);
    Name copy = Name.variable("t");
    body.code.add(new CStmt.Declare(to, copy, null));
    body.code.evaluate(
        builtin(
            "memcpy", copy.address(), original.address(), Name.exact("sizeof", true).call(copy)));
    return copy;
  }

  private static boolean onlyGainsConst(CType from, CType to) {
    return from instanceof CType.Pointer(CType source)
        && to instanceof CType.Pointer(CType target)
        && target instanceof CType.Qualified qualified
        && qualified.qualifiers().equals("const ")
        && CType.same(source, qualified.bare());
  }

  private static boolean isStruct(CType type) {
    return type instanceof CType.Named(String specifier)
        && (specifier.startsWith("struct ") || specifier.startsWith("union "));
  }

  /** Declares an array that holds the values, and that lasts to the end of the C block in hand. */
  public Name array(String name, CType element, List<CExpr> values) {
    Name array = Name.constant(name);
    body.code.add(
        new CStmt.Declare(
            new CType.Array(element, values.size()), array, new CExpr.Braces(values)));
    return array;
  }
}
