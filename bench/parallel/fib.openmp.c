#include "fib.h"

static long fib(int n) {
  if (n < 2) {
    return n;
  }
  long first;
#pragma omp task shared(first)
  first = fib(n - 1);
  long second = fib(n - 2);
#pragma omp taskwait
  return first + second;
}

static long solve(int n) {
  long result;
#pragma omp parallel
#pragma omp single
  result = fib(n);
  return result;
}

int main(int count, char **arguments) {
  return run(count, arguments, solve);
}
