// Constructs a static local once, however many threads arrive at it together.
#include "exception.h"
#include "module.h"

#include <sched.h>

// Any other state names the stack that is constructing the object.
enum {
  UNBUILT = 0,
  BUILT = 1
};

// Generated code releases BUILT, and acquires it. The claim acquires what a failed try has left.
size_t *__boxwood_claim(size_t *state) {
  size_t own = (size_t)__boxwood_handlers();
  size_t seen = UNBUILT;
  // A constructor that arrives at its own object again must not wait for itself.
  if (__atomic_compare_exchange_n(state, &seen, own, 0, __ATOMIC_ACQUIRE, __ATOMIC_ACQUIRE) ||
      seen == own) {
    return state;
  }
  if (thread_services() != NULL) {
    thread_services()->yield();
  }
  sched_yield();
  return NULL;
}

void __boxwood_unclaim(size_t **claim) {
  if (*claim != NULL && __atomic_load_n(*claim, __ATOMIC_RELAXED) != BUILT) {
    __atomic_store_n(*claim, UNBUILT, __ATOMIC_RELEASE);
  }
}
