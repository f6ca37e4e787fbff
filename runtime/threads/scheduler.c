// Switching from one thread to the next. A thread that blocks switches straight to the next one in
// its worker's queue, and only if there is none to the worker's idle thread, which searches.
#include "scheduler.h"

static inline void arrive(Thread *self) {
  load_float_status(&self->float_status);
  Thread *previous = self->worker->previous;
  self->worker->previous = NULL;
  Extras *extras = previous->self_cor.state == FINISHED ? extras_if_any(&previous->self_cor) : NULL;
  void (*reclaim)(Thread *) = extras == NULL ? NULL : extras->reclaim;
  PUBLISH(previous->running, false);
  if (UNLIKELY(reclaim != NULL)) {
    reclaim(previous);
  }
}

void boxwood_arrive(Thread *self) {
  arrive(self);
}

// Pairs with arrive, which comes after the last use of the thread's registers and stack.
static bool is_running(Thread *thread) {
  return ACQUIRE(thread->running);
}

void boxwood_thread_await_departure(Thread *thread) {
  for (unsigned attempts = 0; is_running(thread);) {
    boxwood_relax(&attempts);
  }
}

__attribute__((noinline)) static void switch_to(Worker *worker, Thread *self, Thread *next) {
  if (UNLIKELY(next == self)) {
    return;
  }
  save_float_status(&self->float_status);
  // To wait for it here could deadlock, as its processor may be waiting for this thread.
  if (UNLIKELY(next == NULL || is_running(next))) {
    worker->deferred = next;
    next = &worker->idle;
  }
  worker->previous = self;
  worker->current = next;
  POKE(worker->tally.switches, worker->tally.switches + 1);
  next->worker = worker;
  POKE(next->running, true);
  __boxwood_running = next;
  swap_watches(self->active, next->active);
  if (UNLIKELY(PEEK(boxwood_sanitized))) {
    boxwood_swap_sanitized(self->active, next->active, false);
  } else {
    boxwood_swap(&self->active->context, next->active->context, false);
  }
  arrive(self);
}

// Until it has unpacked, the thread switches as one that does not fork.
static bool pack(Thread *self, struct luggage *luggage, enum departure departure) {
  bool packed = self->forks && fork_services()->pack(luggage, departure);
  self->forks = false;
  return packed;
}

static void unpack(Thread *self, const struct luggage *luggage) {
  self->forks = true;
  fork_services()->unpack(luggage);
}

static bool give_up_threads(Worker *worker) {
  bool any_pinned = false;
  for (Thread *thread = pop(&worker->ready); thread != NULL; thread = pop(&worker->ready)) {
    any_pinned |= thread->pinned;
    thread->pinned = false;
    if (thread->away != NULL) {
      boxwood_wake(thread);
    } else {
      push(worker->scheduler, &worker->scheduler->inbox, thread);
    }
  }
  return any_pinned;
}

bool boxwood_serve(Worker *worker) {
  for (;;) {
    Thread *next = worker->deferred != NULL ? worker->deferred : boxwood_search(worker);
    worker->deferred = NULL;
    if (next == NULL) {
      return give_up_threads(worker);
    }
    boxwood_thread_await_departure(next);
    switch_to(worker, &worker->idle, next);
  }
}

__attribute__((noinline)) static void block_with_care(Thread *self, enum departure departure) {
  struct luggage luggage;
  bool packed = pack(self, &luggage, departure);
  if (self->foreign) {
    boxwood_catch_up();
    while (!__atomic_exchange_n(&self->foreign_wakeup, false, __ATOMIC_ACQUIRE)) {
      boxwood_futex_wait(&self->foreign_wakeup, false, NO_DEADLINE);
    }
  } else {
    switch_to(self->worker, self, next_ready(self->worker));
  }
  if (packed) {
    unpack(self, &luggage);
  }
}

static inline void depart(Thread *self, enum departure departure) {
  Thread *next =
      UNLIKELY(self->foreign | self->forks) ? NULL : next_ready_quickly(self->worker, NULL);
  if (UNLIKELY(next == NULL)) {
    block_with_care(self, departure);
  } else {
    switch_to(self->worker, self, next);
  }
}

static inline void block(Thread *self, enum departure departure, const Cause *cause) {
  self->cause = cause;
  depart(self, departure);
  self->cause = NULL;
}

void boxwood_block(Thread *self, const char *reason, void *object) {
  if (DEBUG) {
    block(self, DEPARTS_BLOCKED, &(Cause){.reason = reason, .object = object});
  } else {
    depart(self, DEPARTS_BLOCKED);
  }
}

// As if the woken thread had joined the queue. That gets no longer, so no worker need be roused.
static inline Thread *next_ready_after(Thread *self, Thread *woken) {
  Worker *worker = self->worker;
  if (UNLIKELY(self->foreign | self->forks) || !belongs_on(woken, worker)) {
    return NULL;
  }
  // Only its own worker adds to a queue.
  if (PEEK(worker->ready.first) == NULL) {
    return is_undisturbed(worker) ? count_switch(worker, woken) : NULL;
  }
  return next_ready_quickly(worker, woken);
}

__attribute__((noinline)) static void hand_over_with_care(Thread *self, Thread *woken,
                                                          const char *reason, void *object) {
  if (woken != NULL) {
    boxwood_wake(woken);
  }
  boxwood_block(self, reason, object);
}

void boxwood_hand_over(Thread *self, Thread *woken, const char *reason, void *object) {
  Thread *next = woken == NULL ? NULL : next_ready_after(self, woken);
  if (next == NULL) {
    hand_over_with_care(self, woken, reason, object);
  } else if (DEBUG) {
    self->cause = &(Cause){.reason = reason, .object = object};
    switch_to(self->worker, self, next);
    self->cause = NULL;
  } else {
    switch_to(self->worker, self, next);
  }
}

void boxwood_block_borrowing(Thread *self, const Cause *cause) {
  block(self, DEPARTS_BORROWING, cause);
}

void boxwood_park(Thread *self, const char *reason) {
  block(self, DEPARTS_READY, reason == NULL ? NULL : &(Cause){.reason = reason});
}

static void move_to(Thread *self, Scheduler *away) {
  self->away = away;
  boxwood_wake(self);
  depart(self, DEPARTS_BLOCKED);
}

void boxwood_visit(Thread *self, Scheduler *host, void (*function)(void *), void *argument) {
  struct luggage luggage;
  bool packed = pack(self, &luggage, DEPARTS_BLOCKED);
  Scheduler *before = self->away;
  move_to(self, host);
  function(argument);
  move_to(self, before);
  if (packed) {
    unpack(self, &luggage);
  }
}

__attribute__((noinline)) static void give_way_with_care(Thread *self, bool pinned) {
  Worker *worker = self->worker;
  Thread *next = next_ready(worker);
  if (next == NULL && !PEEK(worker->retiring)) {
    POKE(worker->until_chores, 0);
    next = boxwood_attend(worker);
    next = next != NULL ? next : boxwood_steal_from_siblings(worker, false);
    if (next == NULL && (pinned || self->away != NULL || belongs_on(self, worker))) {
      return;
    }
  }
  struct luggage luggage;
  bool packed = pack(self, &luggage, DEPARTS_READY);
  if (pinned) {
    self->pinned = true;
    push(worker->scheduler, &worker->ready, self);
  } else {
    boxwood_wake(self);
  }
  switch_to(worker, self, next);
  if (pinned) {
    self->pinned = false;
  }
  if (packed) {
    unpack(self, &luggage);
  }
}

void boxwood_give_way(Thread *self) {
  bool is_unusual = UNLIKELY(self->forks) || !belongs_on(self, self->worker);
  Thread *next = is_unusual ? NULL : next_ready_quickly(self->worker, self);
  if (UNLIKELY(next == NULL)) {
    give_way_with_care(self, false);
  } else {
    switch_to(self->worker, self, next);
  }
}

void boxwood_preempt(Thread *self) {
  POKE(self->worker->tally.preemptions, self->worker->tally.preemptions + 1);
  give_way_with_care(self, true);
}
