// Starts workers, finds them tasks, and lets them sleep when there are none.
#define _GNU_SOURCE
#include "pool.h"

#include "deque.h"
#include "process.h"

#include <sched.h>
#include <stdint.h>

enum {
  TASKS_FOR_EACH_WORKER = 8,
  // A search and a yield take about a microsecond, and waking a thread some fifty.
  SEARCHES_BEFORE_SLEEP = 200
};

// Never freed, so that thieves can walk the list without a lock. A thread that ends leaves its
// record to the next one that starts.
struct worker {
  struct deque deque;
  struct worker *next;
  atomic_bool taken;
};

// Where threads sleep. A sleeper counts itself and then looks once more, under the lock.
struct bell {
  _Alignas(CACHE_LINE) atomic_uint sleepers;
  pthread_mutex_t lock;
  pthread_cond_t rung;
};

#define SILENT_BELL {0, PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER}

FAST_THREAD_LOCAL atomic_int __boxwood_room = 1;
static FAST_THREAD_LOCAL struct worker *self;

static _Atomic(struct worker *) workers;
static struct bell idle = SILENT_BELL;    // for those with nothing to do
static struct bell waiting = SILENT_BELL; // for those whose task was stolen
static pthread_key_t departure;
static size_t most_offers;

static void ring(struct bell *bell, int (*wake)(pthread_cond_t *)) {
  if (bell->sleepers > 0) {
    pthread_mutex_lock(&bell->lock);
    wake(&bell->rung);
    pthread_mutex_unlock(&bell->lock);
  }
}

// Each thread starts after its own record, which spreads the thieves over the victims.
static struct task *search(const void *group) {
  for (struct worker *victim = self;;) {
    victim = victim->next != NULL ? victim->next : workers;
    if (victim == self) {
      return NULL;
    }
    tell_sanitizer(__tsan_acquire, victim);
    struct task *task = __boxwood_steal(&victim->deque, group);
    if (task != NULL) {
      return task;
    }
  }
}

static bool is_over(const struct task *awaited) {
  return awaited != NULL && is_done(awaited);
}

// Returns null only once the awaited task, if there is one, is done.
static struct task *find_task(const struct task *awaited) {
  const void *group = awaited == NULL ? NULL : awaited->group;
  struct bell *bell = awaited == NULL ? &idle : &waiting;
  struct task *task = NULL;
  for (unsigned round = 1; task == NULL && !is_over(awaited); round++) {
    if (round % SEARCHES_BEFORE_SLEEP != 0) {
      task = search(group);
      if (task == NULL) {
        sched_yield();
      }
      continue;
    }
    pthread_mutex_lock(&bell->lock);
    bell->sleepers += 1;
    task = search(group);
    if (task == NULL && !is_over(awaited)) {
      pthread_cond_wait(&bell->rung, &bell->lock);
    }
    bell->sleepers -= 1;
    pthread_mutex_unlock(&bell->lock);
  }
  return task;
}

void __boxwood_await(const struct task *awaited) {
  for (struct task *task = find_task(awaited); task != NULL; task = find_task(awaited)) {
    __boxwood_run_task(task);
    ring(&waiting, pthread_cond_broadcast);
  }
}

static struct worker *claim_record(void) {
  for (struct worker *worker = workers; worker != NULL; worker = worker->next) {
    if (!atomic_exchange(&worker->taken, true)) {
      tell_sanitizer(__tsan_acquire, worker);
      return worker;
    }
  }
  struct worker *worker = __boxwood_allocate(sizeof *worker, _Alignof(struct worker));
  *worker = (struct worker){.deque.lock = PTHREAD_MUTEX_INITIALIZER, .taken = true};
  tell_sanitizer(__tsan_release, worker);
  do {
    worker->next = workers;
  } while (!atomic_compare_exchange_weak(&workers, &(struct worker *){worker->next}, worker));
  return worker;
}

static void enlist(void) {
  self = claim_record();
  self->deque.room = &__boxwood_room;
  pthread_setspecific(departure, self);
}

static void depart(void *record) {
  self = NULL;
  ((struct worker *)record)->taken = false;
}

static void *work(void *number) {
  __boxwood_worker_number = (unsigned)(uintptr_t)number;
  enlist();
  __boxwood_await(NULL);
  return NULL;
}

// The other threads do not exist in the new process, and may have left any lock held.
static void carry_on_alone(void) {
  idle = (struct bell)SILENT_BELL;
  waiting = (struct bell)SILENT_BELL;
  most_offers = 0;
}

static void start_pool(void) {
  unsigned count = __cilkrts_get_nworkers();
  if (count == 1) {
    return;
  }
  size_t wanted = (size_t)count * TASKS_FOR_EACH_WORKER;
  most_offers = wanted < DEQUE_CAPACITY ? wanted : DEQUE_CAPACITY;
  pthread_attr_t attributes;
  bool ready = pthread_key_create(&departure, depart) == 0 &&
               pthread_atfork(NULL, NULL, carry_on_alone) == 0 &&
               pthread_attr_init(&attributes) == 0 &&
               pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED) == 0 &&
               pthread_attr_setstacksize(&attributes, __boxwood_worker_stack_size()) == 0;
  for (uintptr_t number = 1; ready && number < count; number++) {
    pthread_t thread;
    ready = pthread_create(&thread, &attributes, work, (void *)number) == 0;
  }
  if (!ready) {
    __boxwood_give_up("Cannot start the workers. Lower CILK_NWORKERS or CILK_STACKSIZE.");
  }
  pthread_attr_destroy(&attributes);
}

bool __boxwood_may_offer(bool has_offered) {
  if (is_on_user_thread()) {
    return false;
  }
  if (self == NULL) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (atomic_load_explicit(&__boxwood_room, memory_order_relaxed) == 0) {
      return false;
    }
    pthread_once(&once, start_pool);
    __boxwood_announce_start();
    if (most_offers == 0) {
      __boxwood_room = 0;
      return false;
    }
    if (self == NULL) {
      enlist();
    }
  }
  if (is_too_deep()) {
    // Until the task ends, its spawns need not even ask.
    atomic_store_explicit(&__boxwood_room, 0, memory_order_relaxed);
    return false;
  }
  size_t count = atomic_load_explicit(&self->deque.count, memory_order_relaxed);
  return count < most_offers && (has_offered || count < ENOUGH_TASKS);
}

void __boxwood_offer(struct task *task) {
  __boxwood_push(&self->deque, task);
  ring(&idle, pthread_cond_signal);
  ring(&waiting, pthread_cond_broadcast);
}

bool __boxwood_withdraw(const struct task *task) {
  return __boxwood_take_back(&self->deque, task);
}
