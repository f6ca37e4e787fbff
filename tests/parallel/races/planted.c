// Lines with the same label race with each other, and no other lines do.
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int shared;
char bytes[64];
_Atomic int counter;

__attribute__((noinline)) static void set(int *to, int value) {
  *to = value; // race A
}

__attribute__((noinline)) static void scribble(int seed) {
  volatile int local[8];
  int *block = malloc(sizeof *block);
  for (int index = 0; index < 8; index++) {
    local[index] = seed;
  }
  *(volatile int *)block = local[3];
  free(block);
  errno = seed;
  counter += 1;
}

// Its sync waits for its own child alone.
__attribute__((noinline)) static void syncs_inside(void) {
  cilk_spawn scribble(1);
  cilk_sync;
}

int main(int count, char **arguments) {
  (void)arguments;
  cilk_spawn set(&shared, 1);
  syncs_inside();
  printf("%d\n", shared); // race A
  cilk_sync;
  printf("%d\n", shared);

  // Neighbouring bytes, stack and heap that are used again, errno and atomics are no races.
  cilk_for (int index = 0; index < 64; index++) {
    bytes[index] = (char)shared;
    scribble(index);
  }

  cilk_scope {
    cilk_spawn memset(bytes, 0, 32 * (size_t)count); // race B
    printf("%d\n", bytes[32]);
    printf("%d\n", bytes[31]); // race B
  }

  int *block = calloc((size_t)count, sizeof *block);
  cilk_scope {
    cilk_spawn {
      printf("%d\n", *(volatile int *)block); // race C
    }
    free(block); // race C
  }

#pragma cilk grainsize 100
  cilk_for (int index = 0; index < 8; index++) {
    char next = bytes[index + 1]; // race D
    bytes[index] = next;          // race D
  }

  // A spawned block shares the loop's variable.
  for (int index = 0; index < 2 * count; index++) { // race E
    cilk_spawn {
      printf("%d\n", index); // race E
    }
    scribble(0);
    if (index == 1) {
      cilk_sync;
    }
  }
}
