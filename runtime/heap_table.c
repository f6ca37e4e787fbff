// A table of heap blocks, by address.
//
// Locking: each shard has a spin lock, held only while that shard is probed or grown.
#define _GNU_SOURCE
#include "heap.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>

enum {
  SHARD_BITS = 6,
  SHARD_COUNT = 1 << SHARD_BITS,
  FIRST_CAPACITY = 128
};

typedef struct {
  uintptr_t key; // The address, inverted so that a leak checker does not take it for a reference.
  struct request request;
} Record;

// An open-addressed table with linear probing; a zero key marks a free slot.
typedef struct {
  _Alignas(64) atomic_flag busy;
  Record *slots;
  size_t capacity;
  size_t count;
} Shard;

static Shard shards[SHARD_COUNT];

static void lock(Shard *shard) {
  while (atomic_flag_test_and_set_explicit(&shard->busy, memory_order_acquire)) {
    sched_yield();
  }
}

static void unlock(Shard *shard) {
  atomic_flag_clear_explicit(&shard->busy, memory_order_release);
}

static void lock_all(void) {
  for (int index = 0; index < SHARD_COUNT; index++) {
    lock(&shards[index]);
  }
}

static void unlock_all(void) {
  for (int index = 0; index < SHARD_COUNT; index++) {
    unlock(&shards[index]);
  }
}

__attribute__((constructor)) static void survive_fork(void) {
  pthread_atfork(lock_all, unlock_all, unlock_all);
}

static uint64_t hash(uintptr_t key) {
  return (key >> 4) * 0x9e3779b97f4a7c15u;
}

static Shard *shard_of(uintptr_t key) {
  return &shards[hash(key) >> (64 - SHARD_BITS)];
}

static size_t home(const Shard *shard, uintptr_t key) {
  return (hash(key) << SHARD_BITS) >> (64 - __builtin_ctzl(shard->capacity));
}

// The slot that holds the key, or the free one where it belongs.
static Record *probe(const Shard *shard, uintptr_t key) {
  size_t index = home(shard, key);
  while (shard->slots[index].key != 0 && shard->slots[index].key != key) {
    index = (index + 1) & (shard->capacity - 1);
  }
  return &shard->slots[index];
}

static void grow(Shard *shard) {
  Record *old = shard->slots;
  size_t old_capacity = shard->capacity;
  shard->capacity = old == NULL ? FIRST_CAPACITY : 2 * old_capacity;
  shard->slots = mmap(NULL, shard->capacity * sizeof(Record), PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (shard->slots == MAP_FAILED) {
    abort();
  }
  for (size_t index = 0; index < old_capacity; index++) {
    if (old[index].key != 0) {
      *probe(shard, old[index].key) = old[index];
    }
  }
  if (old != NULL) {
    munmap(old, old_capacity * sizeof(Record));
  }
}

// Closes the gap by moving back each later record of the run that may stand there.
static void erase(Shard *shard, Record *record) {
  size_t mask = shard->capacity - 1;
  size_t gap = (size_t)(record - shard->slots);
  for (size_t index = (gap + 1) & mask; shard->slots[index].key != 0; index = (index + 1) & mask) {
    if (((index - home(shard, shard->slots[index].key)) & mask) >= ((index - gap) & mask)) {
      shard->slots[gap] = shard->slots[index];
      gap = index;
    }
  }
  shard->slots[gap].key = 0;
  shard->count--;
}

void __boxwood_heap_store(void *block, struct request request) {
  uintptr_t key = ~(uintptr_t)block;
  Shard *shard = shard_of(key);
  lock(shard);
  if (2 * shard->count >= shard->capacity) {
    grow(shard);
  }
  Record *record = probe(shard, key);
  shard->count += record->key == 0;
  *record = (Record){key, request};
  unlock(shard);
}

struct request __boxwood_heap_find(void *block, bool forget) {
  uintptr_t key = ~(uintptr_t)block;
  Shard *shard = shard_of(key);
  struct request found = {0};
  lock(shard);
  Record *record = shard->count > 0 ? probe(shard, key) : NULL;
  if (record != NULL && record->key != 0) {
    found = record->request;
    if (forget) {
      erase(shard, record);
    }
  }
  unlock(shard);
  return found;
}
