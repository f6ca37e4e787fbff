// System calls that block only the calling user thread. A pool of kernel threads makes them, which
// works alike for files, pipes and sockets. The pool grows to the number of calls in progress.
#include "kernel.h"

#include <errno.h>
#include <unistd.h>

typedef struct helper {
  struct helper *next_idle;
  int has_job;
  long number;
  long arguments[6];
  long *result;
  struct future_t *done;
} Helper;

static int idle_latch;
static Helper *idle_helpers;

static void *run_helper(void *argument) {
  Helper *self = argument;
  for (;;) {
    while (!__atomic_exchange_n(&self->has_job, false, __ATOMIC_ACQUIRE)) {
      boxwood_futex_wait(&self->has_job, false, -1);
    }
    const long *given = self->arguments;
    long result = syscall(self->number, given[0], given[1], given[2], given[3], given[4], given[5]);
    *self->result = result == -1 ? -errno : result;
    struct future_t *done = self->done;
    latch(&idle_latch);
    self->next_idle = idle_helpers;
    idle_helpers = self;
    unlatch(&idle_latch);
    __boxwood_future_publish(done);
    __atomic_sub_fetch(&boxwood_outstanding, 1, __ATOMIC_SEQ_CST);
  }
  return NULL;
}

void __boxwood_io_submit(struct future_t *done, long *result, long number,
                         const long arguments[6]) {
  __boxwood_future_claim(done);
  __atomic_add_fetch(&boxwood_outstanding, 1, __ATOMIC_SEQ_CST);
  latch(&idle_latch);
  Helper *helper = idle_helpers;
  if (helper != NULL) {
    idle_helpers = helper->next_idle;
  }
  unlatch(&idle_latch);
  if (helper == NULL) {
    helper = boxwood_allocate(sizeof *helper);
    boxwood_start_kernel_thread(run_helper, helper, false);
  }
  helper->number = number;
  memcpy(helper->arguments, arguments, sizeof helper->arguments);
  helper->result = result;
  helper->done = done;
  __atomic_store_n(&helper->has_job, true, __ATOMIC_RELEASE);
  boxwood_futex_wake(&helper->has_job);
}

long __boxwood_io_call(long number, const long arguments[6]) {
  struct future_t done = {0};
  long result;
  __boxwood_io_submit(&done, &result, number, arguments);
  __boxwood_future_wait(&done);
  if (result < 0) {
    *__boxwood_errno() = (int)-result;
    return -1;
  }
  return result;
}
