// What a debug build reports of its own accord: deadlock and stack overflow.
#include "kernel.h"

#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
  SIGNAL_STACK_SIZE = 65536,
  MOST_THREADS_NAMED = 100
};

// The threads that have started and not ended, as a ring.
static int living_latch;
static Thread living = {.older = &living, .newer = &living};

// For debugger/boxwood_gdb/threads.py, since the runtime has no debug information.
#ifdef __CFA_DEBUG__
__attribute__((used, retain, visibility("hidden"))) const struct {
  const Thread *ring;
  size_t newer, active, own_stack, cause; // in a thread
  size_t reason;                          // in a cause
  size_t name, context;                   // in a coroutine
} __boxwood_thread_layout = {&living,
                             offsetof(Thread, newer),
                             offsetof(Thread, active),
                             offsetof(Thread, self_cor),
                             offsetof(Thread, cause),
                             offsetof(Cause, reason),
                             offsetof(Coroutine, name),
                             offsetof(Coroutine, context)};
#endif

int *boxwood_roster_latch(void) {
  return &living_latch;
}

void boxwood_register_thread(Thread *thread) {
  if (DEBUG) {
    latch(&living_latch);
    thread->older = living.older;
    thread->newer = &living;
    living.older->newer = thread;
    living.older = thread;
    unlatch(&living_latch);
  }
}

void boxwood_forget_thread(Thread *thread) {
  if (DEBUG) {
    latch(&living_latch);
    thread->older->newer = thread->newer;
    thread->newer->older = thread->older;
    unlatch(&living_latch);
  }
}

// A folder has two links, and one more for each folder in it.
static bool owns_every_kernel_thread(void) {
  struct stat tasks;
  return stat("/proc/self/task", &tasks) == 0 &&
         (long)tasks.st_nlink - 2 == PEEK(boxwood_kernel_threads);
}

static bool handles_signals(void) {
  for (int number = 1; number < NSIG; number++) {
    bool is_fault = number == SIGSEGV || number == SIGBUS || number == SIGFPE || number == SIGILL ||
                    number == SIGABRT;
    struct sigaction action;
    if (!is_fault && number != SIGURG && sigaction(number, NULL, &action) == 0 &&
        action.sa_handler != SIG_DFL && action.sa_handler != SIG_IGN) {
      return true;
    }
  }
  return false;
}

static void describe(const Thread *thread) {
  fprintf(stderr, "  \"%s\" (%p) waits for %s", thread->self_cor.name, (const void *)thread,
          thread->cause == NULL ? "a processor" : thread->cause->reason);
  if (thread->cause != NULL && thread->cause->object != NULL) {
    fprintf(stderr, " (%p)", thread->cause->object);
  }
  fputc('\n', stderr);
}

void boxwood_report_deadlock(void) {
  if (!owns_every_kernel_thread() || handles_signals()) {
    return;
  }
  fflush(stdout);
  fprintf(stderr, "Cforall Runtime error (UNIX pid:%ld): Deadlock: every thread is blocked.\n",
          (long)getpid());
  size_t count = 0;
  latch(&living_latch);
  for (Thread *thread = living.newer; thread != &living; thread = thread->newer) {
    // A guest that has nothing to do gives no reason.
    if (thread->away != NULL && thread->cause == NULL) {
      continue;
    }
    count += 1;
    if (count <= MOST_THREADS_NAMED) {
      describe(thread);
    }
  }
  if (count > MOST_THREADS_NAMED) {
    fprintf(stderr, "  and %zu more\n", count - MOST_THREADS_NAMED);
  }
  // The stack in hand is an idle processor's, which explains nothing.
  this_process()->is_abort_traced = true;
  abort();
}

static struct sigaction next_action;

// Any other fault happens again on return, and goes to the handler that this one displaced.
static void explain_fault(int signal, siginfo_t *information, void *context) {
  (void)context;
  Coroutine *stack = __boxwood_running == NULL ? NULL : __boxwood_running->active;
  if (stack != NULL && stack->owns_stack &&
      (uintptr_t)stack->stack - (uintptr_t)information->si_addr <= guard_size(stack->stack_size)) {
    dprintf(STDERR_FILENO,
            "Cforall Runtime error (UNIX pid:%ld): Stack overflow in \"%s\".\n"
            "Give its constructor a larger stack size.\n",
            (long)getpid(), stack->name);
    __boxwood_abort_with_trace();
  }
  sigaction(signal, &next_action, NULL);
  if (information->si_code <= 0) {
    raise(signal);
  }
}

// Leaves alone a handler or a signal stack that the program or a sanitizer has installed.
void *boxwood_watch_for_overflow(void) {
  stack_t signal_stack;
  if (!DEBUG || PEEK(boxwood_sanitized)) {
    return NULL;
  }
  struct sigaction action;
  if (sigaction(SIGSEGV, NULL, &action) == 0 &&
      (action.sa_handler == SIG_DFL || action.sa_handler == this_process()->fault_reporter)) {
    next_action = action;
    action.sa_sigaction = explain_fault;
    action.sa_flags = SA_SIGINFO | SA_ONSTACK;
    sigaction(SIGSEGV, &action, NULL);
  }
  if (sigaltstack(NULL, &signal_stack) != 0 || (signal_stack.ss_flags & SS_DISABLE) == 0) {
    return NULL;
  }
  signal_stack =
      (stack_t){.ss_sp = boxwood_resize(NULL, SIGNAL_STACK_SIZE), .ss_size = SIGNAL_STACK_SIZE};
  sigaltstack(&signal_stack, NULL);
  return signal_stack.ss_sp;
}

void boxwood_stop_watching(void *signal_stack) {
  if (signal_stack != NULL) {
    sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, NULL);
    free(signal_stack);
  }
}
