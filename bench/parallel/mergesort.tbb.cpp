#include "mergesort.h"
#include "tbb.h"

#include <tbb/parallel_invoke.h>

static void merge(struct span one, struct span other, unsigned *to) {
  if (one.count + other.count <= MERGE_GRAIN) {
    merge_serially(one, other, to);
    return;
  }
  struct split split = split_runs(one, other);
  tbb::parallel_invoke([&] { merge(split.low[0], split.low[1], to); },
                       [&] { merge(split.high[0], split.high[1], to + split.middle); });
}

static void sort(unsigned *items, unsigned *spare, size_t count, int moves) {
  if (count <= SORT_GRAIN) {
    insertion_sort(items, count, moves ? spare : items);
    return;
  }
  size_t half = count / 2;
  tbb::parallel_invoke([&] { sort(items, spare, half, !moves); },
                       [&] { sort(items + half, spare + half, count - half, !moves); });
  struct span low = {moves ? items : spare, half};
  struct span high = {low.items + half, count - half};
  merge(low, high, moves ? spare : items);
}

int main(int count, char **arguments) {
  return run(count, arguments, sort);
}
