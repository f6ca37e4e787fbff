// What the files of the thread runtime share.
//
// The files are in layers, and each calls only those before it; tools/lint checks that. This header
// lists them in that order, after those of system.h, records.h and stack.h.
//
// A thread is preempted only in Cforall code, so none of this code is.
//
// Blocking: a thread puts itself where a waker will find it, lets go of every latch, and calls
// boxwood_block. Exactly one boxwood_wake answers that, and it may come first. A waker lets go of
// the object before it wakes, since the woken thread may destroy it.
#pragma once

#include "stack.h"
#include "waiters.h"

// The parts of a monitor or a recursive lock that say who has it.
typedef struct {
  int *latch;
  Thread **owner;
  unsigned *depth;
} Tenure;

#define TENURE_OF(object) ((Tenure){&(object)->latch, &(object)->owner, &(object)->depth})

enum {
  BORROWED_ONCE = 1 << 30 | 1 // as a depth; see borrowing.c
};

// Why a thread is blocked. It lives on that thread's stack.
typedef struct cause$ {
  const char *reason;
  void *object;
  // For a monitor or a recursive lock. If the thread runs a spawned child, the owner may be waiting
  // for it, and then lends.
  Tenure tenure;
  void (*withdraw)(void *object, Thread *borrower); // from its queue; called with the latch
} Cause;

// What waituntil needs of a kind of resource.
struct resource$ {
  // Under the latch: does the clause's operation if it can, and may name a partner to wake.
  bool (*attempt)(SelectNode *node, Waiter **partner);
  void (*before_clause)(SelectNode *node);
  void (*after_clause)(SelectNode *node);
  bool is_external; // the kernel wakes its waiters, who attempt again unless they are refused
};

#pragma GCC visibility push(hidden)

// report.c

void boxwood_register_thread(Thread *thread);
void boxwood_forget_thread(Thread *thread);
int *boxwood_roster_latch(void); // for fork
// Returns if a signal handler, or a kernel thread that is not ours, might yet wake someone.
void boxwood_report_deadlock(void);
void *boxwood_watch_for_overflow(void);
void boxwood_stop_watching(void *signal_stack);

// cancellation.c

_Noreturn void boxwood_unwind_stack(void);
bool boxwood_is_plain_unwinding(struct raise *raise); // whether it comes from the above
void boxwood_raise_cancellation(Coroutine *cancelled, bool may_terminate);
void *boxwood_allocate_like(const void *exception); // a bitwise copy on the heap

// specifics.c: a key is counted from the first user-level one.

int boxwood_set_specific(Thread *self, pthread_key_t key, const void *value);
void *boxwood_get_specific(Thread *self, pthread_key_t key);
void boxwood_destroy_specifics(Thread *self);

// scheduler.c

void boxwood_block(Thread *self, const char *reason, void *object);
// Wakes a thread, unless that is null, and blocks. This is quicker than the two calls.
void boxwood_hand_over(Thread *self, Thread *woken, const char *reason, void *object);
void boxwood_block_borrowing(Thread *self, const Cause *cause);
void boxwood_arrive(Thread *self); // what a thread does first after any switch to it
void boxwood_thread_await_departure(Thread *thread);

// preemption.c

void boxwood_start_preemption(void);

// worker.c

// Not for a function that may already have blocked: that calls __boxwood_active_thread.
static inline Thread *current_thread(void) {
  Thread *self = __boxwood_running;
  return UNLIKELY(self == NULL) ? __boxwood_active_thread() : self;
}

// timer.c

// Blocks until woken, or until the deadline if the timer can then set `*winner` from null to `tag`.
void boxwood_block_until(Thread *self, long deadline, void **winner, void *tag, const char *reason);
// For what cannot be waited for: each call sleeps longer, up to a millisecond.
void boxwood_back_off(unsigned *attempts);
int *boxwood_timers_latch(void); // for fork
void boxwood_timers_forked(void);
void boxwood_resume_timers(void);

// borrowing.c; ../services.h describes the first two.

bool boxwood_can_lend(Thread *borrower);
void boxwood_lend(Thread *borrower, void (*repaid)(void *), void *argument);
void boxwood_give_back(Tenure tenure);

// lock.c

// Returns whether the waiter has the lock at once. If not, it is woken when it has.
bool boxwood_take_or_queue(struct lock$ *lock, Waiter *waiter);
// False if a limit that is not negative runs out.
bool boxwood_lock_within(struct lock$ *lock, int kind, long limit);
// The lock of a stream. The C library's own belongs to a kernel thread, and so will not do.
struct lock$ *boxwood_file_lock(FILE *file);

// monitor.c

// Its thread has ended. Returns the next owner, if any, which the caller must wake.
Thread *boxwood_monitor_vacate(Monitor *monitor);

// posting.c

void boxwood_discard_posted(Coroutine *self);

// coroutine.c

// Unwinding has reached the base of the running stack, which is a coroutine's.
_Noreturn void boxwood_coroutine_cancelled(Coroutine *self);

// thread.c

// Unwinding has reached the base of the running stack. Returns if that is a kernel thread's own.
void boxwood_stack_cancelled(struct raise *raise);
// Starts a thread of the runtime, which __boxwood_task_finish joins and frees.
Thread *boxwood_spawn(const char *name, struct cluster *home, void (*body)(void *), void *object);
// Starts one that runs on no cluster, and that frees itself.
void boxwood_spawn_away(const char *name, Scheduler *away, size_t stack_size, void (*body)(void *),
                        void *object);

// posix.c

Thread *boxwood_prepare_pthread(const pthread_attr_t *attributes, void *(*start)(void *),
                                void *argument);
void boxwood_launch_pthread(Thread *thread);
int boxwood_join_pthread(Thread *thread, void **result);

#pragma GCC visibility pop
