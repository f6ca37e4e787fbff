// Several of the program's own threads enter the runtime at once, end, and are followed by others.
#include <pthread.h>
#include <stdio.h>

enum {
  THREADS = 4,
  WAVES = 3
};

void zero(void *view) {
  *(long *)view = 0;
}

void add(void *left, void *right) {
  *(long *)left += *(long *)right;
}

static long fib(int n) {
  if (n < 2) {
    return n;
  }
  long first = cilk_spawn fib(n - 1);
  long second = fib(n - 2);
  cilk_sync;
  return first + second;
}

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static long total;

static void *work(void *unused) {
  long cilk_reducer(zero, add) own = 0;
  cilk_for (int index = 0; index < 50; index++) {
    own += fib(15);
  }
  // A thread that waits at a sync with the lock held must not pick up work that wants it.
  pthread_mutex_lock(&lock);
  total += own + fib(18);
  pthread_mutex_unlock(&lock);
  return unused;
}

int main(void) {
  for (int wave = 0; wave < WAVES; wave++) {
    pthread_t threads[THREADS];
    for (int index = 0; index < THREADS; index++) {
      pthread_create(&threads[index], NULL, work, NULL);
    }
    for (int index = 0; index < THREADS; index++) {
      pthread_join(threads[index], NULL);
    }
  }
  printf("%ld\n", total);
}
