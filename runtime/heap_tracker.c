// Remembers what each heap block was asked to be: its size, alignment and zero fill.
//
// This file wraps the C allocator, and the linker takes it from the archive only for a program that
// calls one of its own functions, because the C library comes first on the link line and has
// already supplied malloc. The facts live in a side table, so the blocks themselves are exactly the
// C library's, or a sanitizer's. Where a tool replaces even these wrappers, the table stays empty
// and the tool's malloc_usable_size gives the exact size instead.
//
// Most blocks need only a note of two bytes in a shadow of the address space. That takes no lock,
// since only a block's owner touches its note. The others go to heap_table.c.
#define _GNU_SOURCE
#include "heap.h"

#include <dlfcn.h>
#include <errno.h>
#include <malloc.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#pragma weak __boxwood_static_allocator

#define WRAPPER __attribute__((weak))

// A note is 0 for an unknown block, IN_TABLE, or the size plus one and perhaps ZERO_FILL.
typedef uint16_t Note;

enum {
  ZERO_FILL = 0x8000,
  IN_TABLE = 0x7fff,
  ADDRESS_BITS = 47,
  REGION_BITS = 28,
  NOTES_IN_REGION = (1 << REGION_BITS) / DEFAULT_ALIGNMENT
};

static Note *_Atomic regions[1 << (ADDRESS_BITS - REGION_BITS)];
static struct allocator next;

// The first allocation comes before any thread starts. Fails if dlsym itself is what allocates.
__attribute__((cold)) static bool find_allocator(void) {
  static volatile bool searching;
  if (&__boxwood_static_allocator != NULL) {
    next = __boxwood_static_allocator;
  } else if (!searching) {
    searching = true;
    next.malloc = dlsym(RTLD_NEXT, "malloc");
    next.calloc = dlsym(RTLD_NEXT, "calloc");
    next.realloc = dlsym(RTLD_NEXT, "realloc");
    next.memalign = dlsym(RTLD_NEXT, "memalign");
    next.free = dlsym(RTLD_NEXT, "free");
  }
  return next.free != NULL;
}

static inline bool has_allocator(void) {
  return next.free != NULL || find_allocator();
}

__attribute__((cold)) static Note *map_region(Note *_Atomic *region) {
  size_t size = NOTES_IN_REGION * sizeof(Note);
  Note *notes =
      mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (notes == MAP_FAILED) {
    abort();
  }
  Note *earlier = NULL;
  if (atomic_compare_exchange_strong(region, &earlier, notes)) {
    return notes;
  }
  munmap(notes, size);
  return earlier;
}

// Null if the shadow has no place for the address.
static inline Note *note_of(void *block) {
  uintptr_t address = (uintptr_t)block;
  if (address % DEFAULT_ALIGNMENT != 0 || address >> ADDRESS_BITS != 0) {
    return NULL;
  }
  Note *_Atomic *region = &regions[address >> REGION_BITS];
  Note *notes = atomic_load_explicit(region, memory_order_acquire);
  return (notes != NULL ? notes : map_region(region)) +
         address / DEFAULT_ALIGNMENT % NOTES_IN_REGION;
}

static inline void *remember(void *block, size_t size, size_t alignment, bool zero_fill) {
  if (block == NULL) {
    return NULL;
  }
  Note *note = note_of(block);
  bool aligned = alignment > DEFAULT_ALIGNMENT && size > 0;
  if (note != NULL && !aligned && size < IN_TABLE - 1) {
    *note = (Note)((size + 1) | (zero_fill ? ZERO_FILL : 0));
    return block;
  }
  if (note != NULL) {
    *note = IN_TABLE;
  }
  __boxwood_heap_store(block,
                       (struct request){size, aligned ? alignment : DEFAULT_ALIGNMENT, zero_fill});
  return block;
}

void __boxwood_heap_remember(void *block, size_t size, size_t alignment) {
  remember(block, size, alignment, false);
}

static inline struct request look_up(void *block, bool forget) {
  Note *place = note_of(block);
  Note note = place != NULL ? *place : IN_TABLE;
  if (forget && place != NULL) {
    *place = 0;
  }
  if (note == IN_TABLE) {
    return __boxwood_heap_find(block, forget);
  }
  return (struct request){(note & ~ZERO_FILL) - 1, note == 0 ? 0 : DEFAULT_ALIGNMENT,
                          (note & ZERO_FILL) != 0};
}

static struct request describe(void *block) {
  struct request request = block == NULL ? (struct request){0} : look_up(block, false);
  return request.alignment != 0
             ? request
             : (struct request){malloc_usable_size(block), DEFAULT_ALIGNMENT, false};
}

size_t malloc_size(void *block) {
  return describe(block).size;
}

size_t malloc_alignment(void *block) {
  return describe(block).alignment;
}

bool malloc_zero_fill(void *block) {
  return describe(block).zero_fill;
}

// Under a tool with its own allocator, the wrappers never run.
static bool is_tracking(void) {
  return next.free != NULL || (&__boxwood_static_allocator != NULL && find_allocator());
}

static void *allocate(size_t alignment, size_t size, bool zero_fill) {
  return is_tracking() ? remember(next.memalign(alignment, size), size, alignment, zero_fill)
                       : memalign(alignment, size);
}

static void tracked_free(void *block) {
  if (block != NULL && has_allocator()) {
    look_up(block, true);
    next.free(block);
  }
}

void *boxwood_allocate_zeroed(size_t alignment, size_t size) {
  void *block = allocate(alignment, size, true);
  return block == NULL ? NULL : memset(block, 0, size);
}

// Lets the C library grow the block where it is, which gives only the default alignment.
static void *reallocate_unaligned(void *block, size_t size, struct request old) {
  look_up(block, true);
  void *moved = next.realloc(block, size);
  if (moved == NULL) {
    remember(block, old.size, old.alignment, old.zero_fill);
  }
  return remember(moved, size, DEFAULT_ALIGNMENT, old.zero_fill);
}

// The C library cannot grow an aligned block. Spare room keeps growth by small steps from copying
// at every one.
static void *reallocate_aligned(void *block, size_t alignment, size_t size, struct request old) {
  size_t room = malloc_usable_size(block);
  void *moved = block;
  if ((uintptr_t)block % alignment != 0 || size > room || size < room / 2) {
    size_t spare = size > old.size && size < SIZE_MAX / 2 ? old.size / 4 : 0;
    moved = next.memalign(alignment, size + spare);
    if (moved == NULL) {
      return NULL;
    }
    memcpy(moved, block, size < old.size ? size : old.size);
  }
  look_up(block, true);
  if (moved != block) {
    next.free(block);
  }
  return remember(moved, size, alignment, old.zero_fill);
}

void *boxwood_reallocate(void *block, size_t alignment, size_t size) {
  struct request old = describe(block);
  alignment = alignment == 0 ? old.alignment : alignment;
  char *moved;
  if (size > 0 && block != NULL && is_tracking()) {
    moved = alignment <= DEFAULT_ALIGNMENT ? reallocate_unaligned(block, size, old)
                                           : reallocate_aligned(block, alignment, size, old);
  } else if ((moved = allocate(alignment, size, old.zero_fill)) != NULL && block != NULL) {
    memcpy(moved, block, size < old.size ? size : old.size);
    (is_tracking() ? tracked_free : free)(block);
  }
  if (moved != NULL && old.zero_fill && size > old.size) {
    memset(moved + old.size, 0, size - old.size);
  }
  return moved;
}

static void *tracked_malloc(size_t size) {
  return has_allocator() ? remember(next.malloc(size), size, DEFAULT_ALIGNMENT, false) : NULL;
}

static void *tracked_calloc(size_t count, size_t size) {
  return has_allocator() ? remember(next.calloc(count, size), count * size, DEFAULT_ALIGNMENT, true)
                         : NULL;
}

static void *tracked_realloc(void *block, size_t size) {
  return boxwood_reallocate(block, 0, size);
}

static void *tracked_memalign(size_t alignment, size_t size) {
  return has_allocator() ? remember(next.memalign(alignment, size), size, alignment, false) : NULL;
}

const struct allocator __boxwood_tracking_allocator = {
    tracked_malloc, tracked_calloc, tracked_realloc, tracked_memalign, tracked_free};

WRAPPER void *malloc(size_t size) {
  return tracked_malloc(size);
}

WRAPPER void *calloc(size_t count, size_t size) {
  return tracked_calloc(count, size);
}

WRAPPER void *realloc(void *block, size_t size) {
  return tracked_realloc(block, size);
}

WRAPPER void *memalign(size_t alignment, size_t size) {
  return tracked_memalign(alignment, size);
}

WRAPPER void free(void *block) {
  tracked_free(block);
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
