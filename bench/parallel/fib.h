// Fibonacci numbers with no cut-off, so that nearly all the work is spawning.
#include "harness.h"

EVERY_CALL static long fib(int n);

static int run(int count, char **arguments, long (*solve)(int)) {
  int n = (int)size_from(count, arguments, 34);
  // This starts the threads.
  solve(n * 3 / 4);
  double start = now();
  long result = solve(n);
  report_time(start);
  printf("%ld\n", result);
  return 0;
}
