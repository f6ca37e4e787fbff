// Parallel loops. A thread offers the right half of its range and runs the left, so iterations run
// in order and share their views unless a half is stolen.
#include "pool.h"
#include "process.h"
#include "views.h"

enum {
  GRAINS_FOR_EACH_WORKER = 8,
  LARGEST_DEFAULT_GRAIN = 2048
};

struct loop {
  loop_code *code;
  void *closure;
  size_t grain;
};

struct half {
  struct task task;
  const struct loop *loop;
  size_t first;
  size_t end;
};

static void run_range(const struct loop *loop, size_t first, size_t end);

static void run_half(void *closure) {
  struct half *half = closure;
  run_range(half->loop, half->first, half->end);
}

// Waits for a stolen half, and takes its views.
static void collect(struct half *half) {
  __boxwood_await(&half->task);
  __boxwood_views = __boxwood_merge_sealed(__boxwood_views, half->task.views);
}

// An exception is leaving the left half, and so comes before any from the right.
static void abandon(struct half **offered) {
  struct half *half = *offered;
  if (half != NULL && !__boxwood_withdraw(&half->task)) {
    collect(half);
    __boxwood_release(&half->task.raise);
  }
}

// Runs the iterations before the middle. Tells whether a thief has run the rest.
static bool share(const struct loop *loop, size_t first, size_t middle, size_t end) {
  struct half right = {.loop = loop, .first = middle, .end = end};
  __boxwood_prepare_task(&right.task, run_half, &right, &right, &__boxwood_no_views);
  __boxwood_offer(&right.task);
  struct half *offered __attribute__((cleanup(abandon), unused)) = &right;
  run_range(loop, first, middle);
  offered = NULL;
  if (__boxwood_withdraw(&right.task)) {
    return false;
  }
  collect(&right);
  if (right.task.raise != NULL) {
    __boxwood_continue(&right.task.raise);
  }
  return true;
}

CALLS_ERASED_CODE static void run_range(const struct loop *loop, size_t first, size_t end) {
  while (end - first > loop->grain) {
    size_t next = first + loop->grain;
    if (__boxwood_may_offer(false)) {
      size_t grains = (end - first - 1) / loop->grain + 1;
      next = first + grains / 2 * loop->grain;
      if (share(loop, first, next, end)) {
        return;
      }
    } else {
      loop->code(loop->closure, first, next);
    }
    first = next;
  }
  loop->code(loop->closure, first, end);
}

static size_t default_grain(size_t count) {
  size_t grain = count / (GRAINS_FOR_EACH_WORKER * (size_t)__cilkrts_get_nworkers());
  if (grain > LARGEST_DEFAULT_GRAIN) {
    return LARGEST_DEFAULT_GRAIN;
  }
  return grain == 0 ? 1 : grain;
}

static void restore_region(struct region **region) {
  __boxwood_strand.region = *region;
}

CALLS_ERASED_CODE void __boxwood_loop(loop_code *code, void *closure, size_t count, size_t grain) {
  if (count == 0) {
    return;
  }
  if (is_on_user_thread()) {
    code(closure, 0, count);
    return;
  }
  struct loop loop = {code, closure, grain != 0 ? grain : default_grain(count)};
  // The halves will lie above the children of enclosing regions, which are out of reach till then.
  struct region *outer __attribute__((cleanup(restore_region), unused)) = __boxwood_strand.region;
  __boxwood_strand.region = NULL;
  run_range(&loop, 0, count);
}
