package boxwood.types;

import boxwood.diagnostics.SourceText;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * What {@code cfa_value} promises of a struct: that a copy is as good as its original, that an
 * object may be moved, and that the number and timing of copies and destructions do not matter.
 */
public final class ValueTypes {
  public static final String ATTRIBUTE = "cfa_value";

  /** Promises only that an object may be moved bitwise, whatever it holds. */
  private static final String RELOCATABLE = "cfa_relocatable";

  private ValueTypes() {}

  public static boolean isMarked(Aggregate aggregate) {
    return Attribute.has(aggregate.attributes(), ATTRIBUTE);
  }

  /** Whether the promise depends on this parameter. A mark that names none depends on all. */
  public static boolean counts(Aggregate aggregate, TypeVariable parameter) {
    for (Attribute attribute : aggregate.attributes()) {
      if (attribute.name().equals(ATTRIBUTE) && !attribute.arguments().isEmpty()) {
        return attribute.arguments().contains(parameter.name());
      }
    }
    return true;
  }

  /** Whether the struct's mark answers for the field, whatever the type arguments are. */
  public static boolean vouchesFor(Aggregate aggregate, Field field) {
    return isRelocatable(aggregate)
        || (isMarked(aggregate)
            && !Types.mentions(
                field.type(),
                part -> part instanceof TypeVariable parameter && counts(aggregate, parameter)));
  }

  private static boolean isRelocatable(Aggregate aggregate) {
    return Attribute.has(aggregate.attributes(), RELOCATABLE);
  }

  /** Whether the mark answers for the type's members, which then are nobody else's business. */
  public static boolean isOpaque(Aggregate aggregate) {
    return isMarked(aggregate) && (aggregate.hasWrittenCopy() || aggregate.hasWrittenDestructor());
  }

  /** Whether an object may be moved bitwise: by a container, or if the program asks. */
  public static boolean isRelocatable(Type type, boolean ifAsked) {
    return ifAsked ? !isMovedByCall(type) : !isAnchored(type);
  }

  /** Whether it has a move constructor, or holds an object that does. */
  public static boolean isMovedByCall(Type type) {
    return (type.bare() instanceof Type.Instance instance
            && instance.aggregate().hasMoveConstructor())
        || parts(type).stream().anyMatch(ValueTypes::isMovedByCall);
  }

  /**
   * Whether it is known by its address, as a thread, a reducer or one of the library's locks is, or
   * holds such an object.
   */
  public static boolean isImmovable(Type type) {
    if (type.bare() instanceof Type.Instance instance) {
      Aggregate aggregate = instance.aggregate();
      if (isMarked(aggregate) || isRelocatable(aggregate)) {
        return false;
      }
      if (aggregate.isReducer()
          || aggregate.fields().stream().anyMatch(Field::isDescriptor)
          || (aggregate.hasDeletedCopy() && aggregate.at().origin() == SourceText.Origin.LIBRARY)) {
        return true;
      }
    }
    return parts(type).stream().anyMatch(ValueTypes::isImmovable);
  }

  /**
   * Whether its written destructor may free what a pointer leads to, which its generated copy
   * constructor would share.
   */
  public static boolean isFreedTwiceIfCopied(Type type) {
    if (!(type.bare() instanceof Type.Instance instance)) {
      return false;
    }
    Aggregate aggregate = instance.aggregate();
    return aggregate.hasWrittenDestructor()
        && !aggregate.hasWrittenCopy()
        && !aggregate.hasDeletedCopy()
        && aggregate.at().origin() == SourceText.Origin.USER
        && !isImmovable(type)
        && aggregate.fields().stream()
            .anyMatch(
                field ->
                    field.type().bare() instanceof Type.Pointer(Type target)
                        && !Types.isConst(target)
                        && !(target.bare() instanceof Type.Function)
                        && !field.isVirtual());
  }

  /**
   * Whether it is a {@code function} or a {@code dynamic}, whose temporaries move whatever they
   * hold.
   */
  public static boolean ownsErased(Type type) {
    return Types.isItem(type, LibraryItem.FUNCTION) || Types.isItem(type, LibraryItem.DYNAMIC);
  }

  /** Whether it holds, in itself or in a container, an object whose copy constructor is deleted. */
  public static boolean holdsUncopyable(Type type) {
    return holdsUncopyable(type, new HashSet<>());
  }

  private static boolean holdsUncopyable(Type type, Set<Type> seen) {
    List<Type> held = parts(type);
    if (type.bare() instanceof Type.Instance instance) {
      Aggregate aggregate = instance.aggregate();
      if (aggregate.hasWrittenCopy()) {
        held = isMarked(aggregate) ? instance.arguments() : List.of();
      } else if (aggregate.hasDeletedCopy()) {
        return true;
      }
    }
    return seen.add(type) && held.stream().anyMatch(part -> holdsUncopyable(part, seen));
  }

  /** The types of the objects that one of this type holds in itself. */
  public static List<Type> parts(Type type) {
    return switch (type.bare()) {
      case Type.Array array -> List.of(array.element());
      case Type.Tuple tuple -> tuple.components();
      case Type.Instance instance ->
          instance.aggregate().fields().stream().map(instance::typeOf).toList();
      default -> List.of();
    };
  }

  /** Whether an object cannot be moved bitwise, since its copy constructor may note its address. */
  public static boolean isAnchored(Type type) {
    Type element = Types.innermostElement(type).bare();
    if (element instanceof Type.Tuple tuple) {
      return tuple.components().stream().anyMatch(ValueTypes::isAnchored);
    }
    if (!(element instanceof Type.Instance instance)) {
      return false;
    }
    Aggregate aggregate = instance.aggregate();
    if (aggregate.isReducer()
        || (aggregate.hasMoveConstructor() && !isMarked(aggregate))
        || (aggregate.hasWrittenCopy() && !isMarked(aggregate) && !isRelocatable(aggregate))) {
      return true;
    }
    for (Field field : aggregate.fields()) {
      if (!vouchesFor(aggregate, field) && isAnchored(instance.typeOf(field))) {
        return true;
      }
    }
    return false;
  }
}
