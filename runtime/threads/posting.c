// Exceptions that one stack sends to another, where they wait for a poll.
#include "kernel.h"

#include <stdio.h>

struct posted$ {
  struct posted$ *next;
  void *exception;
};

void __boxwood_post(Coroutine *target, const void *exception) {
  struct posted$ *posted = boxwood_allocate(sizeof *posted);
  posted->exception = boxwood_allocate_like(exception);
  Extras *extras = extras_of(target);
  latch(&extras->latch);
  POKE(*(extras->first_posted == NULL ? &extras->first_posted : &extras->last_posted->next),
       posted);
  extras->last_posted = posted;
  unlatch(&extras->latch);
}

static struct posted$ *take_posted(Coroutine *self) {
  Extras *extras = extras_if_any(self);
  if (extras == NULL || PEEK(extras->first_posted) == NULL) {
    return NULL;
  }
  latch(&extras->latch);
  struct posted$ *posted = extras->first_posted;
  if (posted != NULL) {
    POKE(extras->first_posted, posted->next);
  }
  unlatch(&extras->latch);
  return posted;
}

static void free_posted(struct posted$ **posted) {
  free((*posted)->exception);
  free(*posted);
}

bool __boxwood_poll(Coroutine *target) {
  bool any = false;
  for (struct posted$ *next = take_posted(target); next != NULL; next = take_posted(target)) {
    struct posted$ *posted __attribute__((cleanup(free_posted))) = next;
    any = true;
    __boxwood_exception_raise(posted->exception);
  }
  return any;
}

void boxwood_discard_posted(Coroutine *self) {
  struct posted$ *posted = take_posted(self);
  if (DEBUG && posted != NULL) {
    fprintf(stderr, "Cforall Runtime warning: \"%s\" is destroyed with exceptions not polled.\n",
            self->name);
  }
  for (; posted != NULL; posted = take_posted(self)) {
    free_posted(&posted);
  }
}
