// What the parts of the heap tracker share.
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum {
  DEFAULT_ALIGNMENT = 16
};

// What a block was asked to be. The alignment is 0 for a block that was never recorded.
struct request {
  size_t size;
  size_t alignment;
  bool zero_fill;
};

struct allocator {
  void *(*malloc)(size_t);
  void *(*calloc)(size_t, size_t);
  void *(*realloc)(void *, size_t);
  void *(*memalign)(size_t, size_t);
  void (*free)(void *);
};

// heap_table.c: the requests that are too rare to be worth a quicker store. Safe from any thread.
void __boxwood_heap_store(void *block, struct request request);
struct request __boxwood_heap_find(void *block, bool forget);

// heap_tracker.c defines the first two and heap_static.c the last. Each refers weakly to the other.
void __boxwood_heap_remember(void *block, size_t size, size_t alignment);
extern const struct allocator __boxwood_tracking_allocator;
extern const struct allocator __boxwood_static_allocator;
