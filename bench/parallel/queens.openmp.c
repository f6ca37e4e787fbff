#include "queens.h"

static long queens(int size, int row, const struct board *board) {
  if (row == size) {
    return 1;
  }
  struct board next[LARGEST_BOARD];
  long counts[LARGEST_BOARD] = {0};
  for (int column = 0; column < size; column++) {
    if (is_safe(board, row, column)) {
      next[column] = *board;
      next[column].columns[row] = (char)column;
#pragma omp task shared(counts, next)
      counts[column] = queens(size, row + 1, &next[column]);
    }
  }
#pragma omp taskwait
  return total_of(counts, size);
}

static long solve(int size, int row, const struct board *board) {
  long result;
#pragma omp parallel
#pragma omp single
  result = queens(size, row, board);
  return result;
}

int main(int count, char **arguments) {
  return run(count, arguments, solve);
}
