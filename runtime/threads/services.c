// Offers the thread runtime to the code, in any module, that must not link it.
#include "scheduler.h"

static struct handlers *running_handlers(void) {
  Thread *self = __boxwood_running;
  return self == NULL ? NULL : self->active->handlers;
}

static Thread *attach(void) {
  Thread *self = current_thread();
  self->forks = true;
  return self;
}

static void start_guest(void (*body)(void *), void *argument, size_t stack_size, unsigned cores) {
  current_thread();
  boxwood_start_preemption();
  boxwood_fit_carriers(0, cores);
  boxwood_spawn_away("Parallel Worker", &boxwood_carriers, stack_size, body, argument);
}

static bool is_guest(void) {
  return current_thread()->away == &boxwood_carriers;
}

// After a tick it says yes once, so that a thread which is never preempted lets its worker poll.
static bool others_wait(void) {
  Worker *worker = current_thread()->worker;
  return worker != NULL && (PEEK(worker->until_chores) <= 0 || boxwood_others_wait(worker));
}

static bool may_switch(void) {
  Thread *self = current_thread();
  return self->foreign || (self->holds == 0 && boxwood_is_free_of_c(self, 0));
}

static void park(const char *reason) {
  boxwood_park(current_thread(), reason);
}

const struct thread_services __boxwood_thread_services = {
    .handlers = running_handlers,
    .stack_cancelled = boxwood_stack_cancelled,
    .yield = __boxwood_yield,
    .sleep = __boxwood_sleep,
    .lock = __boxwood_lock,
    .try_lock = __boxwood_try_lock,
    .unlock = __boxwood_unlock,
    .file_lock = boxwood_file_lock,
    .attach = attach,
    .start_guest = start_guest,
    .is_guest = is_guest,
    .others_wait = others_wait,
    .may_switch = may_switch,
    .park = park,
    .wake = boxwood_wake,
    .can_lend = boxwood_can_lend,
    .lend = boxwood_lend,
};

// Several modules may have a copy of the thread runtime. The loader binds its symbols, and so these
// pointers, to the one copy that runs.
static const struct thread_services *volatile running_copy = &__boxwood_thread_services;
static void (*volatile watch_forks)(void) = __boxwood_watch_forks;

static void offer(void) {
  const struct thread_services *none = NULL;
  if (atomic_compare_exchange_strong(&this_process()->threads, &none, running_copy)) {
    __boxwood_keep_loaded(running_copy);
    watch_forks();
  }
}
RUN_FIRST(offer);
