// The pthread interface on user threads. A pthread_t is the address of a thread, a mutex holds a
// recursive lock, and attribute objects are the C library's own.
#include "kernel.h"

#include "../../library/bits/threads_posix.h"

#include <errno.h>
#include <limits.h>

enum {
  ONCE_RUNNING = 1,
  ONCE_DONE = 2,
  NANOSECONDS_PER_SECOND = 1000000000
};

typedef struct {
  Thread thread;
  void *(*start)(void *);
  void *argument;
  void *result;
  size_t stack_size;
  int users; // the running thread, and whoever may yet join or detach it
} Pthread;

typedef struct {
  struct cond_lock$ waiters;
  clockid_t clock;
} Condition;

// A value counts only while its key is in the generation that stored it.
typedef struct {
  size_t count;
  struct specific {
    void *value;
    unsigned generation;
  } entries[];
} Specifics;

_Static_assert(sizeof(struct lock$) <= sizeof(pthread_mutex_t), "a lock must fit a mutex");
_Static_assert(sizeof(Condition) <= sizeof(pthread_cond_t), "a condition must fit");

static int keys_latch;
static struct {
  unsigned generation; // odd while the key exists
  void (*destroy)(void *);
} keys[PTHREAD_KEYS_MAX];

static void drop_user(Thread *thread) {
  if (__atomic_sub_fetch(&((Pthread *)thread)->users, 1, __ATOMIC_ACQ_REL) == 0) {
    __boxwood_thread_destroy(thread);
    free(thread);
  }
}

CALLS_ERASED_CODE static void run_pthread(void *argument) {
  Pthread *self = argument;
  self->result = self->start(self->argument);
}

static void check_outcome(Thread *thread) {
  if (thread->self_cor.cancellation != NULL) {
    boxwood_raise_cancellation(&thread->self_cor, false);
  }
  drop_user(thread);
}

Thread *boxwood_prepare_pthread(const pthread_attr_t *attributes, void *(*start)(void *),
                                void *argument) {
  Pthread *created = boxwood_allocate(sizeof *created);
  int detachment = PTHREAD_CREATE_JOINABLE;
  if (attributes != NULL) {
    pthread_attr_getstacksize(attributes, &created->stack_size);
    pthread_attr_getdetachstate(attributes, &detachment);
  }
  created->start = start;
  created->argument = argument;
  created->users = detachment == PTHREAD_CREATE_JOINABLE ? 2 : 1;
  __boxwood_thread_init(&created->thread, "pthread", NULL, NULL, created->stack_size);
  created->thread.reclaim = check_outcome;
  return &created->thread;
}

void boxwood_launch_pthread(Thread *thread) {
  __boxwood_thread_launch(thread, run_pthread, thread, NULL);
}

int __boxwood_pthread_create(pthread_t *id, const pthread_attr_t *attributes,
                             void *(*start)(void *), void *argument) {
  Thread *thread = boxwood_prepare_pthread(attributes, start, argument);
  *id = (pthread_t)thread;
  boxwood_launch_pthread(thread);
  return 0;
}

static Pthread *as_pthread(pthread_t id) {
  return id != 0 && ((Thread *)id)->self_cor.body == run_pthread ? (Pthread *)id : NULL;
}

int __boxwood_pthread_join(pthread_t id, void **result) {
  if (id == __boxwood_pthread_self()) {
    return EDEADLK;
  }
  Pthread *target = as_pthread(id);
  if (target == NULL) {
    return EINVAL;
  }
  __boxwood_thread_join(&target->thread);
  if (result != NULL) {
    *result = target->result;
  }
  drop_user(&target->thread);
  return 0;
}

int __boxwood_pthread_detach(pthread_t id) {
  if (as_pthread(id) == NULL) {
    return EINVAL;
  }
  drop_user((Thread *)id);
  return 0;
}

void __boxwood_pthread_exit(void *result) {
  Thread *self = current_thread();
  if (self->foreign) {
    pthread_exit(result);
  }
  if (self->self_cor.body == NULL || self->active != &self->self_cor) {
    boxwood_fail("pthread_exit cannot end the program's main thread, or a coroutine.");
  }
  if (as_pthread((pthread_t)self) != NULL) {
    ((Pthread *)self)->result = result;
  }
  boxwood_unwind_stack();
}

pthread_t __boxwood_pthread_self(void) {
  return (pthread_t)current_thread();
}

int __boxwood_pthread_yield(void) {
  __boxwood_yield();
  return 0;
}

int __boxwood_pthread_getattr_np(pthread_t id, pthread_attr_t *attributes) {
  Pthread *target = as_pthread(id);
  size_t asked = target == NULL ? 0 : target->stack_size;
  size_t size = asked != 0 ? asked : ((Thread *)id)->self_cor.stack_size;
  int error = pthread_attr_init(attributes);
  return error != 0 || size == 0 ? error : pthread_attr_setstacksize(attributes, size);
}

// Runs are rare, so all share one lock and one condition.
static struct lock$ once_lock;
static struct cond_lock$ once_finished;

static void publish_once(pthread_once_t *control, int state) {
  __boxwood_lock(&once_lock, 0);
  __atomic_store_n(control, state, __ATOMIC_RELEASE);
  __boxwood_cond_notify(&once_finished, true);
  __boxwood_unlock(&once_lock, 0);
}

static void allow_another_try(pthread_once_t **control) {
  if (*control != NULL) {
    publish_once(*control, PTHREAD_ONCE_INIT);
  }
}

CALLS_ERASED_CODE int __boxwood_pthread_once(pthread_once_t *control, void (*routine)(void)) {
  if (__atomic_load_n(control, __ATOMIC_ACQUIRE) == ONCE_DONE && !boxwood_sanitized) {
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

static struct lock$ *lock_in(pthread_mutex_t *mutex) {
  return (struct lock$ *)mutex;
}

int __boxwood_pthread_mutex_init(pthread_mutex_t *mutex, const pthread_mutexattr_t *attributes) {
  (void)attributes;
  memset(mutex, 0, sizeof *mutex);
  return 0;
}

int __boxwood_pthread_mutex_destroy(pthread_mutex_t *mutex) {
  return PEEK(lock_in(mutex)->owner) == NULL ? 0 : EBUSY;
}

int __boxwood_pthread_mutex_lock(pthread_mutex_t *mutex) {
  __boxwood_lock(lock_in(mutex), LOCK_RECURSIVE$);
  return 0;
}

int __boxwood_pthread_mutex_trylock(pthread_mutex_t *mutex) {
  return __boxwood_try_lock(lock_in(mutex), LOCK_RECURSIVE$) ? 0 : EBUSY;
}

int __boxwood_pthread_mutex_unlock(pthread_mutex_t *mutex) {
  if (PEEK(lock_in(mutex)->owner) != current_thread()) {
    return EPERM;
  }
  __boxwood_unlock(lock_in(mutex), LOCK_RECURSIVE$);
  return 0;
}

static struct cond_lock$ *waiters_in(pthread_cond_t *cond) {
  return &((Condition *)cond)->waiters;
}

int __boxwood_pthread_cond_init(pthread_cond_t *cond, const pthread_condattr_t *attributes) {
  memset(cond, 0, sizeof *cond);
  return attributes == NULL ? 0
                            : pthread_condattr_getclock(attributes, &((Condition *)cond)->clock);
}

int __boxwood_pthread_cond_destroy(pthread_cond_t *cond) {
  return PEEK(waiters_in(cond)->count) == 0 ? 0 : EBUSY;
}

int __boxwood_pthread_cond_wait(pthread_cond_t *cond, pthread_mutex_t *mutex) {
  __boxwood_cond_wait(waiters_in(cond), lock_in(mutex), 0, -1);
  return 0;
}

long __boxwood_time_until(const struct timespec *deadline, int clock) {
  struct timespec now;
  clock_gettime(clock, &now);
  __int128 left = ((__int128)deadline->tv_sec - now.tv_sec) * NANOSECONDS_PER_SECOND +
                  deadline->tv_nsec - now.tv_nsec;
  return left < 0 ? 0 : left > LONG_MAX ? LONG_MAX : (long)left;
}

int __boxwood_pthread_cond_timedwait(pthread_cond_t *cond, pthread_mutex_t *mutex,
                                     const struct timespec *deadline) {
  long limit = __boxwood_time_until(deadline, ((Condition *)cond)->clock);
  return __boxwood_cond_wait(waiters_in(cond), lock_in(mutex), 0, limit) ? 0 : ETIMEDOUT;
}

int __boxwood_pthread_cond_signal(pthread_cond_t *cond) {
  __boxwood_cond_notify(waiters_in(cond), false);
  return 0;
}

int __boxwood_pthread_cond_broadcast(pthread_cond_t *cond) {
  __boxwood_cond_notify(waiters_in(cond), true);
  return 0;
}

static bool key_exists(pthread_key_t key) {
  return key < PTHREAD_KEYS_MAX && PEEK(keys[key].generation) % 2 == 1;
}

int __boxwood_pthread_key_create(pthread_key_t *key, void (*destroy)(void *)) {
  pthread_key_t unused = 0;
  latch(&keys_latch);
  while (key_exists(unused)) {
    unused += 1;
  }
  if (unused < PTHREAD_KEYS_MAX) {
    keys[unused].destroy = destroy;
    keys[unused].generation += 1;
    *key = unused;
  }
  unlatch(&keys_latch);
  return unused < PTHREAD_KEYS_MAX ? 0 : EAGAIN;
}

int __boxwood_pthread_key_delete(pthread_key_t key) {
  latch(&keys_latch);
  bool exists = key_exists(key);
  if (exists) {
    keys[key].generation += 1;
  }
  unlatch(&keys_latch);
  return exists ? 0 : EINVAL;
}

int __boxwood_pthread_setspecific(pthread_key_t key, const void *value) {
  if (!key_exists(key)) {
    return EINVAL;
  }
  Thread *self = current_thread();
  Specifics *own = self->posix;
  size_t count = own == NULL ? 0 : own->count;
  if (key >= count) {
    own = boxwood_resize(own, sizeof *own + (key + 1) * sizeof(struct specific));
    memset(own->entries + count, 0, (key + 1 - count) * sizeof(struct specific));
    own->count = key + 1;
    self->posix = own;
  }
  own->entries[key] = (struct specific){(void *)value, keys[key].generation};
  return 0;
}

static void *specific_of(Thread *thread, pthread_key_t key) {
  Specifics *own = thread->posix;
  bool is_set =
      own != NULL && key < own->count && own->entries[key].generation == keys[key].generation;
  return is_set ? own->entries[key].value : NULL;
}

void *__boxwood_pthread_getspecific(pthread_key_t key) {
  return specific_of(current_thread(), key);
}

CALLS_ERASED_CODE void boxwood_destroy_specifics(Thread *self) {
  for (int pass = 0; pass < PTHREAD_DESTRUCTOR_ITERATIONS; pass++) {
    for (pthread_key_t key = 0; key < ((Specifics *)self->posix)->count; key++) {
      void *value = specific_of(self, key);
      if (value != NULL && keys[key].destroy != NULL) {
        ((Specifics *)self->posix)->entries[key].value = NULL;
        keys[key].destroy(value);
      }
    }
  }
  free(self->posix);
  self->posix = NULL;
}
