#include "sum.h"

void zero(void *view) {
  *(long *)view = 0;
}

void add(void *left, void *right) {
  *(long *)left += *(long *)right;
}

struct tally {
  long cilk_reducer(zero, add) total;
};

static long sum(const int *items, long count) {
  struct tally tally = {0};
  cilk_for (long index = 0; index < count; index++) {
    tally.total += items[index];
  }
  return tally.total;
}

int main(int count, char **arguments) {
  return run(count, arguments, sum);
}
