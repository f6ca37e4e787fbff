// Random numbers are distinct, and the same under every schedule.
#include <cilk/cilk_api.h>
#include <stdio.h>
#include <stdlib.h>

enum {
  COUNT = 4096
};

static uint64_t numbers[2 * COUNT];

static void fill(uint64_t *to, int count) {
  if (count == 1) {
    *to = __cilkrts_get_dprand();
    return;
  }
  cilk_spawn fill(to, count / 2);
  fill(to + count / 2, count - count / 2);
}

static void show(const __cilkrts_pedigree *pedigree) {
  if (pedigree->parent != NULL) {
    show(pedigree->parent);
  }
  printf("%d.", (int)pedigree->rank);
}

static int compare(const void *left, const void *right) {
  return (*(const uint64_t *)left > *(const uint64_t *)right) -
         (*(const uint64_t *)left < *(const uint64_t *)right);
}

int main(void) {
  __cilkrts_dprand_set_seed(42);
  cilk_for (int index = 0; index < COUNT; index++) {
    if (index == 77) {
      __cilkrts_pedigree here = __cilkrts_get_pedigree();
      show(&here);
    }
    numbers[index] = __cilkrts_get_dprand();
  }
  fill(numbers + COUNT, COUNT);
  uint64_t digest = 0;
  for (int index = 0; index < 2 * COUNT; index++) {
    digest = digest * 31 + numbers[index];
  }
  qsort(numbers, 2 * COUNT, sizeof *numbers, compare);
  int repeats = 0;
  for (int index = 1; index < 2 * COUNT; index++) {
    repeats += numbers[index] == numbers[index - 1];
  }
  printf("\n%d %lu\n", repeats, digest);
}
