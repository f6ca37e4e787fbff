// The exceptions that the runtime raises or keeps: those that tell of a cancelled stack, and
// copies.
#include "kernel.h"

#include "../raise.h"

// CoroutineCancelled(T) and ThreadCancelled(T).
struct cancelled {
  const struct exception_table *table;
  void *object;
  void *cause;
};

struct cancelled_table {
  struct exception_table table;
  struct cancelled_table *next;
};

static void copy_cancelled(void *to, void *from) {
  memcpy(to, from, sizeof(struct cancelled));
}

static void leave_alone(void *exception) {
  (void)exception;
}

static const char *describe_cancelled(void *exception) {
  bool is_thread = strstr(table_of(exception)->identity, "ThreadCancelled") != NULL;
  return is_thread ? "ThreadCancelled" : "CoroutineCancelled";
}

static const struct exception_table *cancelled_table(const char *identity) {
  static int tables_latch;
  static struct cancelled_table *tables;
  latch(&tables_latch);
  struct cancelled_table *found = tables;
  while (found != NULL && found->table.identity != identity) {
    found = found->next;
  }
  if (found == NULL) {
    found = boxwood_allocate(sizeof *found);
    found->table = (struct exception_table){identity, sizeof(struct cancelled), copy_cancelled,
                                            leave_alone, describe_cancelled};
    found->next = tables;
    tables = found;
  }
  unlatch(&tables_latch);
  return &found->table;
}

// What the library unwinds a stack with when nothing is wrong.
static const struct exception_table unwinding_table = {"", sizeof(struct cancelled), copy_cancelled,
                                                       leave_alone, describe_cancelled};

void boxwood_unwind_stack(void) {
  boxwood_cancel_from(&(struct cancelled){.table = &unwinding_table}, NULL);
}

bool boxwood_is_plain_unwinding(struct raise *raise) {
  return table_of(raise->exception) == &unwinding_table;
}

// Resumption, and then the built-in default handlers.
static void boxwood_raise_from(void *exception, const struct trace *origin) {
  if (!__boxwood_try_resume(exception)) {
    struct raise *unhandled __attribute__((cleanup(__boxwood_release))) =
        __boxwood_terminate(exception);
    if (origin != NULL) {
      boxwood_cancel_from(unhandled->exception, origin);
    }
    __boxwood_cancel(unhandled->exception);
  }
}

void __boxwood_exception_raise(void *exception) {
  boxwood_raise_from(exception, NULL);
}

CALLS_ERASED_CODE void boxwood_raise_cancellation(Coroutine *cancelled, bool may_terminate) {
  const char *identity = cancelled->cancellation_identity;
  void *cause = cancellation_of(cancelled)->exception;
  const struct trace *origin = cancellation_of(cancelled)->trace;
  if (identity != NULL) {
    struct cancelled exception = {cancelled_table(identity), cancelled->object, cause};
    cancelled->cancellation_identity = NULL;
    if (may_terminate) {
      boxwood_raise_from(&exception, origin);
      return;
    }
    if (__boxwood_try_resume(&exception)) {
      return;
    }
  }
  boxwood_blame(origin);
  boxwood_fail("Unhandled thread cancellation.\nThread \"%s\" ended with the exception %s.",
               cancelled->name, table_of(cause)->message(cause));
}

void *boxwood_allocate_like(const void *exception) {
  __boxwood_require_table(exception);
  size_t size = table_of(exception)->size;
  return memcpy(boxwood_allocate_objects(size, size), exception, size);
}

CALLS_ERASED_CODE void *__boxwood_exception_clone(const void *exception) {
  void *copy = boxwood_allocate_like(exception);
  table_of(exception)->copy(copy, (void *)exception);
  return copy;
}

CALLS_ERASED_CODE void __boxwood_exception_free(void *exception) {
  if (exception != NULL) {
    table_of(exception)->destroy(exception);
    free(exception);
  }
}
