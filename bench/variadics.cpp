// Parameter packs: records of mixed fields are built in place, serialized, and folded.
// Twin of variadics.cfa.
#include <cstdio>
#include <cstring>
#include <new>

struct Writer {
  unsigned char bytes[1 << 16];
  size_t used;
};

void write_all(Writer &) {}

template <class T, class... Rest> void write_all(Writer &out, T first, Rest... rest) {
  memcpy(out.bytes + out.used, &first, sizeof(T));
  out.used += sizeof(T);
  write_all(out, rest...);
}

size_t hash(int value) {
  return value * 0x9e3779b97f4a7c15ul;
}

size_t hash(long value) {
  return value ^ value >> 7;
}

size_t hash(double value) {
  return (long)(value * 16);
}

size_t hash_all() {
  return 17;
}

template <class T, class... Rest> size_t hash_all(T first, Rest... rest) {
  return hash_all(rest...) * 31 + hash(first);
}

template <class T> T largest(T only) {
  return only;
}

template <class T, class... Rest> T largest(T first, T second, Rest... rest) {
  return largest(first < second ? second : first, rest...);
}

template <class T, class... Arguments> T &emplace(T *place, Arguments... arguments) {
  return *new (place) T(arguments...);
}

struct Trade {
  int account;
  long quantity;
  double price;
  Trade() = default;
  Trade(int account, long quantity, double price)
      : account(account), quantity(quantity), price(price) {}
};

Writer out;
Trade trades[1000];

int main() {
  unsigned seed = 1;
  size_t check = 0;
  for (int round = 0; round < 30000; round++) {
    for (int i = 0; i < 1000; i++) {
      seed = seed * 1664525u + 1013904223u;
      emplace(&trades[i], int(seed >> 20), long(seed & 4095), (seed >> 24) / 4.0);
    }
    out.used = 0;
    for (int i = 0; i < 1000; i++) {
      auto &[account, quantity, price] = trades[i];
      long peak = largest(quantity, long(account), long(i), trades[999 - i].quantity);
      write_all(out, account, quantity, price, char(i), peak,
                hash_all(account, quantity, price, peak));
    }
    check = check * 3 + out.bytes[seed % out.used];
  }
  printf("%zu\n", check);
}
