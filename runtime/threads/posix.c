// The pthread interface on user threads: the calls about a thread. Attribute objects are the
// C library's own. A call on the id of a kernel thread goes to the C library.
#include "kernel.h"

#include "../pthread_objects.h"

#include <signal.h>
#include <stdio.h>

enum {
  NAME_SIZE = 16
};

typedef struct {
  Thread thread;
  void *(*start)(void *);
  void *argument;
  void *result;
  size_t stack_size;
  char name[NAME_SIZE];
  int users; // the running thread, and whoever may yet join or detach it
} Pthread;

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
  if (cancellation_of(&thread->self_cor) != NULL) {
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
  extras_of(&created->thread.self_cor)->reclaim = check_outcome;
  return &created->thread;
}

void boxwood_launch_pthread(Thread *thread) {
  __boxwood_thread_launch(thread, run_pthread, thread, NULL);
}

static pthread_t id_of(Thread *thread) {
  return (pthread_t)thread | USER_THREAD_BIT;
}

static Thread *thread_of(pthread_t id) {
  return (Thread *)(id & ~(pthread_t)USER_THREAD_BIT);
}

static Pthread *as_pthread(Thread *thread) {
  return thread != NULL && thread->self_cor.body == run_pthread ? (Pthread *)thread : NULL;
}

int __boxwood_pthread_create(pthread_t *id, const pthread_attr_t *attributes,
                             void *(*start)(void *), void *argument) {
  pthread_attr_t usual;
  int error = attributes == NULL ? pthread_getattr_default_np(&usual) : 0;
  if (error != 0) {
    return error;
  }
  Thread *thread =
      boxwood_prepare_pthread(attributes == NULL ? &usual : attributes, start, argument);
  if (attributes == NULL) {
    pthread_attr_destroy(&usual);
  }
  *id = id_of(thread);
  boxwood_launch_pthread(thread);
  return 0;
}

static int check_joinable(Thread *thread) {
  if (thread == current_thread()) {
    return EDEADLK;
  }
  return as_pthread(thread) == NULL ? EINVAL : 0;
}

int boxwood_join_pthread(Thread *thread, void **result) {
  int error = check_joinable(thread);
  if (error == 0) {
    __boxwood_thread_join(thread);
    if (result != NULL) {
      *result = as_pthread(thread)->result;
    }
    drop_user(thread);
  }
  return error;
}

int __boxwood_pthread_tryjoin_np(pthread_t id, void **result) {
  if (!is_user_thread(id)) {
    return pthread_tryjoin_np(id, result);
  }
  Thread *thread = thread_of(id);
  bool is_busy = check_joinable(thread) == 0 && PEEK(thread->self_mon.inhabited);
  return is_busy ? EBUSY : boxwood_join_pthread(thread, result);
}

int __boxwood_pthread_clockjoin_np(pthread_t id, void **result, clockid_t clock,
                                   const struct timespec *deadline) {
  if (is_user_thread(id) && deadline == NULL) {
    return boxwood_join_pthread(thread_of(id), result);
  }
  int error = id == __boxwood_pthread_self() ? EDEADLK : __boxwood_pthread_tryjoin_np(id, result);
  for (unsigned attempts = 0; error == EBUSY; error = __boxwood_pthread_tryjoin_np(id, result)) {
    if (deadline != NULL && __boxwood_time_until(deadline, clock) == 0) {
      return ETIMEDOUT;
    }
    boxwood_back_off(&attempts);
  }
  return error;
}

int __boxwood_pthread_timedjoin_np(pthread_t id, void **result, const struct timespec *deadline) {
  return __boxwood_pthread_clockjoin_np(id, result, CLOCK_REALTIME, deadline);
}

int __boxwood_pthread_join(pthread_t id, void **result) {
  return id == 0 ? EINVAL : __boxwood_pthread_timedjoin_np(id, result, NULL);
}

int __boxwood_pthread_detach(pthread_t id) {
  if (!is_user_thread(id)) {
    return id == 0 ? EINVAL : pthread_detach(id);
  }
  if (as_pthread(thread_of(id)) == NULL) {
    return EINVAL;
  }
  drop_user(thread_of(id));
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
  if (as_pthread(self) != NULL) {
    as_pthread(self)->result = result;
  }
  boxwood_unwind_stack();
}

pthread_t __boxwood_pthread_self(void) {
  Thread *self = __boxwood_active_thread();
  return self->foreign ? pthread_self() : id_of(self);
}

int __boxwood_pthread_yield(void) {
  __boxwood_yield();
  return 0;
}

int __boxwood_pthread_getattr_np(pthread_t id, pthread_attr_t *attributes) {
  if (!is_user_thread(id)) {
    return pthread_getattr_np(id, attributes);
  }
  Pthread *target = as_pthread(thread_of(id));
  size_t asked = target == NULL ? 0 : target->stack_size;
  size_t size = asked != 0 ? asked : thread_of(id)->self_cor.stack_size;
  int error = pthread_attr_init(attributes);
  return error != 0 || size == 0 ? error : pthread_attr_setstacksize(attributes, size);
}

int __boxwood_pthread_setname_np(pthread_t id, const char *name) {
  if (!is_user_thread(id)) {
    return pthread_setname_np(id, name);
  }
  Pthread *target = as_pthread(thread_of(id));
  if (target == NULL || strlen(name) >= NAME_SIZE) {
    return target == NULL ? ENOTSUP : ERANGE;
  }
  target->thread.self_cor.name = strcpy(target->name, name);
  return 0;
}

int __boxwood_pthread_getname_np(pthread_t id, char *name, size_t size) {
  if (!is_user_thread(id)) {
    return pthread_getname_np(id, name, size);
  }
  if (size < NAME_SIZE) {
    return ERANGE;
  }
  snprintf(name, NAME_SIZE, "%s", thread_of(id)->self_cor.name);
  return 0;
}

int __boxwood_pthread_setspecific(pthread_key_t key, const void *value) {
  return is_user_key(key) ? boxwood_set_specific(current_thread(), key - FIRST_USER_KEY, value)
                          : pthread_setspecific(key, value);
}

void *__boxwood_pthread_getspecific(pthread_key_t key) {
  return is_user_key(key) ? boxwood_get_specific(current_thread(), key - FIRST_USER_KEY)
                          : pthread_getspecific(key);
}

// A user thread has a kernel thread to take the signal only while it runs.
int __boxwood_pthread_kill(pthread_t id, int signal) {
  if (!is_user_thread(id) || id == __boxwood_pthread_self()) {
    return pthread_kill(is_user_thread(id) ? pthread_self() : id, signal);
  }
  return signal == 0 ? 0 : ENOTSUP;
}

#define ONLY_FOR_KERNEL_THREADS(name, parameters, arguments)                                       \
  int __boxwood_pthread_##name parameters {                                                        \
    return is_user_thread(id) ? ENOTSUP : pthread_##name arguments;                                \
  }

KERNEL_THREAD_CALLS(ONLY_FOR_KERNEL_THREADS)
