// Queries of the fork-join runtime, and reducers by hand. docs/parallelism.md describes them.
#pragma once

#include <stddef.h>

#ifdef __cforall
extern "C" {
#endif

typedef void (*__cilk_identity_fn)(void *view);
typedef void (*__cilk_reduce_fn)(void *left, void *right);

unsigned __cilkrts_get_nworkers(void);

// From 1 in the pool's threads, and 0 in the program's own.
unsigned __cilkrts_get_worker_number(void);

// Both tell whether the runtime has started, which it does at the first spawn.
int __cilkrts_is_initialized(void);
int __cilkrts_running_on_workers(void);

// Both return 0 on success. It is too late for the first once the runtime has started.
int __cilkrts_atinit(void (*callback)(void));
int __cilkrts_atexit(void (*callback)(void));

// For a reducer in storage from malloc, which no declaration registers.
void __cilkrts_reducer_register(void *key, size_t size, __cilk_identity_fn identity,
                                __cilk_reduce_fn reduce);
void __cilkrts_reducer_unregister(void *key);

// The running strand's view of the reducer at `key`.
void *__cilkrts_reducer_lookup(void *key, size_t size, void *identity, void *reduce);

// How many reducers are registered.
size_t cilk_reducer_count(void);

#ifdef __cforall
}
#endif
