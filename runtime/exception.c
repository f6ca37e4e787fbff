// Termination and resumption.
//
// A raise first finds its handler in the chain of running try statements, and only then unwinds, in
// one forced pass that runs the cleanups of C frames too. Each try statement has a frame of
// boxwood_call_body on the stack, whose personality routine sees every unwinding pass, C++'s and
// that of pthread_exit too. It jumps back into the try statement at the handler, and at each
// finally block.
#include "exception.h"

#include "landing.h"
#include "module.h"
#include "raise.h"
#include "watch.h"

#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <unwind.h>

// "BOXWCFA", as the unwinder's exception class.
#define EXCEPTION_CLASS 0x424f585743464100

enum purpose {
  HANDLERS,
  FINALLY,
  SHIELD
};

struct attempt {
  struct watch watch;
  struct handlers *handlers;
  struct handlers outer;
  matcher *select;
  matcher *resume;
  void *frame;
  enum purpose purpose;
  size_t unwindings;
  struct raise *volatile arriving; // set while unwinding is to stop here
  void *landing[LANDING_WORDS];
};

// The resumption handlers that a search has hidden.
struct mark {
  struct watch watch;
  struct attempt *resumable;
};

// AddressSanitizer must forget the frames that are about to be abandoned.
void __asan_handle_no_return(void) __attribute__((weak));

static inline struct handlers *handlers_in(struct process *process) {
  const struct thread_services *threads =
      atomic_load_explicit(&process->threads, memory_order_acquire);
  struct handlers *handlers = threads == NULL ? NULL : threads->handlers();
  return handlers != NULL ? handlers : process->kernel_handlers();
}

__attribute__((noinline)) struct handlers *__boxwood_handlers(void) {
  return handlers_in(this_process());
}

static struct stack *stack_of(struct handlers *handlers) {
  return (struct stack *)handlers;
}

size_t __boxwood_unwindings(void) {
  return stack_of(__boxwood_handlers())->unwindings;
}

// The sum needs no order: a stack asks only so as not to miss its own part.
static void set_unwindings(struct stack *stack, size_t count) {
  if (count != stack->unwindings) {
    atomic_fetch_add_explicit(&this_process()->unwindings, count - stack->unwindings,
                              memory_order_relaxed);
    stack->unwindings = count;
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
    set_unwindings(stack, 0);
    if (thread_services() != NULL) {
      thread_services()->stack_cancelled(stack->cancellation);
    }
    boxwood_fail_unhandled(stack->cancellation);
  }
  boxwood_fail_raise("Unwinding stopped before the handler.",
                     "Compile every function on the stack with unwind tables.", NULL);
}

// Chooses where unwinding stops: at the handler, or at the first finally block before it.
static void aim(struct stack *stack, struct raise *raise) {
  for (struct attempt *attempt = stack->handlers.innermost; attempt != NULL;
       attempt = attempt->outer.innermost) {
    abandon_arrival(attempt);
    if (attempt == raise->target || attempt->purpose == FINALLY) {
      attempt->arriving = raise;
      return;
    }
  }
  __boxwood_release(&stack->cancellation);
  stack->cancellation = raise;
}

// Releases the exception that is unwinding the stack.
static void abandon_unwinding(struct stack *stack) {
  struct attempt *attempt = stack->handlers.innermost;
  while (attempt != NULL && attempt->arriving == NULL) {
    attempt = attempt->outer.innermost;
  }
  if (attempt != NULL) {
    abandon_arrival(attempt);
  } else {
    __boxwood_release(&stack->cancellation);
  }
}

void __boxwood_supersede(struct raise *raise) {
  if (raise->foreign != NULL) {
    __boxwood_release(&raise);
    return;
  }
  struct stack *stack = stack_of(__boxwood_handlers());
  abandon_unwinding(stack);
  aim(stack, raise);
}

// A `catch (...)` of C++ has ended without raising the exception again.
static void forget_swallowed(_Unwind_Reason_Code reason, struct _Unwind_Exception *carrier) {
  (void)reason;
  struct stack *stack = (struct stack *)((char *)carrier - offsetof(struct stack, carrier));
  set_unwindings(stack, stack->unwindings - 1);
  abandon_unwinding(stack);
}

static void tell_sanitizer_of_jump(void) {
  if (__asan_handle_no_return != NULL) {
    __asan_handle_no_return();
  }
}

// Inlined, as each frame costs time.
__attribute__((always_inline)) _Noreturn static inline void unwind(struct raise *raise) {
  struct stack *stack = stack_of(__boxwood_handlers());
  aim(stack, raise);
  set_unwindings(stack, stack->unwindings + 1);
  tell_sanitizer_of_jump();
  stack->carrier.exception_class = EXCEPTION_CLASS;
  stack->carrier.exception_cleanup = forget_swallowed;
  _Unwind_ForcedUnwind(&stack->carrier, check_frame, stack);
  boxwood_fail_raise("Unwinding failed.", "The stack is damaged.", raise->exception);
}

// Looks for a termination handler. The raise is released if a condition throws or jumps.
static bool find_handler(struct raise *raise) {
  struct raise *owned __attribute__((cleanup(__boxwood_release), unused)) = raise;
  struct attempt *attempt = __boxwood_handlers()->innermost;
  struct watch watch __attribute__((cleanup(end_watch)));
  __boxwood_watch_raise(&watch, &owned);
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
  struct raise *raise = boxwood_copy_exception(exception);
  if (find_handler(raise)) {
    unwind(raise);
  }
  return raise;
}

void __boxwood_rethrow(struct raise *earlier) {
  struct raise *raise =
      boxwood_new_raise((struct raise){.exception = earlier->exception, .first = earlier->first});
  raise->first->users += 1;
  if (find_handler(raise)) {
    unwind(raise);
  }
  boxwood_fail_unhandled(raise);
}

_Noreturn static void continue_foreign(struct raise *raise) {
  if (raise->home != stack_of(__boxwood_handlers())) {
    boxwood_fail_raise(
        "A C++ exception or the end of a thread left a child that another worker ran.",
        "Only Cforall's exceptions can leave a spawn or a parallel loop.", NULL);
  }
  struct _Unwind_Exception *unwinding = raise->foreign;
  free(raise);
  tell_sanitizer_of_jump();
  _Unwind_Resume(unwinding);
  abort();
}

void __boxwood_continue(struct raise **owner) {
  struct raise *raise = *owner;
  *owner = NULL;
  if (raise->foreign != NULL) {
    continue_foreign(raise);
  }
  unwind(raise);
}

void boxwood_cancel_from(void *exception, const struct trace *origin) {
  struct raise *raise = boxwood_copy_exception(exception);
  raise->trace = origin == NULL ? NULL : malloc(sizeof *origin);
  if (raise->trace != NULL) {
    *raise->trace = *origin;
  }
  unwind(raise);
}

void __boxwood_cancel(void *exception) {
  struct trace trace;
  boxwood_capture_trace(&trace);
  boxwood_cancel_from(exception, &trace);
}

static inline void leave_attempt(struct attempt *attempt) {
  end_watch(&attempt->watch);
  *attempt->handlers = attempt->outer;
}

// A longjmp is leaving the try statement, perhaps from a destructor that an exception ran.
static void attempt_passed(void *passed) {
  struct attempt *attempt = passed;
  leave_attempt(attempt);
  set_unwindings(stack_of(attempt->handlers), attempt->unwindings);
  abandon_arrival(attempt);
}

static void intercept_foreign(struct attempt *attempt, struct _Unwind_Exception *unwinding,
                              bool ends_thread) {
  abandon_arrival(attempt);
  if (attempt->purpose == FINALLY) {
    attempt->arriving = boxwood_new_raise((struct raise){
        .foreign = unwinding, .home = stack_of(attempt->handlers), .ends_thread = ends_thread});
  }
}

// The personality routine of boxwood_call_body, whose frame belongs to the innermost attempt.
__attribute__((used, no_sanitize("thread"))) static _Unwind_Reason_Code
boxwood_personality(int version, _Unwind_Action actions, _Unwind_Exception_Class class,
                    struct _Unwind_Exception *unwinding, struct _Unwind_Context *context) {
  (void)version;
  (void)context;
  if ((actions & _UA_SEARCH_PHASE) != 0) {
    return _URC_CONTINUE_UNWIND;
  }
  struct attempt *attempt = __boxwood_handlers()->innermost;
  leave_attempt(attempt);
  if (class != EXCEPTION_CLASS) {
    intercept_foreign(attempt, unwinding, (actions & _UA_FORCE_UNWIND) != 0);
  }
  if (attempt->arriving != NULL || (attempt->purpose == SHIELD && class == EXCEPTION_CLASS)) {
    tell_sanitizer_of_jump();
    jump_to_landing(attempt->landing);
  }
  return _URC_CONTINUE_UNWIND;
}

// A sanitizer would give it a cleanup, and so C's own personality routine.
__attribute__((noinline, no_sanitize("thread"))) static int boxwood_call_body(int (*body)(void *),
                                                                              void *frame) {
  __asm__(".cfi_personality 0x1b, boxwood_personality"); // by a relative address of four bytes
  int outcome = body(frame);
  __asm__ volatile("" : "+r"(outcome)); // keeps the frame, which a tail call would not
  return outcome;
}

__attribute__((noinline)) static int boxwood_run_body(int (*body)(void *), matcher *select,
                                                      matcher *resume, void *frame,
                                                      struct raise **caught, enum purpose purpose) {
  struct attempt attempt;
  attempt.select = select;
  attempt.resume = resume;
  attempt.frame = frame;
  attempt.purpose = purpose;
  attempt.arriving = NULL;
  attempt.handlers = handlers_in(this_process());
  attempt.outer = *attempt.handlers;
  attempt.unwindings = stack_of(attempt.handlers)->unwindings;
  if (mark_landing(attempt.landing)) {
    struct stack *stack = stack_of(attempt.handlers);
    set_unwindings(stack, attempt.unwindings);
    *caught = attempt.arriving;
    if (attempt.unwindings == 0) {
      // A destructor has thrown, and so stopped the cancellation.
      __boxwood_release(&stack->cancellation);
    }
    return attempt.purpose == HANDLERS ? -(*caught)->handler : -1;
  }
  *attempt.handlers = (struct handlers){&attempt, &attempt};
  start_watch(&attempt.watch, attempt_passed, &attempt);
  int outcome = boxwood_call_body(body, frame);
  leave_attempt(&attempt);
  if (attempt.arriving != NULL) {
    attempt_passed(&attempt);
  }
  return outcome;
}

int __boxwood_try(int (*body)(void *), matcher *select, matcher *resume, void *frame,
                  struct raise **caught) {
  return boxwood_run_body(body, select, resume, frame, caught, HANDLERS);
}

int __boxwood_protect(int (*body)(void *), void *frame, struct raise **caught) {
  return boxwood_run_body(body, NULL, NULL, frame, caught, FINALLY);
}

struct cleanup {
  void (*function)(void *guard);
  void *guard;
};

CALLS_ERASED_CODE static int boxwood_call_cleanup(void *argument) {
  struct cleanup *cleanup = argument;
  cleanup->function(cleanup->guard);
  return 0;
}

// A raise is aimed past the shield, and the older unwinding then carries it there.
CALLS_ERASED_CODE void __boxwood_shield(void (*cleanup)(void *guard), void *guard) {
  struct stack *stack = stack_of(__boxwood_handlers());
  struct attempt *innermost = stack->handlers.innermost;
  if (stack->unwindings == (innermost == NULL ? 0 : innermost->unwindings)) {
    cleanup(guard);
    return;
  }
  struct raise *none;
  boxwood_run_body(boxwood_call_cleanup, NULL, NULL, &(struct cleanup){cleanup, guard}, &none,
                   SHIELD);
}

static void unmark(void *argument) {
  struct mark *mark = argument;
  end_watch(&mark->watch);
  __boxwood_handlers()->resumable = mark->resumable;
}

int __boxwood_try_resume(void *exception) {
  __boxwood_require_table(exception);
  struct handlers *handlers = __boxwood_handlers();
  struct mark mark __attribute__((cleanup(unmark))) = {.resumable = handlers->resumable};
  start_watch(&mark.watch, unmark, &mark);
  for (struct attempt *attempt = mark.resumable; attempt != NULL;
       attempt = attempt->outer.resumable) {
    handlers->resumable = attempt->outer.resumable;
    if (attempt->resume != NULL && attempt->resume(attempt->frame, exception) != 0) {
      return 1;
    }
  }
  return 0;
}
