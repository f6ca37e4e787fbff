// Which earlier accesses are logically parallel with the running code, in a serial run.
//
// Each child gets the next number, so a finished child and its descendants form a range. An access
// is parallel exactly if its number lies in the range of a child that has not been synced. Those
// ranges form a sorted stack: a child's end pushes one, and a sync pops its region's.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// The number of the running child. No access has the number 0.
extern uint32_t __boxwood_race_child;

// Whether accesses are checked now. Only the main thread's ever are.
extern _Thread_local bool __boxwood_race_checking;
extern _Thread_local bool __boxwood_race_main_thread;

bool __boxwood_race_is_parallel(uint32_t child);
