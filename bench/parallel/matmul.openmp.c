#include "matmul.h"

static void multiply(const struct product *whole) {
  if (is_leaf(whole)) {
    multiply_leaf(whole);
    return;
  }
  struct product first;
  struct product second;
  if (!halve(whole, &first, &second)) {
    multiply(&first);
    multiply(&second);
    return;
  }
#pragma omp task
  multiply(&first);
  multiply(&second);
#pragma omp taskwait
}

static void solve(const struct product *whole) {
#pragma omp parallel
#pragma omp single
  multiply(whole);
}

int main(int count, char **arguments) {
  return run(count, arguments, solve);
}
