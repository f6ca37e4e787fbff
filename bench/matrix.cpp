// Sums, products and powers of generic matrices, over doubles and over residues.
// Twin of matrix.cfa.
#include <cstdio>
#include <cstdlib>
#include <new>
#include <utility>

template <class T> struct matrix {
  int order;
  T *cells;

  explicit matrix(int order) : order(order), cells((T *)malloc(order * order * sizeof(T))) {
    for (int i = 0; i < order * order; i++) {
      new (&cells[i]) T(0);
    }
  }

  matrix(const matrix &source)
      : order(source.order), cells((T *)malloc(order * order * sizeof(T))) {
    for (int i = 0; i < order * order; i++) {
      new (&cells[i]) T(source.cells[i]);
    }
  }

  ~matrix() {
    for (int i = 0; i < order * order; i++) {
      cells[i].~T();
    }
    free(cells);
  }

  matrix &operator=(matrix source) {
    std::swap(order, source.order);
    std::swap(cells, source.cells);
    return *this;
  }

  T &operator()(int row, int column) const {
    return cells[row * order + column];
  }
};

template <class T> matrix<T> operator+(const matrix<T> &left, const matrix<T> &right) {
  matrix<T> sum(left.order);
  for (int row = 0; row < sum.order; row++) {
    for (int column = 0; column < sum.order; column++) {
      sum(row, column) = left(row, column) + right(row, column);
    }
  }
  return sum;
}

template <class T> matrix<T> operator*(const matrix<T> &left, const matrix<T> &right) {
  matrix<T> product(left.order);
  for (int row = 0; row < product.order; row++) {
    for (int column = 0; column < product.order; column++) {
      T total = 0;
      for (int k = 0; k < product.order; k++) {
        total = total + left(row, k) * right(k, column);
      }
      product(row, column) = total;
    }
  }
  return product;
}

// The trace of base + base^2 + ... + base^count.
template <class T> T trace_of_series(const matrix<T> &base, int count) {
  matrix<T> power = base, sum = base;
  for (int i = 0; i < count - 1; i++) {
    power = power * base;
    sum = sum + power;
  }
  T trace = 0;
  for (int i = 0; i < sum.order; i++) {
    trace = trace + sum(i, i);
  }
  return trace;
}

struct Residue {
  unsigned value;
  Residue(unsigned long value) : value(value % 1000003) {}
};

Residue operator+(Residue left, Residue right) {
  return (unsigned long)left.value + right.value;
}

Residue operator*(Residue left, Residue right) {
  return (unsigned long)left.value * right.value;
}

int main() {
  unsigned seed = 1;
  for (int order = 60; order <= 120; order += 30) {
    matrix<double> reals(order);
    matrix<Residue> residues(order);
    for (int row = 0; row < order; row++) {
      for (int column = 0; column < order; column++) {
        seed = seed * 1664525u + 1013904223u;
        reals(row, column) = (seed >> 16) / 32768.0 / order;
        residues(row, column) = Residue(seed);
      }
    }
    printf("%.4f %u\n", trace_of_series(reals, 60), trace_of_series(residues, 12).value);
  }
}
