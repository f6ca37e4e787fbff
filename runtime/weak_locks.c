// Locks for code that must not link the thread runtime, but must use it if the program does.
#include "../library/bits/threads.h"

#include <stdbool.h>
#include <stdio.h>

#pragma weak __boxwood_lock
#pragma weak __boxwood_try_lock
#pragma weak __boxwood_unlock
struct lock$ *__boxwood_file_lock(FILE *file) __attribute__((weak));

void __boxwood_weak_lock(struct lock$ *lock) {
  if (__boxwood_lock != NULL) {
    __boxwood_lock(lock, LOCK_RECURSIVE$);
  } else {
    lock->depth += 1;
  }
}

bool __boxwood_weak_try_lock(struct lock$ *lock) {
  if (__boxwood_try_lock != NULL) {
    return __boxwood_try_lock(lock, LOCK_RECURSIVE$);
  }
  lock->depth += 1;
  return true;
}

void __boxwood_weak_unlock(struct lock$ *lock) {
  if (__boxwood_unlock != NULL) {
    __boxwood_unlock(lock, LOCK_RECURSIVE$);
  } else {
    lock->depth -= 1;
  }
}

void __boxwood_lock_file(FILE *file) {
  if (__boxwood_file_lock != NULL) {
    __boxwood_weak_lock(__boxwood_file_lock(file));
  } else {
    flockfile(file);
  }
}

void __boxwood_unlock_file(FILE *file) {
  if (__boxwood_file_lock != NULL) {
    __boxwood_weak_unlock(__boxwood_file_lock(file));
  } else {
    funlockfile(file);
  }
}
