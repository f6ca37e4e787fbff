// Generic counted pointers to buffers that own their storage: made, shared, replaced and dropped.
// Twin of ownership.cfa.
#include <cstdio>
#include <cstdlib>
#include <utility>

template <class T> struct counted {
  long owners;
  T value;
};

template <class T> struct shared {
  counted<T> *block = nullptr;

  shared() = default;

  shared(const shared &source) : block(source.block) {
    if (block) {
      block->owners++;
    }
  }

  ~shared() {
    if (block && --block->owners == 0) {
      delete block;
    }
  }

  shared &operator=(shared source) {
    std::swap(block, source.block);
    return *this;
  }

  T &operator*() const {
    return block->value;
  }
};

template <class T, class... Arguments> shared<T> make_shared(Arguments... arguments) {
  shared<T> pointer;
  pointer.block = new counted<T>{1, T(arguments...)};
  return pointer;
}

template <class T> shared<T> greater(shared<T> left, shared<T> right) {
  return *left < *right ? right : left;
}

long live_buffers = 0;

struct Buffer {
  int length;
  int *samples;

  Buffer(int length, int first) : length(length), samples((int *)malloc(length * sizeof(int))) {
    for (int i = 0; i < length; i++) {
      samples[i] = first + i;
    }
    live_buffers++;
  }

  Buffer() : Buffer(1, 0) {}

  Buffer(const Buffer &source) : Buffer(source.length, source.samples[0]) {}

  ~Buffer() {
    free(samples);
    live_buffers--;
  }
};

bool operator<(const Buffer &left, const Buffer &right) {
  return left.samples[0] < right.samples[0];
}

int main() {
  unsigned seed = 1;
  long check = 0;
  for (int round = 0; round < 20; round++) {
    shared<Buffer> cache[1024];
    for (int i = 0; i < 1024; i++) {
      cache[i] = make_shared<Buffer>();
    }
    for (int i = 0; i < 250000; i++) {
      seed = seed * 1664525u + 1013904223u;
      shared<Buffer> fresh = make_shared<Buffer>(int(seed >> 29) + 1, int(seed >> 12));
      shared<Buffer> best = greater(fresh, cache[seed >> 22]);
      cache[seed >> 12 & 1023] = best;
      cache[seed >> 2 & 1023] = fresh;
      check += (*best).length;
    }
    check += live_buffers;
  }
  printf("%ld %ld\n", check, live_buffers);
}
