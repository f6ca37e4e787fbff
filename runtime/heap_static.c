// In a static link the C library's malloc beats the heap tracker's, so the linker sends every call
// here instead (--wrap). Each goes on to the tracker if the program has linked it.
#include "heap.h"

#include <stdint.h>
#include <unistd.h>

#pragma weak __boxwood_tracking_allocator
#pragma weak __boxwood_heap_remember

// Weak, because a program's own allocator need not have them all.
#define REAL __attribute__((weak))

REAL void *__real_malloc(size_t size);
REAL void *__real_calloc(size_t count, size_t size);
REAL void *__real_realloc(void *block, size_t size);
REAL void *__real_memalign(size_t alignment, size_t size);
REAL void __real_free(void *block);
REAL void *__real_aligned_alloc(size_t alignment, size_t size);
REAL int __real_posix_memalign(void **result, size_t alignment, size_t size);
REAL void *__real_valloc(size_t size);
REAL void *__real_pvalloc(size_t size);

const struct allocator __boxwood_static_allocator = {__real_malloc, __real_calloc, __real_realloc,
                                                     __real_memalign, __real_free};

static const struct allocator *chosen(void) {
  return &__boxwood_tracking_allocator != NULL ? &__boxwood_tracking_allocator
                                               : &__boxwood_static_allocator;
}

static void *remembered(void *block, size_t size, size_t alignment) {
  if (__boxwood_heap_remember != NULL) {
    __boxwood_heap_remember(block, size, alignment);
  }
  return block;
}

void *__wrap_malloc(size_t size) {
  return chosen()->malloc(size);
}

void *__wrap_calloc(size_t count, size_t size) {
  return chosen()->calloc(count, size);
}

void *__wrap_realloc(void *block, size_t size) {
  return chosen()->realloc(block, size);
}

void *__wrap_memalign(size_t alignment, size_t size) {
  return chosen()->memalign(alignment, size);
}

void __wrap_free(void *block) {
  chosen()->free(block);
}

void *__wrap_aligned_alloc(size_t alignment, size_t size) {
  return remembered(__real_aligned_alloc(alignment, size), size, alignment);
}

int __wrap_posix_memalign(void **result, size_t alignment, size_t size) {
  int error = __real_posix_memalign(result, alignment, size);
  remembered(error == 0 ? *result : NULL, size, alignment);
  return error;
}

void *__wrap_valloc(size_t size) {
  return remembered(__real_valloc(size), size, (size_t)getpagesize());
}

void *__wrap_pvalloc(size_t size) {
  size_t page = (size_t)getpagesize();
  return remembered(__real_pvalloc(size), (size + page - 1) / page * page, page);
}
