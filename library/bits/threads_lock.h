// The lock under every lock type. It is apart from threads.h because <fstream.hfa> needs it.
#pragma once

// Blocked threads, oldest first. All zeros is an empty queue.
struct waiters$ {
  struct waiter$ *first;
  struct waiter$ *last;
};

// All zeros is a free lock. It fits in a pthread_mutex_t, whose initializers write only `reserved`.
struct lock$ {
  int latch;
  unsigned depth;
  struct thread$ *owner;
  int reserved;
  struct waiters$ waiters;
};

// These take a recursive lock without linking the thread runtime. Without that they only count.
void __boxwood_weak_lock(struct lock$ *lock);
_Bool __boxwood_weak_try_lock(struct lock$ *lock);
void __boxwood_weak_unlock(struct lock$ *lock);
