// A piece of work that another thread may take.
//
// The thread that queues a task owns it, except from the moment that a thief takes it until the
// thief sets `done`. The owner always waits for that, so a task's ancestors outlive it.
#pragma once

#include "../exception.h"
#include "entry.h"

#include <stdbool.h>

struct runner;

struct task {
  child_code *code;
  void *closure;
  const void *group;   // the same for tasks that are awaited together
  struct task *parent; // the one that was running when this one was queued
  struct runner *owner;
  struct region *region; // the owner's innermost with children, at that time
  unsigned depth;        // the number of ancestors
  uint32_t float_modes;  // the spawner's
  uint32_t float_status;
  struct handlers handlers; // the spawner's try statements, which the task only reads
  struct views *views;      // those that it starts with, and then those that it leaves
  struct raise *raise;      // the exception that ended it
  atomic_bool done;
};

// A spawned child, whose group is its region. The copy of the closure follows it.
struct child {
  struct task task;
  struct child *older;
};

// The right half of a loop's range, which is its own group.
struct half {
  struct task task;
  struct loop *loop;
  size_t first;
  size_t end;
  struct views *left; // the views of the iterations before it, once `is_left_done`
  atomic_bool is_left_done;
};

// Only the thread that spawns into a region touches it, except to gather views (gather.c).
struct region {
  struct region *outer; // while it has children
  struct child *newest;
  struct handlers *stack;
  struct raise *raise;   // the first exception of the children that are already gone
  size_t unwindings;     // the stack's count when the region began
  atomic_bool is_locked; // guards the links between its children, and the views of finished ones
};

// A program that is built with ThreadSanitizer links a runtime that is not, and whose atomic
// operations it cannot see. These tell it the order that they make.
void __tsan_release(void *address) __attribute__((weak));
void __tsan_acquire(void *address) __attribute__((weak));

static inline void tell_sanitizer(void (*hook)(void *), const void *address) {
#ifdef __SANITIZE_THREAD__
  hook = NULL;
#endif
  if (hook != NULL) {
    hook((void *)address);
  }
}

// Whoever finds a flag set also sees what its setter left, such as a task's views and exception.
static inline bool is_set(const atomic_bool *flag) {
  bool set = atomic_load(flag);
  if (set) {
    tell_sanitizer(__tsan_acquire, flag);
  }
  return set;
}

static inline void set_flag(atomic_bool *flag, bool value) {
  tell_sanitizer(__tsan_release, flag);
  atomic_store(flag, value);
}

static inline bool try_lock_region(struct region *region) {
  bool locked = !atomic_exchange(&region->is_locked, true);
  if (locked) {
    tell_sanitizer(__tsan_acquire, &region->is_locked);
  }
  return locked;
}

static inline bool descends(const struct task *task, const void *group) {
  while (task != NULL && task->group != group) {
    task = task->parent;
  }
  return task != NULL;
}

// Makes a task a child of the running strand.
void __boxwood_prepare_task(struct runner *self, struct task *task, child_code *code, void *closure,
                            const void *group, struct views *views);

// Never throws. The task may be gone as soon as this has marked it done.
void __boxwood_run_task(struct runner *self, struct task *task);

// Runs code that calls reducers' callbacks, and aborts if one throws: other tasks may still be
// using the stack.
void __boxwood_run_sealed(struct runner *self, int (*body)(void *), void *argument);
struct views *__boxwood_merge_sealed(struct runner *self, struct views *left, struct views *right);

// gather.c: the scheduler's __boxwood_gather_earlier.
struct gathering;
void __boxwood_gather(struct gathering *gathering);
