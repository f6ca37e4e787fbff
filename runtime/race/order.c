// Stands in for the scheduler: runs every child at once, and records the logical order. Each
// continuation and iteration gets new views, as if stolen, so that a reducer's users never meet.
#include "order.h"

#include "../abi.h"
#include "../forkjoin/process.h"
#include "../forkjoin/views.h"
#include "shadow.h"

#include <stdlib.h>
#include <string.h>

struct range {
  uint32_t first;
  uint32_t end;
};

struct region {
  struct region *outer;
  size_t base;         // the ranges below this are those of enclosing regions
  struct views *views; // what the children have left
};

// A child that is running.
struct visit {
  struct region *region;
  struct region *innermost;
  uint32_t parent;
  char *stack; // the child's frames lie below this
};

FAST_THREAD_LOCAL atomic_int __boxwood_room = 1;
uint32_t __boxwood_race_child = 1;
_Thread_local bool __boxwood_race_checking;
_Thread_local bool __boxwood_race_main_thread;

static uint32_t next_child = 2;
static struct range *ranges;
static size_t range_count;
static size_t range_capacity;
static struct region *innermost;

bool __boxwood_race_is_parallel(uint32_t child) {
  size_t low = 0;
  size_t high = range_count;
  while (low < high) {
    size_t middle = low + (high - low) / 2;
    if (child < ranges[middle].first) {
      high = middle;
    } else if (child >= ranges[middle].end) {
      low = middle + 1;
    } else {
      return true;
    }
  }
  return false;
}

static void push_range(const struct region *region, struct range range) {
  if (range_count > region->base && ranges[range_count - 1].end == range.first) {
    ranges[range_count - 1].end = range.end;
    return;
  }
  if (range_count == range_capacity) {
    range_capacity = 2 * range_capacity + 1;
    ranges = __real_realloc(ranges, range_capacity * sizeof *ranges);
    if (ranges == NULL) {
      __boxwood_give_up("The race checker is out of memory.");
    }
  }
  ranges[range_count++] = range;
}

// A real run merges views only once both strands are over, so the callbacks are not checked.
static struct views *merge_unchecked(struct views *left, struct views *right) {
  __boxwood_race_checking = false;
  struct views *merged = __boxwood_merge_views(left, right);
  __boxwood_race_checking = true;
  return merged;
}

static void take_views(struct region *region) {
  __boxwood_views = merge_unchecked(region->views, __boxwood_views);
  region->views = &__boxwood_no_views;
}

static bool recall_views(void) {
  struct region *region = innermost;
  while (region != NULL && region->views == &__boxwood_no_views) {
    region = region->outer;
  }
  if (region != NULL) {
    take_views(region);
  }
  return region != NULL;
}

static struct region *open_region(void) {
  __boxwood_announce_start();
  __boxwood_recall_views = recall_views;
  struct region *region = __boxwood_allocate(sizeof *region, _Alignof(struct region));
  *region = (struct region){innermost, range_count, &__boxwood_no_views};
  innermost = region;
  return region;
}

void __boxwood_join(struct region *region) {
  take_views(region);
  range_count = region->base;
  innermost = region->outer;
  free(region);
}

static void join_if_open(struct region **region) {
  if (*region != NULL) {
    __boxwood_join(*region);
  }
}

static struct visit begin_child(struct region *region, char *stack) {
  if (next_child == UINT32_MAX) {
    __boxwood_give_up("The race checker cannot follow more than 4 billion spawns and iterations.");
  }
  struct visit visit = {region, innermost, __boxwood_race_child, stack};
  __boxwood_race_child = next_child++;
  innermost = NULL;
  return visit;
}

static void end_child(struct visit *visit) {
  struct region *region = visit->region;
  region->views = merge_unchecked(region->views, __boxwood_views);
  __boxwood_views = &__boxwood_no_views;
  push_range(region, (struct range){__boxwood_race_child, next_child});
  __boxwood_race_child = visit->parent;
  innermost = visit->innermost;
  __boxwood_race_forget_stack(visit->stack);
}

// The child gets a copy of the closure on its own stack, since the parent will reuse the original.
CALLS_ERASED_CODE __attribute__((noinline)) static void
run_child(struct region *region, child_code *code, void *closure, size_t size, size_t alignment) {
  struct visit visit __attribute__((cleanup(end_child), unused)) =
      begin_child(region, __builtin_frame_address(0));
  char space[size + alignment];
  code(__real_memcpy(space + (-(uintptr_t)space & (alignment - 1)), closure, size));
}

CALLS_ERASED_CODE struct region *__boxwood_queue(struct region *region, child_code *code,
                                                 void *closure, size_t size, size_t alignment) {
  if (!__boxwood_race_checking || is_on_user_thread()) {
    code(closure);
    return region;
  }
  // If the child throws, the caller never learns of a new region.
  struct region *unknown __attribute__((cleanup(join_if_open))) = NULL;
  if (region == NULL) {
    region = unknown = open_region();
  }
  run_child(region, code, closure, size, alignment);
  unknown = NULL;
  return region;
}

// Any two iterations are parallel, whatever the grain.
CALLS_ERASED_CODE void __boxwood_loop(loop_code *code, void *closure, size_t count, size_t grain) {
  (void)grain;
  if (count == 0) {
    return;
  }
  if (!__boxwood_race_checking || is_on_user_thread()) {
    code(closure, 0, count);
    return;
  }
  struct region *region __attribute__((cleanup(join_if_open))) = open_region();
  for (size_t index = 0; index < count; index++) {
    struct visit visit __attribute__((cleanup(end_child), unused)) =
        begin_child(region, __builtin_frame_address(0));
    code(closure, index, index + 1);
  }
}
