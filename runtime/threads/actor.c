// Actors. Each is given a mailbox for life, which it shares with others. A mailbox with letters is
// either in the list of busy ones or with one worker, so an actor's letters are handled in order.
#include "kernel.h"

#include <stdio.h>

// The values of the library's `allocation`.
enum {
  NODELETE,
  DELETE,
  DESTROY
};

typedef struct {
  struct actor$ *target;
  struct message$ *message;
  void *receiver;
  void *content;
  unsigned (*receive)(void *receiver, void *content);
} Letter;

typedef struct {
  Letter *letters;
  size_t count;
  size_t capacity;
} Batch;

typedef struct mailbox$ {
  int latch;
  bool busy;
  Batch batch;
  struct mailbox$ *next_busy;
} Mailbox;

static struct {
  struct executor shape;
  struct cluster own_cluster;
  struct processor *processors;
  Thread **workers;
  Mailbox *mailboxes;
  size_t created;
  size_t living; // actors that have not retired, and one more until actor_stop
  struct future_t all_retired;
  struct semaphore$ work; // counts the busy list, and a last turn for each worker
  int latch;              // guards that list
  Mailbox *first_busy;
  Mailbox *last_busy;
} actors;

static void schedule(Mailbox *mailbox) {
  mailbox->next_busy = NULL;
  latch(&actors.latch);
  *(actors.first_busy == NULL ? &actors.first_busy : &actors.last_busy->next_busy) = mailbox;
  actors.last_busy = mailbox;
  unlatch(&actors.latch);
  __boxwood_semaphore_raise(&actors.work);
}

// Returns null when it is time to stop.
static Mailbox *next_busy(void) {
  __boxwood_semaphore_lower(&actors.work, NULL);
  latch(&actors.latch);
  Mailbox *mailbox = actors.first_busy;
  if (mailbox != NULL) {
    actors.first_busy = mailbox->next_busy;
  }
  unlatch(&actors.latch);
  return mailbox;
}

// The last passes on to actor_stop what all the actors have done.
static void count_retirement(void) {
  if (__atomic_sub_fetch(&actors.living, 1, __ATOMIC_ACQ_REL) == 0) {
    __boxwood_future_publish(&actors.all_retired);
  }
}

CALLS_ERASED_CODE static void dispose(struct disposal$ *disposal, unsigned fate) {
  if (fate != DELETE && fate != DESTROY) {
    return;
  }
  void *object = (char *)disposal - disposal->offset;
  if (disposal->destroy != NULL) {
    disposal->destroy(object);
  }
  if (fate == DELETE) {
    free(object);
  }
}

CALLS_ERASED_CODE static void deliver(const Letter *letter) {
  if (DEBUG && (PEEK(actors.living) == 0 || letter->target->mailbox == NULL)) {
    boxwood_fail("A message was sent to an actor that retired before receiving it.");
  }
  unsigned fate = letter->receive(letter->receiver, letter->content);
  dispose(&letter->message->disposal, (unsigned)PEEK(letter->message->fate));
  if (fate != NODELETE) {
    POKE(letter->target->mailbox, NULL);
    dispose(&letter->target->disposal, fate);
    count_retirement();
  }
}

static void run_worker(void *unused) {
  (void)unused;
  Batch spare = {0};
  for (Mailbox *mailbox = next_busy(); mailbox != NULL; mailbox = next_busy()) {
    latch(&mailbox->latch);
    Batch batch = mailbox->batch;
    mailbox->batch = spare;
    unlatch(&mailbox->latch);
    for (size_t index = 0; index < batch.count && (DEBUG || PEEK(actors.living) > 0); index++) {
      deliver(&batch.letters[index]);
    }
    spare = (Batch){batch.letters, 0, batch.capacity};
    latch(&mailbox->latch);
    bool has_more = mailbox->batch.count > 0;
    mailbox->busy = has_more;
    unlatch(&mailbox->latch);
    if (has_more) {
      schedule(mailbox);
    }
  }
  free(spare.letters);
}

void __boxwood_actor_send(struct actor$ *target, struct message$ *message, void *receiver,
                          void *content, unsigned (*receive)(void *, void *)) {
  Mailbox *mailbox = PEEK(target->mailbox);
  if (mailbox == NULL) {
    boxwood_fail("Attempt to send a message to an actor that has retired.");
  }
  POKE(message->sent, true);
  latch(&mailbox->latch);
  Batch *batch = &mailbox->batch;
  if (batch->count == batch->capacity) {
    batch->capacity = 2 * batch->capacity + actors.shape.buffer_size$ + 1;
    batch->letters = boxwood_resize(batch->letters, batch->capacity * sizeof(Letter));
  }
  batch->letters[batch->count++] = (Letter){target, message, receiver, content, receive};
  bool was_busy = mailbox->busy;
  mailbox->busy = true;
  unlatch(&mailbox->latch);
  if (!was_busy) {
    schedule(mailbox);
  }
}

void __boxwood_actor_init(struct actor$ *self) {
  if (actors.mailboxes == NULL) {
    boxwood_fail("Attempt to create an actor before actor_start.");
  }
  size_t number = __atomic_fetch_add(&actors.created, 1, __ATOMIC_RELAXED);
  *self = (struct actor$){.mailbox = &actors.mailboxes[number % actors.shape.mailboxes$]};
  __atomic_add_fetch(&actors.living, 1, __ATOMIC_RELAXED);
}

void __boxwood_message_destroy(struct message$ *self) {
  if (DEBUG && !self->sent) {
    fputs("Cforall Runtime warning: a message is destroyed without having been sent.\n", stderr);
  }
}

void __boxwood_actors_start(const struct executor *shape) {
  if (actors.mailboxes != NULL) {
    boxwood_fail("Attempt to start the actor system, which is already running.");
  }
  if (shape->workers$ == 0 || shape->mailboxes$ == 0 ||
      (shape->own_cluster$ && shape->processors$ == 0)) {
    boxwood_fail("An executor needs a worker, a queue, and a processor if it has its own cluster.");
  }
  memset(&actors, 0, sizeof actors);
  actors.shape = *shape;
  actors.living = 1;
  struct cluster *home = current_thread()->curr_cluster;
  if (shape->own_cluster$) {
    home = &actors.own_cluster;
    __boxwood_cluster_init(home, "Actor Cluster", -1);
  }
  actors.mailboxes = boxwood_allocate(shape->mailboxes$ * sizeof(Mailbox));
  actors.processors = boxwood_allocate((shape->processors$ + 1ul) * sizeof(struct processor));
  actors.workers = boxwood_allocate(shape->workers$ * sizeof(Thread *));
  for (unsigned index = 0; index < shape->processors$; index++) {
    __boxwood_processor_init(&actors.processors[index], "Actor Processor", home);
  }
  for (unsigned index = 0; index < shape->workers$; index++) {
    actors.workers[index] = boxwood_spawn("Actor Worker", home, run_worker, NULL);
  }
}

void __boxwood_actors_stop(void) {
  if (actors.mailboxes == NULL) {
    boxwood_fail("Attempt to stop the actor system, which is not running.");
  }
  count_retirement();
  __boxwood_future_wait(&actors.all_retired);
  for (unsigned index = 0; index < actors.shape.workers$; index++) {
    __boxwood_semaphore_raise(&actors.work);
  }
  for (unsigned index = 0; index < actors.shape.workers$; index++) {
    __boxwood_task_finish(actors.workers[index]);
  }
  for (unsigned index = 0; index < actors.shape.processors$; index++) {
    __boxwood_processor_destroy(&actors.processors[index]);
  }
  for (unsigned index = 0; index < actors.shape.mailboxes$; index++) {
    free(actors.mailboxes[index].batch.letters);
  }
  if (actors.shape.own_cluster$) {
    __boxwood_cluster_destroy(&actors.own_cluster);
  }
  free(actors.workers);
  free(actors.processors);
  free(actors.mailboxes);
  actors.mailboxes = NULL;
}
