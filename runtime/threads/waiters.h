// Queues of blocked threads. The latch of the object that has the queue guards it.
#pragma once

#include "system.h"

// ready.c: answers one boxwood_block, and may come before it.
__attribute__((visibility("hidden"))) void boxwood_wake(Thread *thread);

static inline bool win(void **winner, void *tag) {
  void *nobody = NULL;
  return __atomic_compare_exchange_n(winner, &nobody, tag, false, __ATOMIC_ACQ_REL,
                                     __ATOMIC_ACQUIRE);
}

static inline void enqueue(Waiters *queue, Waiter *waiter) {
  waiter->next = NULL;
  waiter->previous = queue->last;
  waiter->queued = true;
  PUBLISH(*(queue->last == NULL ? &queue->first : &queue->last->next), waiter);
  queue->last = waiter;
}

static inline void withdraw(Waiters *queue, Waiter *waiter) {
  PUBLISH(*(waiter->previous == NULL ? &queue->first : &waiter->previous->next), waiter->next);
  *(waiter->next == NULL ? &queue->last : &waiter->next->previous) = waiter->previous;
  waiter->queued = false;
}

// Removes the oldest waiter that nothing else has woken. The caller must wake it.
static inline Waiter *take_waiter(Waiters *queue) {
  for (Waiter *waiter = queue->first; waiter != NULL; waiter = queue->first) {
    withdraw(queue, waiter);
    if (waiter->winner == NULL || win(waiter->winner, waiter)) {
      return waiter;
    }
  }
  return NULL;
}

// Takes them all, as a chain through `next`.
static inline Waiter *take_waiters(Waiters *queue) {
  Waiter *first = take_waiter(queue);
  for (Waiter *last = first; last != NULL; last = last->next) {
    last->next = take_waiter(queue);
  }
  return first;
}

static inline void wake_waiter(Waiter *waiter) {
  if (waiter != NULL) {
    boxwood_wake(waiter->blocked);
  }
}

static inline void wake_waiters(Waiter *chain) {
  while (chain != NULL) {
    Waiter *waiter = chain;
    chain = waiter->next;
    boxwood_wake(waiter->blocked);
  }
}
