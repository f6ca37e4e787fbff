// The memory of stacks, with a guard under each.
#include "stack.h"

#include <sys/mman.h>

#ifndef MADV_GUARD_INSTALL
#define MADV_GUARD_INSTALL 102 // since Linux 6.13
#endif

enum {
  DEFAULT_SIZE = 256000,
  SMALLEST_STORAGE = 1024,
  SIGNAL_ROOM = 16384, // preemption saves every register on the thread's stack, and unwinds there
  MOST_MAPPED_GUARDS = 20000, // each costs two of the process's 65,530 mappings
  NO_SUCH_ADVICE = 0x7fff,
  MOST_SPARES = 1024,
  MOST_LARGE_SPARES = 8,
  PAGE = 4096,
  CACHE_LINE = 64,
  COLOURS = 13
};

typedef struct {
  char *stack;
  size_t size;
  bool guarded;
} Spare;

typedef struct {
  size_t count;
  size_t capacity;
  Spare *stacks;
  size_t evictions;
} Spares;

// Stacks that are kept for reuse: many up to the default size, and a few larger ones.
static int spares_latch;
static Spare usual_stacks[MOST_SPARES];
static Spare large_stacks[MOST_LARGE_SPARES];
static Spares usual = {0, MOST_SPARES, usual_stacks, 0};
static Spares large = {0, MOST_LARGE_SPARES, large_stacks, 0};

static int mapped_guards;

int *boxwood_stack_latch(void) {
  return &spares_latch;
}

static size_t with_room(size_t wanted) {
  return (wanted + SIGNAL_ROOM + PAGE - 1) & -(size_t)PAGE;
}

static Spares *spares_for(const Coroutine *self) {
  return self->stack_size <= with_room(DEFAULT_SIZE) ? &usual : &large;
}

static bool take_spare(Coroutine *self) {
  Spares *spares = spares_for(self);
  latch(&spares_latch);
  for (size_t index = spares->count; self->stack == NULL && index-- > 0;) {
    Spare *spare = &spares->stacks[index];
    if (spare->size == self->stack_size) {
      self->stack = spare->stack;
      self->guarded = spare->guarded;
      spares->count -= 1;
      if (index != spares->count) {
        *spare = spares->stacks[spares->count];
      }
    }
  }
  unlatch(&spares_latch);
  return self->stack != NULL;
}

// Returns the one that makes way for it, if any. They do so in turn, so that a size which has gone
// out of use does not keep its places.
static Spare keep_spare(const Coroutine *self) {
  Spares *spares = spares_for(self);
  latch(&spares_latch);
  bool fits = spares->count < spares->capacity;
  Spare *place = &spares->stacks[fits ? spares->count++ : spares->evictions++ % spares->capacity];
  Spare surplus = fits ? (Spare){0} : *place;
  *place = (Spare){self->stack, self->stack_size, self->guarded};
  unlatch(&spares_latch);
  return surplus;
}

// This kind of guard needs no mapping. An emulator may claim success for any advice at all.
static bool mark_guard(char *guard, size_t size) {
  static int verdict; // 1 if it works, and -1 if not
  if (PEEK(verdict) == 0) {
    POKE(verdict, madvise(guard, size, NO_SUCH_ADVICE) != 0 ? 1 : -1);
  }
  return PEEK(verdict) > 0 && madvise(guard, size, MADV_GUARD_INSTALL) == 0;
}

static void map_stack(Coroutine *self) {
  size_t guard = guard_size(self->stack_size);
  size_t size = guard + self->stack_size;
  char *mapping = mmap(NULL, size, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
  if (mapping == MAP_FAILED) {
    boxwood_fail("Cannot allocate a stack of %zu bytes for \"%s\": %s.", self->stack_size,
                 self->name, strerror(errno));
  }
  // Neighbouring stacks merge into one mapping, where a huge page would make several resident.
  madvise(mapping, size, MADV_NOHUGEPAGE);
  self->guarded = !mark_guard(mapping, guard) && PEEK(mapped_guards) < MOST_MAPPED_GUARDS &&
                  mprotect(mapping, guard, PROT_NONE) == 0;
  __atomic_add_fetch(&mapped_guards, self->guarded, __ATOMIC_RELAXED);
  self->stack = mapping + guard;
}

char *boxwood_stack_acquire(Coroutine *self) {
  if (self->stack != NULL) {
    if (self->stack_size < SMALLEST_STORAGE) {
      boxwood_fail("The stack of \"%s\" has only %zu bytes.", self->name, self->stack_size);
    }
    return self->stack + self->stack_size;
  }
  self->owns_stack = true;
  self->stack_size = with_room(self->stack_size == 0 ? DEFAULT_SIZE : self->stack_size);
  if (!take_spare(self)) {
    map_stack(self);
  }
  // Otherwise the tops of all stacks would compete for the same lines of the cache. The colours are
  // few, so that a shallow thread still touches just one page.
  size_t colour = (uintptr_t)self->stack / PAGE % COLOURS * CACHE_LINE;
  return self->stack + self->stack_size - colour;
}

void boxwood_stack_free(Coroutine *self) {
  if (!self->owns_stack) {
    return;
  }
  Spare surplus = keep_spare(self);
  if (UNLIKELY(surplus.stack != NULL)) {
    size_t guard = guard_size(surplus.size);
    munmap(surplus.stack - guard, guard + surplus.size);
    __atomic_sub_fetch(&mapped_guards, surplus.guarded, __ATOMIC_RELAXED);
  }
}
