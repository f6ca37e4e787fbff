// The atomic operations of code compiled with -fsanitize=thread. They are how a program shares data
// on purpose, so they are carried out and not checked. Every order is taken as the strongest.
#include <stdbool.h>
#include <stdint.h>

#define ORDER __ATOMIC_SEQ_CST

#define UPDATE(bits, name, builtin)                                                                \
  uint##bits##_t __tsan_atomic##bits##_##name(uint##bits##_t *object, uint##bits##_t value,        \
                                              int order) {                                         \
    (void)order;                                                                                   \
    return builtin(object, value, ORDER);                                                          \
  }

#define COMPARE(bits, name)                                                                        \
  int __tsan_atomic##bits##_##name(uint##bits##_t *object, uint##bits##_t *expected,               \
                                   uint##bits##_t value, int order, int failure_order) {           \
    (void)order;                                                                                   \
    (void)failure_order;                                                                           \
    return __atomic_compare_exchange_n(object, expected, value, false, ORDER, ORDER);              \
  }

#define OPERATIONS(bits)                                                                           \
  UPDATE(bits, exchange, __atomic_exchange_n)                                                      \
  UPDATE(bits, fetch_add, __atomic_fetch_add)                                                      \
  UPDATE(bits, fetch_sub, __atomic_fetch_sub)                                                      \
  UPDATE(bits, fetch_and, __atomic_fetch_and)                                                      \
  UPDATE(bits, fetch_or, __atomic_fetch_or)                                                        \
  UPDATE(bits, fetch_xor, __atomic_fetch_xor)                                                      \
  UPDATE(bits, fetch_nand, __atomic_fetch_nand)                                                    \
  COMPARE(bits, compare_exchange_strong)                                                           \
  COMPARE(bits, compare_exchange_weak)                                                             \
  uint##bits##_t __tsan_atomic##bits##_compare_exchange_val(                                       \
      uint##bits##_t *object, uint##bits##_t expected, uint##bits##_t value, int order,            \
      int failure_order) {                                                                         \
    __tsan_atomic##bits##_compare_exchange_strong(object, &expected, value, order, failure_order); \
    return expected;                                                                               \
  }                                                                                                \
  uint##bits##_t __tsan_atomic##bits##_load(const uint##bits##_t *object, int order) {             \
    (void)order;                                                                                   \
    return __atomic_load_n(object, ORDER);                                                         \
  }                                                                                                \
  void __tsan_atomic##bits##_store(uint##bits##_t *object, uint##bits##_t value, int order) {      \
    (void)order;                                                                                   \
    __atomic_store_n(object, value, ORDER);                                                        \
  }

typedef unsigned __int128 uint128_t;

// Sixteen bytes go through libatomic, as they do without the checker.
#ifdef __clang__
#pragma clang diagnostic ignored "-Watomic-alignment"
#endif

OPERATIONS(8)
OPERATIONS(16)
OPERATIONS(32)
OPERATIONS(64)
OPERATIONS(128)

void __tsan_atomic_thread_fence(int order) {
  (void)order;
  __atomic_thread_fence(ORDER);
}

void __tsan_atomic_signal_fence(int order) {
  (void)order;
  __atomic_signal_fence(ORDER);
}
