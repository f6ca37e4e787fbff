// Clusters and processors.
#include "scheduler.h"

static int schedulers_latch;

// A carrier has no processor of its own.
struct processor *__boxwood_active_processor(void) {
  Worker *worker = current_thread()->worker;
  if (worker == NULL) {
    return NULL;
  }
  return worker->processor != NULL ? worker->processor : boxwood_main_worker.processor;
}

void boxwood_start_processor(struct processor *self, const char *name, struct cluster *home,
                             void (*prologue)(struct processor *)) {
  current_thread();
  boxwood_start_preemption();
  boxwood_fit_carriers(1, 0);
  self->cltr = home == NULL ? mainCluster : home;
  self->name = name;
  self->worker$ = boxwood_employ(self->cltr->scheduler$, self, prologue);
  boxwood_rouse(self->cltr->scheduler$, self->worker$);
}

void __boxwood_processor_init(struct processor *self, const char *name, struct cluster *home) {
  boxwood_start_processor(self, name, home, NULL);
}

void __boxwood_processor_destroy(struct processor *self) {
  Worker *worker = self->worker$;
  Thread *thread = current_thread();
  latch(&worker->scheduler->latch);
  worker->retirer = thread;
  __atomic_store_n(&worker->retiring, true, __ATOMIC_SEQ_CST);
  unlatch(&worker->scheduler->latch);
  boxwood_rouse(worker->scheduler, worker);
  boxwood_block(thread, "the end of a processor", self);
  boxwood_fit_carriers(-1, 0);
}

static Scheduler *claim_scheduler(void) {
  latch(&schedulers_latch);
  Scheduler *scheduler = &boxwood_main_scheduler;
  while (scheduler->in_use && scheduler->next != NULL) {
    scheduler = scheduler->next;
  }
  if (scheduler->in_use) {
    Scheduler *made = boxwood_allocate(sizeof *made);
    made->is_cluster = true;
    PUBLISH(scheduler->next, made);
    scheduler = made;
  }
  scheduler->in_use = true;
  unlatch(&schedulers_latch);
  return scheduler;
}

void __boxwood_cluster_init(struct cluster *self, const char *name, long slice) {
  Scheduler *scheduler = claim_scheduler();
  scheduler->slice = slice;
  scheduler->retired = (Tally){0};
  scheduler->reports = false;
  *self = (struct cluster){scheduler, name};
}

void __boxwood_cluster_destroy(struct cluster *self) {
  Scheduler *scheduler = self->scheduler$;
  __boxwood_set_concurrency(self, 0);
  if (__boxwood_processor_count(self) > 0 || PEEK(scheduler->inbox.first) != NULL) {
    boxwood_fail("Cluster \"%s\" is destroyed before its processors or threads.", self->name);
  }
  if (scheduler->reports) {
    __boxwood_print_statistics(self);
  }
  latch(&schedulers_latch);
  scheduler->in_use = false;
  unlatch(&schedulers_latch);
}

unsigned __boxwood_processor_count(struct cluster *self) {
  return PEEK(self->scheduler$->processors);
}

unsigned __boxwood_set_concurrency(struct cluster *self, unsigned count) {
  static struct lock$ changing;
  Scheduler *scheduler = self->scheduler$;
  __boxwood_lock(&changing, 0);
  unsigned before = scheduler->owned_count;
  for (unsigned index = count; index < before; index++) {
    __boxwood_processor_destroy(scheduler->owned[index]);
    free(scheduler->owned[index]);
  }
  scheduler->owned = boxwood_resize(scheduler->owned, (count + 1ul) * sizeof *scheduler->owned);
  for (unsigned index = before; index < count; index++) {
    scheduler->owned[index] = boxwood_allocate(sizeof(struct processor));
    __boxwood_processor_init(scheduler->owned[index], "Cluster Processor", self);
  }
  scheduler->owned_count = count;
  __boxwood_unlock(&changing, 0);
  return before;
}
