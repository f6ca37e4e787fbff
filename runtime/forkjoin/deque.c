#include "deque.h"

static struct task **slot(struct deque *deque, size_t position) {
  return &deque->tasks[(deque->oldest + position) % DEQUE_CAPACITY];
}

static void set_count(struct deque *deque, size_t count) {
  // Sequentially consistent: either a thread that is going to sleep sees the new task, or the owner
  // sees the sleeper.
  atomic_store(&deque->count, count);
  atomic_store_explicit(deque->room, count < ENOUGH_TASKS, memory_order_relaxed);
}

void __boxwood_push(struct deque *deque, struct task *task) {
  pthread_mutex_lock(&deque->lock);
  size_t count = deque->count;
  *slot(deque, count) = task;
  set_count(deque, count + 1);
  pthread_mutex_unlock(&deque->lock);
}

bool __boxwood_take_back(struct deque *deque, const struct task *task) {
  pthread_mutex_lock(&deque->lock);
  size_t count = deque->count;
  bool found = count > 0 && *slot(deque, count - 1) == task;
  if (found) {
    set_count(deque, count - 1);
  }
  pthread_mutex_unlock(&deque->lock);
  return found;
}

static bool descends(const struct task *task, const void *group) {
  while (task != NULL && task->group != group) {
    task = task->parent;
  }
  return task != NULL;
}

struct task *__boxwood_steal(struct deque *deque, const void *group) {
  if (deque->count == 0) {
    return NULL;
  }
  pthread_mutex_lock(&deque->lock);
  size_t count = deque->count;
  struct task *task = NULL;
  if (count > 0 && (group == NULL || descends(*slot(deque, 0), group))) {
    task = *slot(deque, 0);
    deque->oldest += 1;
    set_count(deque, count - 1);
  }
  pthread_mutex_unlock(&deque->lock);
  return task;
}
