#include "queens.h"
#include "tbb.h"

#include <tbb/task_group.h>

static long queens(int size, int row, const struct board *board) {
  if (row == size) {
    return 1;
  }
  struct board next[LARGEST_BOARD];
  long counts[LARGEST_BOARD] = {0};
  tbb::task_group group;
  for (int column = 0; column < size; column++) {
    if (is_safe(board, row, column)) {
      next[column] = *board;
      next[column].columns[row] = (char)column;
      group.run([&, column] { counts[column] = queens(size, row + 1, &next[column]); });
    }
  }
  group.wait();
  return total_of(counts, size);
}

int main(int count, char **arguments) {
  return run(count, arguments, queens);
}
