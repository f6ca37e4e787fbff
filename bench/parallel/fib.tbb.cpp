#include "fib.h"
#include "tbb.h"

#include <tbb/parallel_invoke.h>

static long fib(int n) {
  if (n < 2) {
    return n;
  }
  long first;
  long second;
  tbb::parallel_invoke([&] { first = fib(n - 1); }, [&] { second = fib(n - 2); });
  return first + second;
}

int main(int count, char **arguments) {
  return run(count, arguments, fib);
}
