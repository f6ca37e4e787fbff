// Spawn and sync, for the children that are not simply called.
//
// A queued child comes before the rest of its parent in serial order. So it takes the parent's
// views, the parent goes on with none, and a sync merges them all from the oldest child on.
#include "pool.h"
#include "views.h"

#include <stdlib.h>
#include <string.h>

// The copy of the closure follows it.
struct child {
  struct task task;
  struct child *older;
};

// Only the thread that spawns into a region touches it.
struct region {
  struct region *outer;
  struct child *newest;
  struct raise *raise; // the first exception of the children that are already gone
  size_t unwindings;   // the stack's count when the region began
};

// Keeps the earlier of two exceptions.
static void keep_first(struct raise **earlier, struct raise *later) {
  if (*earlier == NULL) {
    *earlier = later;
  } else {
    __boxwood_release(&later);
  }
}

// Folds each finished child into a finished neighbour, so that a long loop of spawns holds only a
// few records.
static void fold_finished(struct region *region) {
  struct child **link = &region->newest;
  while (*link != NULL && (*link)->older != NULL) {
    struct child *later = *link;
    struct child *earlier = later->older;
    if (is_done(&later->task) && is_done(&earlier->task)) {
      *link = earlier;
      earlier->task.views = __boxwood_merge_sealed(earlier->task.views, later->task.views);
      keep_first(&earlier->task.raise, later->task.raise);
      free(later);
    } else {
      link = &later->older;
    }
  }
}

// Leaves the region without children, and the running strand with their views.
static void finish_children(struct region *region) {
  if (region->newest == NULL) {
    return;
  }
  for (struct child *child = region->newest; child != NULL; child = child->older) {
    if (__boxwood_withdraw(&child->task)) {
      __boxwood_run_task(&child->task);
    } else {
      __boxwood_await(&child->task);
    }
  }
  fold_finished(region);
  struct child *all = region->newest;
  region->newest = NULL;
  __boxwood_views = __boxwood_merge_sealed(all->task.views, __boxwood_views);
  keep_first(&region->raise, all->task.raise);
  free(all);
}

static bool recall_views(void) {
  struct region *region = __boxwood_strand.region;
  while (region != NULL && region->newest == NULL) {
    region = region->outer;
  }
  if (region != NULL) {
    finish_children(region);
  }
  return region != NULL;
}

static struct region *open_region(void) {
  struct region *region = __boxwood_allocate(sizeof *region, _Alignof(struct region));
  *region = (struct region){.outer = __boxwood_strand.region, .unwindings = __boxwood_unwindings()};
  __boxwood_strand.region = region;
  __boxwood_recall_views = recall_views;
  return region;
}

CALLS_ERASED_CODE struct region *__boxwood_queue(struct region *region, child_code *code,
                                                 void *closure, size_t size, size_t alignment) {
  if (!__boxwood_may_offer(region != NULL)) {
    code(closure);
    return region;
  }
  if (region == NULL) {
    region = open_region();
  }
  fold_finished(region);
  size_t offset = (sizeof(struct child) + alignment - 1) & -alignment;
  struct child *child = __boxwood_allocate(offset + size, alignment);
  void *copy = memcpy((char *)child + offset, closure, size);
  __boxwood_prepare_task(&child->task, code, copy, region, __boxwood_views);
  __boxwood_views = &__boxwood_no_views;
  child->older = region->newest;
  region->newest = child;
  __boxwood_offer(&child->task);
  return region;
}

void __boxwood_join(struct region *region) {
  finish_children(region);
  struct raise *raise = region->raise;
  bool unwinding = region->unwindings != __boxwood_unwindings();
  __boxwood_strand.region = region->outer;
  free(region);
  if (raise != NULL && unwinding) {
    __boxwood_supersede(raise);
  } else if (raise != NULL) {
    __boxwood_continue(&raise);
  }
}
