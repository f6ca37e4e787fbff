// The epoll instance: registering descriptors with it, and delivering its events.
#include "poller.h"

#include <netinet/in.h>
#include <sys/eventfd.h>
#include <sys/socket.h>
#include <unistd.h>

enum {
  DOORBELL = -1, // as an event's descriptor
  BUSY_POLL_NANOSECONDS = 200000,
  SWEEP_NANOSECONDS = 250000000,
  FREQUENT_WAITS = 4000, // between two sweeps
  AUDITS_FOR_TRUST = 4,
  // One period in which to trust, and two more in which to sweep up after it.
  TRUSTING = 3
};

static struct {
  int latch; // guards making the instance
  int instance;
  bool is_attended; // a worker sleeps in the loop
  bool porters_poll;
  long next_poll;
  long next_sweep;
  int trust;
  _Alignas(64) unsigned waits; // since the last sweep, roughly
} loop = {.instance = -1};

// The store of the instance publishes the doorbell too.
static int instance(void) {
  int file = __atomic_load_n(&loop.instance, __ATOMIC_SEQ_CST);
  boxwood_tell_acquire(&boxwood_doorbell);
  return file;
}

static bool polls(const Scheduler *scheduler) {
  return scheduler != &boxwood_porters || __atomic_load_n(&loop.porters_poll, __ATOMIC_SEQ_CST);
}

// A searcher either goes to sleep, and so to the loop, or comes here when it has found a thread.
void boxwood_keep_polling(void) {
  if (instance() < 0 || __atomic_load_n(&loop.is_attended, __ATOMIC_SEQ_CST)) {
    return;
  }
  for (Scheduler *each = &boxwood_main_scheduler; each != NULL; each = next_scheduler(each)) {
    if (polls(each) && (is_searched(each) || (has_sleeper(each) && boxwood_rouse(each, NULL)))) {
      return;
    }
  }
}

void boxwood_let_porters_poll(void) {
  if (!__atomic_exchange_n(&loop.porters_poll, true, __ATOMIC_SEQ_CST)) {
    boxwood_keep_polling();
  }
}

// Called with the latch. The doorbell is level-triggered, so a busy worker's look cannot use it up.
static int open_instance(void) {
  int made = epoll_create1(EPOLL_CLOEXEC);
  int doorbell = made < 0 ? -1 : eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
  struct epoll_event event = {.events = EPOLLIN, .data.fd = DOORBELL};
  if (doorbell < 0 || epoll_ctl(made, EPOLL_CTL_ADD, doorbell, &event) != 0) {
    int error = errno;
    close(doorbell);
    close(made);
    return error;
  }
  POKE(boxwood_doorbell, doorbell);
  boxwood_tell_release(&boxwood_doorbell);
  __atomic_store_n(&loop.instance, made, __ATOMIC_SEQ_CST);
  return 0;
}

static int start_loop(void) {
  latch(&loop.latch);
  int error = loop.instance < 0 ? open_instance() : 0;
  unlatch(&loop.latch);
  boxwood_keep_polling();
  return error;
}

static int control(Descriptor *descriptor, int file, int operation) {
  struct epoll_event event = {.events = EPOLLET, .data.fd = file};
  event.events |= descriptor->sides[READING].is_wanted ? EPOLLIN | EPOLLRDHUP : 0;
  event.events |= descriptor->sides[WRITING].is_wanted ? EPOLLOUT : 0;
  return epoll_ctl(instance(), operation, file, &event) == 0 ? 0 : errno;
}

static bool is_tcp(int file) {
  int protocol = 0;
  getsockopt(file, SOL_SOCKET, SO_PROTOCOL, &protocol, &(socklen_t){sizeof protocol});
  return protocol == IPPROTO_TCP;
}

int boxwood_register(Descriptor *descriptor, int file, enum direction direction, Waiter **stale) {
  *stale = NULL;
  int error = instance() < 0 ? start_loop() : 0;
  if (error != 0) {
    return error;
  }
  if (is_registered(descriptor)) {
    descriptor->sides[direction].is_wanted = true;
    error = control(descriptor, file, EPOLL_CTL_MOD);
    if (error == 0) {
      uint8_t audits = PEEK(descriptor->audits);
      if (audits == AUDITS_FOR_TRUST - 1) {
        POKE(descriptor->is_tcp, is_tcp(file));
      }
      PUBLISH(descriptor->audits, audits + (audits < AUDITS_FOR_TRUST));
      return 0;
    }
    *stale = boxwood_unregister(descriptor);
    for (Waiter *waiter = *stale; waiter != NULL; waiter = waiter->next) {
      waiter->refused = waiter->data == NULL;
    }
  }
  descriptor->sides[direction].is_wanted = true;
  error = control(descriptor, file, EPOLL_CTL_ADD);
  error = error == EEXIST ? control(descriptor, file, EPOLL_CTL_MOD) : error;
  descriptor->sides[direction].is_wanted = error == 0;
  return error;
}

// The last audit publishes `is_tcp`.
bool boxwood_is_trusted(Descriptor *descriptor) {
  return PEEK(loop.trust) == TRUSTING && ACQUIRE(descriptor->audits) == AUDITS_FOR_TRUST;
}

void boxwood_count_wait(void) {
  unsigned waits = PEEK(loop.waits);
  if (waits < FREQUENT_WAITS) {
    POKE(loop.waits, waits + 1);
  }
}

static void sweep_descriptor(Descriptor *descriptor) {
  for (enum direction direction = READING; direction <= WRITING; direction++) {
    Side *side = &descriptor->sides[direction];
    if (PEEK(side->unaudited) == 0) {
      continue;
    }
    Waiter *chain = NULL;
    latch(&descriptor->latch);
    if (side->unaudited == 1) {
      POKE(side->unaudited, 2);
    } else if (side->unaudited == 2) {
      if (PEEK(descriptor->audits) == AUDITS_FOR_TRUST) {
        POKE(descriptor->audits, AUDITS_FOR_TRUST - 1);
      }
      chain = boxwood_signal_side(side, NULL);
    }
    unlatch(&descriptor->latch);
    wake_waiters(chain);
  }
}

static void sweep_if_due(long now) {
  long due = PEEK(loop.next_sweep);
  if (now < due || !__atomic_compare_exchange_n(&loop.next_sweep, &due, now + SWEEP_NANOSECONDS,
                                                false, __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
    return;
  }
  int before = PEEK(loop.trust);
  bool is_busy = PEEK(loop.waits) >= FREQUENT_WAITS && now - due < SWEEP_NANOSECONDS;
  POKE(loop.waits, 0);
  __atomic_store_n(&loop.trust, is_busy ? TRUSTING : before - (before > 0), __ATOMIC_SEQ_CST);
  if (before > 0) {
    boxwood_visit_descriptors(sweep_descriptor);
  } else if (is_busy) {
    // A worker may be in the loop without a limit.
    eventfd_write(PEEK(boxwood_doorbell), 1);
  }
}

static int fetch(Worker *self, int milliseconds) {
  int count = epoll_wait(instance(), self->events, EVENTS_AT_ONCE, milliseconds);
  if (count < 0 && errno != EINTR) {
    boxwood_fail("The program has closed the descriptor of the runtime's event loop.");
  }
  return count;
}

static void deliver(const struct epoll_event *event) {
  Descriptor *descriptor = boxwood_descriptor(event->data.fd);
  uint32_t happened = event->events;
  Waiter *chain = NULL;
  latch(&descriptor->latch);
  if ((happened & (EPOLLERR | EPOLLHUP | EPOLLRDHUP)) != 0) {
    POKE(descriptor->has_ended, true);
  }
  if ((happened & (EPOLLOUT | EPOLLERR | EPOLLHUP)) != 0) {
    chain = boxwood_signal_side(&descriptor->sides[WRITING], chain);
  }
  if ((happened & ~(uint32_t)EPOLLOUT) != 0) {
    chain = boxwood_signal_side(&descriptor->sides[READING], chain);
  }
  unlatch(&descriptor->latch);
  wake_waiters(chain);
}

static void dispatch(Worker *self, int count) {
  for (int index = 0; index < count; index++) {
    if (self->events[index].data.fd != DOORBELL) {
      deliver(&self->events[index]);
    }
  }
  long now = boxwood_now();
  POKE(loop.next_poll, count == EVENTS_AT_ONCE ? now : now + BUSY_POLL_NANOSECONDS);
  boxwood_postpone_tick(self, now);
  sweep_if_due(now);
}

void boxwood_poll(Worker *self) {
  if (instance() >= 0 && polls(self->scheduler)) {
    int error = errno;
    dispatch(self, fetch(self, 0));
    errno = error;
  }
}

void boxwood_poll_if_due(Worker *self) {
  if (instance() < 0) {
    return;
  }
  long now = boxwood_now();
  boxwood_postpone_tick(self, now);
  if (!PEEK(loop.is_attended) && now >= PEEK(loop.next_poll)) {
    boxwood_poll(self);
  }
}

bool boxwood_sleep_polling(Worker *self, long limit) {
  if (instance() < 0 || !polls(self->scheduler) ||
      __atomic_exchange_n(&loop.is_attended, true, __ATOMIC_SEQ_CST)) {
    return false;
  }
  if (limit < 0 && __atomic_load_n(&loop.trust, __ATOMIC_SEQ_CST) > 0) {
    limit = SWEEP_NANOSECONDS;
  }
  int count = 0;
  __atomic_store_n(&self->polling, true, __ATOMIC_SEQ_CST);
  if (!__atomic_load_n(&self->awake, __ATOMIC_SEQ_CST)) {
    count = fetch(self, limit < 0 ? -1 : (int)(limit / NANOSECONDS_PER_MILLISECOND));
  }
  __atomic_store_n(&self->polling, false, __ATOMIC_SEQ_CST);
  for (int index = 0; index < count; index++) {
    if (self->events[index].data.fd == DOORBELL) {
      eventfd_read(PEEK(boxwood_doorbell), &(eventfd_t){0});
    }
  }
  __atomic_store_n(&loop.is_attended, false, __ATOMIC_SEQ_CST);
  if (count > 0 || PEEK(loop.trust) > 0) {
    boxwood_rouse(self->scheduler, self);
    dispatch(self, count);
  }
  return true;
}

void boxwood_poller_forked(void) {
  loop.latch = 0;
  loop.is_attended = false;
  loop.trust = 0;
  if (loop.instance >= 0) {
    close(loop.instance);
    close(boxwood_doorbell);
    loop.instance = -1;
  }
  boxwood_descriptors_forked();
}
