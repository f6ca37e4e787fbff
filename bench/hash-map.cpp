// A generic open-addressed hash map, keyed by numbers and by points: insert, update, find, grow.
// Twin of hash-map.cfa.
#include <cstdio>
#include <cstdlib>
#include <new>

struct Point {
  int x, y;
};

size_t hash(long key) {
  return (size_t)key * 0x9e3779b97f4a7c15ul >> 32;
}

size_t hash(Point point) {
  return hash(point.x * 65599l + point.y);
}

bool operator==(Point left, Point right) {
  return left.x == right.x && left.y == right.y;
}

template <class K, class V> struct map {
  struct slot {
    bool used;
    K key;
    V value;
  };

  slot *slots = (slot *)calloc(16, sizeof(slot));
  size_t count = 0, capacity = 16;

  ~map() {
    for (size_t i = 0; i < capacity; i++) {
      if (slots[i].used) {
        slots[i].~slot();
      }
    }
    free(slots);
  }

  slot &probe(K key) {
    size_t index = hash(key) & (capacity - 1);
    while (slots[index].used && !(slots[index].key == key)) {
      index = (index + 1) & (capacity - 1);
    }
    return slots[index];
  }

  void grow() {
    slot *old = slots;
    size_t old_capacity = capacity;
    capacity *= 2;
    slots = (slot *)calloc(capacity, sizeof(slot));
    for (size_t i = 0; i < old_capacity; i++) {
      if (old[i].used) {
        new (&probe(old[i].key)) slot(old[i]);
        old[i].~slot();
      }
    }
    free(old);
  }

  V &get_or_add(K key, V initial) {
    if (2 * count >= capacity) {
      grow();
    }
    slot &found = probe(key);
    if (!found.used) {
      new (&found) slot{true, key, initial};
      count++;
    }
    return found.value;
  }

  V *find(K key) {
    slot &found = probe(key);
    return found.used ? &found.value : nullptr;
  }
};

int main() {
  unsigned seed = 1;
  long check = 0;
  for (int round = 0; round < 100; round++) {
    map<long, int> counts;
    map<Point, double> weights;
    for (int i = 0; i < 20000; i++) {
      seed = seed * 1664525u + 1013904223u;
      counts.get_or_add(seed >> 18, 0) += 1;
      weights.get_or_add({int(seed >> 25), int(seed >> 18 & 127)}, 0.5) += 1.0;
    }
    for (int i = 0; i < 20000; i++) {
      seed = seed * 1664525u + 1013904223u;
      if (int *count = counts.find(seed >> 17)) {
        check += *count;
      }
      if (double *weight = weights.find({int(seed >> 24), int(seed >> 17 & 127)})) {
        check += (long)*weight;
      }
    }
  }
  printf("%ld\n", check);
}
