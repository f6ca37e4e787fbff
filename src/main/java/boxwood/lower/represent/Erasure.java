package boxwood.lower.represent;

import boxwood.target.Target;
import boxwood.types.Basic;
import boxwood.types.Layout;
import boxwood.types.LibraryItem;
import boxwood.types.Type;
import boxwood.types.TypeVariable;
import boxwood.types.Types;
import boxwood.types.ValueTypes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Sorts types by how much C can know of them. Any type variable that is left when a type gets here
 * is one whose argument arrives at run time.
 *
 * <p>A type is <em>erased</em> if it mentions such a variable or a computed length: {@code T *} is,
 * and becomes {@code void *}. It is <em>dynamic</em> if its layout depends on one: {@code pair(T,
 * int)} is, and is only ever reached through an address.
 */
public final class Erasure {
  private static final TypeVariable UNKNOWN =
      new TypeVariable("any", TypeVariable.Kind.OBJECT, true);

  private final Map<Type, Boolean> dynamicInstances = new HashMap<>();
  private final Map<Type, Boolean> pinnedInstances = new HashMap<>();
  private final Map<Type, Boolean> instancesWithRoom = new HashMap<>();

  public static boolean isErased(Type type) {
    return !Types.isGround(type) && Types.mentions(type, Erasure::isUnknown);
  }

  /** Whether the type's layout may depend on a variable of a function, not only on its table. */
  public static boolean readsVariables(Type type) {
    return !Types.isGround(type)
        && Types.mentions(type, part -> part instanceof Type.Computed || hasVariableMember(part));
  }

  private static boolean isUnknown(Type type) {
    return type instanceof TypeVariable || type instanceof Type.Computed || hasVariableMember(type);
  }

  /** GNU C lets a local struct hold a variable-length array. */
  private static boolean hasVariableMember(Type type) {
    return type instanceof Type.Instance instance
        && instance.aggregate().isLocal()
        && instance.arguments().isEmpty()
        && instance.aggregate().isComplete()
        && Layout.of(type) == null;
  }

  /** The same type for all types that differ only in what is unknown. */
  static Type canonical(Type type) {
    Type bare = type.bare();
    if (!isErased(bare) || hasVariableMember(bare)) {
      return type;
    }
    Type result;
    if (bare instanceof Type.Instance instance) {
      result = new Type.Instance(instance.aggregate(), canonical(instance.arguments()));
    } else if (bare instanceof Type.Tuple tuple) {
      result = new Type.Tuple(canonical(tuple.components()));
    } else if (bare instanceof Type.Array(Type element, Type length)) {
      result = new Type.Array(canonical(element), length == null ? null : canonical(length));
    } else {
      result = Types.targetOf(bare) == null ? UNKNOWN : new Type.Pointer(UNKNOWN);
    }
    return Types.alias(Types.qualify(result, type.qualifiers()), Types.aliasOf(type));
  }

  private static List<Type> canonical(List<Type> types) {
    var result = new ArrayList<Type>();
    for (Type type : types) {
      result.add(canonical(type));
    }
    return result;
  }

  /** The types of the members of a struct, union or tuple; none for any other type. */
  public static List<Type> members(Type type) {
    return type.bare() instanceof Type.Array ? List.of() : ValueTypes.parts(type);
  }

  public boolean isDynamic(Type type) {
    Type bare = type.bare();
    if (bare instanceof Type.Array(Type element, Type length)) {
      return (length != null && !(length instanceof Type.Constant)) || isDynamic(element);
    }
    if (!(bare instanceof Type.Instance || bare instanceof Type.Tuple)) {
      return bare instanceof TypeVariable;
    }
    if (!isErased(bare)) {
      return false;
    }
    Boolean known = dynamicInstances.get(bare);
    if (known == null) {
      known = false;
      for (Type member : members(bare)) {
        known |= isDynamic(member);
      }
      dynamicInstances.put(bare, known);
    }
    return known;
  }

  /** Whether the type holds an object whose constructors or destructor can observe its address. */
  public boolean isPinned(Type type) {
    Type bare = Types.innermostElement(type).bare();
    if (!(bare instanceof Type.Instance || bare instanceof Type.Tuple)) {
      return false;
    }
    Boolean known = pinnedInstances.get(bare);
    if (known == null) {
      known = bare instanceof Type.Instance instance && instance.aggregate().isPinned();
      for (Type member : members(bare)) {
        known = known || isPinned(member);
      }
      pinnedInstances.put(bare, known);
    }
    return known;
  }

  /** Whether C has no values of the type, so that copying one copies memory. */
  public boolean livesInMemory(Type type) {
    return type.bare() instanceof Type.Array
        || isVaListArray(type)
        || isDynamic(type)
        || holdsRoom(type);
  }

  /**
   * Whether it has room for an object of any type. gcc takes the assignment of a struct to read
   * only objects of its members' types, whatever may alias.
   */
  public boolean holdsRoom(Type type) {
    if (!(Types.innermostElement(type).bare() instanceof Type.Instance instance)) {
      return type.bare() instanceof Type.Tuple tuple
          && tuple.components().stream().anyMatch(this::holdsRoom);
    }
    Boolean known = instancesWithRoom.get(instance);
    if (known == null) {
      known =
          Types.isItem(instance, LibraryItem.UNTYPED_ROOM)
              || members(instance).stream().anyMatch(this::holdsRoom);
      instancesWithRoom.put(instance, known);
    }
    return known;
  }

  /** Whether it is a {@code va_list} and that is an array. On AArch64 it is a struct. */
  public static boolean isVaListArray(Type type) {
    return type.bare() == Basic.VA_LIST && Target.current().machine() == Target.Machine.X86_64;
  }

  /** Whether a Cforall function takes and returns the type through a pointer. */
  public boolean travelsByAddress(Type type) {
    return type.bare() instanceof Type.Array || isDynamic(type) || isPinned(type);
  }

  /** Whether the way to call a function of this type is known only at run time. */
  public boolean hasDynamicSignature(Type.Function function) {
    boolean dynamic = isDynamic(function.result());
    for (Type parameter : function.parameters()) {
      dynamic |= isDynamic(parameter);
    }
    return dynamic;
  }

  /** Whether a member of a dynamic type lies at an offset that C can compute. */
  public boolean isInPrefix(Type type, int index) {
    List<Type> members = members(type);
    boolean union = type.bare() instanceof Type.Instance instance && instance.aggregate().isUnion();
    for (int earlier = union ? index : 0; earlier <= index; earlier++) {
      if (isDynamic(members.get(earlier))) {
        return false;
      }
    }
    return true;
  }
}
