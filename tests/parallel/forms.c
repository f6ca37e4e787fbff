// Each form of spawn, sync and scope, in C.
#include <alloca.h>
#include <cilk/cilk_api.h>
#include <stdio.h>

struct pair {
  const int left;
  double right;
};

struct flags {
  unsigned low : 5;
};

static long fib(int n) {
  if (n < 2) {
    return n;
  }
  long first = _Cilk_spawn fib(n - 1);
  long second = fib(n - 2);
  _Cilk_sync;
  return first + second;
}

static void store(long *to, long value) {
  *to = value + fib(12) - 144;
}

static double total(struct pair pair) {
  return pair.left + pair.right;
}

static int first_of(const int *items) {
  return items[0];
}

static long sum(const long *items, int count) {
  long result = 0;
  for (int index = 0; index < count; index++) {
    result += items[index];
  }
  return result;
}

// Every way out syncs.
static int leave(long *result, int way) {
  if (way == 3) {
    goto end;
  }
  long unit = 1;
  cilk_spawn store(result, way * unit + 10);
  if (way == 0) {
    return 0;
  }
  if (way == 1) {
    goto end;
  }
  way += 0 * (int)fib(10);
end:
  return 1;
}

static void scopes(int count) {
  long results[count];
  for (int index = 0; index < count; index++) {
    cilk_scope {
      cilk_spawn store(&results[index], index);
      if (index % 2 == 0) {
        continue;
      }
    }
  }
  printf("%ld\n", sum(results, count));
  cilk_scope {
    for (int index = 0; index < count; index++) {
      int *own = alloca(sizeof *own);
      *own = 2 * index;
      results[index] = cilk_spawn first_of(own);
    }
  }
  printf("%ld\n", sum(results, count));
}

int main(void) {
  printf("%ld\n", fib(22));
  for (int way = 0; way < 4; way++) {
    long result = 0;
    leave(&result, way);
    printf("%ld\n", result);
  }
  scopes(100);

  long (*pointer)(int) = fib;
  struct flags flags;
  double converted;
  long inner[2];
  long added = 5;
  double by_value = cilk_spawn total((struct pair){1, 2.5});
  int literal = cilk_spawn first_of((int[]){7, 8});
  converted = cilk_spawn pointer(10);
  flags.low = cilk_spawn fib(7);
  added += cilk_spawn fib(5);
  cilk_spawn {
    cilk_spawn store(&inner[0], 3);
    cilk_spawn inner[1] = fib(9);
  }
  cilk_sync;
  printf("%g %d %g %d %ld %ld\n", by_value, literal, converted, flags.low, added, sum(inner, 2));
  printf("%d %d\n", __cilkrts_is_initialized(), __cilkrts_get_worker_number() == 0);
}
