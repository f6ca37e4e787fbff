// Termination and resumption.
//
// A raise first finds its handler in the chain of running try statements, and only then unwinds, in
// one forced pass that runs the cleanups of C frames too. Each try statement has a frame of
// run_body on the stack. Unwinding stops there when its cleanup jumps back into that frame: at the
// handler, and on the way at each finally block.
#include "exception.h"

#include <execinfo.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <unwind.h>

enum {
  LARGEST_ALIGNMENT = 4096,
  DEEPEST_TRACE = 32,
  JUMP_BUFFER_WORDS = 5
};

// "BOXWCFA", as the unwinder's exception class.
#define EXCEPTION_CLASS 0x424f585743464100

struct attempt {
  struct handlers *handlers;
  struct handlers outer;
  matcher *select;
  matcher *resume;
  void *frame;
  bool has_finally;
  size_t unwindings;
  struct raise *volatile arriving; // set while unwinding is to stop here
  void *landing[JUMP_BUFFER_WORDS];
};

struct raise {
  void *exception;
  struct raise *first;    // the one that made the copy; raising it again shares that
  atomic_size_t users;    // in the first: how many raises share the copy
  struct attempt *target; // null for a cancellation
  int handler;
};

// AddressSanitizer must forget the frames that are about to be abandoned.
void __asan_handle_no_return(void) __attribute__((weak));

__thread struct handlers *__boxwood_stack __attribute__((tls_model("initial-exec")));

// The thread runtime ends a cancelled coroutine or thread here, and returns for any other stack.
void __boxwood_stack_cancelled(struct raise *raise) __attribute__((weak));

__attribute__((noinline)) struct handlers *__boxwood_handlers(void) {
  static __thread struct stack stack;
  // Without an effect, C compilers would still take the result for a constant.
  __asm__ volatile("");
  return __boxwood_stack != NULL ? __boxwood_stack : &stack.handlers;
}

static struct stack *stack_of(struct handlers *handlers) {
  return (struct stack *)handlers;
}

size_t __boxwood_unwindings(void) {
  return stack_of(__boxwood_handlers())->unwindings;
}

static const struct exception_table *table_of(const void *exception) {
  return *(const struct exception_table *const *)exception;
}

int __boxwood_is_a(const void *exception, const char *identity) {
  const char *own = table_of(exception)->identity;
  return own == identity || strcmp(own, identity) == 0;
}

CALLS_ERASED_CODE _Noreturn static void fail(const char *problem, const char *advice,
                                             void *exception) {
  const char *message = exception == NULL ? NULL : table_of(exception)->message(exception);
  fflush(stdout);
  fprintf(stderr, "Cforall Runtime error (UNIX pid:%ld): %s\n%s\n", (long)getpid(), problem,
          advice);
  if (message != NULL) {
    fprintf(stderr, "Last exception name or message: %s.\n", message);
  }
  void *trace[DEEPEST_TRACE];
  fputs("Stack back trace:\n", stderr);
  backtrace_symbols_fd(trace, backtrace(trace, DEEPEST_TRACE), STDERR_FILENO);
  abort();
}

_Noreturn static void fail_unhandled(void *exception) {
  fail("Propagation failed to find a matching handler.",
       "Add a handler for this exception, or a default handler for its type.", exception);
}

static void *allocate(size_t size, size_t alignment) {
  void *memory = alignment <= _Alignof(max_align_t) ? malloc(size) : aligned_alloc(alignment, size);
  if (memory == NULL) {
    fail("Out of memory.", "There is no room for a copy of the exception.", NULL);
  }
  return memory;
}

static void free_pointer(void *pointer) {
  free(*(void **)pointer);
}

// The copy lies behind its first raise. A type's alignment divides its size, which is all that is
// known.
CALLS_ERASED_CODE static struct raise *copy_exception(void *exception) {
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

CALLS_ERASED_CODE void __boxwood_release(struct raise **owner) {
  struct raise *raise = *owner;
  if (raise == NULL) {
    return;
  }
  *owner = NULL;
  struct raise *first = raise->first;
  if (raise != first) {
    free(raise);
  }
  if (atomic_fetch_sub(&first->users, 1) == 1) {
    void *memory __attribute__((cleanup(free_pointer), unused)) = first;
    table_of(first->exception)->destroy(first->exception);
  }
}

// A destructor that throws during unwinding replaces the exception that was on its way here.
static void abandon_arrival(struct attempt *attempt) {
  struct raise *abandoned = attempt->arriving;
  attempt->arriving = NULL;
  __boxwood_release(&abandoned);
}

static _Unwind_Reason_Code check_frame(int version, _Unwind_Action actions,
                                       _Unwind_Exception_Class class,
                                       struct _Unwind_Exception *unwinding,
                                       struct _Unwind_Context *context, void *argument) {
  (void)version;
  (void)class;
  (void)unwinding;
  (void)context;
  struct stack *stack = argument;
  if ((actions & _UA_END_OF_STACK) == 0) {
    return _URC_NO_REASON;
  }
  if (stack->cancellation != NULL) {
    if (__boxwood_stack_cancelled != NULL) {
      __boxwood_stack_cancelled(stack->cancellation);
    }
    fail_unhandled(stack->cancellation->exception);
  }
  fail("Unwinding stopped before the handler.",
       "Compile every function on the stack with unwind tables.", NULL);
}

// Chooses where unwinding stops: at the handler, or at the first finally block before it.
static void aim(struct stack *stack, struct raise *raise) {
  for (struct attempt *attempt = stack->handlers.innermost; attempt != NULL;
       attempt = attempt->outer.innermost) {
    abandon_arrival(attempt);
    if (attempt == raise->target || attempt->has_finally) {
      attempt->arriving = raise;
      return;
    }
  }
  stack->cancellation = raise;
}

void __boxwood_supersede(struct raise *raise) {
  struct stack *stack = stack_of(__boxwood_handlers());
  struct attempt *attempt = stack->handlers.innermost;
  while (attempt != NULL && attempt->arriving == NULL) {
    attempt = attempt->outer.innermost;
  }
  if (attempt != NULL) {
    abandon_arrival(attempt);
  } else {
    __boxwood_release(&stack->cancellation);
  }
  aim(stack, raise);
}

// Inlined, as each frame costs time.
__attribute__((always_inline)) _Noreturn static inline void unwind(struct raise *raise) {
  struct stack *stack = stack_of(__boxwood_handlers());
  aim(stack, raise);
  stack->unwindings += 1;
  if (__asan_handle_no_return != NULL) {
    __asan_handle_no_return();
  }
  stack->carrier.exception_class = EXCEPTION_CLASS;
  _Unwind_ForcedUnwind(&stack->carrier, check_frame, stack);
  fail("Unwinding failed.", "The stack is damaged.", raise->exception);
}

// Looks for a termination handler. The raise is released if a condition throws.
static bool find_handler(struct raise *raise) {
  struct raise *owned __attribute__((cleanup(__boxwood_release), unused)) = raise;
  struct attempt *attempt = __boxwood_handlers()->innermost;
  while (attempt != NULL &&
         (attempt->select == NULL ||
          (raise->handler = attempt->select(attempt->frame, raise->exception)) == 0)) {
    attempt = attempt->outer.innermost;
  }
  raise->target = attempt;
  owned = NULL;
  return attempt != NULL;
}

struct raise *__boxwood_terminate(void *exception) {
  struct raise *raise = copy_exception(exception);
  if (find_handler(raise)) {
    unwind(raise);
  }
  return raise;
}

void __boxwood_rethrow(struct raise *earlier) {
  struct raise *raise = allocate(sizeof *raise, _Alignof(struct raise));
  *raise = (struct raise){.exception = earlier->exception, .first = earlier->first};
  raise->first->users += 1;
  if (find_handler(raise)) {
    unwind(raise);
  }
  fail_unhandled(raise->exception);
}

void __boxwood_continue(struct raise **owner) {
  struct raise *raise = *owner;
  *owner = NULL;
  unwind(raise);
}

void __boxwood_cancel(void *exception) {
  unwind(copy_exception(exception));
}

// __builtin_longjmp must not be in the function that has the __builtin_setjmp.
__attribute__((noinline)) _Noreturn static void land(struct attempt *attempt) {
  __builtin_longjmp(attempt->landing, 1);
}

static void leave_attempt(struct attempt **running) {
  struct attempt *attempt = *running;
  if (attempt != NULL) {
    *attempt->handlers = attempt->outer;
    if (attempt->arriving != NULL) {
      land(attempt);
    }
  }
}

__attribute__((noinline)) static int run_body(int (*body)(void *), matcher *select, matcher *resume,
                                              bool has_finally, void *frame,
                                              struct raise **caught) {
  struct attempt attempt;
  attempt.handlers = __boxwood_handlers();
  attempt.outer = *attempt.handlers;
  attempt.select = select;
  attempt.resume = resume;
  attempt.frame = frame;
  attempt.has_finally = has_finally;
  attempt.unwindings = stack_of(attempt.handlers)->unwindings;
  attempt.arriving = NULL;
  if (__builtin_setjmp(attempt.landing)) {
    stack_of(attempt.handlers)->unwindings = attempt.unwindings;
    *caught = attempt.arriving;
    return attempt.has_finally ? -1 : -(*caught)->handler;
  }
  struct attempt *running __attribute__((cleanup(leave_attempt), unused)) = &attempt;
  *attempt.handlers = (struct handlers){&attempt, &attempt};
  int outcome = body(frame);
  running = NULL;
  *attempt.handlers = attempt.outer;
  abandon_arrival(&attempt);
  return outcome;
}

int __boxwood_try(int (*body)(void *), matcher *select, matcher *resume, void *frame,
                  struct raise **caught) {
  return run_body(body, select, resume, false, frame, caught);
}

int __boxwood_protect(int (*body)(void *), void *frame, struct raise **caught) {
  return run_body(body, NULL, NULL, true, frame, caught);
}

static void unmark(struct attempt **resumable) {
  __boxwood_handlers()->resumable = *resumable;
}

int __boxwood_try_resume(void *exception) {
  struct handlers *handlers = __boxwood_handlers();
  struct attempt *first __attribute__((cleanup(unmark))) = handlers->resumable;
  for (struct attempt *attempt = first; attempt != NULL; attempt = attempt->outer.resumable) {
    handlers->resumable = attempt->outer.resumable;
    if (attempt->resume != NULL && attempt->resume(attempt->frame, exception) != 0) {
      return 1;
    }
  }
  return 0;
}
