// Sums the areas of a million shapes by virtual calls. Twin of choose-virtual.cfa.
#include <cstdio>
#include <memory>
#include <vector>

struct Shape {
  virtual ~Shape() = default;
  virtual long area() const = 0;
};

struct Square : Shape {
  int side;
  explicit Square(int side) : side(side) {}
  long area() const override {
    return side * side;
  }
};

struct Rectangle : Shape {
  int width, height;
  Rectangle(int width, int height) : width(width), height(height) {}
  long area() const override {
    return width * height;
  }
};

struct Triangle : Shape {
  int base, height;
  Triangle(int base, int height) : base(base), height(height) {}
  long area() const override {
    return base * height / 2;
  }
};

struct Dot : Shape {
  long area() const override {
    return 0;
  }
};

static std::unique_ptr<Shape> make(unsigned seed) {
  int size = seed >> 8 & 255;
  switch (seed >> 30) {
  case 0:
    return std::make_unique<Square>(size);
  case 1:
    return std::make_unique<Rectangle>(size, 3);
  case 2:
    return std::make_unique<Triangle>(size, 5);
  default:
    return std::make_unique<Dot>();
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
      total += shapes[i]->area();
    }
  }
  std::printf("%ld\n", total);
}
