// What entry to a monitor, its conditions and waitfor share.
//
// Ownership passes directly from thread to thread. One that gives up monitors and expects them back
// leaves a loan for each, which goes on that monitor's urgent stack. It runs again when the last
// loan is repaid. A thread that blocks in waitfor keeps its monitors until a caller takes them.
#pragma once

#include "kernel.h"

// The id of every destructor.
enum {
  DESTRUCTOR = 1
};

// A caller in an entry queue.
typedef struct entry$ {
  struct entry$ *next;
  Thread *thread;
  MutexCall *call;
  bool accepted; // and so given all the monitors of its call at once
} Entry;

typedef struct loan$ {
  struct loan$ *below;
  struct sleeper$ *lender;
  Monitor *monitor;
  unsigned depth;
} Loan;

typedef struct sleeper$ {
  struct sleeper$ *next;
  Thread *thread;
  Loan *loans;
  size_t count;
  size_t unpaid;
  uintptr_t info;
} Sleeper;

typedef struct acceptor$ {
  Sleeper sleeper;
  struct accept$ *clauses;
  size_t count;
  void *winner; // the clause that was accepted, or the acceptor itself on a timeout
} Acceptor;

// Sorts by address, drops repeats, and returns how many are left.
static inline size_t normalize(Monitor **monitors, size_t count) {
  size_t kept = 0;
  for (size_t index = 0; index < count; index++) {
    Monitor *monitor = monitors[index];
    size_t place = 0;
    while (place < kept && (uintptr_t)monitors[place] < (uintptr_t)monitor) {
      place += 1;
    }
    if (place == kept || monitors[place] != monitor) {
      for (size_t moved = kept++; moved > place; moved--) {
        monitors[moved] = monitors[moved - 1];
      }
      monitors[place] = monitor;
    }
  }
  return kept;
}

static inline void insert_entry(Monitor *monitor, Entry **link, Entry *entry) {
  entry->next = *link;
  *link = entry;
  if (entry->next == NULL) {
    monitor->entry_queue.tail = &entry->next;
  }
}

static inline Entry *remove_entry(Monitor *monitor, Entry **link) {
  Entry *entry = *link;
  *link = entry->next;
  if (entry->next == NULL) {
    monitor->entry_queue.tail = link;
  }
  return entry;
}

static inline void give(Monitor *monitor, Thread *owner, unsigned depth) {
  monitor->depth = depth;
  POKE(monitor->owner, owner);
}

// A thread's destructor must not get in before the thread has ended.
static inline bool may_enter(const Monitor *monitor, const MutexCall *call) {
  return call->id != DESTRUCTOR || !monitor->inhabited;
}

// Called with the latch, which it releases. Returns the thread that may now run, if any.
static inline Thread *choose_successor(Monitor *monitor) {
  Loan *loan = monitor->urgent;
  if (loan != NULL) {
    Sleeper *lender = loan->lender;
    monitor->urgent = loan->below;
    give(monitor, lender->thread, loan->depth);
    unlatch(&monitor->latch);
    // The last to repay passes on, with its wake, what the others did in their monitors.
    bool is_repaid =
        lender->count == 1 || __atomic_sub_fetch(&lender->unpaid, 1, __ATOMIC_ACQ_REL) == 0;
    return is_repaid ? lender->thread : NULL;
  }
  Thread *caller = NULL;
  for (Entry **link = &monitor->entry_queue.head; *link != NULL; link = &(*link)->next) {
    if (may_enter(monitor, (*link)->call)) {
      caller = remove_entry(monitor, link)->thread;
      break;
    }
  }
  give(monitor, caller, 1);
  unlatch(&monitor->latch);
  return caller;
}

// choose_successor, and the wake that goes with it.
__attribute__((visibility("hidden"))) void boxwood_pass_on(Monitor *monitor);

static inline void release(Monitor *monitor) {
  latch(&monitor->latch);
  boxwood_pass_on(monitor);
}

static inline void record_loans(Sleeper *lender, Monitor **monitors, size_t count) {
  lender->count = count;
  lender->unpaid = count;
  for (size_t index = 0; index < count; index++) {
    lender->loans[index] = (Loan){NULL, lender, monitors[index], monitors[index]->depth};
  }
}

static inline void make_urgent(Sleeper *lender) {
  for (size_t index = 0; index < lender->count; index++) {
    Loan *loan = &lender->loans[index];
    loan->below = loan->monitor->urgent;
    loan->monitor->urgent = loan;
  }
}

static inline void lend_to_caller(Sleeper *lender, const MutexCall *call, Thread *caller) {
  record_loans(lender, call->monitors, call->count);
  make_urgent(lender);
  for (size_t index = 0; index < call->count; index++) {
    give(call->monitors[index], caller, 1);
  }
}

static inline bool matches(const struct accept$ *clause, const MutexCall *call) {
  if (clause->id == 0 || clause->id != call->id || clause->count != call->count) {
    return false;
  }
  for (size_t index = 0; index < call->count; index++) {
    if (clause->monitors[index] != call->monitors[index]) {
      return false;
    }
  }
  return true;
}
