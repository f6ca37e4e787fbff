// A generic growable stack of ints and of pairs: push, copy, pop. Twin of stack.cfa.
#include <cstdio>
#include <cstdlib>
#include <new>

template <class A, class B> struct pair {
  A first;
  B second;
};

template <class A, class B> bool operator<(pair<A, B> l, pair<A, B> r) {
  return l.first < r.first || (!(r.first < l.first) && l.second < r.second);
}

template <class T> struct stack {
  T *items = nullptr;
  size_t size = 0, capacity = 0;
  stack() = default;
  stack(const stack &from)
      : items((T *)malloc(from.size * sizeof(T))), size(from.size), capacity(from.size) {
    for (size_t i = 0; i < size; i++) {
      new (&items[i]) T(from.items[i]);
    }
  }
  ~stack() {
    for (size_t i = 0; i < size; i++) {
      items[i].~T();
    }
    free(items);
  }
  void push(T value) {
    if (size == capacity) {
      capacity = capacity * 2 + 8;
      items = (T *)realloc((void *)items, capacity * sizeof(T));
    }
    new (&items[size]) T(value);
    size++;
  }
  T pop() {
    size--;
    T top = items[size];
    items[size].~T();
    return top;
  }
};

template <class T> T drain_max(stack<T> &s) {
  T best = s.pop();
  while (s.size > 0) {
    T next = s.pop();
    if (best < next) {
      best = next;
    }
  }
  return best;
}

int main() {
  enum {
    ROUNDS = 4000,
    N = 5000
  };
  unsigned seed = 1;
  long check = 0;
  for (int round = 0; round < ROUNDS; round++) {
    stack<int> ints;
    stack<pair<short, long>> pairs;
    for (int i = 0; i < N; i++) {
      seed = seed * 1664525u + 1013904223u;
      ints.push((int)(seed >> 8));
      pairs.push({(short)(seed >> 20), (long)i});
    }
    stack<int> copy = ints;
    pair<short, long> top = drain_max(pairs);
    check += drain_max(copy) + top.second;
  }
  printf("%ld\n", check);
}
