// What few stacks and threads need, and so is kept out of their own records.
#pragma once

#include "system.h"

enum {
  PRNG_WORDS = 6
};

typedef struct extras$ {
  struct raise *cancellation;
  Coroutine *cancelled_peer; // whose cancellation this stack has yet to raise
  void *sanitizer_state;
  int latch; // guards the exceptions that resumeAt has sent
  struct posted$ *first_posted;
  struct posted$ *last_posted;
  // The rest are for a thread's own stack.
  void (*reclaim)(Thread *self); // called once the ended thread has left its stack
  struct specifics *specifics;   // the values of its pthread keys
  struct borrowing *borrowings;
  uint64_t prng[PRNG_WORDS]; // a PRNG64
} Extras;

__attribute__((visibility("hidden"))) Extras *boxwood_add_extras(Coroutine *stack);

// Null if it has none. Any thread may add them, with resumeAt.
static inline Extras *extras_if_any(Coroutine *stack) {
  return ACQUIRE(stack->extras);
}

static inline Extras *extras_of(Coroutine *stack) {
  Extras *extras = extras_if_any(stack);
  return UNLIKELY(extras == NULL) ? boxwood_add_extras(stack) : extras;
}

static inline struct raise *cancellation_of(Coroutine *stack) {
  Extras *extras = extras_if_any(stack);
  return UNLIKELY(extras != NULL) ? extras->cancellation : NULL;
}

static inline Thread *resident_of(Monitor *monitor) {
  return monitor->has_resident ? (Thread *)((char *)monitor - offsetof(Thread, self_mon)) : NULL;
}
