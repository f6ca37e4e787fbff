// Counts the ways to place n queens, with a task for each safe square.
#include "harness.h"

enum {
  LARGEST_BOARD = 16
};

// The column of the queen in each row so far.
struct board {
  char columns[LARGEST_BOARD];
};

EVERY_CALL static int is_safe(const struct board *board, int row, int column) {
  for (int earlier = 0; earlier < row; earlier++) {
    int distance = board->columns[earlier] - column;
    if (distance == 0 || distance == row - earlier || distance == earlier - row) {
      return 0;
    }
  }
  return 1;
}

static inline long total_of(const long *counts, int size) {
  long total = 0;
  for (int column = 0; column < size; column++) {
    total += counts[column];
  }
  return total;
}

EVERY_CALL static long queens(int size, int row, const struct board *board);

static int run(int count, char **arguments, long (*solve)(int, int, const struct board *)) {
  int size = (int)size_from(count, arguments, 12);
  struct board empty = {{0}};
  // This starts the threads.
  solve(size * 3 / 4, 0, &empty);
  double start = now();
  long result = solve(size, 0, &empty);
  report_time(start);
  printf("%ld\n", result);
  return 0;
}
