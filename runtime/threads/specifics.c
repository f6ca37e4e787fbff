// pthread keys, whose values belong to user threads.
#include "kernel.h"

#include "../pthread_objects.h"

// A value counts only while its key is in the generation that stored it.
typedef struct {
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

int __boxwood_pthread_setspecific(pthread_key_t key, const void *value) {
  if (!is_user_key(key)) {
    return pthread_setspecific(key, value);
  }
  key -= FIRST_USER_KEY;
  if (!key_exists(key)) {
    return EINVAL;
  }
  Thread *self = current_thread();
  Specifics *own = self->specifics;
  size_t count = own == NULL ? 0 : own->count;
  if (key >= count) {
    own = boxwood_resize(own, sizeof *own + (key + 1) * sizeof(struct specific));
    memset(own->entries + count, 0, (key + 1 - count) * sizeof(struct specific));
    own->count = key + 1;
    self->specifics = own;
  }
  own->entries[key] = (struct specific){(void *)value, PEEK(keys[key].generation)};
  return 0;
}

static void *specific_of(Thread *thread, pthread_key_t key) {
  Specifics *own = thread->specifics;
  bool is_set =
      own != NULL && key < own->count && own->entries[key].generation == PEEK(keys[key].generation);
  return is_set ? own->entries[key].value : NULL;
}

void *__boxwood_pthread_getspecific(pthread_key_t key) {
  return is_user_key(key) ? specific_of(current_thread(), key - FIRST_USER_KEY)
                          : pthread_getspecific(key);
}

CALLS_ERASED_CODE void boxwood_destroy_specifics(Thread *self) {
  for (int pass = 0; pass < PTHREAD_DESTRUCTOR_ITERATIONS; pass++) {
    for (pthread_key_t key = 0; key < ((Specifics *)self->specifics)->count; key++) {
      // Another thread may be giving the key's number to a new one.
      latch(&keys_latch);
      void *value = specific_of(self, key);
      void (*destroy)(void *) = keys[key].destroy;
      unlatch(&keys_latch);
      if (value != NULL && destroy != NULL) {
        ((Specifics *)self->specifics)->entries[key].value = NULL;
        destroy(value);
      }
    }
  }
  free(self->specifics);
  self->specifics = NULL;
}
