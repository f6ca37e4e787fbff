// Multiplies square matrices by halving the longest dimension.
#include "harness.h"

enum {
  LEAF_SIDE = 16
};

// to += left * right, for parts of three matrices whose rows are `stride` apart.
struct product {
  const double *left;
  const double *right;
  double *to;
  size_t rows;
  size_t depth;
  size_t columns;
  size_t stride;
};

static inline int is_leaf(const struct product *part) {
  return part->rows <= LEAF_SIDE && part->depth <= LEAF_SIDE && part->columns <= LEAF_SIDE;
}

EVERY_CALL static void multiply_leaf(const struct product *part) {
  for (size_t row = 0; row < part->rows; row++) {
    for (size_t column = 0; column < part->columns; column++) {
      double sum = 0;
      for (size_t step = 0; step < part->depth; step++) {
        sum += part->left[row * part->stride + step] * part->right[step * part->stride + column];
      }
      part->to[row * part->stride + column] += sum;
    }
  }
}

// Tells whether the halves write to different cells, and so may run in parallel.
static inline int halve(const struct product *whole, struct product *first,
                        struct product *second) {
  *first = *whole;
  *second = *whole;
  if (whole->rows >= whole->depth && whole->rows >= whole->columns) {
    first->rows /= 2;
    second->rows -= first->rows;
    second->left += first->rows * whole->stride;
    second->to += first->rows * whole->stride;
  } else if (whole->columns >= whole->depth) {
    first->columns /= 2;
    second->columns -= first->columns;
    second->right += first->columns;
    second->to += first->columns;
  } else {
    first->depth /= 2;
    second->depth -= first->depth;
    second->left += first->depth;
    second->right += first->depth * whole->stride;
  }
  return first->to != second->to;
}

static int run(int count, char **arguments, void (*solve)(const struct product *)) {
  size_t side = (size_t)size_from(count, arguments, 800);
  size_t cells = side * side;
  double *matrices = (double *)malloc(3 * cells * sizeof *matrices);
  unsigned long state = 1;
  for (size_t index = 0; index < 3 * cells; index++) {
    matrices[index] = next_random(&state) % 10;
  }
  struct product whole = {matrices, matrices + cells, matrices + 2 * cells, side, side, side, side};
  double start = now();
  solve(&whole);
  report_time(start);
  unsigned long digest = 0;
  for (size_t index = 0; index < cells; index++) {
    digest = digest * 31 + (unsigned long)whole.to[index];
  }
  printf("%lu\n", digest);
  free(matrices);
  return 0;
}
