// A runner is a thread that takes part in parallel work: one of the program's own while it spawns,
// or a *helper*, which only steals. With the thread runtime, any of them may be a user thread, and
// leave its kernel thread in the middle of a task.
//
// A record is never freed, so that thieves can walk the list without a lock. A thread that ends, or
// that blocks outside parallel code, leaves its record to the next one that needs one.
#pragma once

#include "deque.h"
#include "locals.h"

// What a runner is in the middle of.
struct place {
  struct task *task;
  struct region *region;  // the innermost with children, within this task
  struct handlers *stack; // of the innermost task or loop
  unsigned nesting;       // how many of those, and merges, are under way
  bool is_merging;
};

// What may interest a runner that sleeps. Each says more than the one before.
enum news {
  ABSENCE = 1, // a descendant has left its kernel thread
  BLOCKAGE,    // because it waits for something
  WORK         // a task is done or on offer, or a descendant borrows or repays
};

struct runner {
  struct deque deque;
  _Alignas(CACHE_LINE) struct place place;
  struct thread$ *thread; // null without the thread runtime
  bool is_helper;
  unsigned seat;            // a helper's right to look for work, from 1; see pool.c
  enum departure departure; // while it is absent
  atomic_uint loans;        // monitors and locks that its descendants have borrowed
  atomic_int spare_room;    // stands for its __boxwood_room meanwhile
  _Alignas(CACHE_LINE) atomic_int sleep;
  struct runner *next;      // in the list of all
  struct runner *next_idle; // or absent; guarded by __boxwood_pool_lock
  struct runner **link;     // to it, if it is absent
};

// __boxwood_room, under a name that the linker does not send to pedigree.c.
extern FAST_THREAD_LOCAL atomic_int __boxwood_own_room;
extern FAST_THREAD_LOCAL struct runner *__boxwood_runner;
extern pthread_mutex_t __boxwood_pool_lock;

// The most tasks that one runner offers. It is 0 if there is only one worker.
extern atomic_size_t __boxwood_most_offers;

FRESH_ADDRESS(running_runner, __boxwood_runner)

// runner.c

struct runner *__boxwood_claim_runner(void);
void __boxwood_release_runner(struct runner *runner); // the caller's, whose deque is empty

// Steals a task, which with a group must descend from it.
struct task *__boxwood_search(struct runner *self, const void *group);
bool __boxwood_any_offers(void);

// To sleep is to say so, to look once more, and then either to sleep after all or not. A nudge that
// comes in between cancels the sleep. A sleeper that holds its kernel thread takes any nudge.
// `sleep`, a task's `done` and a deque's `count` are sequentially consistent, so the look or the
// nudge succeeds.
void __boxwood_prepare_to_sleep(struct runner *self);
void __boxwood_stay_awake(struct runner *self);
void __boxwood_sleep_holding(struct runner *self);
void __boxwood_sleep_parked(struct runner *self, enum news least, const char *reason);
void __boxwood_nudge(struct runner *runner, enum news news);
// Nudges those who may be waiting for the task or its ancestors.
void __boxwood_nudge_owners(const struct task *task, enum news news);

// pool.c

// The caller's record, or null if there is only one worker.
struct runner *__boxwood_enlist(void);
void __boxwood_offer(struct runner *self, struct task *task); // only if may_offer
void __boxwood_leave_seat(struct runner *self);
void __boxwood_take_seat(struct runner *self); // if it is a helper, and one is free
bool __boxwood_is_crowded(void);

// await.c

// Runs the caller's own task if it is still on offer, and otherwise waits for it.
void __boxwood_complete(struct runner *self, struct task *task);
// Waits for a task that was stolen. Meanwhile the thread runs only descendants of the task's group:
// other work could take longer, pile up on the stack, or want a lock that this thread holds.
void __boxwood_await(struct runner *self, const struct task *task);

// spawn.c

// Syncs the regions of the running stack, but keeps their exceptions for the real syncs.
void __boxwood_finish_stack(struct runner *self);

enum {
  // A search and a yield take about a microsecond, and waking a thread some fifty.
  SEARCHES_BEFORE_SLEEP = 200
};

// Whether a task queued now would nest so deep that the scheduler's frames would fill the stack,
// which for a user thread is small.
static inline bool is_too_deep(const struct runner *self) {
  unsigned deepest = self->thread != NULL && !self->is_helper ? 48 : 200;
  return self->place.task != NULL && self->place.task->depth >= deepest;
}

// A region that has offered some tasks already is probably a loop of spawns, and may go on until
// there are several for every worker.
static inline bool may_offer(struct runner *self, bool has_offered) {
  if (is_too_deep(self)) {
    // Until the task ends, its spawns need not even ask.
    atomic_store_explicit(self->deque.room, 0, memory_order_relaxed);
    return false;
  }
  size_t count = atomic_load_explicit(&self->deque.count, memory_order_relaxed);
  return (has_offered || count < ENOUGH_TASKS) &&
         count < atomic_load_explicit(&__boxwood_most_offers, memory_order_relaxed) &&
         !__boxwood_is_crowded();
}

// A library may have brought the thread runtime since the runner began.
static inline void learn_thread(struct runner *self) {
  if (self->thread == NULL) {
    self->thread = __boxwood_attach();
  }
}

static inline bool others_wait(void) {
  return thread_services() != NULL && thread_services()->others_wait();
}
