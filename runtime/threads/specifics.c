// pthread keys, whose values belong to user threads.
#include "kernel.h"

#include "../pthread_objects.h"

// A value counts only while its key is in the generation that stored it.
typedef struct specifics {
  size_t count;
  struct specific {
    void *value;
    unsigned generation;
  } entries[];
} Specifics;

static int keys_latch;
static struct {
  unsigned generation; // odd while the key exists
  void (*destroy)(void *);
} keys[PTHREAD_KEYS_MAX];

static bool key_exists(pthread_key_t key) {
  return key < PTHREAD_KEYS_MAX && PEEK(keys[key].generation) % 2 == 1;
}

int __boxwood_pthread_key_create(pthread_key_t *key, void (*destroy)(void *)) {
  pthread_key_t unused = 0;
  latch(&keys_latch);
  while (key_exists(unused)) {
    unused += 1;
  }
  if (unused < PTHREAD_KEYS_MAX) {
    keys[unused].destroy = destroy;
    POKE(keys[unused].generation, keys[unused].generation + 1);
    *key = FIRST_USER_KEY + unused;
  }
  unlatch(&keys_latch);
  return unused < PTHREAD_KEYS_MAX ? 0 : EAGAIN;
}

int __boxwood_pthread_key_delete(pthread_key_t key) {
  if (!is_user_key(key)) {
    return pthread_key_delete(key);
  }
  key -= FIRST_USER_KEY;
  latch(&keys_latch);
  bool exists = key_exists(key);
  if (exists) {
    POKE(keys[key].generation, keys[key].generation + 1);
  }
  unlatch(&keys_latch);
  return exists ? 0 : EINVAL;
}

int boxwood_set_specific(Thread *self, pthread_key_t key, const void *value) {
  if (!key_exists(key)) {
    return EINVAL;
  }
  Extras *extras = extras_of(&self->self_cor);
  Specifics *own = extras->specifics;
  size_t count = own == NULL ? 0 : own->count;
  if (key >= count) {
    own = boxwood_resize(own, sizeof *own + (key + 1) * sizeof(struct specific));
    memset(own->entries + count, 0, (key + 1 - count) * sizeof(struct specific));
    own->count = key + 1;
    extras->specifics = own;
  }
  own->entries[key] = (struct specific){(void *)value, PEEK(keys[key].generation)};
  return 0;
}

static Specifics *specifics_of(Thread *self) {
  Extras *extras = extras_if_any(&self->self_cor);
  return extras == NULL ? NULL : extras->specifics;
}

void *boxwood_get_specific(Thread *self, pthread_key_t key) {
  Specifics *own = specifics_of(self);
  bool is_set =
      own != NULL && key < own->count && own->entries[key].generation == PEEK(keys[key].generation);
  return is_set ? own->entries[key].value : NULL;
}

CALLS_ERASED_CODE void boxwood_destroy_specifics(Thread *self) {
  if (specifics_of(self) == NULL) {
    return;
  }
  for (int pass = 0; pass < PTHREAD_DESTRUCTOR_ITERATIONS; pass++) {
    for (pthread_key_t key = 0; key < specifics_of(self)->count; key++) {
      // Another thread may be giving the key's number to a new one.
      latch(&keys_latch);
      void *value = boxwood_get_specific(self, key);
      void (*destroy)(void *) = keys[key].destroy;
      unlatch(&keys_latch);
      if (value != NULL && destroy != NULL) {
        specifics_of(self)->entries[key].value = NULL;
        destroy(value);
      }
    }
  }
  free(specifics_of(self));
  extras_of(&self->self_cor)->specifics = NULL;
}
