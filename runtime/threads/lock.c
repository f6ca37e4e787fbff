// Locks, the conditions that go with them, and semaphores. Each hands over directly, oldest first.
#include "kernel.h"

#include <limits.h>
#include <stdio.h>

typedef struct lock$ Lock;

// A waiter on a condition. A notification moves it to the lock's queue, so nobody can barge.
typedef struct {
  Waiter waiter;
  Lock *lock;
  uintptr_t info;
} Notified;

// Called with the latch.
static bool try_take(Lock *lock, Thread *thread, int kind) {
  if (lock->owner == NULL) {
    POKE(lock->owner, thread);
    lock->depth = 1;
    return true;
  }
  if (lock->owner == thread && (kind & LOCK_RECURSIVE$) != 0) {
    lock->depth += 1;
    return true;
  }
  return false;
}

// Returns whether the waiter has the lock at once.
static inline bool take_or_queue(Lock *lock, Waiter *waiter, int kind) {
  latch(&lock->latch);
  bool taken = try_take(lock, waiter->blocked, kind);
  if (!taken) {
    enqueue(&lock->waiters, waiter);
  }
  unlatch(&lock->latch);
  return taken;
}

static void withdraw_thread(void *object, Thread *thread) {
  Lock *lock = object;
  Waiter *waiter = lock->waiters.first;
  while (waiter->blocked != thread) {
    waiter = waiter->next;
  }
  withdraw(&lock->waiters, waiter);
}

void __boxwood_lock(Lock *lock, int kind) {
  Waiter waiter = {.blocked = current_thread()};
  if (DEBUG && kind == LOCK_OWNED$ && PEEK(lock->owner) == waiter.blocked) {
    boxwood_fail("Attempt by thread \"%s\" to take again a lock that is not recursive.",
                 waiter.blocked->self_cor.name);
  }
  if (take_or_queue(lock, &waiter, kind)) {
    return;
  }
  if ((kind & LOCK_RECURSIVE$) != 0) {
    boxwood_block_borrowing(waiter.blocked,
                            &(Cause){"a lock", lock, TENURE_OF(lock), withdraw_thread});
  } else {
    boxwood_block(waiter.blocked, "a lock", lock);
  }
}

bool boxwood_lock_within(Lock *lock, int kind, long limit) {
  if (limit < 0) {
    __boxwood_lock(lock, kind);
    return true;
  }
  void *winner = NULL;
  Waiter waiter = {.blocked = current_thread(), .winner = &winner};
  if (!take_or_queue(lock, &waiter, kind)) {
    boxwood_block_until(waiter.blocked, boxwood_deadline(limit), &winner, &winner, "a lock");
  }
  if (PEEK(winner) == &winner) {
    latch(&lock->latch);
    if (waiter.queued) {
      withdraw(&lock->waiters, &waiter);
    }
    unlatch(&lock->latch);
  }
  return winner != &winner;
}

bool __boxwood_try_lock(Lock *lock, int kind) {
  Thread *self = current_thread();
  latch(&lock->latch);
  bool taken = try_take(lock, self, kind);
  unlatch(&lock->latch);
  return taken;
}

void __boxwood_unlock(Lock *lock, int kind) {
  if (DEBUG && PEEK(lock->owner) == NULL) {
    boxwood_fail("Attempt to unlock a lock that is not held.");
  }
  if (DEBUG && kind == (LOCK_OWNED$ | LOCK_RECURSIVE$) && PEEK(lock->owner) != current_thread()) {
    boxwood_fail("Attempt to unlock a lock that another thread holds.");
  }
  if (UNLIKELY(lock->depth == BORROWED_ONCE)) {
    boxwood_give_back(TENURE_OF(lock));
    return;
  }
  if (lock->depth > 1) {
    lock->depth -= 1;
    return;
  }
  latch(&lock->latch);
  Waiter *next = take_waiter(&lock->waiters);
  POKE(lock->owner, next == NULL ? NULL : next->blocked);
  unlatch(&lock->latch);
  wake_waiter(next);
}

static bool attempt_lock(SelectNode *node, Waiter **partner) {
  (void)partner;
  return try_take(node->object, node->waiter.blocked, (int)node->detail);
}

static void release_selected(SelectNode *node) {
  __boxwood_unlock(node->object, (int)node->detail);
}

void __boxwood_select_lock(SelectNode *node, Lock *lock, int kind) {
  static const struct resource$ resource = {.attempt = attempt_lock,
                                            .after_clause = release_selected};
  *node = (SelectNode){.kind = &resource,
                       .object = lock,
                       .latch = &lock->latch,
                       .queue = &lock->waiters,
                       .detail = kind};
}

Lock *boxwood_file_lock(FILE *file) {
  static int files_latch;
  static struct file_lock {
    FILE *file;
    Lock lock;
    struct file_lock *next;
  } *files;
  latch(&files_latch);
  struct file_lock *found = files;
  while (found != NULL && found->file != file) {
    found = found->next;
  }
  if (found == NULL) {
    found = boxwood_allocate(sizeof *found);
    found->file = file;
    found->next = files;
    files = found;
  }
  unlatch(&files_latch);
  return &found->lock;
}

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
    if (node->lock == NULL || take_or_queue(node->lock, &node->waiter, 0)) {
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

bool __boxwood_semaphore_lower(struct semaphore$ *self, struct semaphore$ *other) {
  Waiter waiter = {.blocked = current_thread()};
  latch(&self->latch);
  PUBLISH(self->count, self->count - 1);
  bool blocks = self->count < 0;
  if (blocks) {
    enqueue(&self->waiters, &waiter);
  }
  unlatch(&self->latch);
  if (other != NULL) {
    __boxwood_semaphore_raise(other);
  }
  if (blocks) {
    boxwood_block(waiter.blocked, "a semaphore", self);
  }
  return !blocks;
}

bool __boxwood_semaphore_try_lower(struct semaphore$ *self) {
  latch(&self->latch);
  bool lowered = self->count > 0;
  PUBLISH(self->count, self->count - lowered);
  unlatch(&self->latch);
  return lowered;
}

bool __boxwood_semaphore_raise_to(struct semaphore$ *self, long most) {
  latch(&self->latch);
  PUBLISH(self->count, self->count + (self->count < most));
  Waiter *waiter = take_waiter(&self->waiters);
  unlatch(&self->latch);
  wake_waiter(waiter);
  return waiter != NULL;
}

bool __boxwood_semaphore_raise(struct semaphore$ *self) {
  return __boxwood_semaphore_raise_to(self, LONG_MAX);
}
