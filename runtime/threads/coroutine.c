// Coroutines.
#include "kernel.h"

static inline void enter_stack(Thread *thread, Coroutine *from, Coroutine *to) {
  thread->active = to;
  swap_watches(from, to);
}

// Waiting for children may have moved the thread to another kernel thread.
__attribute__((noinline)) static int switch_with_care(Thread *thread, Coroutine *from,
                                                      Coroutine *to, int attention) {
  uint32_t status;
  save_float_status(&status);
  enter_stack(thread, from, to);
  attention = boxwood_swap_sanitized(from, to, attention);
  if (&__boxwood_sets_float_status != NULL) {
    load_float_status(&status);
  }
  return attention;
}

__attribute__((noinline)) static int transfer_with_care(Thread *thread, Coroutine *from,
                                                        Coroutine *to, int attention) {
  if (thread->forks) {
    fork_services()->leave_stack(from != &thread->self_cor, !from->resuming);
  }
  return switch_with_care(thread, from, to, attention);
}

// Inlined, so that the switch is a tail call of the entry points.
__attribute__((always_inline)) static inline int transfer(Thread *thread, Coroutine *from,
                                                          Coroutine *to, int attention) {
  if (UNLIKELY(thread->forks | PEEK(boxwood_coroutines_need_care))) {
    return transfer_with_care(thread, from, to, attention);
  }
  enter_stack(thread, from, to);
  return boxwood_jump(&from->context, to->context, attention);
}

// While coroutines resume and suspend like calls, their last resumers are a chain of live stacks.
__attribute__((always_inline)) static inline int descend(Thread *thread, Coroutine *from,
                                                         Coroutine *to, int attention) {
  if (UNLIKELY(to->resuming)) {
    thread->tangled = true;
    to->resuming = false;
  }
  from->resuming = true;
  to->last_resumer = from;
  return transfer(thread, from, to, attention);
}

__attribute__((always_inline)) static inline int ascend(Thread *thread, Coroutine *from,
                                                        Coroutine *to, int attention) {
  if (UNLIKELY(!to->resuming)) {
    thread->tangled = true;
  }
  to->resuming = false;
  return transfer(thread, from, to, attention);
}

__attribute__((noinline)) _Noreturn static void finish(Coroutine *self, Coroutine *next,
                                                       bool attention) {
  if (next->state == FINISHED) {
    boxwood_fail("Coroutine \"%s\" ended, but \"%s\", which it returns to, has already finished.",
                 self->name, next->name);
  }
  self->state = FINISHED;
  Thread *thread = current_thread();
  thread->tangled |= next != self->last_resumer;
  ascend(thread, self, next, attention);
  abort();
}

CALLS_ERASED_CODE static void run_coroutine(Coroutine *self) {
  struct stack exceptions;
  boxwood_stack_entered(self, &exceptions);
  self->body(self->object);
  finish(self, self->starter, false);
}

void boxwood_coroutine_cancelled(Coroutine *self) {
  bool reports = cancellation_of(self) != NULL && self->state != UNWINDING;
  if (reports) {
    extras_of(self->last_resumer)->cancelled_peer = self;
  }
  finish(self, self->last_resumer, reports);
}

void __boxwood_coroutine_bind(Coroutine *self, void (*body)(void *), void *object,
                              const char *cancellation_identity) {
  self->body = body;
  self->object = object;
  self->cancellation_identity = cancellation_identity;
}

void __boxwood_coroutine_prime(Coroutine *self) {
  if (self->state != UNSTARTED) {
    return;
  }
  if (self->body == NULL) {
    boxwood_fail("Coroutine \"%s\" must first be resumed as itself, not by its handle.",
                 self->name);
  }
  self->starter = current_thread()->active;
  self->last_resumer = self->starter;
  boxwood_stack_prepare(self, run_coroutine);
}

__attribute__((noinline)) static int resume_with_care(Coroutine *target) {
  Thread *thread = current_thread();
  if (target->state == FINISHED) {
    boxwood_fail("Attempt by \"%s\" to resume coroutine \"%s\", which has finished.",
                 thread->active->name, target->name);
  }
  __boxwood_coroutine_prime(target);
  return target != thread->active ? descend(thread, thread->active, target, false) : false;
}

// The usual path saves no registers, and nor does that of a suspension.
int __boxwood_coroutine_resume(Coroutine *target) {
  Thread *thread = __boxwood_running;
  if (UNLIKELY(thread == NULL || target->state != STARTED || target == thread->active)) {
    return resume_with_care(target);
  }
  return descend(thread, thread->active, target, false);
}

__attribute__((noinline, cold)) static int refuse_suspension(void) {
  Coroutine *self = current_thread()->active;
  if (self->last_resumer == NULL) {
    boxwood_fail("Attempt to suspend \"%s\", which has never been resumed.", self->name);
  }
  boxwood_fail("Attempt by \"%s\" to suspend back to \"%s\", which has finished.", self->name,
               self->last_resumer->name);
}

int __boxwood_coroutine_suspend(void) {
  Thread *thread = __boxwood_running;
  Coroutine *target = thread == NULL ? NULL : thread->active->last_resumer;
  if (UNLIKELY(target == NULL || target->state == FINISHED)) {
    return refuse_suspension();
  }
  return ascend(thread, thread->active, target, false);
}

void __boxwood_coroutine_attend(void) {
  Extras *extras = extras_if_any(current_thread()->active);
  Coroutine *cancelled = extras == NULL ? NULL : extras->cancelled_peer;
  if (cancelled == NULL) {
    boxwood_unwind_stack();
  }
  extras->cancelled_peer = NULL;
  boxwood_raise_cancellation(cancelled, true);
}

Coroutine *__boxwood_active_coroutine(void) {
  return current_thread()->active;
}

void *__boxwood_stack_pointer(Coroutine *self) {
  return self == current_thread()->active ? __builtin_frame_address(0) : self->context;
}

void __boxwood_stack_verify(Coroutine *self) {
  char *pointer = __boxwood_stack_pointer(self);
  if (self->stack != NULL && pointer != NULL &&
      (pointer < self->stack || pointer > self->stack + self->stack_size)) {
    boxwood_fail("Stack overflow in \"%s\".", self->name);
  }
}

static void unwind_coroutine(Coroutine *self) {
  Thread *thread = current_thread();
  if (self == thread->active) {
    boxwood_fail("Attempt by coroutine \"%s\" to destroy itself.", self->name);
  }
  // One that was only primed has nothing on its stack.
  if (self->handlers != NULL) {
    self->state = UNWINDING;
    descend(thread, thread->active, self, true);
  }
}

__attribute__((noinline)) static void free_extras(Coroutine *self) {
  __boxwood_release(&self->extras->cancellation);
  boxwood_discard_posted(self);
  free(self->extras);
  self->extras = NULL;
}

void __boxwood_coroutine_destroy(Coroutine *self) {
  if (self->state == STARTED) {
    unwind_coroutine(self);
  }
  boxwood_stack_release(self);
  self->state = FINISHED;
  if (UNLIKELY(extras_if_any(self) != NULL)) {
    free_extras(self);
  }
}
