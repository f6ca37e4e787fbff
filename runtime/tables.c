// The tables of boxed functions that are made at run time, and kept for ever.
//
// A caller derives a table from its own, once for each of those, and equal tables are stored once.
// So there are as many as the program has instances of generic functions, and a witness whose
// environment is a table works for ever.
//
// A table that depends on a local, such as a run-time length, could take any number of forms. It
// stays on its maker's stack, as do those derived from it. Its address has the bit BRIEF set, and
// the word END follows it. It is copied here only when a function pointer is made from it.
//
// One lock guards additions. Lookups take none: an entry never changes, and no array is freed.
#include "abi.h"
#include "module.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define BRIEF (UINTMAX_C(1) << 63)
#define END SIZE_MAX

enum {
  FIRST_CAPACITY = 64,
  // The words of a derivation: the source, the table, and the function that filled it in.
  DERIVATION_WORDS = 3
};

struct entry {
  size_t hash;
  size_t count;
  size_t words[];
};

struct slots {
  struct slots *smaller; // a reader may still be in it
  size_t mask;
  size_t used;
  struct entry *_Atomic entries[];
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct slots *_Atomic tables;
static struct slots *_Atomic derivations;

// ThreadSanitizer sees the reads of generated code, but not this file's atomics.
void __tsan_acquire(void *address) __attribute__((weak));
void __tsan_release(void *address) __attribute__((weak));

static void take_lock(void) {
  pthread_mutex_lock(&lock);
}

static void drop_lock(void) {
  pthread_mutex_unlock(&lock);
}

__attribute__((constructor)) static void survive_fork(void) {
  pthread_atfork(take_lock, drop_lock, drop_lock);
}

static void *allocate(size_t size) {
  void *memory = calloc(1, size);
  if (memory == NULL) {
    perror("Cforall Runtime error: cannot keep the witnesses of a generic call");
    abort();
  }
  return memory;
}

static size_t hash_of(const size_t *words, size_t count) {
  uint64_t hash = count;
  for (size_t index = 0; index < count; index++) {
    hash = (hash ^ words[index]) * UINT64_C(0x9e3779b97f4a7c15);
    hash ^= hash >> 32;
  }
  return hash;
}

// The slot of the first entry from the hash's own on that passes the test, or the first free one.
static inline struct entry *_Atomic *
probe(struct slots *slots, size_t hash, bool (*test)(const struct entry *, const size_t *, size_t),
      const size_t *key, size_t count) {
  for (size_t index = hash;; index++) {
    struct entry *_Atomic *slot = &slots->entries[index & slots->mask];
    struct entry *entry = atomic_load_explicit(slot, memory_order_acquire);
    if (entry == NULL || (test != NULL && entry->hash == hash && test(entry, key, count))) {
      return slot;
    }
  }
}

// ThreadSanitizer would see the reads of memcmp, which come before it is told of their order.
static bool has_words(const struct entry *entry, const size_t *words, size_t count) {
  bool same = entry->count == count;
  for (size_t index = 0; same && index < count; index++) {
    same = entry->words[index] == words[index];
  }
  return same;
}

static bool has_origin(const struct entry *entry, const size_t *origin, size_t count) {
  (void)count;
  return entry->words[0] == origin[0] && entry->words[2] == origin[1];
}

static struct slots *with_room(struct slots *_Atomic *set) {
  struct slots *old = *set;
  if (old != NULL && 2 * old->used < old->mask) {
    return old;
  }
  size_t capacity = old == NULL ? FIRST_CAPACITY : 2 * (old->mask + 1);
  struct slots *larger = allocate(sizeof *larger + capacity * sizeof larger->entries[0]);
  larger->smaller = old;
  larger->mask = capacity - 1;
  for (size_t index = 0; old != NULL && index <= old->mask; index++) {
    struct entry *entry = old->entries[index];
    if (entry != NULL) {
      *probe(larger, entry->hash, NULL, NULL, 0) = entry;
      larger->used += 1;
    }
  }
  *set = larger;
  return larger;
}

// The entry with these words, which is added if it is new.
static struct entry *enter(struct slots *_Atomic *set, size_t hash, const size_t *words,
                           size_t count) {
  take_lock();
  struct slots *slots = with_room(set);
  struct entry *_Atomic *slot = probe(slots, hash, has_words, words, count);
  struct entry *entry = *slot;
  if (entry == NULL) {
    entry = allocate(sizeof *entry + count * sizeof *words);
    entry->hash = hash;
    entry->count = count;
    memcpy(entry->words, words, count * sizeof *words);
    if (__tsan_release != NULL) {
      __tsan_release(entry);
    }
    *slot = entry;
    slots->used += 1;
  }
  drop_lock();
  return entry;
}

const size_t *boxwood_intern(const size_t *words, size_t count) {
  size_t hash = hash_of(words, count);
  struct slots *slots = atomic_load_explicit(&tables, memory_order_acquire);
  struct entry *entry = slots == NULL ? NULL : *probe(slots, hash, has_words, words, count);
  // A free slot may have been given to another entry since it was found.
  if (entry == NULL || !has_words(entry, words, count)) {
    entry = enter(&tables, hash, words, count);
  }
  if (__tsan_acquire != NULL) {
    __tsan_acquire(entry);
  }
  return entry->words;
}

// The bounds of the program or shared library that has this copy of the file.
extern char __ehdr_start[] __attribute__((visibility("hidden")));
extern char _end[] __attribute__((visibility("hidden")));

// A derivation is known by its source's address, which a library loaded later must not reuse.
static void hold_source(const char *source) {
  if (source < __ehdr_start || source >= _end) {
    __boxwood_keep_loaded(source);
  }
}

__attribute__((visibility("hidden"))) void *
__boxwood_derive_anew(void **slot, void *source, filler *fill, size_t *room, size_t words) {
  if (((size_t)source & BRIEF) != 0) {
    fill(source, room);
    room[words] = END;
    return (void *)((size_t)room | BRIEF);
  }
  size_t origin[] = {(size_t)source, (size_t)fill};
  size_t hash = hash_of(origin, 2);
  struct slots *slots = atomic_load_explicit(&derivations, memory_order_acquire);
  struct entry *entry = slots == NULL ? NULL : *probe(slots, hash, has_origin, origin, 2);
  // A free slot may have been given to another entry since it was found.
  if (entry == NULL || !has_origin(entry, origin, 2)) {
    hold_source(source);
    fill(source, room);
    size_t derivation[DERIVATION_WORDS] = {origin[0], (size_t)boxwood_intern(room, words),
                                           origin[1]};
    entry = enter(&derivations, hash, derivation, DERIVATION_WORDS);
  }
  if (__tsan_acquire != NULL) {
    __tsan_acquire(entry);
    __tsan_release(slot);
  }
  // Generated code acquires it, and then reads the entry.
  __atomic_store_n(slot, (void *)entry->words, __ATOMIC_RELEASE);
  return (void *)entry->words[1];
}

void *__boxwood_keep(void *environment) {
  if (((size_t)environment & BRIEF) == 0) {
    return environment;
  }
  const size_t *brief = (const size_t *)((size_t)environment & ~BRIEF);
  size_t count = 0;
  while (brief[count] != END) {
    count += 1;
  }
  size_t kept[count + 1];
  for (size_t index = 0; index < count; index++) {
    // Witnesses share environments, and keeping each anew would take exponential time.
    size_t earlier = 0;
    while (brief[earlier] != brief[index]) {
      earlier += 1;
    }
    kept[index] = earlier < index ? kept[earlier] : (size_t)__boxwood_keep((void *)brief[index]);
  }
  return (void *)boxwood_intern(kept, count);
}
