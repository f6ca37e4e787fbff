// The readiness of a future. Any value lies beside it, in the library's own struct.
#include "kernel.h"

typedef struct future_t Future;

void __boxwood_future_claim(Future *self) {
  if (__atomic_exchange_n(&self->claimed$, true, __ATOMIC_ACQ_REL)) {
    boxwood_fail("Attempt to fulfil a future that is already fulfilled.");
  }
}

bool __boxwood_future_publish(Future *self) {
  latch(&self->latch$);
  self->ready$ = true;
  bool abandoned = self->abandoned$;
  Waiter *waiters = take_waiters(&self->waiters$);
  unlatch(&self->latch$);
  wake_waiters(waiters);
  if (abandoned) {
    free(self);
  }
  return waiters != NULL;
}

// Even this takes the latch: whoever sees a future ready may destroy it.
bool __boxwood_future_ready(Future *self) {
  latch(&self->latch$);
  bool ready = self->ready$;
  unlatch(&self->latch$);
  return ready;
}

bool __boxwood_future_wait(Future *self) {
  Waiter waiter = {.blocked = current_thread()};
  latch(&self->latch$);
  bool blocks = !self->ready$;
  if (blocks) {
    enqueue(&self->waiters$, &waiter);
  }
  unlatch(&self->latch$);
  if (blocks) {
    boxwood_block(waiter.blocked, "a future", self);
  }
  return blocks;
}

void __boxwood_future_reset(Future *self) {
  latch(&self->latch$);
  for (Waiter *waiter = self->waiters$.first; waiter != NULL; waiter = waiter->next) {
    if (waiter->winner == NULL) {
      boxwood_fail("Attempt to reset a future that has waiting threads.");
    }
  }
  self->ready$ = false;
  PUBLISH(self->claimed$, false);
  unlatch(&self->latch$);
}

bool __boxwood_future_abandon(Future *self) {
  latch(&self->latch$);
  bool ready = self->ready$;
  self->abandoned$ = true;
  unlatch(&self->latch$);
  if (ready) {
    free(self);
  }
  return ready;
}

static bool attempt_future(SelectNode *node, Waiter **partner) {
  (void)partner;
  return ((Future *)node->object)->ready$;
}

void __boxwood_select_future(SelectNode *node, Future *self) {
  static const struct resource$ resource = {.attempt = attempt_future};
  *node = (SelectNode){
      .kind = &resource, .object = self, .latch = &self->latch$, .queue = &self->waiters$};
}

size_t __boxwood_future_wait_any(Future *first, size_t count, size_t stride) {
  if (count == 0) {
    boxwood_fail("Attempt to wait for any of no futures.");
  }
  SelectNode *nodes = boxwood_allocate(count * sizeof *nodes);
  struct choice$ choice;
  // One round is all that is wanted, so the formula need only be unmet.
  __boxwood_choice_init(&choice, nodes, count, "c", false);
  for (size_t index = 0; index < count; index++) {
    __boxwood_select_future(&nodes[index], (Future *)((char *)first + index * stride));
  }
  size_t ready = (size_t)__boxwood_choice_next(&choice);
  free(nodes);
  return ready;
}
