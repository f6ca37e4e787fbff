// The life of a thread, yielding and parking.
#include "scheduler.h"

enum {
  PARKED = -1,
  PERMITTED = 1
};

uint64_t *__boxwood_prng_of(Thread *self) {
  return extras_of(&self->self_cor)->prng;
}

void *__boxwood_thread_prng(void) {
  return __boxwood_prng_of(current_thread());
}

_Noreturn static void end_thread(Thread *self) {
  if (UNLIKELY(extras_if_any(&self->self_cor) != NULL)) {
    boxwood_destroy_specifics(self);
  }
  if (PEEK(self->permit) == PERMITTED) {
    boxwood_fail("Thread \"%s\" ended with an unpark pending.", self->self_cor.name);
  }
  boxwood_forget_thread(self);
  self->self_cor.state = FINISHED;
  boxwood_hand_over(self, boxwood_monitor_vacate(&self->self_mon), NULL, NULL);
  abort();
}

void boxwood_stack_cancelled(struct raise *raise) {
  Thread *thread = __boxwood_running;
  if (thread == NULL || thread->active->body == NULL) {
    return;
  }
  if (boxwood_is_plain_unwinding(raise)) {
    __boxwood_release(&raise);
  } else {
    extras_of(thread->active)->cancellation = raise;
  }
  if (thread->active == &thread->self_cor) {
    end_thread(thread);
  }
  boxwood_coroutine_cancelled(thread->active);
}

static Thread *thread_of(Coroutine *stack) {
  return (Thread *)((char *)stack - offsetof(Thread, self_cor));
}

CALLS_ERASED_CODE static void run_thread(Coroutine *stack) {
  struct stack exceptions;
  boxwood_stack_entered(stack, &exceptions);
  Thread *self = thread_of(stack);
  boxwood_arrive(self);
  Monitor *own = &self->self_mon;
  MutexCall call = {.monitors = &own, .count = 1};
  self->call = self->away == NULL ? &call : NULL;
  stack->body(stack->object);
  end_thread(self);
}

void __boxwood_thread_launch(Thread *self, void (*body)(void *), void *object,
                             const char *cancellation_identity) {
  if (self->self_cor.state != UNSTARTED) {
    boxwood_fail("Thread \"%s\" is started twice: its constructor calls another.",
                 self->self_cor.name);
  }
  current_thread();
  boxwood_start_preemption();
  save_float_status(&self->float_status);
  __boxwood_coroutine_bind(&self->self_cor, body, object, cancellation_identity);
  boxwood_stack_prepare(&self->self_cor, run_thread);
  self->self_mon.owner = self;
  self->self_mon.depth = 1;
  self->self_mon.inhabited = true;
  boxwood_register_thread(self);
  boxwood_wake(self);
}

// Waits as a destructor does, so a thread that accepts its destructor accepts this too.
static void await_end(Thread *thread) {
  Monitor *own = &thread->self_mon;
  MutexCall call;
  __boxwood_monitor_enter_last(&call, &own, 1);
  __boxwood_monitor_leave(&call);
}

void __boxwood_thread_join(Thread *self) {
  Coroutine *stack = &self->self_cor;
  // Hidden meanwhile, since the destructor's way of reporting is stricter.
  const char *identity = stack->cancellation_identity;
  stack->cancellation_identity = NULL;
  await_end(self);
  if (cancellation_of(stack) != NULL && identity != NULL) {
    stack->cancellation_identity = identity;
    boxwood_raise_cancellation(stack, true);
  }
}

// An ended thread publishes `inhabited`, and then whoever runs next on its processor `running`.
void __boxwood_thread_destroy(Thread *self) {
  if (ACQUIRE(self->self_mon.inhabited)) {
    await_end(self);
  }
  boxwood_thread_await_departure(self);
  __boxwood_coroutine_destroy(&self->self_cor);
}

void __boxwood_yield(void) {
  Thread *self = current_thread();
  if (!self->foreign) {
    boxwood_give_way(self);
  }
}

void __boxwood_hold_processor(int change) {
  current_thread()->holds += change;
}

bool __boxwood_migrate(Thread *self, struct cluster *home) {
  if (self->curr_cluster == home) {
    return false;
  }
  PUBLISH(self->curr_cluster, home);
  if (self == current_thread()) {
    __boxwood_yield();
  }
  return true;
}

void __boxwood_park(void) {
  Thread *self = current_thread();
  if (__atomic_fetch_sub(&self->permit, 1, __ATOMIC_ACQ_REL) != PERMITTED) {
    boxwood_block(self, "an unpark", NULL);
  }
}

void __boxwood_unpark(Thread *target) {
  if (target == NULL) {
    return;
  }
  int before = __atomic_fetch_add(&target->permit, 1, __ATOMIC_ACQ_REL);
  if (before == PARKED) {
    boxwood_wake(target);
  } else if (before == PERMITTED) {
    boxwood_fail("Thread \"%s\" is unparked twice without parking.", target->self_cor.name);
  }
}

Thread *boxwood_spawn(const char *name, struct cluster *home, void (*body)(void *), void *object) {
  Thread *task = boxwood_resize(NULL, sizeof *task);
  __boxwood_thread_init(task, name, home, NULL, 0);
  __boxwood_thread_launch(task, body, object, NULL);
  return task;
}

static void free_thread(Thread *thread) {
  __boxwood_thread_destroy(thread);
  free(thread);
}

void boxwood_spawn_away(const char *name, Scheduler *away, size_t stack_size, void (*body)(void *),
                        void *object) {
  Thread *thread = boxwood_resize(NULL, sizeof *thread);
  __boxwood_thread_init(thread, name, NULL, NULL, stack_size);
  thread->away = away;
  extras_of(&thread->self_cor)->reclaim = free_thread;
  __boxwood_thread_launch(thread, body, object, NULL);
}

void __boxwood_task_finish(Thread *task) {
  await_end(task);
  if (cancellation_of(&task->self_cor) != NULL) {
    boxwood_raise_cancellation(&task->self_cor, false);
  }
  __boxwood_thread_destroy(task);
  free(task);
}
