// The life of a worker's kernel thread, and how any kernel thread comes to have a user thread.
#include "scheduler.h"

#include <unistd.h>

static struct {
  int latch;
  int processors; // of all clusters
  int cores;      // 0 until there is a guest
  int carriers;   // that are not to retire
} census = {.processors = 1};

int *boxwood_census_latch(void) {
  return &census.latch;
}

static void adopt(Thread *thread, const char *name, Worker *worker) {
  __boxwood_thread_init(thread, name, NULL, NULL, 0);
  boxwood_stack_adopt(&thread->self_cor);
  thread->worker = worker;
  thread->foreign = worker == NULL;
  thread->running = true;
  if (worker != NULL) {
    worker->current = thread;
  }
  // It may have spawned before a library brought this runtime.
  thread->forks = fork_services() != NULL;
  __boxwood_running = thread;
}

// The kernel thread is ending, and takes its stack along.
static void disown(Thread *thread) {
  boxwood_destroy_specifics(thread);
  __boxwood_running = NULL;
  free(thread->self_cor.extras);
}

static void run_main_idle(Coroutine *stack) {
  struct stack exceptions;
  boxwood_stack_entered(stack, &exceptions);
  boxwood_arrive(&boxwood_main_worker.idle);
  boxwood_serve(&boxwood_main_worker);
}

static pthread_key_t foreign_key;

static void free_foreign(void *thread) {
  disown(thread);
  free(thread);
}

static void make_foreign_key(void) {
  if (pthread_key_create(&foreign_key, free_foreign) != 0) {
    boxwood_fail("Cannot create a key for kernel threads.");
  }
}

static Thread *adopt_foreign(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, make_foreign_key);
  Thread *thread = boxwood_allocate(sizeof *thread);
  pthread_setspecific(foreign_key, thread);
  adopt(thread, "Kernel Thread", NULL);
  return thread;
}

// The runtime starts on first use, so that it works in any global's constructor.
__attribute__((noinline)) Thread *__boxwood_active_thread(void) {
  static Thread main_thread;
  if (__boxwood_running != NULL) {
    return __boxwood_running;
  }
  if (gettid() != getpid() || main_thread.active != NULL) {
    return adopt_foreign();
  }
  adopt(&main_thread, "Main Thread", &boxwood_main_worker);
  boxwood_register_thread(&main_thread);
  boxwood_watch_for_overflow();
  Thread *idle = &boxwood_main_worker.idle;
  __boxwood_thread_init(idle, "Idle", NULL, NULL, 0);
  save_float_status(&idle->float_status);
  boxwood_stack_prepare(&idle->self_cor, run_main_idle);
  return &main_thread;
}

static void *run_worker(void *argument) {
  Worker *worker = argument;
  Scheduler *scheduler = worker->scheduler;
  adopt(&worker->idle, "Idle", worker);
  pthread_sigmask(SIG_SETMASK, &worker->blocked_signals, NULL);
  void *signal_stack = boxwood_watch_for_overflow();
  // Whoever roused it counted it, and its search is about to.
  __atomic_sub_fetch(&scheduler->searching, 1, __ATOMIC_SEQ_CST);
  if (worker->prologue != NULL) {
    worker->prologue(worker->processor);
    worker->prologue = NULL;
  }
  boxwood_start_ticker(worker);
  bool lent_thread_locals = boxwood_serve(worker);
  boxwood_stop_ticker(worker);
  boxwood_close_tally(worker);
  boxwood_stop_watching(signal_stack);
  disown(&worker->idle);
  latch(&scheduler->latch);
  Thread *retirer = worker->retirer;
  worker->employed = false;
  POKE(scheduler->processors, scheduler->processors - 1);
  unlatch(&scheduler->latch);
  if (retirer != NULL) {
    boxwood_wake(retirer);
  }
  __atomic_sub_fetch(&boxwood_awake_workers, 1, __ATOMIC_SEQ_CST);
  // A preempted thread may hold the address of one of this kernel thread's variables.
  while (lent_thread_locals) {
    pause();
  }
  __atomic_sub_fetch(&boxwood_kernel_threads, 1, __ATOMIC_RELAXED);
  return NULL;
}

void boxwood_make_dormant(Worker *worker) {
  worker->dormant = run_worker;
  boxwood_list_asleep(worker);
}

Worker *boxwood_employ(Scheduler *scheduler, struct processor *processor,
                       void (*prologue)(struct processor *)) {
  latch(&scheduler->latch);
  Worker *worker = scheduler->workers;
  while (worker != NULL && worker->employed) {
    worker = worker->next_sibling;
  }
  if (worker == NULL) {
    worker = boxwood_allocate(sizeof *worker);
    worker->scheduler = scheduler;
    worker->next_sibling = scheduler->workers;
    PUBLISH(scheduler->workers, worker);
  }
  worker->employed = true;
  POKE(worker->retiring, false);
  worker->retirer = NULL;
  worker->processor = processor;
  worker->prologue = prologue;
  POKE(scheduler->processors, scheduler->processors + 1);
  unlatch(&scheduler->latch);
  if (scheduler == &boxwood_porters) {
    sigfillset(&worker->blocked_signals);
  } else {
    pthread_sigmask(SIG_BLOCK, NULL, &worker->blocked_signals);
  }
  boxwood_make_dormant(worker);
  return worker;
}

static void retire_carrier(void) {
  latch(&boxwood_carriers.latch);
  Worker *worker = boxwood_carriers.workers;
  while (PEEK(worker->retiring)) {
    worker = worker->next_sibling;
  }
  __atomic_store_n(&worker->retiring, true, __ATOMIC_SEQ_CST);
  unlatch(&boxwood_carriers.latch);
  boxwood_rouse(&boxwood_carriers, worker);
}

void boxwood_fit_carriers(int more_processors, unsigned cores) {
  latch(&census.latch);
  census.processors += more_processors;
  census.cores = cores != 0 ? (int)cores : census.cores;
  int wanted = census.cores > census.processors ? census.cores - census.processors : 0;
  for (; census.carriers < wanted; census.carriers++) {
    boxwood_employ(&boxwood_carriers, NULL, NULL);
  }
  for (; census.carriers > wanted; census.carriers--) {
    retire_carrier();
  }
  unlatch(&census.latch);
  if (PEEK(boxwood_carriers.inbox.stealable) > 0) {
    boxwood_rouse_for_guest();
  }
}
