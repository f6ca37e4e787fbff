package boxwood.lower.build;

import boxwood.emit.CType;
import boxwood.emit.Name;
import boxwood.target.Target;
import java.util.List;
import java.util.Locale;

/**
 * What generated code uses of the runtime, and the helpers that are too small to call there. A unit
 * prints those that it uses, in this order. The declarations mirror runtime/abi.h and
 * runtime/forkjoin/entry.h.
 */
public enum Support {
  ABI(
      """
      extern const char __boxwood_abi_2;
      static const char *const __boxwood_abi __attribute__((used)) = &__boxwood_abi_2;
      """),
  START("void __boxwood_start(int, char **, char **);"),
  MODULE("extern void *__dso_handle __attribute__((visibility(\"hidden\")));"),
  AT_EXIT(
      """
      void __boxwood_on_exit(void (*)(void), void *);
      static __inline__ void __boxwood_at_exit(void (*destroy)(void)) {
        __boxwood_on_exit(destroy, &__dso_handle);
      }
      """,
      MODULE),
  AT_THREAD_EXIT(
      """
      void __boxwood_on_thread_exit(void (*)(void), void *);
      static __inline__ void __boxwood_at_thread_exit(void (*destroy)(void)) {
        __boxwood_on_thread_exit(destroy, &__dso_handle);
      }
      """,
      MODULE),

  CLAIM("unsigned long *__boxwood_claim(unsigned long *);"),
  UNCLAIM("void __boxwood_unclaim(unsigned long **);"),

  LAYOUT("struct __boxwood_layout { unsigned long size, alignment, shape; };"),
  PLACE(
      """
      static __inline__ unsigned long __boxwood_place(struct __boxwood_layout *whole, unsigned long start,
          unsigned long size, unsigned long alignment, unsigned long shape) {
        unsigned long offset = (start + alignment - 1) & -alignment;
        whole->size = offset + size > whole->size ? offset + size : whole->size;
        whole->alignment = alignment > whole->alignment ? alignment : whole->alignment;
        whole->shape |= (shape & 0x1ff8f00000000) | PLACED_BITS;
        return offset;
      }
      """,
      LAYOUT),
  REPEAT(
      "unsigned long __boxwood_repeat(unsigned long, unsigned long, unsigned long) __attribute__((const));"),
  /** gcc checks the bounds of every branch against a small object, reachable or not. */
  COPY(
      """
      #pragma GCC diagnostic push
      #pragma GCC diagnostic ignored "-Warray-bounds"
      #pragma GCC diagnostic ignored "-Wstringop-overflow"
      #pragma GCC diagnostic ignored "-Wstringop-overread"
      static __inline__ void __boxwood_copy(void *to, const void *from, unsigned long size) {
        if (__builtin_expect(size == 8, 1)) {
          __builtin_memmove(to, from, 8);
        } else if (__builtin_expect(size == 4, 1)) {
          __builtin_memmove(to, from, 4);
        } else if (__builtin_expect(size == 16, 1)) {
          __builtin_memmove(to, from, 16);
        } else if (size == 1) {
          __builtin_memmove(to, from, 1);
        } else if (size != 0) {
          __builtin_memmove(to, from, size);
        }
      }
      #pragma GCC diagnostic pop
      """),

  NOTHING("void __boxwood_nothing(void *, void *, void *);"),
  COPY_BITS("void __boxwood_copy_bits(void *, void *, void *, void *);"),
  ASSIGN_BITS("void __boxwood_assign_bits(void *, void *, void *, void *);"),
  APPLY(
      """
      static __inline__ void __boxwood_apply(unsigned long code, unsigned long environment, void *object) {
        if (__builtin_expect(code != (unsigned long)__boxwood_nothing, 0)) {
          void *reference = object;
          ((void (*)(void *, void *, void *))code)((void *)environment, 0, &reference);
        }
      }
      """,
      NOTHING),
  CONSTRUCT(
      """
      void __boxwood_construct_from_image(void *, void *, void *, const void *, unsigned long, unsigned long);
      static __inline__ void __boxwood_construct(unsigned long code, unsigned long environment, void *to, const void *from,
          unsigned long size, unsigned long alignment, unsigned long shape) {
        if (__builtin_expect(code == (unsigned long)__boxwood_copy_bits, 1)) {
          __boxwood_copy(to, from, size);
        } else if (shape & 0x8000000000) {
          void *reference = to;
          ((void (*)(void *, void *, void *, void *))code)((void *)environment, 0, &reference, (void *)from);
        } else {
          __boxwood_construct_from_image((void *)code, (void *)environment, to, from, size, alignment);
        }
      }
      """,
      COPY,
      COPY_BITS),
  ASSIGN(
      """
      static __inline__ void __boxwood_assign(unsigned long code, unsigned long environment, void *result, void *to, void *from) {
        if (__builtin_expect(code == (unsigned long)__boxwood_assign_bits, 1)) {
          __boxwood_copy(to, from, environment);
          __boxwood_copy(result, from, environment);
        } else {
          void *reference = to;
          ((void (*)(void *, void *, void *, void *))code)((void *)environment, result, &reference, from);
        }
      }
      """,
      COPY,
      ASSIGN_BITS),

  DROP(
      """
      struct __boxwood_drop { void *object; unsigned long code, environment; };
      static __inline__ void __boxwood_drop(struct __boxwood_drop *guard) {
        if (guard->object) {
          __boxwood_apply(guard->code, guard->environment, guard->object);
        }
      }
      """,
      APPLY),
  DROP_ELEMENTS(
      """
      struct __boxwood_drop_elements { unsigned long count; void *first; unsigned long size, code, environment; };
      void __boxwood_drop_elements(struct __boxwood_drop_elements *);
      """),
  FENCE(
      """
    static __inline__ __attribute__((always_inline)) void __boxwood_fence(_Bool *unwinding) {
      if (*unwinding) {
        __asm__ __volatile__("" : : : "memory");
      }
    }
    """),
  COPY_BACK(
      """
      struct __boxwood_copy_back { void *to, *from; unsigned long size; };
      static __inline__ void __boxwood_copy_back(struct __boxwood_copy_back *guard) {
        __builtin_memmove(guard->to, guard->from, guard->size);
      }
      """),

  DERIVE(
      """
    void *__boxwood_derive_anew(void **, void *, void (*)(void *, void *), unsigned long *, unsigned long);
    static __inline__ void *__boxwood_derive(void **cache, void *source, void (*fill)(void *, void *),
        unsigned long *room, unsigned long words) {
      void **slot = cache + ((unsigned long)source >> 5 & 7);
      void **known = __atomic_load_n(slot, 2);
      return known && known[0] == source ? known[1] : __boxwood_derive_anew(slot, source, fill, room, words);
    }
    """),
  CALL_NATIVE("void __boxwood_call_native(void *, const unsigned long *, void *, void *const *);"),
  KEEP("void *__boxwood_keep(void *);"),
  COMPOSE("const char *__boxwood_compose(const char *, unsigned long, ...);"),
  CLOSURE("void *__boxwood_closure(void *, void *, const unsigned long *);"),

  TRY(
      "int __boxwood_try(int (*)(void *), int (*)(void *, void *), int (*)(void *, void *), void *, void **);"),
  PROTECT("int __boxwood_protect(int (*)(void *), void *, void **);"),
  RELEASE("void __boxwood_release(void **);"),
  /** The C compiler must not know the length, or it would put the array in the fixed frame. */
  WATCH_WORDS(
      """
      static __inline__ unsigned long __boxwood_watch_words(void) {
        unsigned long words = 4;
        __asm__("" : "+r"(words));
        return words;
      }
      """),
  WATCH(
      """
      void __boxwood_watch_raise(void *, void **);
      static __inline__ void __boxwood_watch(void **room, void **raise) {
        room[0] = 0;
        if (*raise) {
          __boxwood_watch_raise(room, raise);
        }
      }
      """),
  UNWATCH(
      """
      void __boxwood_end_watch(void *);
      static __inline__ void __boxwood_unwatch(void *room) {
        if (*(void **)room) {
          __boxwood_end_watch(room);
        }
      }
      """),
  MAY_BE_UNWINDING(
      """
      extern const unsigned long *__boxwood_unwinding;
      static __inline__ long __boxwood_may_be_unwinding(void) {
        return __builtin_expect(__atomic_load_n(__boxwood_unwinding, 0) != 0, 0);
      }
      """),
  SHIELD("void __boxwood_shield(void *, void *) __attribute__((cold));"),
  CONTINUE("void __boxwood_continue(void **) __attribute__((noreturn));"),
  RETHROW("void __boxwood_rethrow(void *) __attribute__((noreturn));"),

  MAY_QUEUE(
      """
      static __inline__ __attribute__((always_inline)) long __boxwood_may_queue(void *region) {
        unsigned long room;
        __asm__ __volatile__(LOAD_ROOM);
        return __builtin_expect(region || room, 0);
      }
      """),
  QUEUE("void *__boxwood_queue(void *, void (*)(void *), void *, unsigned long, unsigned long);"),
  SYNC(
      """
      void __boxwood_join(void *);
      static __inline__ __attribute__((always_inline)) void __boxwood_sync(void **region) {
        void *children = *region;
        if (__builtin_expect(children != 0, 0)) {
          *region = 0;
          __boxwood_join(children);
        }
      }
      """),
  SYNC_FIRST(
      """
      static __inline__ __attribute__((always_inline)) void __boxwood_sync_first(void ***guard) {
        __boxwood_sync(*guard);
      }
      """,
      SYNC),
  LOOP(
      "void __boxwood_loop(void (*)(void *, unsigned long, unsigned long), void *, unsigned long, unsigned long);"),
  ALLOCATE("void *__boxwood_allocate(unsigned long, unsigned long) __attribute__((malloc));"),
  FREE(
      """
      static __inline__ void __boxwood_free(void **storage) {
        __builtin_free(*storage);
      }
      """),
  /** The load may be reused until a call, which is all that could change __boxwood_no_views. */
  VIEW(
      """
      extern void *__boxwood_no_views;
      void *__boxwood_find_view(void *) __attribute__((pure, nothrow));
      static __inline__ void *__boxwood_view(void *key) {
        unsigned long views;
        __asm__(LOAD_VIEWS);
        return views ? __boxwood_find_view(key) : key;
      }
      """),
  REDUCER_UNREGISTER("void __boxwood_reducer_unregister(void *, unsigned long);"),
  MAKE_VIEW(
      """
      void *__boxwood_make_view(void *, unsigned long, unsigned long, void *, void *)
          __attribute__((cold, returns_nonnull));
      """);

  private final String text;

  @SuppressWarnings("ImmutableEnumChecker") // List.of gives an immutable list.
  private final List<Support> needs;

  Support(String text, Support... needs) {
    this.text = text;
    this.needs = List.of(needs);
  }

  public String text() {
    return switch (this) {
      case MAY_QUEUE -> text.replace("LOAD_ROOM", load("room", false, ""));
      case VIEW -> text.replace("LOAD_VIEWS", load("views", true, "\"m\"(__boxwood_no_views)"));
      case PLACE ->
          text.replace(
              "PLACED_BITS",
              switch (Target.current().machine()) {
                case X86_64 -> "(offset + size <= 16 ? (shape & 0xffffffff) << offset : 0)";
                case AARCH64 ->
                    "(offset + size <= 64 ? (shape & 0xffffffff) << offset / 2 : 0)"
                        + " | (alignment >= 16 ? 1UL << 36 : 0)";
              });
      default -> text;
    };
  }

  /**
   * The inside of an {@code asm} that reads a thread-local. A C compiler would keep its address
   * across calls, in which a user thread can move to another kernel thread.
   */
  private static String load(String variable, boolean isWide, String inputs) {
    String code =
        switch (Target.current().machine()) {
          case X86_64 ->
              "\"{mov NAME@gottpoff(%%rip), %0|mov %0, qword ptr NAME@gottpoff[rip]}\\n\\t"
                  + (isWide ? "{mov %%fs:(%0), %0|mov %0" : "{mov %%fs:(%0), %k0|mov %k0")
                  + ", fs:[%0]}\" : \"=r\"(VARIABLE) : INPUTS";
          case AARCH64 ->
              "\"adrp %0, :gottprel:NAME\\n\\tldr %0, [%0, :gottprel_lo12:NAME]\\n\\t"
                  + "mrs x16, tpidr_el0\\n\\tldr "
                  + (isWide ? "%0" : "%w0")
                  + ", [x16, %0]\" : \"=r\"(VARIABLE) : INPUTS : \"x16\"";
        };
    return code.replace("NAME", "__boxwood_" + variable)
        .replace("VARIABLE", variable)
        .replace("INPUTS", inputs);
  }

  public List<Support> needs() {
    return needs;
  }

  public Name symbol() {
    return Name.exact("__boxwood_" + name().toLowerCase(Locale.ROOT), true);
  }

  /** The struct of the same name. */
  public CType struct() {
    return new CType.Named("struct " + symbol().wish());
  }
}
