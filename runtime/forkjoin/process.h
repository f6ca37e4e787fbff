// What the scheduler and the race checker share about the process: its settings and its end.
#pragma once

#include <stdbool.h>
#include <stddef.h>

// From CILK_NWORKERS, or else the number of processors that the process may use.
unsigned __cilkrts_get_nworkers(void);

// From CILK_STACKSIZE, or else as large as the main thread's stack.
size_t __boxwood_worker_stack_size(void);

// 0 in a thread that the program made.
extern _Thread_local unsigned __boxwood_worker_number;

// Defined only in a program that has coroutines or user threads.
bool __boxwood_on_user_thread(void) __attribute__((weak));

// Such a stack shares its kernel thread's state with others, or moves, so its spawns are calls.
static inline bool is_on_user_thread(void) {
  return __boxwood_on_user_thread != NULL && __boxwood_on_user_thread();
}

// Runs the callbacks of __cilkrts_atinit, the first time.
void __boxwood_announce_start(void);

_Noreturn void __boxwood_give_up(const char *problem);
