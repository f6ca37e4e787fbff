// Channels. Whoever arrives second moves the item for both sides, so a woken thread is done.
#include "kernel.h"

typedef struct fifo$ Channel;

// Under the latch: moves one item if it can, and may name a partner to wake.
typedef bool Transfer(Channel *self, void *item, Waiter **partner);

void __boxwood_channel_init(Channel *self, void *items, size_t item_size, size_t capacity,
                            void (*complain)(Channel *, void *, bool)) {
  *self =
      (Channel){.items = items, .item_size = item_size, .capacity = capacity, .complain = complain};
}

void __boxwood_channel_destroy(Channel *self) {
  if (DEBUG && (self->producers.first != NULL || self->consumers.first != NULL)) {
    boxwood_fail("Attempt to destroy a channel that has waiting threads.");
  }
}

static inline void swap_bytes(void *left, void *right, size_t size) {
  char held[sizeof(long)];
  memcpy(held, left, size);
  memcpy(left, right, size);
  memcpy(right, held, size);
}

// A removal may have nowhere to put its item, which is then left to be destroyed where it is.
static inline void move_item(const Channel *self, char *to, char *from) {
  size_t left = to == NULL ? 0 : self->item_size;
  for (; left >= sizeof(long); left -= sizeof(long)) {
    swap_bytes(to + left - sizeof(long), from + left - sizeof(long), sizeof(long));
  }
  if (left >= sizeof(int)) {
    left -= sizeof(int);
    swap_bytes(to + left, from + left, sizeof(int));
  }
  for (; left > 0; left--) {
    swap_bytes(to + left - 1, from + left - 1, 1);
  }
}

static inline void append(Channel *self, void *item) {
  size_t back = self->front + self->count;
  back -= back >= self->capacity ? self->capacity : 0;
  move_item(self, self->items + back * self->item_size, item);
  PUBLISH(self->count, self->count + 1);
}

static inline bool give(Channel *self, void *item, Waiter **partner) {
  *partner = take_waiter(&self->consumers);
  if (*partner != NULL) {
    move_item(self, (*partner)->data, item);
  }
  return *partner != NULL;
}

static inline bool put(Channel *self, void *item, Waiter **partner) {
  if (give(self, item, partner)) {
    return true;
  }
  if (self->count == self->capacity) {
    return false;
  }
  append(self, item);
  return true;
}

static inline bool get(Channel *self, void *item, Waiter **partner) {
  *partner = take_waiter(&self->producers);
  if (self->count == 0) {
    if (*partner != NULL) {
      move_item(self, item, (*partner)->data);
    }
    return *partner != NULL;
  }
  move_item(self, item, self->items + self->front * self->item_size);
  self->front = self->front + 1 == self->capacity ? 0 : self->front + 1;
  PUBLISH(self->count, self->count - 1);
  if (*partner != NULL) {
    append(self, (*partner)->data);
  }
  return true;
}

static bool try_transfer(Channel *self, void *item, Transfer *transfer) {
  Waiter *partner;
  latch(&self->latch);
  bool moved = transfer(self, item, &partner);
  unlatch(&self->latch);
  wake_waiter(partner);
  return moved;
}

bool __boxwood_channel_try_insert(Channel *self, void *item) {
  return try_transfer(self, item, put);
}

bool __boxwood_channel_try_remove(Channel *self, void *item) {
  return try_transfer(self, item, get);
}

// If a resumption handler returns, the operation gets one more try.
CALLS_ERASED_CODE static void meet_closure(Channel *self, void *item, Transfer *transfer) {
  void *reported = transfer == put ? item : NULL;
  self->complain(self, reported, false);
  if (!try_transfer(self, item, transfer)) {
    self->complain(self, reported, true);
  }
}

// False if the channel is closed first.
__attribute__((always_inline)) static inline bool
exchange(Channel *self, void *item, Transfer *transfer, Waiters *queue, const char *reason) {
  Thread *thread = current_thread();
  Waiter *partner;
  latch(&self->latch);
  if (UNLIKELY(self->closed)) {
    unlatch(&self->latch);
    return false;
  }
  if (transfer(self, item, &partner)) {
    unlatch(&self->latch);
    wake_waiter(partner);
    return true;
  }
  Waiter waiter = {.blocked = thread, .data = item};
  enqueue(queue, &waiter);
  unlatch(&self->latch);
  boxwood_block(thread, reason, self);
  return !waiter.refused;
}

void __boxwood_channel_insert(Channel *self, void *item) {
  if (UNLIKELY(!exchange(self, item, put, &self->producers, "room in a channel"))) {
    meet_closure(self, item, put);
  }
}

void __boxwood_channel_remove(Channel *self, void *item) {
  if (UNLIKELY(!exchange(self, item, get, &self->consumers, "an item from a channel"))) {
    meet_closure(self, item, get);
  }
}

bool __boxwood_channel_next(Channel *self, void *item) {
  return exchange(self, item, get, &self->consumers, "an item from a channel") ||
         try_transfer(self, item, get);
}

static void refuse(Waiter *chain) {
  for (Waiter *waiter = chain; waiter != NULL; waiter = waiter->next) {
    waiter->refused = true;
  }
  wake_waiters(chain);
}

void __boxwood_channel_close(Channel *self) {
  latch(&self->latch);
  self->closed = true;
  Waiter *consumers = take_waiters(&self->consumers);
  Waiter *producers = take_waiters(&self->producers);
  unlatch(&self->latch);
  refuse(consumers);
  refuse(producers);
}

size_t __boxwood_channel_consumers(Channel *self) {
  size_t count = 0;
  latch(&self->latch);
  for (Waiter *waiter = self->consumers.first; waiter != NULL; waiter = waiter->next) {
    count += 1;
  }
  unlatch(&self->latch);
  return count;
}

bool __boxwood_channel_give(Channel *self, void *item) {
  return try_transfer(self, item, give);
}

static Transfer *transfer_of(const SelectNode *node) {
  return node->queue == &((Channel *)node->object)->producers ? put : get;
}

static bool attempt_transfer(SelectNode *node, Waiter **partner) {
  Channel *self = node->object;
  node->waiter.refused = self->closed;
  return self->closed || transfer_of(node)(self, node->waiter.data, partner);
}

CALLS_ERASED_CODE static void check_transfer(SelectNode *node) {
  if (node->waiter.refused) {
    meet_closure(node->object, node->waiter.data, transfer_of(node));
  }
  if (node->unpack != NULL) {
    node->unpack(node->target, node->parcel);
  }
}

static void select_transfer(SelectNode *node, Channel *self, Waiters *queue, void *item) {
  static const struct resource$ resource = {.attempt = attempt_transfer,
                                            .before_clause = check_transfer};
  *node = (SelectNode){.waiter.data = item,
                       .kind = &resource,
                       .object = self,
                       .latch = &self->latch,
                       .queue = queue};
}

void __boxwood_select_insert(SelectNode *node, Channel *self, void *item) {
  select_transfer(node, self, &self->producers, item);
}

void __boxwood_select_remove(SelectNode *node, Channel *self, void *item,
                             void (*unpack)(void *target, void *parcel)) {
  select_transfer(node, self, &self->consumers, unpack == NULL ? item : &node->parcel);
  node->target = item;
  node->unpack = unpack;
}
