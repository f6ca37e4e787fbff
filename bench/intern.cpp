// Interns four million pairs, about a million of them distinct. Twin of intern.cfa.
#include <cstdio>
#include <unordered_set>

struct Pair {
  long first, second;
  bool operator==(const Pair &other) const {
    return first == other.first && second == other.second;
  }
};

struct Hash {
  std::size_t operator()(const Pair &pair) const noexcept {
    return pair.first * 1031 + pair.second;
  }
};

int main() {
  std::unordered_set<Pair, Hash> pairs;
  unsigned seed = 1;
  long total = 0;
  for (int i = 0; i < 4000000; i++) {
    seed = seed * 1664525u + 1013904223u;
    Pair pair = {seed >> 22, seed >> 12 & 1023};
    total += pairs.insert(pair).first->second;
  }
  std::printf("%zu %ld\n", pairs.size(), total);
}
