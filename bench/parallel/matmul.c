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
  cilk_scope {
    cilk_spawn multiply(&first);
    multiply(&second);
  }
}

int main(int count, char **arguments) {
  return run(count, arguments, multiply);
}
