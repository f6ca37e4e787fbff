// What the thread runtime and the fork-join runtime offer each other. Neither links the other: each
// leaves its table in the record of the process (module.h).
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

struct handlers;
struct lock$;
struct raise;
struct thread$;

struct thread_services {
  struct handlers *(*handlers)(void);           // null on a kernel thread that has no user thread
  void (*stack_cancelled)(struct raise *raise); // returns on a kernel thread's own stack
  void (*yield)(void);
  void (*sleep)(long nanoseconds);
  void (*lock)(struct lock$ *lock, int kind);
  bool (*try_lock)(struct lock$ *lock, int kind);
  void (*unlock)(struct lock$ *lock, int kind);
  struct lock$ *(*file_lock)(FILE *file);

  // The running thread, whose switches call the fork-join services from now on.
  struct thread$ *(*attach)(void);
  // Starts a guest: a thread that nobody joins, and that runs wherever a core is free. The runtime
  // keeps `cores` kernel threads for guests, less one for each processor.
  void (*start_guest)(void (*body)(void *), void *argument, size_t stack_size, unsigned cores);
  bool (*is_guest)(void);
  bool (*others_wait)(void); // for the caller's kernel thread
  bool (*may_switch)(void);  // false if C code is on the stack, and so may hold a lock
  void (*park)(const char *reason);
  void (*wake)(struct thread$ *parked);
  // A thread that has departed as BORROWING waits for a monitor or a recursive lock. If the caller
  // owns that, it may lend it, and must then do nothing else until the borrower has called
  // `repaid`.
  bool (*can_lend)(struct thread$ *borrower);
  void (*lend)(struct thread$ *borrower, void (*repaid)(void *), void *argument);
};

// Why a thread leaves its kernel thread.
enum departure {
  DEPARTS_READY = 1, // or parked, which only the fork-join runtime does
  DEPARTS_BLOCKED,
  DEPARTS_BORROWING
};

// The thread-locals of fork-join, while their thread is off its kernel thread.
struct luggage {
  void *words[16];
};

struct fork_services {
  // Leaves the thread-locals as a new thread expects them. False means that they were so already:
  // there is nothing to unpack, and the thread is no longer attached.
  bool (*pack)(struct luggage *luggage, enum departure departure);
  void (*unpack)(const struct luggage *luggage);
  // The thread is about to continue on the stack of another coroutine.
  void (*leave_stack)(bool is_coroutine, bool suspends);
  void (*forget_stack)(const void *start, size_t size); // may be null
};
