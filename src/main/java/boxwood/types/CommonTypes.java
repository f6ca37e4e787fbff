package boxwood.types;

import boxwood.diagnostics.Nullable;
import java.util.ArrayList;
import java.util.List;

/** Loose unification: types match if they unify exactly or have a common type. */
public final class CommonTypes {
  private CommonTypes() {}

  public record Common(Type type, Bindings bindings) {}

  /**
   * Matches an argument to a parameter. A variable first bound here, at the top, may widen later:
   * {@code f(T, T)} on an int and a double binds int and then moves to double.
   */
  @Nullable
  public static Bindings loose(Type parameter, Type argument, Bindings bindings) {
    int shared = Math.min(Types.referenceDepth(parameter), Types.referenceDepth(argument));
    Type wanted = Types.unqualified(Types.referent(parameter));
    Type offered = Types.unqualified(Types.referent(argument));
    if (shared > 0) {
      Common common = targets(wanted, offered, bindings);
      return common == null ? null : common.bindings;
    }
    Type left = bindings.resolve(wanted);
    Type right = bindings.resolve(offered);
    if (left.bare() instanceof TypeVariable || right.bare() instanceof TypeVariable) {
      return Unifier.variables(left, right, bindings, true);
    }
    Common common = of(left, right, bindings);
    if (common == null) {
      return null;
    }
    if (wanted.bare() instanceof TypeVariable variable
        && common.type != left
        && bindings.isWidenable(variable)) {
      return common.bindings.with(variable, common.type, true);
    }
    return common.bindings;
  }

  /** The common type of two unqualified types that are not references. */
  @Nullable
  public static Common of(Type first, Type second, Bindings bindings) {
    Bindings exact = Unifier.exact(first, second, bindings);
    if (exact != null) {
      return new Common(first, exact);
    }
    Type left = first.bare();
    Type right = second.bare();
    if (left instanceof Type.Pointer one && right instanceof Type.Pointer other) {
      Common target = targets(one.target(), other.target(), bindings);
      return target == null ? null : new Common(new Type.Pointer(target.type), target.bindings);
    }
    if (left instanceof Type.Tuple one && right instanceof Type.Tuple other) {
      return tuples(Types.flatten(one.components()), Types.flatten(other.components()), bindings);
    }
    Type type = absorbing(left, right);
    type = type != null ? type : absorbing(right, left);
    return type == null ? null : new Common(type, bindings);
  }

  @Nullable
  private static Common targets(Type left, Type right, Bindings bindings) {
    int qualifiers =
        Types.innermostElement(left).qualifiers() | Types.innermostElement(right).qualifiers();
    Bindings result =
        Unifier.exact(Types.deeplyUnqualified(left), Types.deeplyUnqualified(right), bindings);
    if (result != null) {
      return new Common(Types.qualify(left, qualifiers), result);
    }
    Type one = bindings.resolve(left).bare();
    Type other = bindings.resolve(right).bare();
    if (Lineage.of(one) != null && Lineage.of(other) != null) {
      // Climbs towards the nearest ancestor that they share.
      boolean climbsRight = depthOf(other) >= depthOf(one);
      Type higher = Lineage.parentOf(bindings.resolve(climbsRight ? right : left));
      return higher == null
          ? null
          : targets(climbsRight ? left : higher, climbsRight ? higher : right, bindings);
    }
    if (one instanceof Type.Function wanted && other instanceof Type.Function offered) {
      result = Unifier.functions(wanted, offered, bindings, true);
      return result == null ? null : new Common(left, result);
    }
    boolean isFunction = one instanceof Type.Function || other instanceof Type.Function;
    return (one == Basic.VOID || other == Basic.VOID) && !isFunction
        ? new Common(Types.qualify(Basic.VOID, qualifiers), bindings)
        : null;
  }

  private static int depthOf(Type member) {
    Type parent = Lineage.parentOf(member);
    return parent == null ? 0 : 1 + depthOf(parent);
  }

  @Nullable
  private static Common tuples(List<Type> left, List<Type> right, Bindings bindings) {
    if (left.size() != right.size()) {
      return null;
    }
    var components = new ArrayList<Type>();
    Bindings result = bindings;
    for (int index = 0; index < left.size(); index++) {
      Common part =
          of(
              Types.unqualified(Types.referent(left.get(index))),
              Types.unqualified(Types.referent(right.get(index))),
              result);
      if (part == null) {
        return null;
      }
      components.add(part.type);
      result = part.bindings;
    }
    return new Common(new Type.Tuple(components), result);
  }

  /** The common type of two different scalars, where {@code wide} decides it. */
  @Nullable
  private static Type absorbing(Type wide, Type narrow) {
    boolean unit = narrow instanceof Basic basic && basic.isUnit();
    if (wide instanceof Basic arithmetic && arithmetic.isArithmetic()) {
      if (narrow instanceof Basic other && other.isArithmetic()) {
        return arithmetic.common(other);
      }
      if (unit) {
        return wide;
      }
      return isPlainEnum(narrow) ? arithmetic.common(Basic.INT) : null;
    }
    if (wide instanceof Enumeration enumeration) {
      if (narrow instanceof Enumeration other) {
        return enumeration.pathTo(other).isEmpty() ? null : wide;
      }
      return unit && enumeration.valueType() == null ? wide : null;
    }
    if (wide instanceof Type.Pointer) {
      return narrow == Basic.ZERO ? wide : null;
    }
    return wide == Basic.ZERO && narrow == Basic.ONE ? Basic.INT : null;
  }

  /** Whether the type is a C enumeration. */
  public static boolean isPlainEnum(Type type) {
    return type.bare() instanceof Enumeration enumeration && !enumeration.isCforall();
  }
}
