// A piece of work that another thread may take.
//
// The thread that queues a task owns it, except from the moment that a thief takes it until the
// thief sets `done`. The owner always waits for that, so a task's ancestors outlive it.
#pragma once

#include "../exception.h"
#include "entry.h"

#include <stdbool.h>

struct task {
  child_code *code;
  void *closure;
  const void *group;         // the same for tasks that are awaited together
  const struct task *parent; // the one that was running when this one was queued
  unsigned depth;            // the number of ancestors
  struct handlers handlers;  // the spawner's try statements, which the task only reads
  struct views *views;       // those that it starts with, and then those that it leaves
  struct raise *raise;       // the exception that ended it
  atomic_bool done;
};

// What a thread is in the middle of.
struct strand {
  const struct task *task;
  struct region *region; // the innermost with children, within this task and loop iteration
};

extern FAST_THREAD_LOCAL struct strand __boxwood_strand;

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

static inline bool is_done(const struct task *task) {
  bool done = task->done;
  if (done) {
    tell_sanitizer(__tsan_acquire, task);
  }
  return done;
}

// Whether a task queued now would nest so deep that the scheduler's frames would fill the stack.
static inline bool is_too_deep(void) {
  const unsigned deepest = 200;
  return __boxwood_strand.task != NULL && __boxwood_strand.task->depth >= deepest;
}

// Makes a task a child of the running strand.
void __boxwood_prepare_task(struct task *task, child_code *code, void *closure, const void *group,
                            struct views *views);

// Never throws. The task may be gone as soon as this has marked it done.
void __boxwood_run_task(struct task *task);

// Merges views, and aborts if a callback throws: other tasks may still be using the stack.
struct views *__boxwood_merge_sealed(struct views *left, struct views *right);
