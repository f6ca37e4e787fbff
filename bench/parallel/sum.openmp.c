#include "sum.h"

static long sum(const int *items, long count) {
  long total = 0;
#pragma omp parallel for reduction(+ : total)
  for (long index = 0; index < count; index++) {
    total += items[index];
  }
  return total;
}

int main(int count, char **arguments) {
  return run(count, arguments, sum);
}
