// The threads behind corun and cofor.
#include "kernel.h"

enum {
  CHUNKS_PER_PROCESSOR = 8
};

CALLS_ERASED_CODE static void call_plain(void *body) {
  ((void (*)(void))body)();
}

Thread *__boxwood_task_start(void (*body)(void)) {
  return boxwood_spawn("corun", current_thread()->curr_cluster, call_plain, (void *)body);
}

void __boxwood_iterations_add(struct iterations$ *self, const void *index) {
  if (self->count == self->capacity) {
    self->capacity = 2 * self->capacity + 16;
    self->indices = boxwood_resize(self->indices, self->capacity * self->index_size);
  }
  memcpy(self->indices + self->count * self->index_size, index, self->index_size);
  self->count += 1;
}

struct shared_loop {
  struct iterations$ *iterations;
  size_t chunk;
  size_t next;
};

CALLS_ERASED_CODE static void run_chunks(void *argument) {
  struct shared_loop *loop = argument;
  struct iterations$ *all = loop->iterations;
  for (size_t first;
       (first = __atomic_fetch_add(&loop->next, loop->chunk, __ATOMIC_RELAXED)) < all->count;) {
    for (size_t index = first; index < first + loop->chunk && index < all->count; index++) {
      all->body(all->indices + index * all->index_size);
    }
  }
}

void __boxwood_iterations_run(struct iterations$ *self) {
  struct cluster *home = current_thread()->curr_cluster;
  if (self->count == 0) {
    return;
  }
  // The cluster's last processor may just have been destroyed.
  size_t processors = __boxwood_processor_count(home);
  size_t count = processors == 0 ? 1 : processors < self->count ? processors : self->count;
  struct shared_loop loop = {self, self->count / (count * CHUNKS_PER_PROCESSOR) + 1, 0};
  Thread *tasks[count];
  for (size_t index = 0; index < count; index++) {
    tasks[index] = boxwood_spawn("cofor", home, run_chunks, &loop);
  }
  for (size_t index = 0; index < count; index++) {
    __boxwood_task_finish(tasks[index]);
  }
}
