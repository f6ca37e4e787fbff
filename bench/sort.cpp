// A generic quicksort over doubles and over records. Twin of sort.cfa.
#include <cstdio>
#include <cstdlib>

template <class T> void exchange(T &a, T &b) {
  T t = a;
  a = b;
  b = t;
}

template <class T> void quicksort(T *v, long lo, long hi) {
  while (lo < hi) {
    T pivot = v[lo + (hi - lo) / 2];
    long i = lo, j = hi;
    while (i <= j) {
      while (v[i] < pivot) {
        i++;
      }
      while (pivot < v[j]) {
        j--;
      }
      if (i <= j) {
        exchange(v[i], v[j]);
        i++;
        j--;
      }
    }
    quicksort(v, lo, j);
    lo = i;
  }
}

struct Order {
  int price;
  int id;
  double amount;
};
bool operator<(Order l, Order r) {
  return l.price < r.price || (l.price == r.price && l.id < r.id);
}

int main() {
  enum {
    N = 1000000
  };
  double *xs = (double *)malloc(N * sizeof(double));
  Order *orders = (Order *)malloc(N * sizeof(Order));
  unsigned seed = 7;
  for (int i = 0; i < N; i++) {
    seed = seed * 1664525u + 1013904223u;
    xs[i] = seed >> 4;
    orders[i].price = seed >> 20;
    orders[i].id = i;
    orders[i].amount = i;
  }
  quicksort(xs, 0, N - 1);
  quicksort(orders, 0, N - 1);
  printf("%.0f %d\n", xs[N / 2], orders[N / 2].id);
}
