// Throws through ten frames, every second one with a destructor. Twin of throw.cfa.
#include <cstdio>

struct Failure {
  int code;
};

static long destroyed;

struct Resource {
  int weight;
  ~Resource() {
    destroyed += weight;
  }
};

__attribute__((noinline)) int owner(int depth, int code);

__attribute__((noinline)) int plain(int depth, int code) {
  if (depth == 1) {
    throw Failure{code};
  }
  return owner(depth - 1, code) + 1;
}

int owner(int depth, int code) {
  Resource resource{depth};
  return plain(depth - 1, code) + 1;
}

int main() {
  long caught = 0;
  for (int round = 0; round < 100000; round++) {
    try {
      owner(10, round);
    } catch (const Failure &failure) {
      caught += failure.code;
    }
  }
  printf("%ld %ld\n", caught, destroyed);
}
