// The conditions that go with locks.
#include "kernel.h"

typedef struct lock$ Lock;

// A waiter on a condition. A notification moves it to the lock's queue, so nobody can barge.
typedef struct {
  Waiter waiter;
  Lock *lock;
  uintptr_t info;
} Notified;

bool __boxwood_cond_wait(struct cond_lock$ *self, Lock *lock, uintptr_t info, long limit) {
  Thread *thread = current_thread();
  void *winner = NULL;
  Notified node = {{.blocked = thread, .winner = limit < 0 ? NULL : &winner}, lock, info};
  unsigned depth = lock == NULL ? 0 : lock->depth;
  if (lock != NULL && PEEK(lock->owner) == NULL) {
    boxwood_fail("Attempt to wait on a condition with a lock that is not held.");
  }
  latch(&self->latch);
  enqueue(&self->waiters, &node.waiter);
  PUBLISH(self->count, self->count + 1);
  unlatch(&self->latch);
  if (lock != NULL) {
    lock->depth = 1;
    __boxwood_unlock(lock, 0);
  }
  if (limit < 0) {
    boxwood_block(thread, "a notification of a condition", self);
  } else {
    boxwood_block_until(thread, boxwood_deadline(limit), &winner, &winner, "a notification");
  }
  bool timed_out = PEEK(winner) == &winner;
  if (timed_out) {
    latch(&self->latch);
    if (node.waiter.queued) {
      withdraw(&self->waiters, &node.waiter);
    }
    PUBLISH(self->count, self->count - 1);
    unlatch(&self->latch);
    if (lock != NULL) {
      __boxwood_lock(lock, 0);
    }
  }
  if (lock != NULL) {
    lock->depth = depth;
  }
  return !timed_out;
}

bool __boxwood_cond_notify(struct cond_lock$ *self, bool all) {
  latch(&self->latch);
  Waiter *chain = all ? take_waiters(&self->waiters) : take_waiter(&self->waiters);
  if (!all && chain != NULL) {
    chain->next = NULL;
  }
  for (Waiter *waiter = chain; waiter != NULL; waiter = waiter->next) {
    PUBLISH(self->count, self->count - 1);
  }
  unlatch(&self->latch);
  bool any = chain != NULL;
  while (chain != NULL) {
    Notified *node = (Notified *)chain;
    chain = chain->next;
    node->waiter.winner = NULL;
    if (node->lock == NULL || boxwood_take_or_queue(node->lock, &node->waiter)) {
      wake_waiter(&node->waiter);
    }
  }
  return any;
}

// One whose time has run out is no longer waiting, but has yet to take its name off the count.
bool __boxwood_cond_vacate(struct cond_lock$ *self) {
  for (unsigned attempts = 0;; boxwood_back_off(&attempts)) {
    latch(&self->latch);
    bool is_awaited = self->waiters.first != NULL;
    bool is_vacant = self->count == 0;
    unlatch(&self->latch);
    if (is_awaited || is_vacant) {
      return is_vacant;
    }
  }
}

uintptr_t __boxwood_cond_front(struct cond_lock$ *self) {
  latch(&self->latch);
  uintptr_t info = self->waiters.first == NULL ? 0 : ((Notified *)self->waiters.first)->info;
  unlatch(&self->latch);
  return info;
}
