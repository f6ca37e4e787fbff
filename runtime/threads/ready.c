// Making a thread ready, and waking a worker to run it.
#include "scheduler.h"

#include <sys/eventfd.h>

enum {
  LARGEST_THEFT = 32
};

Scheduler boxwood_porters = {.in_use = true};
Scheduler boxwood_carriers = {.slice = -1, .in_use = true, .next = &boxwood_porters};
Scheduler boxwood_main_scheduler = {.is_cluster = true,
                                    .workers = &boxwood_main_worker,
                                    .processors = 1,
                                    .slice = -1,
                                    .in_use = true,
                                    .next = &boxwood_carriers};

static struct cluster main_cluster = {&boxwood_main_scheduler, "Main Cluster"};
static struct processor main_processor = {&boxwood_main_worker, &main_cluster, "Main Processor"};
struct cluster *const mainCluster = &main_cluster;

Worker boxwood_main_worker = {.scheduler = &boxwood_main_scheduler,
                              .employed = true,
                              .awake = true,
                              .processor = &main_processor};

int boxwood_awake_workers = 1;
unsigned long boxwood_wakeups;
int boxwood_doorbell = -1;

// threading_enabled() looks for this.
const char __boxwood_threads_linked = 1;

bool boxwood_steal(Worker *thief, ReadyQueue *queue) {
  Thread *loot[LARGEST_THEFT];
  int count = 0;
  latch(&queue->latch);
  int wanted = (queue->stealable + 1) / 2;
  Thread *previous = NULL;
  for (Thread **link = &queue->first; count < wanted && count < LARGEST_THEFT;) {
    Thread *thread = *link;
    if (thread->pinned) {
      previous = thread;
      link = &thread->next_ready;
      continue;
    }
    POKE(*link, thread->next_ready);
    if (queue->last == thread) {
      queue->last = previous;
    }
    loot[count++] = thread;
  }
  POKE(queue->stealable, queue->stealable - count);
  unlatch(&queue->latch);
  for (int index = 0; index < count; index++) {
    push(thief->scheduler, &thief->ready, loot[index]);
  }
  POKE(thief->tally.stolen, thief->tally.stolen + count);
  return count > 0;
}

// One that has no kernel thread yet goes last, and so gets none while another can do the work.
void boxwood_list_asleep(Worker *worker) {
  Scheduler *scheduler = worker->scheduler;
  latch(&scheduler->latch);
  Worker **link = &scheduler->asleep;
  while (worker->dormant != NULL && *link != NULL) {
    link = &(*link)->next_asleep;
  }
  POKE(worker->awake, false);
  worker->next_asleep = *link;
  __atomic_store_n(link, worker, __ATOMIC_SEQ_CST);
  unlatch(&scheduler->latch);
}

// Called with the latch. The worker in the event loop is left there if another is as good.
static Worker **choose_sleeper(Scheduler *scheduler, const Worker *wanted) {
  Worker **link = &scheduler->asleep;
  if (wanted == NULL && *link != NULL) {
    Worker *second = (*link)->next_asleep;
    bool skips = PEEK((*link)->polling) && second != NULL && second->dormant == NULL;
    return skips ? &(*link)->next_asleep : link;
  }
  while (*link != NULL && *link != wanted) {
    link = &(*link)->next_asleep;
  }
  return link;
}

__attribute__((noinline)) bool boxwood_rouse(Scheduler *scheduler, Worker *wanted) {
  latch(&scheduler->latch);
  Worker **link = choose_sleeper(scheduler, wanted);
  Worker *worker = *link;
  if (worker == NULL) {
    unlatch(&scheduler->latch);
    return false;
  }
  void *(*dormant)(void *) = worker->dormant;
  worker->dormant = NULL;
  __atomic_add_fetch(&scheduler->searching, 1, __ATOMIC_SEQ_CST);
  __atomic_store_n(link, worker->next_asleep, __ATOMIC_SEQ_CST);
  __atomic_add_fetch(&boxwood_awake_workers, 1, __ATOMIC_SEQ_CST);
  __atomic_add_fetch(&boxwood_wakeups, 1, __ATOMIC_SEQ_CST);
  // The sleeper stores `polling` and then loads `awake`, so one of the two sees the other.
  __atomic_store_n(&worker->awake, true, __ATOMIC_SEQ_CST);
  unlatch(&scheduler->latch);
  if (dormant != NULL) {
    boxwood_start_kernel_thread(dormant, worker);
  } else if (__atomic_load_n(&worker->polling, __ATOMIC_SEQ_CST)) {
    boxwood_tell_acquire(&boxwood_doorbell);
    eventfd_write(PEEK(boxwood_doorbell), 1);
  } else if (__boxwood_running != &worker->idle) {
    boxwood_futex_wake(&worker->awake);
  }
  return true;
}

// Whoever ends a search looks at the guests again, so any searcher will do.
void boxwood_rouse_for_guest(void) {
  if (is_searched(&boxwood_carriers) ||
      (has_sleeper(&boxwood_carriers) && boxwood_rouse(&boxwood_carriers, NULL))) {
    return;
  }
  for (Scheduler *each = &boxwood_main_scheduler; each != NULL; each = next_scheduler(each)) {
    if (each->is_cluster &&
        (is_searched(each) || (has_sleeper(each) && boxwood_rouse(each, NULL)))) {
      return;
    }
  }
}

__attribute__((noinline)) static void wake_with_care(Thread *thread, Worker *here) {
  Scheduler *away = thread->away;
  if (thread->foreign) {
    PUBLISH(thread->foreign_wakeup, true);
    boxwood_futex_wake(&thread->foreign_wakeup);
  } else if (away == &boxwood_carriers) {
    latch(&away->inbox.latch);
    append(&away->inbox, thread);
    unlatch(&away->inbox.latch);
    boxwood_rouse_for_guest();
  } else if (here != NULL && belongs_on(thread, here)) {
    push(here->scheduler, &here->ready, thread);
  } else {
    Scheduler *scheduler = away != NULL ? away : scheduler_of(thread);
    push(scheduler, &scheduler->inbox, thread);
  }
}

// The usual path saves no registers.
__attribute__((noinline)) void boxwood_wake(Thread *thread) {
  Worker *here = UNLIKELY(__boxwood_running == NULL) ? NULL : __boxwood_running->worker;
  if (UNLIKELY(here == NULL) || !belongs_on(thread, here) ||
      UNLIKELY(!try_latch(&here->ready.latch))) {
    wake_with_care(thread, here);
    return;
  }
  append(&here->ready, thread);
  bool needs_worker = lacks_searcher(here->scheduler);
  drop_latch(&here->ready.latch);
  if (UNLIKELY(needs_worker)) {
    boxwood_rouse(here->scheduler, NULL);
  }
}
