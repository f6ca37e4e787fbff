// What the thread runtime asks of the kernel and the C library, and its spin locks.
#pragma once

#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif

#include "../../library/bits/threads.h"
#include "../exception.h"
#include "../trace.h"
#include "../watch.h"

#include <errno.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/single_threaded.h>

typedef struct coroutine$ Coroutine;
typedef struct thread$ Thread;
typedef struct monitor$ Monitor;
typedef struct mutex_call$ MutexCall;
typedef struct waiter$ Waiter;
typedef struct waiters$ Waiters;
typedef struct select_node$ SelectNode;
typedef struct scheduler$ Scheduler;
typedef struct worker$ Worker;

#ifdef __CFA_DEBUG__
#define DEBUG true
#else
#define DEBUG false
#endif

#define UNLIKELY(condition) __builtin_expect((condition), 0)

// These order nothing. They are for hints, and for what a latch or a wake-up has already ordered.
#define PEEK(place) __atomic_load_n(&(place), __ATOMIC_RELAXED)
#define POKE(place, value) __atomic_store_n(&(place), (value), __ATOMIC_RELAXED)
// Whoever acquires a published value also sees all that came before its store. The library's
// queries, such as get_count, acquire, so a program may poll them and then read its own data.
#define PUBLISH(place, value) __atomic_store_n(&(place), (value), __ATOMIC_RELEASE)
#define ACQUIRE(place) __atomic_load_n(&(place), __ATOMIC_ACQUIRE)

// The C library declares its own accessor constant, which is false for a thread that moves.
#undef errno
#define errno (*__boxwood_errno())

enum {
  NO_DEADLINE = -1,
  NANOSECONDS_PER_MILLISECOND = 1000000,
  NANOSECONDS_PER_SECOND = 1000000000
};

// Only a function that is never inlined, and that has not yet blocked, may touch these.
extern FAST_THREAD_LOCAL Thread *__boxwood_running;
extern FAST_THREAD_LOCAL void **__boxwood_watches; // the kernel thread's list; see ../watch.h

#pragma GCC visibility push(hidden)

_Noreturn void boxwood_fail(const char *format, ...) __attribute__((format(printf, 1, 2), cold));
void *boxwood_allocate(size_t size); // zeroed
void *boxwood_resize(void *block, size_t size);
void *boxwood_allocate_objects(size_t each, size_t total);
long boxwood_now(void);
long boxwood_deadline(long nanoseconds);
void boxwood_futex_wait(int *word, int expected, long deadline);
void boxwood_futex_wake(int *word);
void boxwood_start_kernel_thread(void *(*body)(void *), void *argument); // with signals blocked
void boxwood_relax(unsigned *attempts);                                  // one turn of a spin loop
void boxwood_latch_shared(int *latch);
// ThreadSanitizer cannot see the order that this code makes, unless it is built into it.
void boxwood_tell_release(void *object);
void boxwood_tell_acquire(void *object);

extern int boxwood_kernel_threads; // how many the runtime has, the first included
extern int boxwood_outstanding;    // timers, and threads that wait for input or output
extern bool boxwood_sanitized;

#pragma GCC visibility pop

static inline void count_outstanding(int change) {
  if (DEBUG) {
    __atomic_add_fetch(&boxwood_outstanding, change, __ATOMIC_SEQ_CST);
  }
}

static inline void latch(int *word) {
  if (!__libc_single_threaded) {
    boxwood_latch_shared(word);
  }
}

// For paths that must make no call. It fails under a sanitizer, which would have to be told.
static inline bool try_latch(int *word) {
  return __builtin_expect(__libc_single_threaded, true) ||
         (!PEEK(boxwood_sanitized) && __atomic_exchange_n(word, 1, __ATOMIC_ACQUIRE) == 0);
}

static inline void drop_latch(int *word) {
  __atomic_store_n(word, 0, __ATOMIC_RELEASE);
}

static inline void unlatch(int *word) {
  if (UNLIKELY(PEEK(boxwood_sanitized))) {
    boxwood_tell_release(word);
  }
  drop_latch(word);
}
