// Finding a worker its next thread, and letting it sleep when there is none.
//
// Each processor has a FIFO queue. One with nothing to do steals, takes a guest, polls, and at last
// sleeps. A busy one has *chores* every so often, so that nothing starves: it polls, takes a guest,
// and takes over the queue of a sibling that has stopped switching.
#include "poller.h"

enum {
  SWITCHES_BETWEEN_CHORES = 64,
  SEARCH_ROUNDS = 12,
  PATIENCE_NANOSECONDS = 2000,
  DEADLOCK_CHECK_NANOSECONDS = 250000000
};

void (*boxwood_after_fork)(void);

void boxwood_catch_up(void) {
  if (UNLIKELY(PEEK(boxwood_after_fork) != NULL)) {
    void (*overdue)(void) = __atomic_exchange_n(&boxwood_after_fork, NULL, __ATOMIC_ACQUIRE);
    if (overdue != NULL) {
      overdue();
    }
  }
}

static bool guest_needs_processor(void) {
  return PEEK(boxwood_carriers.inbox.stealable) > 0 && !is_searched(&boxwood_carriers) &&
         !has_sleeper(&boxwood_carriers);
}

static Thread *take_guest(void) {
  return guest_needs_processor() ? pop(&boxwood_carriers.inbox) : NULL;
}

static void help_stalled_sibling(Worker *self) {
  Worker *watched = self->watched;
  if (watched != NULL && watched != self && PEEK(watched->switches) == self->watched_switches &&
      PEEK(watched->ready.stealable) > 0) {
    boxwood_steal(self, &watched->ready);
    return;
  }
  watched = watched == NULL ? NULL : watched->next_sibling;
  self->watched = watched == NULL ? first_worker(self->scheduler) : watched;
  self->watched_switches = PEEK(self->watched->switches);
}

// The runtime's own workers share their inbox, and keep only the threads that they have preempted.
// A carrier that is to retire finishes those first.
static Thread *next_shared(Worker *self) {
  bool retiring = PEEK(self->retiring);
  Thread *own = retiring || self->switches % 2 == 0 ? pop(&self->ready) : NULL;
  if (own != NULL || retiring) {
    return own;
  }
  Thread *shared = pop(&self->scheduler->inbox);
  return shared != NULL ? shared : pop(&self->ready);
}

Thread *boxwood_attend(Worker *self) {
  bool has_chores = PEEK(self->until_chores) <= 0;
  if (has_chores) {
    POKE(self->until_chores, SWITCHES_BETWEEN_CHORES);
    boxwood_catch_up();
    boxwood_poll_if_due(self);
  }
  if (!self->scheduler->is_cluster) {
    return next_shared(self);
  }
  if (PEEK(self->retiring)) {
    return NULL;
  }
  if (PEEK(self->scheduler->inbox.stealable) > 0) {
    boxwood_steal(self, &self->scheduler->inbox);
  }
  if (!has_chores) {
    return pop(&self->ready);
  }
  help_stalled_sibling(self);
  // Where every switch is a tick, guests must not have all the turns.
  Thread *guest = __boxwood_running->away == NULL ? take_guest() : NULL;
  return guest != NULL ? guest : pop(&self->ready);
}

bool boxwood_others_wait(Worker *self) {
  return PEEK(self->ready.first) != NULL || PEEK(self->scheduler->inbox.stealable) > 0 ||
         PEEK(self->retiring) || guest_needs_processor();
}

bool boxwood_siblings_have_spare(Worker *self) {
  Worker *sibling = first_worker(self->scheduler);
  while (sibling != NULL && PEEK(sibling->ready.stealable) == 0) {
    sibling = sibling->next_sibling;
  }
  return sibling != NULL;
}

static void wait_a_moment(void) {
  long end = boxwood_now() + PATIENCE_NANOSECONDS;
  while (boxwood_now() < end) {
    pause_processor();
  }
}

// A patient thief leaves a lone thread to a worker that is about to switch anyway. Two threads that
// take turns then stay on one processor, and in its cache.
Thread *boxwood_steal_from_siblings(Worker *self, bool patient) {
  for (Worker *victim = first_worker(self->scheduler); victim != NULL;
       victim = victim->next_sibling) {
    int stealable = PEEK(victim->ready.stealable);
    if (victim == self || stealable == 0) {
      continue;
    }
    if (patient && stealable == 1) {
      unsigned long switches = PEEK(victim->switches);
      wait_a_moment();
      if (PEEK(victim->switches) != switches) {
        continue;
      }
    }
    if (boxwood_steal(self, &victim->ready)) {
      return pop(&self->ready);
    }
  }
  return self->scheduler->is_cluster ? take_guest() : NULL;
}

static bool offers_work(ReadyQueue *queue) {
  latch(&queue->latch);
  bool offers = queue->stealable > 0;
  unlatch(&queue->latch);
  return offers;
}

static bool has_work(Scheduler *scheduler) {
  for (Worker *worker = first_worker(scheduler); worker != NULL; worker = worker->next_sibling) {
    if (offers_work(&worker->ready)) {
      return true;
    }
  }
  return offers_work(&scheduler->inbox);
}

static bool all_is_still(void) {
  return __atomic_load_n(&boxwood_outstanding, __ATOMIC_SEQ_CST) == 0 &&
         __atomic_load_n(&boxwood_awake_workers, __ATOMIC_SEQ_CST) == 0;
}

// May return early.
static void doze(Worker *self, long limit) {
  if (!boxwood_sleep_polling(self, limit)) {
    boxwood_futex_wait(&self->awake, false, limit < 0 ? NO_DEADLINE : boxwood_deadline(limit));
  }
}

static void doze_watching_for_deadlock(Worker *self) {
  unsigned long before = __atomic_load_n(&boxwood_wakeups, __ATOMIC_SEQ_CST);
  bool was_still = all_is_still();
  long end = boxwood_deadline(DEADLOCK_CHECK_NANOSECONDS / 2);
  doze(self, DEADLOCK_CHECK_NANOSECONDS);
  if (was_still && all_is_still() && boxwood_now() >= end &&
      __atomic_load_n(&boxwood_wakeups, __ATOMIC_SEQ_CST) == before) {
    boxwood_report_deadlock();
  }
}

// The worker counts as searching before and after.
static void sleep_until_needed(Worker *self) {
  Scheduler *scheduler = self->scheduler;
  boxwood_count_halt(self);
  boxwood_list_asleep(self);
  __atomic_sub_fetch(&scheduler->searching, 1, __ATOMIC_SEQ_CST);
  if (has_work(scheduler) || __atomic_load_n(&self->retiring, __ATOMIC_SEQ_CST)) {
    boxwood_rouse(scheduler, self);
  } else if (offers_work(&boxwood_carriers.inbox)) {
    boxwood_rouse_for_guest();
  }
  __atomic_sub_fetch(&boxwood_awake_workers, 1, __ATOMIC_SEQ_CST);
  while (!ACQUIRE(self->awake)) {
    if (DEBUG && self == &boxwood_main_worker) {
      doze_watching_for_deadlock(self);
    } else {
      doze(self, NO_DEADLINE);
    }
  }
}

// Others may have left their threads, and the event loop, to this search.
static void end_search(Scheduler *scheduler) {
  if (__atomic_sub_fetch(&scheduler->searching, 1, __ATOMIC_SEQ_CST) == 0 &&
      has_sleeper(scheduler) && has_work(scheduler)) {
    boxwood_rouse(scheduler, NULL);
  }
  if (offers_work(&boxwood_carriers.inbox)) {
    boxwood_rouse_for_guest();
  }
  boxwood_keep_polling();
}

Thread *boxwood_search(Worker *self) {
  Thread *found = NULL;
  __atomic_add_fetch(&self->scheduler->searching, 1, __ATOMIC_SEQ_CST);
  for (unsigned round = 1;; round++) {
    found = next_ready(self);
    if (found != NULL || (PEEK(self->retiring) &&
                          (self->scheduler->is_cluster || PEEK(self->ready.first) == NULL))) {
      break;
    }
    boxwood_poll(self);
    found = pop(&self->ready);
    found = found != NULL ? found : boxwood_steal_from_siblings(self, true);
    if (found != NULL) {
      break;
    }
    if (round % SEARCH_ROUNDS == 0) {
      sleep_until_needed(self);
    } else {
      wait_a_moment();
    }
  }
  end_search(self->scheduler);
  return found;
}
