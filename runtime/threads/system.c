#include "system.h"

#include <limits.h>
#include <linux/futex.h>
#include <sched.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum {
  LARGEST_ALIGNMENT = 4096,
  SPINS_BEFORE_YIELDING = 200
};

FAST_THREAD_LOCAL Thread *__boxwood_running;
FAST_THREAD_LOCAL void **__boxwood_watches;

int boxwood_kernel_threads = 1;
int boxwood_outstanding;
bool boxwood_sanitized;

void __tsan_acquire(void *object) __attribute__((weak));
void __tsan_release(void *object) __attribute__((weak));

void boxwood_fail(const char *format, ...) {
  fflush(stdout);
  fprintf(stderr, "Cforall Runtime error (UNIX pid:%ld): ", (long)getpid());
  va_list arguments;
  va_start(arguments, format);
  vfprintf(stderr, format, arguments);
  va_end(arguments);
  fputc('\n', stderr);
  __boxwood_abort_with_trace();
}

static void *require(void *block) {
  if (block == NULL) {
    boxwood_fail("Out of memory in the thread runtime.");
  }
  return block;
}

void *boxwood_allocate(size_t size) {
  return require(calloc(1, size));
}

void *boxwood_resize(void *block, size_t size) {
  return require(realloc(block, size));
}

// A type's alignment divides its size, which is all that is known.
void *boxwood_allocate_objects(size_t each, size_t total) {
  return require(aligned_alloc((each | LARGEST_ALIGNMENT) & -(each | LARGEST_ALIGNMENT), total));
}

long boxwood_now(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * NANOSECONDS_PER_SECOND + now.tv_nsec;
}

long boxwood_deadline(long nanoseconds) {
  long deadline;
  bool overflows =
      __builtin_add_overflow(boxwood_now(), nanoseconds < 0 ? 0 : nanoseconds, &deadline);
  return overflows ? LONG_MAX : deadline;
}

void boxwood_futex_wait(int *word, int expected, long deadline) {
  struct timespec limit = {deadline / NANOSECONDS_PER_SECOND, deadline % NANOSECONDS_PER_SECOND};
  syscall(SYS_futex, word, FUTEX_WAIT_BITSET_PRIVATE, expected, deadline < 0 ? NULL : &limit, NULL,
          FUTEX_BITSET_MATCH_ANY);
}

void boxwood_futex_wake(int *word) {
  syscall(SYS_futex, word, FUTEX_WAKE_PRIVATE, 1);
}

void boxwood_start_kernel_thread(void *(*body)(void *), void *argument) {
  sigset_t blocked;
  sigset_t before;
  sigfillset(&blocked);
  pthread_sigmask(SIG_BLOCK, &blocked, &before);
  pthread_t started;
  int error = pthread_create(&started, NULL, body, argument);
  pthread_sigmask(SIG_SETMASK, &before, NULL);
  if (error != 0) {
    boxwood_fail("Cannot start a kernel thread: %s.", strerror(error));
  }
  pthread_detach(started);
  __atomic_add_fetch(&boxwood_kernel_threads, 1, __ATOMIC_RELAXED);
}

void boxwood_relax(unsigned *attempts) {
  *attempts += 1;
  if (*attempts > SPINS_BEFORE_YIELDING) {
    sched_yield();
  } else {
    pause_processor();
  }
}

void boxwood_tell_acquire(void *object) {
  if (UNLIKELY(__tsan_acquire != NULL)) {
    __tsan_acquire(object);
  }
}

void boxwood_latch_shared(int *latch) {
  while (UNLIKELY(__atomic_exchange_n(latch, 1, __ATOMIC_ACQUIRE) != 0)) {
    for (unsigned attempts = 0; PEEK(*latch) != 0;) {
      boxwood_relax(&attempts);
    }
  }
  boxwood_tell_acquire(latch);
}

void boxwood_tell_release(void *object) {
  if (__tsan_release != NULL) {
    __tsan_release(object);
  }
}

__attribute__((noinline)) int *__boxwood_errno(void) {
  int *address = __errno_location();
  __asm__ volatile("" : "+r"(address));
  return address;
}
