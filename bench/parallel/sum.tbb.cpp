#include "sum.h"
#include "tbb.h"

#include <functional>
#include <tbb/blocked_range.h>
#include <tbb/parallel_reduce.h>

static long sum(const int *items, long count) {
  auto add_range = [=](const tbb::blocked_range<long> &range, long total) {
    for (long index = range.begin(); index < range.end(); index++) {
      total += items[index];
    }
    return total;
  };
  return tbb::parallel_reduce(tbb::blocked_range<long>(0, count), 0L, add_range, std::plus<>());
}

int main(int count, char **arguments) {
  return run(count, arguments, sum);
}
