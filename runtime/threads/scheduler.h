// The inside of clusters and processors.
//
// A worker is a kernel thread that runs user threads, and a scheduler is a set of workers. Neither
// is ever freed, only reused, so any kernel thread may look at one at any time without a latch.
//
// Each cluster has a scheduler, whose workers are its processors, and the runtime has two of its
// own. The *carriers* run *guests*, the threads that help with spawns and parallel loops. There are
// as many carriers as cores that have no processor, and any processor runs a guest that no carrier
// is free for. The *porters* make the system calls that cannot be waited for.
#pragma once

#include "kernel.h"

#include <signal.h>
#include <sys/epoll.h>
#include <time.h>

enum {
  EVENTS_AT_ONCE = 128
};

typedef struct {
  int latch;
  int stealable; // how many are not pinned
  Thread *first;
  Thread *last;
} ReadyQueue;

typedef struct {
  unsigned long switches;
  unsigned long stolen;
  unsigned long preemptions;
  unsigned long halts;
} Tally;

struct worker$ {
  ReadyQueue ready;
  unsigned long switches; // stands still while one thread keeps the processor
  int until_chores;       // how many more switches; each tick clears it
  bool retiring;
  Scheduler *scheduler;
  Thread *current;
  Thread *previous; // during a switch: the thread just left, which is still marked as running
  Thread *deferred; // the thread to run as soon as its last processor has let go of it
  Tally tally;
  bool reports; // its tally, when it retires
  bool reports_halts;
  Worker *watched; // a sibling, and its count of switches when this one last looked
  unsigned long watched_switches;
  unsigned long ticked_switches; // the count at the last tick of the preemption timer
  timer_t ticker;
  long next_postponement;
  bool ticking;
  int awake;
  bool polling; // it sleeps in the event loop, and not on `awake`
  bool employed;
  bool has_vanished;              // with its kernel thread, in a fork
  void *(*dormant)(void *worker); // until it is first roused: what its kernel thread is to run
  sigset_t blocked_signals;
  Worker *next_asleep;
  Worker *next_sibling;
  struct processor *processor;
  Thread *retirer;                               // who waits for its end
  void (*prologue)(struct processor *processor); // if any, runs first on its kernel thread
  Thread idle;                                   // runs when nothing else can
  struct epoll_event events[EVENTS_AT_ONCE];     // too large for a thread's stack
};

struct scheduler$ {
  ReadyQueue inbox; // threads made ready from outside, and all guests
  bool is_cluster;
  Worker *workers;
  int searching; // workers that are awake and looking for a thread
  int latch;     // guards the rest
  Worker *asleep;
  unsigned processors;
  long slice;
  struct processor **owned; // those that set_concurrency made
  unsigned owned_count;
  Tally retired; // the sum for the processors that are gone
  bool reports;
  bool in_use;
  Scheduler *next; // in the list of all, which starts at the main one
};

#pragma GCC visibility push(hidden)

// ready.c

extern Scheduler boxwood_main_scheduler;
extern Scheduler boxwood_carriers;
extern Scheduler boxwood_porters;
extern Worker boxwood_main_worker;
extern int boxwood_awake_workers;
extern unsigned long boxwood_wakeups;
extern int boxwood_doorbell; // an eventfd, which interrupts the worker that is polling

// Wakes the worker if it sleeps or, given null, any that does. Returns whether it woke one.
bool boxwood_rouse(Scheduler *scheduler, Worker *wanted);
void boxwood_rouse_for_guest(void);
void boxwood_list_asleep(Worker *worker);
// Moves the older half of what may be stolen to the thief's queue.
bool boxwood_steal(Worker *thief, ReadyQueue *queue);

// statistics.c

void boxwood_close_tally(Worker *worker);
void boxwood_count_halt(Worker *worker);

// ticker.c

extern long boxwood_default_slice;
long boxwood_slice_of(const Worker *worker);
void boxwood_set_ticker(Worker *worker, long first);
void boxwood_postpone_tick(Worker *worker, long now);

// search.c

// What a new process has put off until it first needs the scheduler; see fork.c.
extern void (*boxwood_after_fork)(void);
void boxwood_catch_up(void);
// next_ready, for when there is more to do than to pop a thread.
Thread *boxwood_attend(Worker *self);
Thread *boxwood_steal_from_siblings(Worker *self, bool patient);
// Sleeps until there is a thread. Returns null if the worker is to retire.
Thread *boxwood_search(Worker *self);
// Whether the running thread keeps another from this worker.
bool boxwood_others_wait(Worker *self);
bool boxwood_siblings_have_spare(Worker *self);

// scheduler.c

// Runs threads until the worker retires. Returns whether it then gave away a pinned thread.
bool boxwood_serve(Worker *worker);
void boxwood_give_way(Thread *self);
void boxwood_preempt(Thread *self);
void boxwood_park(Thread *self, const char *reason); // boxwood_block, for the fork-join runtime
// Moves to that scheduler, calls the function there, and comes back.
void boxwood_visit(Thread *self, Scheduler *host, void (*function)(void *), void *argument);

// frames.c

// Whether all the running thread's frames are Cforall's or the runtime's. Given the address at
// which a signal has interrupted it, this leaves out the frames of the handler.
bool boxwood_is_free_of_c(Thread *self, uintptr_t interrupted);

// preemption.c

void boxwood_start_ticker(Worker *worker);
void boxwood_stop_ticker(Worker *worker);
void boxwood_preemption_forked(void);

// worker.c

// Adds a worker, whose kernel thread starts when it is first roused.
Worker *boxwood_employ(Scheduler *scheduler, struct processor *processor,
                       void (*prologue)(struct processor *));
void boxwood_make_dormant(Worker *worker);
// Adds to the number of processors, or sets that of cores if it is not 0, and fits the carriers.
void boxwood_fit_carriers(int more_processors, unsigned cores);
int *boxwood_census_latch(void); // for fork

// processor.c

void boxwood_start_processor(struct processor *self, const char *name, struct cluster *home,
                             void (*prologue)(struct processor *));

// fork.c

extern bool boxwood_has_forked;

#pragma GCC visibility pop

void __boxwood_watch_forks(void);

static inline Worker *first_worker(Scheduler *scheduler) {
  return ACQUIRE(scheduler->workers);
}

static inline Scheduler *next_scheduler(Scheduler *scheduler) {
  return ACQUIRE(scheduler->next);
}

// Another thread may have migrated it to a cluster that is new.
static inline Scheduler *scheduler_of(const Thread *thread) {
  return ACQUIRE(thread->curr_cluster)->scheduler$;
}

// Whether the thread may join the worker's own queue.
static inline bool belongs_on(const Thread *thread, const Worker *worker) {
  return !UNLIKELY(thread->foreign) && !UNLIKELY(thread->away != NULL) &&
         !UNLIKELY(scheduler_of(thread) != worker->scheduler);
}

// Another kernel thread may have started the main worker's timer.
static inline bool is_ticking(Worker *worker) {
  return ACQUIRE(worker->ticking);
}

static inline bool is_searched(Scheduler *scheduler) {
  return __atomic_load_n(&scheduler->searching, __ATOMIC_SEQ_CST) > 0;
}

static inline bool has_sleeper(Scheduler *scheduler) {
  return __atomic_load_n(&scheduler->asleep, __ATOMIC_SEQ_CST) != NULL;
}

// Called with the latch.
static inline void append(ReadyQueue *queue, Thread *thread) {
  thread->next_ready = NULL;
  POKE(*(queue->first == NULL ? &queue->first : &queue->last->next_ready), thread);
  queue->last = thread;
  POKE(queue->stealable, queue->stealable + !thread->pinned);
}

// Called with the latch of the queue that has grown. No wake-up is lost, because a worker that
// stops searching changes `asleep` and `searching`, and then takes every such latch.
static inline bool lacks_searcher(Scheduler *scheduler) {
  return PEEK(scheduler->asleep) != NULL && PEEK(scheduler->searching) == 0;
}

static inline void push(Scheduler *scheduler, ReadyQueue *queue, Thread *thread) {
  bool stealable = !thread->pinned;
  latch(&queue->latch);
  append(queue, thread);
  bool needs_worker = lacks_searcher(scheduler);
  unlatch(&queue->latch);
  if (UNLIKELY(needs_worker) && stealable) {
    boxwood_rouse(scheduler, NULL);
  }
}

static inline Thread *pop(ReadyQueue *queue) {
  if (PEEK(queue->first) == NULL) {
    return NULL;
  }
  latch(&queue->latch);
  Thread *thread = queue->first;
  if (thread != NULL) {
    POKE(queue->first, thread->next_ready);
    POKE(queue->stealable, queue->stealable - !thread->pinned);
  }
  unlatch(&queue->latch);
  return thread;
}

static inline bool is_summoned(Worker *self) {
  return UNLIKELY(PEEK(self->retiring)) || UNLIKELY(PEEK(self->scheduler->inbox.stealable) > 0);
}

static inline Thread *next_ready(Worker *self) {
  POKE(self->switches, self->switches + 1);
  int until_chores = PEEK(self->until_chores) - 1;
  POKE(self->until_chores, until_chores);
  return until_chores <= 0 || is_summoned(self) ? boxwood_attend(self) : pop(&self->ready);
}

static inline bool is_undisturbed(Worker *self) {
  return !UNLIKELY(PEEK(self->until_chores) <= 1) && !is_summoned(self);
}

static inline Thread *count_switch(Worker *self, Thread *next) {
  POKE(self->switches, self->switches + 1);
  POKE(self->until_chores, PEEK(self->until_chores) - 1);
  return next;
}

// next_ready, for the usual case and without a call. Given a thread, it puts that at the back.
// Returns null, and changes nothing, in any other case.
__attribute__((always_inline)) static inline Thread *next_ready_quickly(Worker *self,
                                                                        Thread *joining) {
  ReadyQueue *queue = &self->ready;
  if (!is_undisturbed(self) || UNLIKELY(!try_latch(&queue->latch))) {
    return NULL;
  }
  Thread *next = queue->first;
  if (UNLIKELY(next == NULL) || UNLIKELY(next->pinned)) {
    drop_latch(&queue->latch);
    return NULL;
  }
  if (joining != NULL) {
    joining->next_ready = NULL;
    POKE(queue->last->next_ready, joining);
    queue->last = joining;
  } else {
    POKE(queue->stealable, queue->stealable - 1);
  }
  POKE(queue->first, next->next_ready);
  drop_latch(&queue->latch);
  return count_switch(self, next);
}
