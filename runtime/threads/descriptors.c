// The records of descriptors, by number, and the threads that wait in them.
#include "poller.h"

#include <limits.h>

enum {
  PAGE_BITS = 10,
  PAGE_LENGTH = 1 << PAGE_BITS
};

// The latch guards additions. A lookup takes none, and acquires what it follows.
static struct {
  int latch;
  Descriptor **pages;
  int page_count;
} table;

static Descriptor *page_at(int index) {
  Descriptor **pages = ACQUIRE(table.pages);
  return pages == NULL ? NULL : ACQUIRE(pages[index]);
}

__attribute__((noinline)) static Descriptor *add_page(int index) {
  latch(&table.latch);
  if (table.pages == NULL) {
    // Only what is touched takes memory.
    size_t size = ((size_t)(INT_MAX >> PAGE_BITS) + 1) * sizeof *table.pages;
    PUBLISH(table.pages, boxwood_allocate(size));
  }
  if (table.pages[index] == NULL) {
    Descriptor *page = boxwood_allocate(PAGE_LENGTH * sizeof *page);
    PUBLISH(table.pages[index], page);
    POKE(table.page_count, index < table.page_count ? table.page_count : index + 1);
  }
  unlatch(&table.latch);
  return page_at(index);
}

Descriptor *boxwood_descriptor(int file) {
  Descriptor *page = page_at(file >> PAGE_BITS);
  return (UNLIKELY(page == NULL) ? add_page(file >> PAGE_BITS) : page) + file % PAGE_LENGTH;
}

void boxwood_visit_descriptors(void (*visit)(Descriptor *)) {
  for (int index = 0; index < PEEK(table.page_count); index++) {
    Descriptor *page = page_at(index);
    for (int place = 0; page != NULL && place < PAGE_LENGTH; place++) {
      visit(&page[place]);
    }
  }
}

// The edge publishes `has_ended`.
Waiter *boxwood_signal_side(Side *side, Waiter *chain) {
  PUBLISH(side->edges, side->edges + 1);
  POKE(side->unaudited, 0);
  Waiter *first = take_waiters(&side->waiters);
  Waiter **link = &first;
  while (*link != NULL) {
    link = &(*link)->next;
  }
  *link = chain;
  return first;
}

static Waiter *signal_both(Descriptor *descriptor) {
  return boxwood_signal_side(&descriptor->sides[READING],
                             boxwood_signal_side(&descriptor->sides[WRITING], NULL));
}

void boxwood_release_side(Descriptor *descriptor, enum direction direction) {
  latch(&descriptor->latch);
  descriptor->sides[direction].is_claimed = false;
  Waiter *chain = boxwood_signal_side(&descriptor->sides[direction], NULL);
  unlatch(&descriptor->latch);
  wake_waiters(chain);
}

Waiter *boxwood_unregister(Descriptor *descriptor) {
  POKE(descriptor->audits, 0);
  POKE(descriptor->has_ended, false);
  descriptor->sides[READING].is_wanted = false;
  descriptor->sides[WRITING].is_wanted = false;
  return signal_both(descriptor);
}

void boxwood_distrust(int file) {
  if (file >= 0 && page_at(file >> PAGE_BITS) != NULL) {
    POKE(boxwood_descriptor(file)->audits, 0);
  }
}

void boxwood_forget_descriptor(int file) {
  if (file >= 0 && page_at(file >> PAGE_BITS) != NULL) {
    Descriptor *descriptor = boxwood_descriptor(file);
    latch(&descriptor->latch);
    POKE(descriptor->generation, descriptor->generation + 1);
    Waiter *chain = boxwood_unregister(descriptor);
    for (Waiter *waiter = chain; waiter != NULL; waiter = waiter->next) {
      waiter->refused = true;
    }
    unlatch(&descriptor->latch);
    wake_waiters(chain);
  }
}

// The waiters try again, and register with the instance of the new process.
static void disown(Descriptor *descriptor) {
  descriptor->latch = 0;
  descriptor->sides[READING].is_claimed = false;
  descriptor->sides[WRITING].is_claimed = false;
  if (is_registered(descriptor)) {
    descriptor->audits = 0;
    descriptor->sides[READING].is_wanted = false;
    descriptor->sides[WRITING].is_wanted = false;
    wake_waiters(signal_both(descriptor));
  }
}

void boxwood_descriptors_forked(void) {
  table.latch = 0;
  boxwood_visit_descriptors(disown);
}
