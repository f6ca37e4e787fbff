// One raise of an exception: the record, its copy of the exception, and the reports of failure.
#pragma once

#include "exception.h"
#include "trace.h"

#include <stdatomic.h>
#include <stdbool.h>

struct raise {
  void *exception;
  struct raise *first;    // the one that made the copy; raising it again shares that
  atomic_size_t users;    // in the first: how many raises share the copy
  struct attempt *target; // null for a cancellation
  int handler;
  struct trace *trace; // of a cancellation, which is reported only when its stack is gone
  // If the raise only stands for an unwinding that is not ours, that and its stack.
  struct _Unwind_Exception *foreign;
  struct stack *home;
  bool ends_thread;
};

static inline const struct exception_table *table_of(const void *exception) {
  return *(const struct exception_table *const *)exception;
}

#pragma GCC visibility push(hidden)

// The caller owns the result of either.
struct raise *boxwood_copy_exception(void *exception);
struct raise *boxwood_new_raise(struct raise contents);

// The exception may be null.
_Noreturn void boxwood_fail_raise(const char *problem, const char *advice, void *exception);
_Noreturn void boxwood_fail_unhandled(const struct raise *raise);

// As __boxwood_cancel, but a report shows this trace, if it is not null.
_Noreturn void boxwood_cancel_from(void *exception, const struct trace *origin);

#pragma GCC visibility pop
