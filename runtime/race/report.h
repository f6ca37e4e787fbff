// Tells the user about races, and fails the run if there were any.
#pragma once

#include <stdbool.h>
#include <stdint.h>

struct race_side {
  const void *place; // a return address
  bool writes;
};

// Prints each pair of source lines once.
void __boxwood_race_report(uintptr_t address, struct race_side earlier, struct race_side later);
