// Splits a text into the library's strings, then joins, sorts and compares them with generic code.
// Twin of strings.cfa.
#include <cstdio>
#include <string>
#include <vector>

template <class T> void merge_sort(T *items, T *spare, size_t count) {
  if (count < 2) {
    return;
  }
  size_t half = count / 2, left = 0, right = half;
  merge_sort(items, spare, half);
  merge_sort(items + half, spare, count - half);
  for (size_t i = 0; i < count; i++) {
    bool take_right = left == half || (right < count && items[right] < items[left]);
    spare[i] = std::move(items[take_right ? right++ : left++]);
  }
  for (size_t i = 0; i < count; i++) {
    items[i] = std::move(spare[i]);
  }
}

template <class T> size_t count_distinct(const T *items, size_t count) {
  size_t distinct = count > 0;
  for (size_t i = 1; i < count; i++) {
    distinct += !(items[i - 1] == items[i]);
  }
  return distinct;
}

template <class T> T join(const T *items, size_t count, const T &separator) {
  T whole;
  for (size_t i = 0; i < count; i++) {
    whole += items[i];
    whole += separator;
  }
  return whole;
}

int main() {
  unsigned seed = 1;
  size_t check = 0;
  for (int round = 0; round < 40; round++) {
    std::string text;
    for (int i = 0; i < 60000; i++) {
      seed = seed * 1664525u + 1013904223u;
      text += seed >> 29 == 0 ? ' ' : char('a' + (seed >> 16) % 6);
    }
    std::vector<std::string> words;
    for (size_t start = 0, stop; (stop = text.find(' ', start)) < text.size(); start = stop + 1) {
      std::string word = text.substr(start, stop - start);
      words.push_back(word);
      words.push_back("<" + word + ">");
    }
    std::vector<std::string> spare = words;
    merge_sort(words.data(), spare.data(), words.size());
    std::string sorted = join(words.data(), words.size(), std::string(", "));
    check += count_distinct(words.data(), words.size()) + sorted.size() + sorted.find("fed");
  }
  printf("%zu\n", check);
}
