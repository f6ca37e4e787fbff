// Ten million spawns in one region, and deep recursion, take little memory.
#include <stdio.h>
#include <sys/resource.h>

// A sanitizer's own memory and frames would swamp what is measured.
#ifdef SANITIZED
enum {
  SPAWNS = 100000,
  DEPTH = 3000,
  MOST_KIBIBYTES = 1 << 30
};
#else
enum {
  SPAWNS = 10000000,
  DEPTH = 20000,
  MOST_KIBIBYTES = 64 << 10
};
#endif

void zero(void *view) {
  *(long *)view = 0;
}

void add(void *left, void *right) {
  *(long *)left += *(long *)right;
}

static long cilk_reducer(zero, add) total;

static void count(void) {
  total += 1;
}

static long through_children(int depth) {
  if (depth == 0) {
    return 0;
  }
  long below = cilk_spawn through_children(depth - 1);
  cilk_sync;
  return below + 1;
}

static void through_continuations(int depth) {
  if (depth > 0) {
    cilk_spawn count();
    through_continuations(depth - 1);
  }
}

static long peak(void) {
  struct rusage usage;
  getrusage(RUSAGE_SELF, &usage);
  return usage.ru_maxrss;
}

int main(void) {
  long before = peak();
  for (int index = 0; index < SPAWNS; index++) {
    cilk_spawn count();
  }
  cilk_sync;
  printf("%d\n", total == SPAWNS);
  printf("%d\n", through_children(DEPTH) == DEPTH);
  through_continuations(DEPTH);
  printf("%d\n", total == SPAWNS + DEPTH);
  printf("%d\n", peak() - before < MOST_KIBIBYTES);
}
