// Sums the areas of a million shapes by std::visit. Twin of choose-variant.cfa; as there, each node
// is on the heap.
#include <cstdio>
#include <memory>
#include <variant>
#include <vector>

struct Square {
  int side;
};
struct Rectangle {
  int width, height;
};
struct Triangle {
  int base, height;
};
struct Dot {};
using Shape = std::variant<Square, Rectangle, Triangle, Dot>;

struct Area {
  long operator()(const Square &square) const {
    return square.side * square.side;
  }
  long operator()(const Rectangle &rectangle) const {
    return rectangle.width * rectangle.height;
  }
  long operator()(const Triangle &triangle) const {
    return triangle.base * triangle.height / 2;
  }
  long operator()(const Dot &) const {
    return 0;
  }
};

static std::unique_ptr<Shape> make(unsigned seed) {
  int size = seed >> 8 & 255;
  switch (seed >> 30) {
  case 0:
    return std::make_unique<Shape>(Square{size});
  case 1:
    return std::make_unique<Shape>(Rectangle{size, 3});
  case 2:
    return std::make_unique<Shape>(Triangle{size, 5});
  default:
    return std::make_unique<Shape>(Dot{});
  }
}

int main() {
  enum {
    COUNT = 1000000,
    ROUNDS = 50
  };
  std::vector<std::unique_ptr<Shape>> shapes;
  shapes.reserve(COUNT);
  unsigned seed = 1;
  for (int i = 0; i < COUNT; i++) {
    seed = seed * 1664525u + 1013904223u;
    shapes.push_back(make(seed));
  }
  long total = 0;
  for (int round = 0; round < ROUNDS; round++) {
    for (int i = round; i < COUNT; i++) {
      total += std::visit(Area{}, *shapes[i]);
    }
  }
  std::printf("%ld\n", total);
}
