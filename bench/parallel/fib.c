#include "fib.h"

static long fib(int n) {
  HAS_EFFECT();
  if (n < 2) {
    return n;
  }
  long first = cilk_spawn fib(n - 1);
  long second = fib(n - 2);
  cilk_sync;
  return first + second;
}

int main(int count, char **arguments) {
  return run(count, arguments, fib);
}
