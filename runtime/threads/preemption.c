// Taking the processor from a thread that has had it for a whole time slice.
//
// Each worker has a timer on its own kernel thread's processor time, so one that sleeps or is in a
// blocking system call is not disturbed. The handler switches threads only if it interrupted
// Cforall code that no C code has called.
#include "poller.h"

#include <ucontext.h>
#include <unistd.h>

enum {
  TICK_SIGNAL = SIGURG, // debuggers pass it on silently, and few programs use it
  RETRY_NANOSECONDS = 100000,
  // A look at a deep stack is slow, so the next comes only after this many times as long.
  REST_AFTER_LOOKING = 10
};

void __tsan_init(void) __attribute__((weak));

// default_preemption(), from library/concurrency/preemption.cfa.
long __boxwood_default_slice(void);

static bool has_started;
static pthread_t main_kernel_thread;

static uintptr_t program_counter(const ucontext_t *context) {
#ifdef __x86_64__
  return (uintptr_t)context->uc_mcontext.gregs[REG_RIP];
#else
  return (uintptr_t)context->uc_mcontext.pc;
#endif
}

// Arranges the next try if the answer is no.
static bool may_preempt(Worker *worker, Thread *self, uintptr_t interrupted) {
  if (!is_cforall_code(interrupted) || self->holds != 0) {
    boxwood_set_ticker(worker, RETRY_NANOSECONDS);
    return false;
  }
  boxwood_catch_up();
  boxwood_poll_if_due(worker);
  if (!boxwood_others_wait(worker) && !boxwood_siblings_have_spare(worker)) {
    return false;
  }
  long start = boxwood_now();
  bool is_free = boxwood_is_free_of_c(self, interrupted);
  long rest = REST_AFTER_LOOKING * (boxwood_now() - start);
  if (!is_free || rest > boxwood_slice_of(worker)) {
    boxwood_set_ticker(worker, rest + RETRY_NANOSECONDS);
  }
  return is_free;
}

static void tick(int signal, siginfo_t *information, void *interrupted) {
  (void)signal;
  (void)information;
  ucontext_t *context = interrupted;
  Thread *self = __boxwood_running;
  Worker *worker = self == NULL ? NULL : self->worker;
  if (worker == NULL || self == &worker->idle || !is_ticking(worker)) {
    return;
  }
  POKE(worker->until_chores, 0);
  if (worker->switches != worker->ticked_switches) {
    worker->ticked_switches = worker->switches;
    return;
  }
  int error = errno;
  if (may_preempt(worker, self, program_counter(context))) {
    // The next thread starts with a whole slice.
    worker->ticked_switches += 1;
    boxwood_preempt(self);
    if (self->worker != worker) {
      // Its processor retired. Returning would install that one's signal stack here.
      sigaltstack(NULL, &context->uc_stack);
    }
  }
  errno = error;
}

static void start_ticker(Worker *worker, pthread_t kernel_thread, pid_t id) {
  // ThreadSanitizer delays signals to points of its own choosing.
  if (boxwood_slice_of(worker) <= 0 || __tsan_init != NULL) {
    return;
  }
  struct sigevent event = {.sigev_notify = SIGEV_THREAD_ID, .sigev_signo = TICK_SIGNAL};
  event._sigev_un._tid = id;
  clockid_t clock;
  if (pthread_getcpuclockid(kernel_thread, &clock) != 0 ||
      timer_create(clock, &event, &worker->ticker) != 0) {
    boxwood_fail("Cannot create the timer for preemption: %s.", strerror(errno));
  }
  static const struct sigaction action = {.sa_sigaction = tick,
                                          .sa_flags = SA_SIGINFO | SA_RESTART | SA_NODEFER};
  sigaction(TICK_SIGNAL, &action, NULL);
  PUBLISH(worker->ticking, true);
  boxwood_set_ticker(worker, boxwood_slice_of(worker));
}

void boxwood_start_ticker(Worker *worker) {
  if (ACQUIRE(has_started)) {
    start_ticker(worker, pthread_self(), gettid());
  }
}

void boxwood_stop_ticker(Worker *worker) {
  if (worker->ticking) {
    POKE(worker->ticking, false);
    timer_delete(worker->ticker);
  }
}

static void remember_main_kernel_thread(void) {
  main_kernel_thread = pthread_self();
}
RUN_FIRST(remember_main_kernel_thread);

void boxwood_preemption_forked(void) {
  remember_main_kernel_thread();
}

static _Unwind_Reason_Code stop_at_once(struct _Unwind_Context *frame, void *unused) {
  (void)frame;
  (void)unused;
  return _URC_NORMAL_STOP;
}

static void start_main_ticker(void) {
  // The unwinder's first use may allocate and bind symbols, which is not for a signal handler.
  _Unwind_Backtrace(stop_at_once, NULL);
  boxwood_default_slice = __boxwood_default_slice();
  // Any kernel thread may load a plug-in, but then there is no code to preempt.
  if (gettid() == getpid()) {
    start_ticker(&boxwood_main_worker, pthread_self(), getpid());
  } else if (this_process()->preemptible.end != 0) {
    start_ticker(&boxwood_main_worker, main_kernel_thread, getpid());
  }
  PUBLISH(has_started, true);
}

void boxwood_start_preemption(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  if (!ACQUIRE(has_started)) {
    pthread_once(&once, start_main_ticker);
  }
}
