// Input and output that blocks only the calling thread.
//
// A call on a socket or a pipe is made so that it cannot block, and made again when the event loop
// says that it may now succeed. The descriptor's own flags are left alone. Any other call is made
// on a porter. Results are as the kernel's: an error is its negated number.
#pragma once

#include "poller.h"

typedef struct {
  long number;
  long arguments[6];
} SystemCall;

// The waits of one call for one descriptor.
typedef struct {
  int file;
  enum direction direction;
  long deadline;
  int expiry;      // the error when that passes
  bool is_patient; // it waits even if the descriptor is non-blocking
  bool is_audited;
  bool has_settings; // which only an audit finds, so the descriptor cannot be trusted
  unsigned generation;
  Descriptor *descriptor;
} Wait;

#pragma GCC visibility push(hidden)

// porters.c

long boxwood_call_now(const SystemCall *call);
// There are a few porters, and one more for each that is in a call which may never return.
long boxwood_call_on_porter(const SystemCall *call, bool may_hang);
void boxwood_hire_porters(void);

// readiness.c

// The descriptor must not be negative. A negative limit is none.
Wait boxwood_begin_wait(int file, enum direction direction, long limit);
// Blocks until the side has had more edges than these. Returns 0 or an error number.
int boxwood_await_edge(Wait *wait, unsigned edges);
int boxwood_await_ready(Wait *wait);
// For a call that cannot be told not to block: makes it once it should not, one thread at a time.
long boxwood_call_when_ready(Wait *wait, const SystemCall *call, bool on_porter);

// transfer.c

// Any call that reads or writes a descriptor's stream.
long boxwood_transfer(const SystemCall *call, enum direction direction, long limit);

#pragma GCC visibility pop

// Comes before the call that finds the side not ready, so that no edge is lost between the two.
static inline unsigned edges_of(const Wait *wait) {
  return ACQUIRE(wait->descriptor->sides[wait->direction].edges);
}
