// Deadlines. They wait in a heap, which a kernel thread serves from the first one on, so that they
// are met however busy the processors are.
#include "kernel.h"

#include <sys/prctl.h>

enum {
  SLACK_NANOSECONDS = 1000,
  SHORTEST_BACK_OFF = 16000,
  BACK_OFF_DOUBLINGS = 6
};

// It lives on the stack of the thread that waits.
typedef struct {
  long deadline;
  size_t position; // counted from 1; 0 once it has left the heap
  Thread *thread;
  void **winner;
  void *tag;
} Timer;

static struct {
  int latch;
  int version; // changes when the server must wake sooner than it planned to
  long planned;
  bool served;
  size_t count;
  size_t capacity;
  Timer **heap;
} timers;

static void place(Timer *timer, size_t position) {
  timers.heap[position] = timer;
  timer->position = position;
}

// Puts the timer where it belongs, starting from a hole.
static void settle(Timer *timer, size_t hole) {
  Timer **heap = timers.heap;
  for (; hole > 1 && heap[hole / 2]->deadline > timer->deadline; hole /= 2) {
    place(heap[hole / 2], hole);
  }
  for (size_t child = 2 * hole; child <= timers.count; child = 2 * hole) {
    child += child < timers.count && heap[child + 1]->deadline < heap[child]->deadline;
    if (heap[child]->deadline >= timer->deadline) {
      break;
    }
    place(heap[child], hole);
    hole = child;
  }
  place(timer, hole);
}

static void remove_timer(Timer *timer) {
  Timer *last = timers.heap[timers.count];
  timers.count -= 1;
  if (last != timer) {
    settle(last, timer->position);
  }
  timer->position = 0;
}

static void *serve_timers(void *unused) {
  prctl(PR_SET_TIMERSLACK, SLACK_NANOSECONDS);
  for (;;) {
    latch(&timers.latch);
    Timer *first = timers.count == 0 ? NULL : timers.heap[1];
    if (first != NULL && first->deadline <= boxwood_now()) {
      remove_timer(first);
      Thread *thread = win(first->winner, first->tag) ? first->thread : NULL;
      unlatch(&timers.latch);
      if (thread != NULL) {
        boxwood_wake(thread);
      }
      count_outstanding(-1);
      continue;
    }
    int version = timers.version;
    long planned = first == NULL ? -1 : first->deadline;
    timers.planned = planned;
    unlatch(&timers.latch);
    boxwood_futex_wait(&timers.version, version, planned);
  }
  return unused;
}

static void start_server(void) {
  if (!PEEK(timers.served) && !__atomic_exchange_n(&timers.served, true, __ATOMIC_RELAXED)) {
    boxwood_start_kernel_thread(serve_timers, NULL);
  }
}

int *boxwood_timers_latch(void) {
  return &timers.latch;
}

void boxwood_timers_forked(void) {
  timers.served = false;
}

void boxwood_resume_timers(void) {
  latch(&timers.latch);
  bool any = timers.count > 0;
  unlatch(&timers.latch);
  if (any) {
    start_server();
  }
}

static void add_timer(Timer *timer) {
  start_server();
  count_outstanding(1);
  latch(&timers.latch);
  timers.count += 1;
  if (timers.count >= timers.capacity) {
    timers.capacity = 2 * timers.capacity + 16;
    timers.heap = boxwood_resize(timers.heap, timers.capacity * sizeof *timers.heap);
  }
  settle(timer, timers.count);
  bool is_sooner = timers.planned < 0 || timer->deadline < timers.planned;
  if (is_sooner) {
    timers.planned = timer->deadline;
    POKE(timers.version, (int)(timers.version + 1u));
  }
  unlatch(&timers.latch);
  if (is_sooner) {
    boxwood_futex_wake(&timers.version);
  }
}

void boxwood_block_until(Thread *self, long deadline, void **winner, void *tag,
                         const char *reason) {
  Timer timer = {.deadline = deadline, .thread = self, .winner = winner, .tag = tag};
  add_timer(&timer);
  boxwood_block(self, reason, NULL);
  latch(&timers.latch);
  if (timer.position != 0) {
    remove_timer(&timer);
    count_outstanding(-1);
  }
  unlatch(&timers.latch);
}

void __boxwood_sleep(long nanoseconds) {
  void *winner = NULL;
  boxwood_block_until(current_thread(), boxwood_deadline(nanoseconds), &winner, &winner, "a timer");
}

void boxwood_back_off(unsigned *attempts) {
  __boxwood_sleep((long)SHORTEST_BACK_OFF << *attempts);
  *attempts += *attempts < BACK_OFF_DOUBLINGS;
}
