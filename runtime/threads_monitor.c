// Monitors, conditions and waitfor.
//
// Ownership passes directly from thread to thread. One that gives up monitors and expects them back
// leaves a loan for each, which goes on that monitor's urgent stack. It runs again when the last
// loan is repaid. A thread that blocks in waitfor keeps its monitors until a caller takes them.
#include "threads.h"

enum {
  DESTRUCTOR = 1,
  ELSE_CLAUSE = -1,
  TIMEOUT_CLAUSE = -2,
  NO_CLAUSE = -3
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

void __boxwood_monitor_init(Monitor *self) {
  *self = (Monitor){.entry_queue.tail = &self->entry_queue.head};
}

// Sorts by address, drops repeats, and returns how many are left.
static size_t normalize(Monitor **monitors, size_t count) {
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

static void insert_entry(Monitor *monitor, Entry **link, Entry *entry) {
  entry->next = *link;
  *link = entry;
  if (entry->next == NULL) {
    monitor->entry_queue.tail = &entry->next;
  }
}

static Entry *remove_entry(Monitor *monitor, Entry **link) {
  Entry *entry = *link;
  *link = entry->next;
  if (entry->next == NULL) {
    monitor->entry_queue.tail = link;
  }
  return entry;
}

// A thread's destructor must not get in before the thread has ended.
static bool may_enter(const Monitor *monitor, const MutexCall *call) {
  return call->id != DESTRUCTOR || !monitor->inhabited;
}

static void give(Monitor *monitor, Thread *owner, unsigned depth) {
  monitor->depth = depth;
  POKE(monitor->owner, owner);
}

// Called with the latch, which it releases.
static inline void pass_on(Monitor *monitor) {
  Loan *loan = monitor->urgent;
  Thread *woken = NULL;
  if (loan != NULL) {
    Sleeper *lender = loan->lender;
    monitor->urgent = loan->below;
    give(monitor, lender->thread, loan->depth);
    unlatch(&monitor->latch);
    if (lender->count == 1 || __atomic_sub_fetch(&lender->unpaid, 1, __ATOMIC_ACQ_REL) == 0) {
      boxwood_wake(lender->thread);
    }
    return;
  }
  for (Entry **link = &monitor->entry_queue.head; *link != NULL; link = &(*link)->next) {
    if (may_enter(monitor, (*link)->call)) {
      woken = remove_entry(monitor, link)->thread;
      break;
    }
  }
  give(monitor, woken, 1);
  unlatch(&monitor->latch);
  if (woken != NULL) {
    boxwood_wake(woken);
  }
}

static inline void release(Monitor *monitor) {
  latch(&monitor->latch);
  pass_on(monitor);
}

void boxwood_monitor_vacate(Monitor *monitor) {
  latch(&monitor->latch);
  POKE(monitor->inhabited, false);
  pass_on(monitor);
}

static void record_loans(Sleeper *lender, Monitor **monitors, size_t count) {
  lender->count = count;
  lender->unpaid = count;
  for (size_t index = 0; index < count; index++) {
    lender->loans[index] = (Loan){NULL, lender, monitors[index], monitors[index]->depth};
  }
}

static void make_urgent(Sleeper *lender) {
  for (size_t index = 0; index < lender->count; index++) {
    Loan *loan = &lender->loans[index];
    loan->below = loan->monitor->urgent;
    loan->monitor->urgent = loan;
  }
}

static void lend_to_caller(Sleeper *lender, const MutexCall *call, Thread *caller) {
  record_loans(lender, call->monitors, call->count);
  make_urgent(lender);
  for (size_t index = 0; index < call->count; index++) {
    give(call->monitors[index], caller, 1);
  }
}

static bool matches(const struct accept$ *clause, const MutexCall *call) {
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

static bool accepts(Acceptor *acceptor, const MutexCall *call) {
  for (size_t index = 0; acceptor != NULL && index < acceptor->count; index++) {
    if (matches(&acceptor->clauses[index], call)) {
      return win(&acceptor->winner, &acceptor->clauses[index]);
    }
  }
  return false;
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
    boxwood_block(self, "the end of a thread", monitor->resident);
  } else {
    boxwood_block(self, "entry to a monitor", monitor);
  }
  return entry.accepted;
}

static inline bool enter(Monitor *monitor, Thread *self, MutexCall *call) {
  bool has_all = false;
  if (PEEK(monitor->owner) == self) {
    monitor->depth += 1;
    return false;
  }
  latch(&monitor->latch);
  if (monitor->owner == NULL && may_enter(monitor, call)) {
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

void __boxwood_monitor_enter(MutexCall *call, Monitor **monitors, size_t count, unsigned long id) {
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
  Coroutine *stack = dying->resident == NULL ? NULL : &dying->resident->self_cor;
  if (stack != NULL && stack->cancellation != NULL && stack->cancellation_identity != NULL) {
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

void __boxwood_monitor_leave(MutexCall *call) {
  unlink_call(current_thread(), call);
  for (size_t index = call->count; index-- > 0;) {
    Monitor *monitor = call->monitors[index];
    if (monitor->depth > 1) {
      monitor->depth -= 1;
    } else {
      release(monitor);
    }
  }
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

static MutexCall *innermost_call(Thread *self, const char *operation) {
  if (self->call == NULL) {
    boxwood_fail("Attempt to %s outside a monitor.", operation);
  }
  return self->call;
}

void __boxwood_condition_wait(struct condition *condition, uintptr_t info) {
  Thread *self = current_thread();
  MutexCall *call = innermost_call(self, "wait");
  Loan loans[call->count];
  Sleeper sleeper = {.thread = self, .loans = loans, .info = info};
  record_loans(&sleeper, call->monitors, call->count);
  *(condition->first$ == NULL ? &condition->first$ : &condition->last$->next) = &sleeper;
  condition->last$ = &sleeper;
  for (size_t index = call->count; index-- > 0;) {
    release(call->monitors[index]);
  }
  boxwood_block(self, "a signal of a condition", condition);
}

static Sleeper *take_sleeper(struct condition *condition) {
  Sleeper *sleeper = condition->first$;
  if (sleeper == NULL) {
    return NULL;
  }
  for (size_t index = 0; DEBUG && index < sleeper->count; index++) {
    if (PEEK(sleeper->loans[index].monitor->owner) != current_thread()) {
      boxwood_fail("Attempt to signal a condition without holding the monitors of its waiter.");
    }
  }
  condition->first$ = sleeper->next;
  return sleeper;
}

bool __boxwood_condition_signal(struct condition *condition) {
  Sleeper *sleeper = take_sleeper(condition);
  if (sleeper != NULL) {
    make_urgent(sleeper);
  }
  return sleeper != NULL;
}

bool __boxwood_condition_signal_block(struct condition *condition) {
  Sleeper *sleeper = take_sleeper(condition);
  if (sleeper == NULL) {
    return false;
  }
  Thread *self = current_thread();
  Loan loans[sleeper->count];
  Sleeper signaller = {NULL, self, loans, sleeper->count, sleeper->count, 0};
  for (size_t index = 0; index < sleeper->count; index++) {
    Monitor *monitor = sleeper->loans[index].monitor;
    loans[index] = (Loan){NULL, &signaller, monitor, monitor->depth};
    give(monitor, sleeper->thread, sleeper->loans[index].depth);
  }
  make_urgent(&signaller);
  boxwood_wake(sleeper->thread);
  boxwood_block(self, "a thread that it signalled", condition);
  return true;
}

uintptr_t __boxwood_condition_front(struct condition *condition) {
  if (condition->first$ == NULL) {
    boxwood_fail("Attempt to access the front of an empty condition.");
  }
  return condition->first$->info;
}

// A caller queues at the first of its monitors, so those are the ones to watch. Returns how many.
static size_t find_doors(Thread *self, struct accept$ *clauses, size_t count, Monitor **doors,
                         size_t *widest) {
  size_t found = 0;
  for (struct accept$ *clause = clauses; clause < clauses + count; clause++) {
    if (clause->id == 0) {
      continue;
    }
    clause->count = normalize(clause->monitors, clause->count);
    for (size_t index = 0; index < clause->count; index++) {
      if (PEEK(clause->monitors[index]->owner) != self) {
        boxwood_fail("Attempt to waitfor on a monitor that this thread does not hold.");
      }
    }
    *widest = clause->count > *widest ? clause->count : *widest;
    doors[found++] = clause->monitors[0];
  }
  return normalize(doors, found);
}

// Accepts the oldest caller of the first clause that has one. A destructor only moves to the front.
static Entry *accept_queued(Acceptor *acceptor) {
  for (struct accept$ *clause = acceptor->clauses; clause < acceptor->clauses + acceptor->count;
       clause++) {
    if (clause->id == 0) {
      continue;
    }
    Monitor *door = clause->monitors[0];
    for (Entry **link = &door->entry_queue.head; *link != NULL; link = &(*link)->next) {
      if (!matches(clause, (*link)->call)) {
        continue;
      }
      Entry *entry = remove_entry(door, link);
      acceptor->winner = clause;
      if (clause->id == DESTRUCTOR) {
        insert_entry(door, &door->entry_queue.head, entry);
      } else {
        entry->accepted = true;
        lend_to_caller(&acceptor->sleeper, entry->call, entry->thread);
      }
      return entry;
    }
  }
  return NULL;
}

int __boxwood_waitfor(struct accept$ *clauses, size_t count, bool has_else, bool has_timeout,
                      long nanoseconds) {
  Thread *self = current_thread();
  Monitor *doors[count + 1];
  size_t widest = 1;
  size_t door_count = find_doors(self, clauses, count, doors, &widest);
  if (door_count == 0 && !has_else && !has_timeout) {
    return NO_CLAUSE;
  }
  Loan loans[widest];
  Acceptor acceptor = {{.thread = self, .loans = loans}, clauses, count, NULL};
  for (size_t index = 0; index < door_count; index++) {
    latch(&doors[index]->latch);
  }
  Entry *entry = accept_queued(&acceptor);
  bool waits = entry == NULL && !has_else;
  for (size_t index = 0; index < door_count; index++) {
    doors[index]->acceptor = waits ? &acceptor : NULL;
    unlatch(&doors[index]->latch);
  }
  if (entry != NULL && entry->accepted) {
    boxwood_wake(entry->thread);
    boxwood_block(self, "a call that it accepted", doors[0]);
  } else if (waits && has_timeout) {
    boxwood_block_until(self, boxwood_deadline(nanoseconds), &acceptor.winner, &acceptor, "a call");
  } else if (waits) {
    boxwood_block(self, "a call to accept", doors[0]);
  }
  for (size_t index = 0; waits && index < door_count; index++) {
    latch(&doors[index]->latch);
    doors[index]->acceptor = NULL;
    unlatch(&doors[index]->latch);
  }
  if (acceptor.winner == NULL) {
    return ELSE_CLAUSE;
  }
  return acceptor.winner == &acceptor ? TIMEOUT_CLAUSE
                                      : (int)((struct accept$ *)acceptor.winner - clauses);
}
