// The shapes of cilk_for, and what its body shares with the function around it.
#include <limits.h>
#include <stdio.h>

void zero(void *view) {
  *(long *)view = 0;
}

void add(void *left, void *right) {
  *(long *)left += *(long *)right;
}

struct tally {
  long cilk_reducer(zero, add) total;
};

static long cilk_reducer(zero, add) seen;

static void show(void) {
  printf("%ld\n", seen);
  seen = 0;
}

// A reducer that no iteration reaches must not be looked up.
static void count_into(struct tally *tally, int count) {
  cilk_for (int index = 0; index < count; index++) {
    if (tally == NULL) {
      continue;
    }
    tally->total += 1;
  }
}

static void count_calls(int print) {
  static long cilk_reducer(zero, add) calls = 5;
  if (print) {
    printf("%ld\n", calls);
  } else {
    calls += 1;
  }
}

int main(int count, char **arguments) {
  (void)arguments;
  int stride = 2 + count;
  cilk_for (int index = 10; index <= 40; index += stride) {
    seen += index;
  }
  show();
  cilk_for (unsigned char index = 200; index != 100; index -= 4) {
    seen += index;
  }
  show();
  cilk_for (int index = INT_MIN; index < INT_MAX - (1 << 28); index += 1 << 28) {
    seen += 1;
  }
  show();
  cilk_for (int index = INT_MAX - 99; index <= INT_MAX; index++) {
    seen += 1;
  }
  show();
  cilk_for (int index = 5; index < 5; index++) {
    seen += 1;
  }
  show();

  int side = 40 * count;
  long grid[side][side];
#pragma cilk grainsize 3
  cilk_for (int row = 0; row < side; row++) {
    long scale = row;
    cilk_for (long *cell = grid[row]; cell < grid[row] + side; cell++) {
      *cell = scale * (cell - grid[row]);
    }
  }
  long last = 0;
  cilk_for (int row = side - 1; row >= 0; row--) {
    for (int column = 0; column < side; column++) {
      cilk_spawn seen += grid[row][0] + 1;
    }
    seen += grid[row][side - 1];
    if (row == 7) {
      last = row;
    }
  }
  show();
  printf("%ld\n", last);

  struct tally tally = {0};
  count_into(NULL, 100000);
  count_into(&tally, 100000);
  printf("%ld\n", tally.total);

  cilk_for (int index = 0; index < 50000; index++) {
    count_calls(0);
  }
  count_calls(1);
}
