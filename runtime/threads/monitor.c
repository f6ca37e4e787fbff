// Entering and leaving monitors.
#include "monitor.h"

__attribute__((noinline)) void boxwood_pass_on(Monitor *monitor) {
  Thread *successor = choose_successor(monitor);
  if (successor != NULL) {
    boxwood_wake(successor);
  }
}

Thread *boxwood_monitor_vacate(Monitor *monitor) {
  latch(&monitor->latch);
  PUBLISH(monitor->inhabited, false);
  return choose_successor(monitor);
}

static bool accepts(Acceptor *acceptor, const MutexCall *call) {
  for (size_t index = 0; acceptor != NULL && index < acceptor->count; index++) {
    if (matches(&acceptor->clauses[index], call)) {
      return win(&acceptor->winner, &acceptor->clauses[index]);
    }
  }
  return false;
}

static void withdraw_caller(void *object, Thread *caller) {
  Monitor *monitor = object;
  Entry **link = &monitor->entry_queue.head;
  while ((*link)->thread != caller) {
    link = &(*link)->next;
  }
  remove_entry(monitor, link);
}

// Called with the latch. Returns whether the caller now has all the monitors of its call.
static bool wait_to_enter(Monitor *monitor, Thread *self, MutexCall *call) {
  Acceptor *acceptor = monitor->acceptor;
  bool accepted = accepts(acceptor, call);
  if (accepted && call->id != DESTRUCTOR) {
    lend_to_caller(&acceptor->sleeper, call, self);
    unlatch(&monitor->latch);
    return true;
  }
  Entry entry = {.thread = self, .call = call};
  insert_entry(monitor, accepted ? &monitor->entry_queue.head : monitor->entry_queue.tail, &entry);
  bool joins = !may_enter(monitor, call);
  unlatch(&monitor->latch);
  if (accepted) {
    boxwood_wake(acceptor->sleeper.thread);
  }
  if (joins) {
    boxwood_block(self, "the end of a thread", resident_of(monitor));
  } else if (call->id == DESTRUCTOR) {
    boxwood_block(self, "entry to a monitor", monitor);
  } else {
    boxwood_block_borrowing(
        self, &(Cause){"entry to a monitor", monitor, TENURE_OF(monitor), withdraw_caller});
  }
  return entry.accepted;
}

// Only a thread that is not running is made an owner by another, so the first test needs no latch.
static inline bool enter(Monitor *monitor, Thread *self, MutexCall *call) {
  bool has_all = false;
  if (PEEK(monitor->owner) == self) {
    monitor->depth += 1;
    return false;
  }
  latch(&monitor->latch);
  if (PEEK(monitor->owner) == NULL && may_enter(monitor, call)) {
    give(monitor, self, 1);
    unlatch(&monitor->latch);
  } else {
    has_all = wait_to_enter(monitor, self, call);
  }
  if (UNLIKELY(monitor->closed) && call->id != DESTRUCTOR) {
    boxwood_fail("Attempt by thread \"%s\" to enter a monitor that is destroyed or joined.",
                 self->self_cor.name);
  }
  return has_all;
}

__attribute__((noinline)) static void enter_all(MutexCall *call, Monitor **monitors, size_t count,
                                                unsigned long id) {
  Thread *self = current_thread();
  count = count == 1 ? 1 : normalize(monitors, count);
  *call = (MutexCall){monitors, count, id, self->call};
  for (size_t index = 0; index < count; index++) {
    if (enter(monitors[index], self, call)) {
      break;
    }
  }
  self->call = call;
}

// The usual call is of one free monitor. This path, and its twin below, save no registers.
void __boxwood_monitor_enter(MutexCall *call, Monitor **monitors, size_t count, unsigned long id) {
  Thread *self = __boxwood_running;
  Monitor *monitor = monitors[0];
  if (UNLIKELY(count != 1 || self == NULL || id == DESTRUCTOR || !try_latch(&monitor->latch))) {
    enter_all(call, monitors, count, id);
    return;
  }
  bool is_free = PEEK(monitor->owner) == NULL && !monitor->closed;
  if (UNLIKELY(!is_free)) {
    drop_latch(&monitor->latch);
    enter_all(call, monitors, count, id);
    return;
  }
  give(monitor, self, 1);
  drop_latch(&monitor->latch);
  *call = (MutexCall){monitors, 1, id, self->call};
  self->call = call;
}

static void leave_if_unwinding(MutexCall **call) {
  if (*call != NULL) {
    __boxwood_monitor_leave(*call);
  }
}

void __boxwood_monitor_enter_last(MutexCall *call, Monitor **monitors, size_t count) {
  Monitor *dying = monitors[0];
  if (PEEK(dying->owner) == current_thread() && !dying->closed) {
    boxwood_fail("Attempt to destroy or join a monitor from inside one of its mutex calls.");
  }
  __boxwood_monitor_enter(call, monitors, count, DESTRUCTOR);
  dying->closed = true;
  Coroutine *stack = dying->has_resident ? &resident_of(dying)->self_cor : NULL;
  if (stack != NULL && cancellation_of(stack) != NULL && stack->cancellation_identity != NULL) {
    MutexCall *entered __attribute__((cleanup(leave_if_unwinding), unused)) = call;
    boxwood_raise_cancellation(stack, false);
    entered = NULL;
  }
}

// Coroutines, and lock and unlock, can end calls out of order.
static inline void unlink_call(Thread *self, MutexCall *call) {
  MutexCall **link = &self->call;
  while (UNLIKELY(*link != call)) {
    if (*link == NULL) {
      boxwood_fail("Thread \"%s\" leaves a monitor that it did not enter.", self->self_cor.name);
    }
    link = &(*link)->outer;
  }
  *link = call->outer;
}

__attribute__((noinline)) static void leave_all(MutexCall *call) {
  unlink_call(current_thread(), call);
  for (size_t index = call->count; index-- > 0;) {
    Monitor *monitor = call->monitors[index];
    if (UNLIKELY(monitor->depth == BORROWED_ONCE)) {
      boxwood_give_back(TENURE_OF(monitor));
    } else if (monitor->depth > 1) {
      monitor->depth -= 1;
    } else {
      release(monitor);
    }
  }
}

void __boxwood_monitor_leave(MutexCall *call) {
  Thread *self = __boxwood_running;
  Monitor *monitor = call->monitors[0];
  if (UNLIKELY(call->count != 1 || self == NULL || self->call != call || monitor->depth != 1 ||
               monitor->urgent != NULL || !try_latch(&monitor->latch))) {
    leave_all(call);
    return;
  }
  if (UNLIKELY(monitor->entry_queue.head != NULL)) {
    self->call = call->outer;
    boxwood_pass_on(monitor);
    return;
  }
  POKE(monitor->owner, NULL);
  drop_latch(&monitor->latch);
  self->call = call->outer;
}

// A mutex statement is a call too, so that its body can wait and signal.
struct statement {
  MutexCall call;
  Monitor *monitor;
};

void __boxwood_monitor_lock(Monitor *self) {
  struct statement *statement = boxwood_resize(NULL, sizeof *statement);
  statement->monitor = self;
  __boxwood_monitor_enter(&statement->call, &statement->monitor, 1, 0);
}

void __boxwood_monitor_unlock(Monitor *self) {
  for (MutexCall *call = current_thread()->call; call != NULL; call = call->outer) {
    if (call->id == 0 && call->monitors == &((struct statement *)call)->monitor &&
        call->monitors[0] == self) {
      __boxwood_monitor_leave(call);
      free(call);
      return;
    }
  }
  boxwood_fail("Attempt to unlock a monitor that this thread has not locked.");
}
