package boxwood.typed;

import boxwood.types.Field;
import java.util.List;

/** How an object gets its first bits. */
public sealed interface Initializer {
  /** An array has one only if it is a string constant, which may be shorter or lack its end. */
  record Whole(Term value) implements Initializer {}

  /** Zeroes the object, then stores the items in order. */
  record Parts(List<Item> items) implements Initializer {}

  /** The path is never empty, and names unnamed members too. The value is as for {@link Whole}. */
  record Item(List<Step> path, Term value) {}

  sealed interface Step {}

  record Member(Field field) implements Step {}

  record Component(int index) implements Step {}

  /** The array elements from {@code first} to {@code last}, both included. */
  record Elements(long first, long last) implements Step {}
}
