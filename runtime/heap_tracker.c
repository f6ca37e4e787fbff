// Remembers what each heap block was asked to be: its size, alignment and zero fill.
//
// This file wraps the C allocator, and the linker takes it from the archive only for a program that
// calls one of its own functions, because the C library comes first on the link line and has
// already supplied malloc. The facts live in a side table, so the blocks themselves are exactly the
// C library's, or a sanitizer's. Where a tool replaces even these wrappers, the table stays empty
// and the tool's malloc_usable_size gives the exact size instead.
//
// Locking: each shard of the table has a spin lock, held only while that shard is probed or grown.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <malloc.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <unistd.h>

#define WRAPPER __attribute__((weak))

enum {
  DEFAULT_ALIGNMENT = 16,
  SHARD_BITS = 6,
  SHARD_COUNT = 1 << SHARD_BITS,
  FIRST_CAPACITY = 128
};

typedef struct {
  uintptr_t key; // The address, inverted so that a leak checker does not take it for a reference.
  size_t size;
  size_t alignment;
  bool zero_fill;
} Record;

// An open-addressed table with linear probing; a zero key marks a free slot.
typedef struct {
  _Alignas(64) atomic_flag busy;
  Record *slots;
  size_t capacity;
  size_t count;
} Shard;

static Shard shards[SHARD_COUNT];

static struct {
  void *(*malloc)(size_t);
  void *(*calloc)(size_t, size_t);
  void *(*realloc)(void *, size_t);
  void *(*memalign)(size_t, size_t);
  void (*free)(void *);
} next;

// The first allocation comes before any thread starts. Fails if dlsym itself is what allocates.
static bool find_allocator(void) {
  static volatile bool searching;
  if (next.free == NULL && !searching) {
    searching = true;
    next.malloc = dlsym(RTLD_NEXT, "malloc");
    next.calloc = dlsym(RTLD_NEXT, "calloc");
    next.realloc = dlsym(RTLD_NEXT, "realloc");
    next.memalign = dlsym(RTLD_NEXT, "memalign");
    next.free = dlsym(RTLD_NEXT, "free");
  }
  return next.free != NULL;
}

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

static void *remember(void *block, size_t size, size_t alignment, bool zero_fill) {
  if (block == NULL) {
    return NULL;
  }
  uintptr_t key = ~(uintptr_t)block;
  Shard *shard = shard_of(key);
  lock(shard);
  if (2 * shard->count >= shard->capacity) {
    grow(shard);
  }
  Record *record = probe(shard, key);
  shard->count += record->key == 0;
  *record = (Record){key, size,
                     alignment < DEFAULT_ALIGNMENT || size == 0 ? DEFAULT_ALIGNMENT : alignment,
                     zero_fill};
  unlock(shard);
  return block;
}

// The record of a block; its key is zero if there is none.
static Record look_up(void *block, bool forget) {
  uintptr_t key = ~(uintptr_t)block;
  Shard *shard = shard_of(key);
  Record found = {0};
  lock(shard);
  if (shard->count > 0) {
    Record *record = probe(shard, key);
    found = *record;
    if (forget && found.key != 0) {
      erase(shard, record);
    }
  }
  unlock(shard);
  return found;
}

WRAPPER void *malloc(size_t size) {
  return find_allocator() ? remember(next.malloc(size), size, DEFAULT_ALIGNMENT, false) : NULL;
}

static Record describe(void *block) {
  Record record = look_up(block, false);
  return record.key != 0 ? record
                         : (Record){0, malloc_usable_size(block), DEFAULT_ALIGNMENT, false};
}

// A guess here would make adelete destroy elements that were never built.
size_t malloc_size(void *block) {
  if (next.free == NULL && block != NULL && getauxval(AT_BASE) == 0) {
    fputs("malloc_size, which adelete and `fill after `realloc use, does not work with -static\n",
          stderr);
    abort();
  }
  return describe(block).size;
}

size_t malloc_alignment(void *block) {
  return describe(block).alignment;
}

bool malloc_zero_fill(void *block) {
  return describe(block).zero_fill;
}

static void *allocate(size_t alignment, size_t size, bool zero_fill) {
  void *block = memalign(alignment, size);
  // In a static link, or under a tool with its own allocator, the wrappers never run.
  bool tracking = next.free != NULL;
  return zero_fill && tracking ? remember(block, size, alignment, true) : block;
}

void *boxwood_allocate_zeroed(size_t alignment, size_t size) {
  void *block = allocate(alignment, size, true);
  return block == NULL ? NULL : memset(block, 0, size);
}

// Lets the C library grow the block where it is, which gives only the default alignment.
static void *reallocate_unaligned(void *block, size_t size, Record old) {
  look_up(block, true);
  void *moved = next.realloc(block, size);
  if (moved == NULL) {
    remember(block, old.size, old.alignment, old.zero_fill);
  }
  return remember(moved, size, DEFAULT_ALIGNMENT, old.zero_fill);
}

void *boxwood_reallocate(void *block, size_t alignment, size_t size) {
  Record old = describe(block);
  alignment = alignment == 0 ? old.alignment : alignment;
  char *moved;
  if (alignment <= DEFAULT_ALIGNMENT && size > 0 && old.key != 0) {
    moved = reallocate_unaligned(block, size, old);
  } else if ((moved = allocate(alignment, size, old.zero_fill)) != NULL && block != NULL) {
    memcpy(moved, block, size < old.size ? size : old.size);
    free(block);
  }
  if (moved != NULL && old.zero_fill && size > old.size) {
    memset(moved + old.size, 0, size - old.size);
  }
  return moved;
}

WRAPPER void *calloc(size_t count, size_t size) {
  return find_allocator()
             ? remember(next.calloc(count, size), count * size, DEFAULT_ALIGNMENT, true)
             : NULL;
}

WRAPPER void *realloc(void *block, size_t size) {
  return boxwood_reallocate(block, 0, size);
}

WRAPPER void *memalign(size_t alignment, size_t size) {
  return find_allocator() ? remember(next.memalign(alignment, size), size, alignment, false) : NULL;
}

WRAPPER void *aligned_alloc(size_t alignment, size_t size) {
  return memalign(alignment, size);
}

WRAPPER int posix_memalign(void **result, size_t alignment, size_t size) {
  if (alignment < sizeof(void *) || (alignment & (alignment - 1)) != 0) {
    return EINVAL;
  }
  void *block = memalign(alignment, size);
  if (block == NULL) {
    return ENOMEM;
  }
  *result = block;
  return 0;
}

WRAPPER void *valloc(size_t size) {
  return memalign((size_t)getpagesize(), size);
}

WRAPPER void *pvalloc(size_t size) {
  size_t page = (size_t)getpagesize();
  return valloc(size > SIZE_MAX - page ? SIZE_MAX : (size + page - 1) / page * page);
}

WRAPPER void free(void *block) {
  if (block != NULL && find_allocator()) {
    look_up(block, true);
    next.free(block);
  }
}
