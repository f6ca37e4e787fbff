// Runs a task in the context of its spawner, and stops its exception at the edge.
#include "task.h"

#include "process.h"
#include "views.h"

FAST_THREAD_LOCAL struct strand __boxwood_strand;

void __boxwood_prepare_task(struct task *task, child_code *code, void *closure, const void *group,
                            struct views *views) {
  const struct task *parent = __boxwood_strand.task;
  *task = (struct task){.code = code,
                        .closure = closure,
                        .group = group,
                        .parent = parent,
                        .depth = parent == NULL ? 0 : parent->depth + 1,
                        .handlers = *__boxwood_handlers(),
                        .views = views};
}

CALLS_ERASED_CODE static int run_code(void *argument) {
  struct task *task = argument;
  task->code(task->closure);
  return 0;
}

void __boxwood_run_task(struct task *task) {
  struct handlers *handlers = __boxwood_handlers();
  struct handlers own_handlers = *handlers;
  struct strand own_strand = __boxwood_strand;
  struct views *own_views = __boxwood_views;
  *handlers = task->handlers;
  __boxwood_strand = (struct strand){.task = task};
  __boxwood_views = task->views;

  __boxwood_protect(run_code, task, &task->raise);

  if (is_too_deep()) {
    atomic_store_explicit(&__boxwood_room, 1, memory_order_relaxed);
  }
  task->views = __boxwood_views;
  __boxwood_views = own_views;
  __boxwood_strand = own_strand;
  *handlers = own_handlers;
  tell_sanitizer(__tsan_release, task);
  atomic_store(&task->done, true);
}

static int merge_pair(void *argument) {
  struct views **pair = argument;
  pair[0] = __boxwood_merge_views(pair[0], pair[1]);
  return 0;
}

struct views *__boxwood_merge_sealed(struct views *left, struct views *right) {
  if (right == &__boxwood_no_views) {
    return left;
  }
  struct views *pair[] = {left, right};
  struct raise *raise = NULL;
  struct region *region = __boxwood_strand.region;
  __boxwood_strand.region = NULL;
  if (__boxwood_protect(merge_pair, pair, &raise) < 0) {
    __boxwood_give_up("An exception left the reduce callback of a reducer.");
  }
  __boxwood_strand.region = region;
  return pair[0];
}
