// The first state of coroutines, monitors and threads.
#include "stack.h"

enum {
  SEED_WORD = 4 // of a PRNG64. A seed of zero is chosen at the first draw.
};

static uint64_t common_seed;

Extras *boxwood_add_extras(Coroutine *stack) {
  Extras *made = boxwood_allocate(sizeof *made);
  Extras *earlier = NULL;
  if (__atomic_compare_exchange_n(&stack->extras, &earlier, made, false, __ATOMIC_ACQ_REL,
                                  __ATOMIC_ACQUIRE)) {
    return made;
  }
  free(made);
  return earlier;
}

// Called by set_seed: each later thread starts from this seed.
void __boxwood_seed_threads(uint64_t seed) {
  POKE(common_seed, seed);
}

void __boxwood_coroutine_init(Coroutine *self, const char *name, void *storage, size_t size) {
  // Field by field, since compilers clear a struct of this size with a slow string instruction.
  self->context = NULL;
  self->handlers = NULL;
  self->watches = NULL;
  self->starter = NULL;
  self->last_resumer = NULL;
  self->state = UNSTARTED;
  self->owns_stack = false;
  self->guarded = false;
  self->delivers = false;
  self->resuming = false;
  self->name = name;
  self->stack = storage;
  self->stack_size = size;
  self->body = NULL;
  self->extras = NULL;
}

void __boxwood_monitor_init(Monitor *self) {
  *self = (Monitor){.entry_queue.tail = &self->entry_queue.head};
}

void __boxwood_thread_init(Thread *self, const char *name, struct cluster *home, void *storage,
                           size_t size) {
  self->active = &self->self_cor;
  self->worker = NULL;
  self->curr_cluster = home == NULL ? mainCluster : home;
  self->call = NULL;
  self->running = false;
  self->permit = 0;
  self->holds = 0;
  self->pinned = false;
  self->foreign = false;
  self->forks = false;
  self->tangled = false;
  self->foreign_wakeup = false;
  self->away = NULL;
  self->cause = NULL;
  __boxwood_coroutine_init(&self->self_cor, name, storage, size);
  __boxwood_monitor_init(&self->self_mon);
  self->self_mon.has_resident = true;
  uint64_t seed = PEEK(common_seed);
  if (UNLIKELY(seed != 0)) {
    extras_of(&self->self_cor)->prng[SEED_WORD] = seed;
  }
}
