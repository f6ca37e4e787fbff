// A generic AVL tree, keyed by numbers and by pairs: insert, find, visit in order, destroy.
// Twin of tree.cfa.
#include <algorithm>
#include <cstdio>

template <class A, class B> struct pair {
  A first;
  B second;
};

template <class A, class B> bool operator<(pair<A, B> left, pair<A, B> right) {
  return left.first < right.first || (!(right.first < left.first) && left.second < right.second);
}

template <class K, class V> struct tree {
  struct node {
    K key;
    V value;
    node *left = nullptr, *right = nullptr;
    int height = 1;
  };

  node *root = nullptr;

  static void destroy(node *top) {
    if (top) {
      destroy(top->left);
      destroy(top->right);
      delete top;
    }
  }

  ~tree() {
    destroy(root);
  }

  static int height(node *top) {
    return top ? top->height : 0;
  }

  static void measure(node *top) {
    top->height = 1 + std::max(height(top->left), height(top->right));
  }

  static node *rotate_right(node *top) {
    node *rising = top->left;
    top->left = rising->right;
    rising->right = top;
    measure(top);
    measure(rising);
    return rising;
  }

  static node *rotate_left(node *top) {
    node *rising = top->right;
    top->right = rising->left;
    rising->left = top;
    measure(top);
    measure(rising);
    return rising;
  }

  static node *balance(node *top) {
    int lean = height(top->left) - height(top->right);
    if (lean > 1) {
      if (height(top->left->left) < height(top->left->right)) {
        top->left = rotate_left(top->left);
      }
      return rotate_right(top);
    }
    if (lean < -1) {
      if (height(top->right->right) < height(top->right->left)) {
        top->right = rotate_right(top->right);
      }
      return rotate_left(top);
    }
    measure(top);
    return top;
  }

  template <class Visitor> static void in_order(node *top, Visitor &visit) {
    if (top) {
      in_order(top->left, visit);
      visit(top->value);
      in_order(top->right, visit);
    }
  }

  static node *insert(node *top, K key, V value) {
    if (!top) {
      return new node{key, value};
    }
    if (key < top->key) {
      top->left = insert(top->left, key, value);
    } else if (top->key < key) {
      top->right = insert(top->right, key, value);
    } else {
      top->value = value;
    }
    return balance(top);
  }

  void put(K key, V value) {
    root = insert(root, key, value);
  }

  V *find(K key) {
    for (node *top = root; top;) {
      if (key < top->key) {
        top = top->left;
      } else if (top->key < key) {
        top = top->right;
      } else {
        return &top->value;
      }
    }
    return nullptr;
  }
};

struct Digest {
  unsigned long state;
  void operator()(int value) {
    state = state * 31 + value;
  }
};

int main() {
  unsigned seed = 1;
  Digest digest = {0};
  for (int round = 0; round < 60; round++) {
    tree<int, int> numbers;
    tree<pair<short, long>, int> pairs;
    for (int i = 0; i < 8000; i++) {
      seed = seed * 1664525u + 1013904223u;
      numbers.put(seed >> 18, i);
      pairs.put({short(seed >> 25), long(seed >> 18 & 127)}, i);
    }
    for (int i = 0; i < 8000; i++) {
      seed = seed * 1664525u + 1013904223u;
      if (int *value = numbers.find(seed >> 18)) {
        digest(*value);
      }
      if (int *value = pairs.find({short(seed >> 25), long(seed >> 18 & 127)})) {
        digest(*value);
      }
    }
    numbers.in_order(numbers.root, digest);
    pairs.in_order(pairs.root, digest);
  }
  printf("%lu\n", digest.state);
}
