// The life of a raise, from the copy of its exception to its release.
#include "raise.h"

#include "watch.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
  LARGEST_ALIGNMENT = 4096
};

int __boxwood_is_a(const void *exception, const char *identity) {
  const char *own = table_of(exception)->identity;
  if (own == NULL || identity == NULL) {
    __boxwood_abort("the type of a generic exception is not known here. A function that another "
                    "file calls must have its type parameters sized.");
  }
  return own == identity || strcmp(own, identity) == 0;
}

CALLS_ERASED_CODE void boxwood_fail_raise(const char *problem, const char *advice,
                                          void *exception) {
  const char *message = exception == NULL ? NULL : table_of(exception)->message(exception);
  fflush(stdout);
  fprintf(stderr, "Cforall Runtime error (UNIX pid:%ld): %s\n%s\n", (long)getpid(), problem,
          advice);
  if (message != NULL) {
    fprintf(stderr, "Last exception name or message: %s.\n", message);
  }
  __boxwood_abort_with_trace();
}

void boxwood_fail_unhandled(const struct raise *raise) {
  boxwood_blame(raise->trace);
  boxwood_fail_raise("Propagation failed to find a matching handler.",
                     "Add a handler for this exception, or a default handler for its type.",
                     raise->exception);
}

void __boxwood_require_table(const void *exception) {
  if (table_of(exception) == NULL) {
    boxwood_fail_raise(
        "An exception is raised, but its virtual table was never set.",
        "Give the address of a table as its first member: vtable(E) table; throw (E){ &table };",
        NULL);
  }
}

static void *allocate(size_t size, size_t alignment) {
  void *memory = alignment <= _Alignof(max_align_t) ? malloc(size) : aligned_alloc(alignment, size);
  if (memory == NULL) {
    boxwood_fail_raise("Out of memory.", "There is no room for a copy of the exception.", NULL);
  }
  return memory;
}

static void free_pointer(void *pointer) {
  free(*(void **)pointer);
}

// The copy lies behind its first raise. A type's alignment divides its size, which is all that is
// known.
CALLS_ERASED_CODE struct raise *boxwood_copy_exception(void *exception) {
  __boxwood_require_table(exception);
  const struct exception_table *table = table_of(exception);
  size_t alignment = (table->size | LARGEST_ALIGNMENT) & -(table->size | LARGEST_ALIGNMENT);
  size_t offset = (sizeof(struct raise) + alignment - 1) & -alignment;
  struct raise *raise = allocate(offset + table->size, alignment);
  void *unfinished __attribute__((cleanup(free_pointer), unused)) = raise;
  *raise = (struct raise){.exception = (char *)raise + offset, .first = raise, .users = 1};
  // A user's copy function may assign, or leave the table alone.
  memset(raise->exception, 0, table->size);
  memcpy(raise->exception, exception, sizeof table);
  table->copy(raise->exception, exception);
  unfinished = NULL;
  return raise;
}

CALLS_ERASED_CODE static void destroy_copy(void *first) {
  struct raise *raise __attribute__((cleanup(free_pointer))) = first;
  table_of(raise->exception)->destroy(raise->exception);
}

struct raise *boxwood_new_raise(struct raise contents) {
  struct raise *raise = allocate(sizeof *raise, _Alignof(struct raise));
  *raise = contents;
  return raise;
}

// The C library aborts if the end of a thread is deleted, so that is just forgotten.
static void release_foreign(struct raise *raise) {
  if (!raise->ends_thread) {
    _Unwind_DeleteException(raise->foreign);
  }
  free(raise);
}

__attribute__((noinline)) static void release(struct raise *raise) {
  if (raise->foreign != NULL) {
    release_foreign(raise);
    return;
  }
  free(raise->trace);
  struct raise *first = raise->first;
  if (raise != first) {
    free(raise);
  }
  if (atomic_fetch_sub(&first->users, 1) == 1) {
    run_cleanup(destroy_copy, first);
  }
}

void __boxwood_release(struct raise **owner) {
  struct raise *raise = *owner;
  if (raise != NULL) {
    *owner = NULL;
    release(raise);
  }
}

static void release_passed(void *owner) {
  __boxwood_release(owner);
}

void __boxwood_watch_raise(void *room, struct raise **owner) {
  _Static_assert(sizeof(struct watch) <= WATCH_WORDS * sizeof(void *), "a watch must fit");
  start_watch(room, release_passed, owner);
}

void __boxwood_end_watch(void *room) {
  end_watch(room);
}
