// Queries of the fork-join runtime, and reducers by hand. docs/parallelism.md describes them.
#pragma once

#include <stddef.h>
#include <stdint.h>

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

// A strand's place in the program, the same under every schedule. Its parents last as long as the
// strand does. These three functions need -lopencilk-pedigrees.
typedef struct __cilkrts_pedigree {
  uint64_t rank;
  const struct __cilkrts_pedigree *parent;
} __cilkrts_pedigree;

__cilkrts_pedigree __cilkrts_get_pedigree(void);

// A pseudo-random number that depends only on the seed and the pedigree, which it advances.
uint64_t __cilkrts_get_dprand(void);
void __cilkrts_dprand_set_seed(uint64_t seed);

// How many reducers are registered.
size_t cilk_reducer_count(void);

#ifdef __cforall
}
#endif
