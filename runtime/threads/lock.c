// Locks. Each passes straight to its oldest waiter.
#include "kernel.h"

#include <stdio.h>

typedef struct lock$ Lock;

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

static inline bool take_or_queue(Lock *lock, Waiter *waiter, int kind) {
  latch(&lock->latch);
  bool taken = try_take(lock, waiter->blocked, kind);
  if (!taken) {
    enqueue(&lock->waiters, waiter);
  }
  unlatch(&lock->latch);
  return taken;
}

bool boxwood_take_or_queue(Lock *lock, Waiter *waiter) {
  return take_or_queue(lock, waiter, 0);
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
