// Where C and Cforall disagree, a C file keeps C's meaning through the front end and printer.
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <tgmath.h>

int tentative;
int tentative;
int late();

struct Flags {
  unsigned small : 3;
  int wide : 20;
};

static int keywordsOfCforall(int with, int forall, int trait) {
  int choose = with + forall;
  return choose * trait;
}

static void duff(char *to, const char *from, int count) {
  int rounds = (count + 1) / 2;
  switch (count % 2) {
  case 0:
    do {
      *to++ = *from++;
      __attribute__((fallthrough));
    case 1:
      *to++ = *from++;
    } while (--rounds > 0);
  }
}

int main(void) {
  int *numbers = calloc(3, sizeof *numbers);
  int shadowed = 1;
  {
    double shadowed = 2.5;
    printf("%g\n", shadowed);
  }
  unsigned char byte = 200;
  struct Flags flags = {.wide = -5, .small = 7};
  printf("%zu %zu %d %d\n", sizeof('a'), sizeof(byte + byte), flags.small - 8, shadowed);
  printf("%d %d %d\n", keywordsOfCforall(1, 2, 3), late(4), numbers[(tentative++, 2)]);

  char copy[6] = {0};
  duff(copy, "hello", 5);
  _Atomic int counter = 0;
  atomic_fetch_add(&counter, tentative);
  printf("%s %d %zu %zu\n", copy, atomic_load(&counter), sizeof(sqrt(4.0f)), sizeof(sqrt(4)));
  printf("%s\n", _Generic(1 ? byte : byte, int: "promoted", default: "narrow"));
  free(numbers);
}

int late(int value) {
  return value * value;
}
