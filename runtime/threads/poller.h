// The event loop: which threads wait for which descriptors.
//
// The process has one epoll instance. One of the workers that sleep does so in it, and busy ones
// look now and then. A descriptor stays registered, edge-triggered, from its first wait on.
//
// A program may close a descriptor, or make it non-blocking, without telling the runtime. So a wait
// begins with an *audit*, three system calls that check all that. Those would slow a busy server by
// a fifth, so while waits are very frequent, a descriptor that has passed several is *trusted*. A
// sweep then wakes whoever has waited long on trust, and that thread audits after all.
#pragma once

#include "scheduler.h"

enum direction {
  READING,
  WRITING
};

typedef struct {
  Waiters waiters;
  unsigned edges;    // counts the times that it may have become ready
  bool is_claimed;   // by a thread that will make a call which cannot be told not to block
  bool is_wanted;    // by the registration
  uint8_t unaudited; // 1 if a thread waits on trust, and 2 once a sweep has seen that
} Side;

// Never freed. All zeros is a descriptor that is not registered.
typedef struct {
  int latch;
  unsigned generation; // counts the calls of cfa_close
  unsigned drained;    // one more than the reading side's edges when a read last emptied it
  uint8_t audits;      // how many it has passed in a row
  bool is_tcp;
  bool has_ended; // a hang-up or an error, which is reported once however often it may be read
  Side sides[2];
} Descriptor;

static inline bool is_registered(const Descriptor *descriptor) {
  return descriptor->sides[READING].is_wanted || descriptor->sides[WRITING].is_wanted;
}

#pragma GCC visibility push(hidden)

// descriptors.c

Descriptor *boxwood_descriptor(int file); // which must not be negative
void boxwood_visit_descriptors(void (*visit)(Descriptor *));
// These two are called with the latch, and return the waiters to wake. The first adds to a chain.
Waiter *boxwood_signal_side(Side *side, Waiter *chain);
Waiter *boxwood_unregister(Descriptor *descriptor);
void boxwood_release_side(Descriptor *descriptor, enum direction direction); // ends a claim
void boxwood_distrust(int file);
void boxwood_forget_descriptor(int file); // it is about to be closed
void boxwood_descriptors_forked(void);

// poller.c

// Called with the latch. Makes sure of the registration, and returns 0 or an error number. If the
// number has come to mean another descriptor, its waiters are left in `*stale` for the caller to
// wake, and those whose `data` is null, since they did not wait on trust, are refused.
int boxwood_register(Descriptor *descriptor, int file, enum direction direction, Waiter **stale);
bool boxwood_is_trusted(Descriptor *descriptor);
void boxwood_count_wait(void);

// Wakes the threads whose descriptors are ready. The second does so only now and then.
void boxwood_poll(Worker *self);
void boxwood_poll_if_due(Worker *self);
// For a worker that is listed as asleep. Returns false at once if it is not needed in the loop.
bool boxwood_sleep_polling(Worker *self, long limit);
// If a worker sleeps and none is in the loop, wakes one, which will go there.
void boxwood_keep_polling(void);
// From now on the porters poll too, for waiters that no cluster looks after.
void boxwood_let_porters_poll(void);
void boxwood_poller_forked(void);

#pragma GCC visibility pop
