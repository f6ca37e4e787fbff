// Waiting for a stolen task, and what the runners that leave their kernel threads mean for that.
//
// A user thread parks at a sync, so that others can run. Under C code it keeps its kernel thread
// instead, as long as every thread that it waits for has one too.
#include "runner.h"

#include <sched.h>
#include <string.h>

// The runners that are off their kernel threads in the middle of a task.
static struct runner *absent;

struct packed {
  struct runner *runner;
  struct locals locals;
};

_Static_assert(sizeof(struct packed) <= sizeof(struct luggage), "the luggage is too small");

// What the absent descendants of a group are doing.
struct survey {
  bool any_absent;
  bool any_blocked;
  struct thread$ *borrower; // of something that the caller owns
};

static struct survey survey(const void *group) {
  struct survey found = {0};
  pthread_mutex_lock(&__boxwood_pool_lock);
  for (struct runner *runner = absent; runner != NULL; runner = runner->next_idle) {
    if (descends(runner->place.task, group)) {
      found.any_absent = true;
      found.any_blocked |= runner->departure != DEPARTS_READY;
      // The list has the newest first, and the oldest should borrow first.
      if (runner->departure == DEPARTS_BORROWING && thread_services()->can_lend(runner->thread)) {
        found.borrower = runner->thread;
      }
    }
  }
  pthread_mutex_unlock(&__boxwood_pool_lock);
  return found;
}

// A lender runs no task, which would take what it has lent for its own. It only lends more.
static struct task *find_task(struct runner *self, const struct task *awaited) {
  return self->loans == 0 ? __boxwood_search(self, awaited->group) : NULL;
}

static bool is_over(const struct runner *self, const struct task *awaited) {
  return is_set(&awaited->done) && self->loans == 0;
}

static void note_repayment(void *argument) {
  struct runner *lender = argument;
  lender->loans -= 1;
  __boxwood_nudge(lender, WORK);
}

// Sleeps until there may be something new, unless it finds a task.
static struct task *rest(struct runner *self, const struct task *awaited, bool may_park) {
  __boxwood_prepare_to_sleep(self);
  struct task *task = find_task(self, awaited);
  struct survey found = task == NULL ? survey(awaited->group) : (struct survey){0};
  if (task != NULL || found.borrower != NULL || is_over(self, awaited)) {
    __boxwood_stay_awake(self);
    if (found.borrower != NULL) {
      self->loans += 1;
      thread_services()->lend(found.borrower, note_repayment, self);
    }
  } else if (may_park || found.any_absent) {
    // What a blocked descendant waits for may be a task that nobody has a seat to take.
    if (found.any_blocked) {
      __boxwood_leave_seat(self);
    }
    __boxwood_sleep_parked(self, self->seat != 0 ? BLOCKAGE : WORK, "its spawned children");
  } else {
    __boxwood_sleep_holding(self);
  }
  return task;
}

void __boxwood_await(struct runner *self, const struct task *awaited) {
  bool has_asked = false;
  bool may_park = false;
  for (unsigned failures = 0; !is_over(self, awaited);) {
    struct task *task = find_task(self, awaited);
    failures += 1;
    if (task == NULL && (failures >= SEARCHES_BEFORE_SLEEP || others_wait())) {
      if (!has_asked) {
        may_park = thread_services() != NULL && thread_services()->may_switch();
        has_asked = true;
      }
      task = rest(self, awaited, may_park);
    } else if (task == NULL) {
      sched_yield();
    }
    if (task != NULL) {
      __boxwood_run_task(self, task);
      failures = 0;
    }
  }
}

void __boxwood_complete(struct runner *self, struct task *task) {
  if (__boxwood_take_back(&self->deque, task)) {
    __boxwood_run_task(self, task);
  } else {
    __boxwood_await(self, task);
  }
}

static void note_absence(struct runner *self, enum departure departure) {
  learn_thread(self);
  pthread_mutex_lock(&__boxwood_pool_lock);
  self->departure = departure;
  self->next_idle = absent;
  self->link = &absent;
  if (absent != NULL) {
    absent->link = &self->next_idle;
  }
  absent = self;
  pthread_mutex_unlock(&__boxwood_pool_lock);
  __boxwood_nudge_owners(self->place.task, departure == DEPARTS_READY     ? ABSENCE
                                           : departure == DEPARTS_BLOCKED ? BLOCKAGE
                                                                          : WORK);
  if (departure != DEPARTS_READY) {
    __boxwood_leave_seat(self);
  }
}

static void note_return(struct runner *self) {
  pthread_mutex_lock(&__boxwood_pool_lock);
  *self->link = self->next_idle;
  if (self->next_idle != NULL) {
    self->next_idle->link = self->link;
  }
  pthread_mutex_unlock(&__boxwood_pool_lock);
  __boxwood_take_seat(self);
}

static bool is_idle(const struct runner *self) {
  return !self->is_helper && self->place.nesting == 0 && self->place.region == NULL;
}

static bool pack(struct luggage *luggage, enum departure departure) {
  struct packed packed = {.runner = __boxwood_runner};
  if (packed.runner != NULL && is_idle(packed.runner)) {
    __boxwood_release_runner(packed.runner);
    packed.runner = NULL;
  }
  if (packed.runner != NULL) {
    __boxwood_set_room(&packed.runner->deque, &packed.runner->spare_room);
    atomic_store_explicit(&__boxwood_own_room, 1, memory_order_relaxed);
    __boxwood_runner = NULL;
    if (packed.runner->place.task != NULL) {
      note_absence(packed.runner, departure);
    }
  }
  bool any = __boxwood_pack_locals(&packed.locals) || packed.runner != NULL;
  memcpy(luggage, &packed, sizeof packed);
  return any;
}

static void unpack(const struct luggage *luggage) {
  struct packed packed;
  memcpy(&packed, luggage, sizeof packed);
  __boxwood_unpack_locals(&packed.locals);
  __boxwood_runner = packed.runner;
  if (packed.runner != NULL) {
    __boxwood_set_room(&packed.runner->deque, &__boxwood_own_room);
    if (packed.runner->place.task != NULL) {
      note_return(packed.runner);
    }
  }
}

// A queued child has its parent's views, which the next stack will need.
static void leave_stack(bool is_coroutine, bool suspends) {
  struct runner *self = __boxwood_runner;
  if (self == NULL || !is_coroutine) {
    return;
  }
  if (suspends && self->place.stack == __boxwood_handlers()) {
    __boxwood_refuse_suspension();
  }
  __boxwood_finish_stack(self);
}

const struct fork_services __boxwood_fork_services = {pack, unpack, leave_stack, NULL};
