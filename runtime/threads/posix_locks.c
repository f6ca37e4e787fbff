// pthread mutexes, conditions and once-controls for user threads.
//
// A user-level mutex holds a recursive lock. One that C code has used first stays the kernel's, and
// a user thread then polls it, since to wait in the kernel would block a processor.
#include "kernel.h"

#include "../pthread_objects.h"

enum {
  ONCE_RUNNING = 1,
  ONCE_DONE = 2,
  MONOTONIC_BIT = 2, // of a condition's __wrefs
  TYPE_BITS = 127    // of a mutex's kind: all are clear in a plain one
};

_Static_assert(sizeof(struct lock$) <= sizeof(pthread_mutex_t) &&
                   offsetof(struct lock$, reserved) == offsetof(pthread_mutex_t, __data.__kind),
               "a lock must fit a mutex");
_Static_assert(sizeof(struct cond_lock$) <= offsetof(pthread_cond_t, __data.__wrefs),
               "a condition must fit");

// Runs are rare, so all share one lock and one condition.
static struct lock$ once_lock;
static struct cond_lock$ once_finished;

static void publish_once(pthread_once_t *control, int state) {
  __boxwood_lock(&once_lock, 0);
  PUBLISH(*control, state);
  __boxwood_cond_notify(&once_finished, true);
  __boxwood_unlock(&once_lock, 0);
}

static void allow_another_try(pthread_once_t **control) {
  if (*control != NULL) {
    publish_once(*control, PTHREAD_ONCE_INIT);
  }
}

CALLS_ERASED_CODE int __boxwood_pthread_once(pthread_once_t *control, void (*routine)(void)) {
  if (ACQUIRE(*control) == ONCE_DONE && !PEEK(boxwood_sanitized)) {
    return 0;
  }
  __boxwood_lock(&once_lock, 0);
  while (*control == ONCE_RUNNING) {
    __boxwood_cond_wait(&once_finished, &once_lock, 0, -1);
  }
  bool is_first = *control != ONCE_DONE;
  if (is_first) {
    POKE(*control, ONCE_RUNNING);
  }
  __boxwood_unlock(&once_lock, 0);
  if (is_first) {
    pthread_once_t *unfinished __attribute__((cleanup(allow_another_try), unused)) = control;
    routine();
    unfinished = NULL;
    publish_once(control, ONCE_DONE);
  }
  return 0;
}

long __boxwood_time_until(const struct timespec *deadline, int clock) {
  struct timespec now;
  clock_gettime(clock, &now);
  __int128 left = ((__int128)deadline->tv_sec - now.tv_sec) * NANOSECONDS_PER_SECOND +
                  deadline->tv_nsec - now.tv_nsec;
  return left < 0 ? 0 : left > LONG_MAX ? LONG_MAX : (long)left;
}

static struct lock$ *lock_in(pthread_mutex_t *mutex) {
  return (struct lock$ *)mutex;
}

// Makes an untouched mutex user-level, and any other polled. Tells whether it is user-level. The
// two words may be those of a lock that another thread has just made, but then the exchange fails.
static bool adopt_mutex(pthread_mutex_t *mutex) {
  int kind = PEEK(mutex->__data.__kind);
  while (kind != USER_MUTEX && kind != DESTROYED_MUTEX && (kind & POLLED_MUTEX) == 0) {
    bool is_untouched = kind >= PTHREAD_MUTEX_NORMAL && kind <= PTHREAD_MUTEX_ADAPTIVE_NP &&
                        PEEK(mutex->__data.__lock) == 0 && PEEK(mutex->__data.__nusers) == 0;
    if (__atomic_compare_exchange_n(&mutex->__data.__kind, &kind,
                                    is_untouched ? USER_MUTEX : kind | POLLED_MUTEX, false,
                                    __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
      int type = kind & TYPE_BITS;
      if (!is_untouched && type != PTHREAD_MUTEX_NORMAL && type != PTHREAD_MUTEX_ADAPTIVE_NP) {
        boxwood_fail("A user thread cannot take a mutex that knows its owner by a kernel thread: "
                     "one that is robust, or that is recursive or error-checking and first used "
                     "by C.");
      }
      return is_untouched;
    }
  }
  return kind == USER_MUTEX;
}

int __boxwood_pthread_mutex_init(pthread_mutex_t *mutex, const pthread_mutexattr_t *attributes) {
  int sharing = PTHREAD_PROCESS_PRIVATE;
  if (attributes != NULL) {
    pthread_mutexattr_getpshared(attributes, &sharing);
  }
  if (sharing != PTHREAD_PROCESS_PRIVATE) {
    return pthread_mutex_init(mutex, attributes);
  }
  memset(mutex, 0, sizeof *mutex);
  mutex->__data.__kind = USER_MUTEX;
  return 0;
}

int __boxwood_pthread_mutex_destroy(pthread_mutex_t *mutex) {
  if (!is_user_mutex(mutex)) {
    return pthread_mutex_destroy(mutex);
  }
  return PEEK(lock_in(mutex)->owner) == NULL ? 0 : EBUSY;
}

int __boxwood_pthread_mutex_trylock(pthread_mutex_t *mutex) {
  if (!adopt_mutex(mutex)) {
    return pthread_mutex_trylock(mutex);
  }
  return __boxwood_try_lock(lock_in(mutex), LOCK_RECURSIVE$) ? 0 : EBUSY;
}

int __boxwood_pthread_mutex_clocklock(pthread_mutex_t *mutex, clockid_t clock,
                                      const struct timespec *deadline) {
  if (adopt_mutex(mutex)) {
    long limit = deadline == NULL ? NO_DEADLINE : __boxwood_time_until(deadline, clock);
    return boxwood_lock_within(lock_in(mutex), LOCK_RECURSIVE$, limit) ? 0 : ETIMEDOUT;
  }
  int error = pthread_mutex_trylock(mutex);
  for (unsigned attempts = 0; error == EBUSY; error = pthread_mutex_trylock(mutex)) {
    if (deadline != NULL && __boxwood_time_until(deadline, clock) == 0) {
      return ETIMEDOUT;
    }
    boxwood_back_off(&attempts);
  }
  return error;
}

int __boxwood_pthread_mutex_timedlock(pthread_mutex_t *mutex, const struct timespec *deadline) {
  return __boxwood_pthread_mutex_clocklock(mutex, CLOCK_REALTIME, deadline);
}

int __boxwood_pthread_mutex_lock(pthread_mutex_t *mutex) {
  return __boxwood_pthread_mutex_timedlock(mutex, NULL);
}

int __boxwood_pthread_mutex_unlock(pthread_mutex_t *mutex) {
  if (!is_user_mutex(mutex)) {
    return PEEK(mutex->__data.__lock) == 0 ? EPERM : pthread_mutex_unlock(mutex);
  }
  if (PEEK(lock_in(mutex)->owner) != current_thread()) {
    return EPERM;
  }
  __boxwood_unlock(lock_in(mutex), LOCK_RECURSIVE$);
  return 0;
}

static struct cond_lock$ *waiters_in(pthread_cond_t *cond) {
  return (struct cond_lock$ *)cond;
}

int __boxwood_pthread_cond_destroy(pthread_cond_t *cond) {
  if (!is_user_condition(cond)) {
    return pthread_cond_destroy(cond);
  }
  return __boxwood_cond_vacate(waiters_in(cond)) ? 0 : EBUSY;
}

// With a kernel's mutex, every wait ends soon, as a spurious wake-up may.
static int pretend_to_wait(pthread_mutex_t *mutex, long limit) {
  int error = pthread_mutex_unlock(mutex);
  if (error != 0) {
    return error;
  }
  bool expires = limit >= 0 && limit <= NANOSECONDS_PER_MILLISECOND;
  __boxwood_sleep(expires ? limit : NANOSECONDS_PER_MILLISECOND);
  error = __boxwood_pthread_mutex_lock(mutex);
  return error == 0 && expires ? ETIMEDOUT : error;
}

// A condition becomes user-level at its first wait with such a mutex, which keeps other waits out.
int __boxwood_pthread_cond_clockwait(pthread_cond_t *cond, pthread_mutex_t *mutex, clockid_t clock,
                                     const struct timespec *deadline) {
  long limit = deadline == NULL ? NO_DEADLINE : __boxwood_time_until(deadline, clock);
  if (!adopt_mutex(mutex)) {
    return pretend_to_wait(mutex, limit);
  }
  if (!is_user_condition(cond)) {
    *waiters_in(cond) = (struct cond_lock$){0};
    PUBLISH(*condition_mark(cond), USER_CONDITION);
  }
  return __boxwood_cond_wait(waiters_in(cond), lock_in(mutex), 0, limit) ? 0 : ETIMEDOUT;
}

int __boxwood_pthread_cond_timedwait(pthread_cond_t *cond, pthread_mutex_t *mutex,
                                     const struct timespec *deadline) {
  bool is_monotonic = (PEEK(cond->__data.__wrefs) & MONOTONIC_BIT) != 0;
  return __boxwood_pthread_cond_clockwait(
      cond, mutex, is_monotonic ? CLOCK_MONOTONIC : CLOCK_REALTIME, deadline);
}

int __boxwood_pthread_cond_wait(pthread_cond_t *cond, pthread_mutex_t *mutex) {
  return __boxwood_pthread_cond_timedwait(cond, mutex, NULL);
}

int __boxwood_pthread_cond_signal(pthread_cond_t *cond) {
  if (!is_user_condition(cond)) {
    return pthread_cond_signal(cond);
  }
  __boxwood_cond_notify(waiters_in(cond), false);
  return 0;
}

int __boxwood_pthread_cond_broadcast(pthread_cond_t *cond) {
  if (!is_user_condition(cond)) {
    return pthread_cond_broadcast(cond);
  }
  __boxwood_cond_notify(waiters_in(cond), true);
  return 0;
}
