// Carrying on in the process that fork makes, which has only the kernel thread that called it.
//
// The threads that were running on other kernel threads are lost, and count as ended. The rest are
// still there, but none runs until the caller blocks, yields or uses up a time slice. So nothing
// comes between a fork and an exec.
#include "poller.h"

bool boxwood_has_forked;

// The last that has been latched; another kernel thread may add one meanwhile.
static Scheduler *last_scheduler;

static void visit_common_latches(void (*visit)(int *)) {
  visit(boxwood_census_latch());
  visit(boxwood_roster_latch());
  visit(boxwood_stack_latch());
  visit(boxwood_timers_latch());
}

static void visit_queue_latches(Scheduler *scheduler, void (*visit)(int *)) {
  visit(&scheduler->inbox.latch);
  for (Worker *worker = scheduler->workers; worker != NULL; worker = worker->next_sibling) {
    visit(&worker->ready.latch);
  }
}

static void take_latches(void) {
  visit_common_latches(latch);
  for (Scheduler *each = &boxwood_main_scheduler; each != NULL; each = next_scheduler(each)) {
    latch(&each->latch);
    visit_queue_latches(each, latch);
    last_scheduler = each;
  }
  POKE(boxwood_has_forked, true);
}

static void release_latches(void) {
  for (Scheduler *each = &boxwood_main_scheduler;; each = next_scheduler(each)) {
    visit_queue_latches(each, unlatch);
    unlatch(&each->latch);
    if (each == last_scheduler) {
      break;
    }
  }
  visit_common_latches(unlatch);
}

// A wake of a foreign thread only sets a flag.
static void lose(Thread *thread, Worker *worker) {
  if (thread == NULL || thread == &worker->idle) {
    return;
  }
  thread->foreign = true;
  thread->running = false;
  if (thread->self_mon.inhabited && thread->self_mon.owner == thread) {
    thread->self_cor.state = FINISHED;
    thread->self_mon.latch = 0;
    Thread *joiner = boxwood_monitor_vacate(&thread->self_mon);
    if (joiner != NULL) {
      boxwood_wake(joiner);
    }
  }
}

static void requeue(Scheduler *scheduler, Thread *thread) {
  if (thread != NULL && !thread->foreign) {
    thread->pinned = false;
    append(&(thread->away != NULL ? thread->away : scheduler)->inbox, thread);
  }
}

// Moves the threads that are not lost to their inboxes.
static void sift(Scheduler *scheduler, ReadyQueue *queue) {
  ReadyQueue old = *queue;
  *queue = (ReadyQueue){0};
  for (Thread *thread = pop(&old); thread != NULL; thread = pop(&old)) {
    requeue(scheduler, thread);
  }
}

// The worker of the one kernel thread, if it has one or will have.
static Worker *survivor;

static void revive(void) {
  for (Scheduler *each = &boxwood_main_scheduler; each != NULL; each = next_scheduler(each)) {
    for (Worker *worker = first_worker(each); worker != NULL; worker = worker->next_sibling) {
      if (worker->has_vanished) {
        worker->has_vanished = false;
        boxwood_make_dormant(worker);
        if (PEEK(worker->retiring)) {
          boxwood_rouse(each, worker);
        }
      }
    }
    if (PEEK(each->inbox.stealable) > 0) {
      boxwood_rouse(each, NULL);
    }
  }
  boxwood_resume_timers();
}

static void visit_workers(void (*visit)(Worker *)) {
  for (Scheduler *each = &boxwood_main_scheduler; each != NULL; each = each->next) {
    for (Worker *worker = each->workers; worker != NULL; worker = worker->next_sibling) {
      visit(worker);
    }
  }
}

static void reset_worker(Worker *worker) {
  worker->scheduler->asleep = NULL;
  worker->scheduler->searching = 0;
  worker->ticking = false;
  worker->polling = false;
  worker->until_chores = 0;
  worker->has_vanished = worker->employed && worker != survivor;
}

static void lose_threads(Worker *worker) {
  if (worker->has_vanished) {
    lose(worker->current, worker);
    lose(worker->previous, worker);
    worker->current = NULL;
    worker->previous = NULL;
  }
}

static void rescue_threads(Worker *worker) {
  if (worker->has_vanished) {
    requeue(worker->scheduler, worker->deferred);
    worker->deferred = NULL;
  }
  sift(worker->scheduler, &worker->scheduler->inbox);
  sift(worker->scheduler, &worker->ready);
}

static void carry_on(void) {
  release_latches();
  Thread *self = __boxwood_running;
  bool main_is_free = boxwood_main_worker.idle.active == NULL;
  survivor = self != NULL ? self->worker : main_is_free ? &boxwood_main_worker : NULL;
  boxwood_awake_workers = survivor != NULL;
  boxwood_kernel_threads = survivor != NULL;
  visit_workers(reset_worker);
  visit_workers(lose_threads);
  visit_workers(rescue_threads);
  boxwood_timers_forked();
  boxwood_poller_forked();
  boxwood_preemption_forked();
  if (survivor != NULL) {
    boxwood_start_ticker(survivor);
  }
  boxwood_after_fork = revive;
}

void __boxwood_watch_forks(void) {
  if (pthread_atfork(take_latches, release_latches, carry_on) != 0) {
    boxwood_fail("Out of memory in the thread runtime.");
  }
}
