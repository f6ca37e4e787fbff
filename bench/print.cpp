// Prints a million numbers, one to a line. Twin of print.cfa.
#include <cstdio>

int main() {
  std::FILE *sink = std::fopen("/dev/null", "w");
  long sum = 0;
  for (int i = 0; i < 1000000; i++) {
    std::fprintf(sink, "%d\n", i * 37);
    sum += i;
  }
  std::fclose(sink);
  std::printf("%ld\n", sum);
}
