// What every version of a parallel benchmark shares. Each prints its result on standard output, and
// the seconds of its parallel part on standard error.
#pragma once

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

// Keeps the C compiler from inlining, merging or dropping the calls of a recursion.
#ifdef __clang__
#define EVERY_CALL __attribute__((noinline, disable_tail_calls))
#define HAS_EFFECT() __asm__ volatile("")
#else
#define EVERY_CALL __attribute__((noipa, optimize("no-optimize-sibling-calls")))
#define HAS_EFFECT()
#endif

static inline double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static inline void report_time(double start) {
  fprintf(stderr, "%.6f\n", now() - start);
}

// The problem's size is the only argument.
static inline long size_from(int count, char **arguments, long usual) {
  return count > 1 ? atol(arguments[1]) : usual;
}

static inline unsigned next_random(unsigned long *state) {
  *state = *state * 6364136223846793005UL + 1442695040888963407UL;
  return (unsigned)(*state >> 33);
}
