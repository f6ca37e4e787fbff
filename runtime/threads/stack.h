// Stacks: their memory (stack.c), and switching between them (context.c).
#pragma once

#include "records.h"

enum {
  UNSTARTED,
  STARTED,
  UNWINDING,
  FINISHED
};

enum {
  LARGEST_GUARD = 65536
};

// One probe of -fstack-clash-protection may lie that far from the next on AArch64, but only a page
// on x86-64. There a small stack's guard is as large as itself, since the gaps cost page tables.
static inline size_t guard_size(size_t stack_size) {
#ifdef __x86_64__
  return stack_size < LARGEST_GUARD ? stack_size : LARGEST_GUARD;
#else
  (void)stack_size;
  return LARGEST_GUARD;
#endif
}

// The driver defines this in a unit that sets MXCSR by other means than <fenv.h>.
extern const char __boxwood_sets_float_status __attribute__((weak));

#pragma GCC visibility push(hidden)

extern bool boxwood_coroutines_need_care; // because of that, or of a sanitizer

// Gives it a stack, unless it has brought its own. Returns where the first frame goes.
char *boxwood_stack_acquire(Coroutine *self);
void boxwood_stack_free(Coroutine *self);
int *boxwood_stack_latch(void); // for fork

// Each saves the registers and the floating-point modes on this stack and continues the other,
// where the call that left it returns `value`. They differ in how they keep the processor's return
// predictor in step: the first suits stacks that stopped in the same function, and the second a
// tail call.
int boxwood_swap(void **from, void *to, int value);
int boxwood_jump(void **from, void *to, int value);
int boxwood_swap_sanitized(Coroutine *from, Coroutine *to, int value);

// _Unwind_Backtrace, which goes on from its own frame into a saved context.
void boxwood_trace_context(_Unwind_Trace_Fn visit, void *argument, void *context);

// Arranges for the first switch to `self` to call `entry`, which starts with boxwood_stack_entered.
void boxwood_stack_prepare(Coroutine *self, void (*entry)(Coroutine *));
void boxwood_stack_entered(Coroutine *self, struct stack *exceptions);
void boxwood_stack_adopt(Coroutine *self); // the kernel thread's own stack
void boxwood_stack_release(Coroutine *self);

#pragma GCC visibility pop

// The kernel thread's list of watches must be that of the running stack, which then keeps none
// itself. Outside try statements there are none at all, and this stores nothing.
static inline void swap_watches(Coroutine *from, Coroutine *to) {
  void **newest = __boxwood_watches;
  if (UNLIKELY(((uintptr_t)*newest | (uintptr_t)to->watches) != 0)) {
    from->watches = *newest;
    *newest = to->watches;
    to->watches = NULL;
  }
}
