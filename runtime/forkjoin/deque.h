// The tasks that one thread offers to the others.
//
// A thread keeps only a few on offer and calls its other children directly, so a deque is touched
// rarely and a lock is enough. The owner works at the newest end, and thieves at the oldest.
#pragma once

#include "task.h"

#include <pthread.h>

enum {
  // A thread starts to queue in a new region only while it offers fewer tasks than this. In a
  // recursion, the number of spawns that are queued grows as its depth to this power.
  ENOUGH_TASKS = 2,
  DEQUE_CAPACITY = 1024,
  CACHE_LINE = 64
};

struct deque {
  _Alignas(CACHE_LINE) pthread_mutex_t lock;
  atomic_size_t count; // written under the lock
  size_t oldest;
  atomic_int *room; // the owner's __boxwood_room, which is kept true to `count`
  struct task *tasks[DEQUE_CAPACITY];
};

// The deque must not be full.
void __boxwood_push(struct deque *deque, struct task *task);

// Removes the task if it is the newest, and tells whether it was.
bool __boxwood_take_back(struct deque *deque, const struct task *task);

// Removes the oldest task, if there is one. With a group, the task must descend from that group.
struct task *__boxwood_steal(struct deque *deque, const void *group);
