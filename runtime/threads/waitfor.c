// waitfor: the owner of some monitors chooses which call enters next.
#include "monitor.h"

enum {
  ELSE_CLAUSE = -1,
  TIMEOUT_CLAUSE = -2,
  NO_CLAUSE = -3
};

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
    boxwood_hand_over(self, entry->thread, "a call that it accepted", doors[0]);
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
