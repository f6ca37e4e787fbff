// Merge sort of random integers. Both the halves and the merge run in parallel.
#include "harness.h"

#include <string.h>

enum {
  // Shorter runs are merged, and sorted, by one strand.
  MERGE_GRAIN = 2048,
  SORT_GRAIN = 32
};

struct span {
  const unsigned *items;
  size_t count;
};

EVERY_CALL static void merge_serially(struct span one, struct span other, unsigned *to) {
  const unsigned *left = one.items;
  const unsigned *right = other.items;
  while (left < one.items + one.count && right < other.items + other.count) {
    *to++ = *right < *left ? *right++ : *left++;
  }
  size_t rest = (size_t)(one.items + one.count - left);
  memcpy(to, left, rest * sizeof *to);
  memcpy(to + rest, right, (size_t)(other.items + other.count - right) * sizeof *to);
}

// The two arrays may be the same.
EVERY_CALL static void insertion_sort(const unsigned *from, size_t count, unsigned *to) {
  for (size_t next = 0; next < count; next++) {
    unsigned item = from[next];
    size_t place = next;
    for (; place > 0 && to[place - 1] > item; place--) {
      to[place] = to[place - 1];
    }
    to[place] = item;
  }
}

// Two merges that together make one: the parts below the longer run's median, and the rest.
struct split {
  struct span low[2];
  struct span high[2];
  size_t middle;
};

static inline struct split split_runs(struct span one, struct span other) {
  struct span longer = one.count < other.count ? other : one;
  struct span shorter = one.count < other.count ? one : other;
  size_t half = longer.count / 2;
  size_t below = 0;
  for (size_t end = shorter.count; below < end;) {
    size_t probe = (below + end) / 2;
    if (shorter.items[probe] < longer.items[half]) {
      below = probe + 1;
    } else {
      end = probe;
    }
  }
  struct split split = {
      {{longer.items, half}, {shorter.items, below}},
      {{longer.items + half, longer.count - half}, {shorter.items + below, shorter.count - below}},
      half + below};
  return split;
}

// Sorts the items, and leaves the result in `items` or, if `moves`, in `spare`.
typedef void sorter(unsigned *items, unsigned *spare, size_t count, int moves);

static int run(int count, char **arguments, sorter *solve) {
  size_t size = (size_t)size_from(count, arguments, 4000000);
  unsigned *items = (unsigned *)malloc(2 * size * sizeof *items);
  unsigned long state = 1;
  for (size_t index = 0; index < 2 * size; index++) {
    items[index] = next_random(&state);
  }
  double start = now();
  solve(items, items + size, size, 0);
  report_time(start);
  unsigned long digest = 0;
  size_t disorder = 0;
  for (size_t index = 0; index < size; index++) {
    digest = digest * 31 + items[index];
    disorder += index > 0 && items[index - 1] > items[index];
  }
  printf("%zu %lu\n", disorder, digest);
  free(items);
  return 0;
}
