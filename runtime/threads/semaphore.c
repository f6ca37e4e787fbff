// Semaphores, which serve the oldest waiter first.
#include "kernel.h"

#include <limits.h>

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
