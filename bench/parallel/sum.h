// Sums an array that fits in the cache, again and again, so that the loop's own cost shows.
#include "harness.h"

enum {
  ROUNDS = 400
};

EVERY_CALL static long sum(const int *items, long count);

static int run(int count, char **arguments, long (*solve)(const int *, long)) {
  long size = size_from(count, arguments, 2000000);
  int *items = (int *)malloc((size_t)size * sizeof *items);
  unsigned long state = 1;
  for (long index = 0; index < size; index++) {
    items[index] = (int)(next_random(&state) % 1000);
  }
  double start = now();
  long total = 0;
  for (int round = 0; round < ROUNDS; round++) {
    total += solve(items, size);
  }
  report_time(start);
  printf("%ld\n", total);
  free(items);
  return 0;
}
