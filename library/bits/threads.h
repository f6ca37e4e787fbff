// The objects of the thread runtime, and its entry points. Both runtime/threads and the headers
// in library/concurrency include this, so it keeps to what C and Cforall share.
//
// A `latch` is a spin lock that guards the rest of its object. Times are in nanoseconds.
#pragma once

#include "threads_lock.h"

#include <stddef.h>
#include <stdint.h>

// Coroutines

struct coroutine$ {
  void *context;             // the stack pointer, while another stack runs
  struct handlers *handlers; // on the stack itself
  void *watches;             // see runtime/watch.h; kept here while another stack runs
  struct coroutine$ *starter;
  struct coroutine$ *last_resumer;
  int state;
  _Bool owns_stack;
  _Bool guarded;  // by a mapping of its own
  _Bool delivers; // whether checked_poll polls
  _Bool resuming; // it has resumed another, which has yet to suspend
  const char *name;
  char *stack;
  size_t stack_size;
  void (*body)(void *object);
  void *object;
  const char *cancellation_identity;
  struct extras$ *extras; // what few stacks need, made at the first use
};

// With no storage, the stack is allocated on first use; a size of 0 is the default size.
void __boxwood_coroutine_init(struct coroutine$ *self, const char *name, void *storage,
                              size_t size);
void __boxwood_coroutine_bind(struct coroutine$ *self, void (*body)(void *), void *object,
                              const char *cancellation_identity);
void __boxwood_coroutine_prime(struct coroutine$ *self);
void __boxwood_coroutine_destroy(struct coroutine$ *self);
struct coroutine$ *__boxwood_active_coroutine(void);
void *__boxwood_stack_pointer(struct coroutine$ *self);
void __boxwood_stack_verify(struct coroutine$ *self);

// When control comes back with a true result, the caller must call __boxwood_coroutine_attend.
int __boxwood_coroutine_resume(struct coroutine$ *target);
int __boxwood_coroutine_suspend(void);
void __boxwood_coroutine_attend(void);

void __boxwood_post(struct coroutine$ *target, const void *object);
_Bool __boxwood_poll(struct coroutine$ *target);

// Monitors

struct monitor$ {
  int latch; // the owner alone touches `depth` and `urgent`
  unsigned depth;
  struct thread$ *owner;
  struct {
    struct entry$ *head;
    struct entry$ **tail;
  } entry_queue;
  struct loan$ *urgent;
  struct acceptor$ *acceptor;
  _Bool has_resident; // it is a thread's own monitor
  _Bool inhabited;    // that thread has started, and not ended
  _Bool closed;       // joined or destroyed
};

// A running mutex function.
struct mutex_call$ {
  struct monitor$ **monitors; // distinct, and in address order
  size_t count;
  unsigned long id;
  struct mutex_call$ *outer;
};

struct accept$ {
  unsigned long id;
  struct monitor$ **monitors;
  size_t count;
};

// Only the owner of the waiters' monitors changes it.
struct condition {
  struct sleeper$ *first$;
  struct sleeper$ *last$;
};

void __boxwood_monitor_init(struct monitor$ *self);
void __boxwood_monitor_enter(struct mutex_call$ *call, struct monitor$ **monitors, size_t count,
                             unsigned long id);
void __boxwood_monitor_enter_last(struct mutex_call$ *call, struct monitor$ **monitors,
                                  size_t count);
void __boxwood_monitor_leave(struct mutex_call$ *call);
void __boxwood_monitor_lock(struct monitor$ *self);
void __boxwood_monitor_unlock(struct monitor$ *self);
void __boxwood_condition_wait(struct condition *self, uintptr_t info);
_Bool __boxwood_condition_signal(struct condition *self);
_Bool __boxwood_condition_signal_block(struct condition *self);
uintptr_t __boxwood_condition_front(struct condition *self);
int __boxwood_waitfor(struct accept$ *clauses, size_t count, _Bool has_else, _Bool has_timeout,
                      long nanoseconds);

// Threads, processors and clusters

struct cluster {
  struct scheduler$ *scheduler$;
  const char *name;
};

struct processor {
  struct worker$ *worker$;
  struct cluster *cltr;
  const char *name;
};

// A server has one for each connection, so what is seldom used belongs in the extras of its stack.
struct thread$ {
  struct thread$ *next_ready;
  struct coroutine$ *active;
  struct worker$ *worker; // where it runs or last ran; null for a kernel thread that is not ours
  struct cluster *curr_cluster;
  struct mutex_call$ *call; // the innermost
  int foreign_wakeup;
  uint32_t float_status; // while it is not running
  short holds;           // it is not preempted unless this is 0
  _Bool running;         // its registers are not yet saved, so no other processor may take it
  _Bool pinned;          // preempted, and so owed to the same kernel thread
  _Bool foreign;
  _Bool forks;                // fork-join has state for it in thread-locals
  _Bool tangled;              // its coroutines have not always returned to their resumers
  signed char permit;         // for park and unpark
  struct scheduler$ *away;    // where it runs, if not on its cluster
  const struct cause$ *cause; // why it is blocked; always set in a debug build
  struct thread$ *older;
  struct thread$ *newer;
  struct coroutine$ self_cor;
  struct monitor$ self_mon;
};

extern struct cluster *const mainCluster;

// A negative time slice is the default one.
void __boxwood_cluster_init(struct cluster *self, const char *name, long slice);
void __boxwood_cluster_destroy(struct cluster *self);
unsigned __boxwood_processor_count(struct cluster *self);
unsigned __boxwood_set_concurrency(struct cluster *self, unsigned count);
void __boxwood_processor_init(struct processor *self, const char *name, struct cluster *home);
void __boxwood_processor_destroy(struct processor *self);
struct processor *__boxwood_active_processor(void);
void __boxwood_print_statistics(struct cluster *self);
void __boxwood_report_cluster(struct cluster *self);
void __boxwood_report_processor(struct processor *self);
void __boxwood_report_halts(struct processor *self);

void __boxwood_thread_init(struct thread$ *self, const char *name, struct cluster *home,
                           void *storage, size_t size);
void __boxwood_thread_launch(struct thread$ *self, void (*body)(void *), void *object,
                             const char *cancellation_identity);
void __boxwood_thread_join(struct thread$ *self);
void __boxwood_thread_destroy(struct thread$ *self);
_Bool __boxwood_migrate(struct thread$ *self, struct cluster *home);
struct thread$ *__boxwood_active_thread(void);
uint64_t *__boxwood_prng_of(struct thread$ *self);
void __boxwood_yield(void);
void __boxwood_hold_processor(int change);
void __boxwood_park(void);
void __boxwood_unpark(struct thread$ *target);
void __boxwood_sleep(long nanoseconds);
int *__boxwood_errno(void);

// Waiting

// A thread's place in a queue. It lives on that thread's stack.
struct waiter$ {
  struct waiter$ *next;
  struct waiter$ *previous;
  struct thread$ *blocked;
  void **winner; // if it waits for several things: set by the one that gets to wake it
  void *data;
  _Bool queued;
  _Bool refused; // the channel was closed
};

// Locks

enum {
  LOCK_RECURSIVE$ = 1,
  LOCK_OWNED$ = 2 // only the owner may unlock it
};

struct cond_lock$ {
  int latch;
  int count;
  struct waiters$ waiters;
};

struct semaphore$ {
  int latch;
  long count; // if negative, the number of waiters
  struct waiters$ waiters;
};

void __boxwood_lock(struct lock$ *lock, int kind);
_Bool __boxwood_try_lock(struct lock$ *lock, int kind);
void __boxwood_unlock(struct lock$ *lock, int kind);

// The lock may be null, and a negative limit is none. False means that the time ran out.
_Bool __boxwood_cond_wait(struct cond_lock$ *self, struct lock$ *lock, uintptr_t info, long limit);
_Bool __boxwood_cond_notify(struct cond_lock$ *self, _Bool all);
uintptr_t __boxwood_cond_front(struct cond_lock$ *self);
// Before its end: lets those that have timed out leave. False if a thread is still waiting.
_Bool __boxwood_cond_vacate(struct cond_lock$ *self);

// Raises `other`, unless it is null, once the caller has its place in the queue.
_Bool __boxwood_semaphore_lower(struct semaphore$ *self, struct semaphore$ *other);
_Bool __boxwood_semaphore_try_lower(struct semaphore$ *self);
_Bool __boxwood_semaphore_raise(struct semaphore$ *self);
_Bool __boxwood_semaphore_raise_to(struct semaphore$ *self, long most);

// Futures

struct future_t {
  int latch$;
  _Bool claimed$; // someone has begun to fulfil it
  _Bool ready$;
  _Bool abandoned$;
  struct waiters$ waiters$;
};

// To fulfil is to claim, to store any value, and then to publish.
void __boxwood_future_claim(struct future_t *self);
_Bool __boxwood_future_publish(struct future_t *self);
_Bool __boxwood_future_wait(struct future_t *self);
_Bool __boxwood_future_ready(struct future_t *self);
void __boxwood_future_reset(struct future_t *self);
_Bool __boxwood_future_abandon(struct future_t *self);
size_t __boxwood_future_wait_any(struct future_t *first, size_t count, size_t stride);
void *__boxwood_exception_clone(const void *object);
void __boxwood_exception_free(void *object);
void __boxwood_exception_raise(void *object);

// Channels. Items move by swapping, so every slot and every operand always holds an object.

struct fifo$ {
  int latch;
  _Bool closed;
  size_t item_size;
  size_t capacity;
  size_t count;
  size_t front;
  char *items;
  struct waiters$ producers;
  struct waiters$ consumers;
  // Raises channel_closed. The item is null for a removal.
  void (*complain)(struct fifo$ *self, void *item, _Bool terminate);
};

// The caller makes the slots, and disposes of them after the channel.
void __boxwood_channel_init(struct fifo$ *self, void *items, size_t item_size, size_t capacity,
                            void (*complain)(struct fifo$ *, void *, _Bool));
void __boxwood_channel_destroy(struct fifo$ *self);
void __boxwood_channel_close(struct fifo$ *self);
void __boxwood_channel_insert(struct fifo$ *self, void *item);
void __boxwood_channel_remove(struct fifo$ *self, void *item);
_Bool __boxwood_channel_next(struct fifo$ *self, void *item); // false once it is closed and empty
_Bool __boxwood_channel_try_insert(struct fifo$ *self, void *item);
_Bool __boxwood_channel_try_remove(struct fifo$ *self, void *item);
size_t __boxwood_channel_consumers(struct fifo$ *self);
_Bool __boxwood_channel_give(struct fifo$ *self, void *item); // only to a waiting consumer

// waituntil

struct select_node$ {
  struct waiter$ waiter;
  const struct resource$ *kind; // null if the clause's guard is false
  void *object;
  int *latch;
  struct waiters$ *queue;
  long detail; // a deadline, or a lock's kind
  _Bool done;
  // For a removal whose item travels as a pointer: that pointer, and how the item gets to its
  // target.
  void *parcel;
  void *target;
  void (*unpack)(void *target, void *parcel);
};

struct choice$ {
  struct select_node$ *nodes;
  size_t count;
  const char *formula;
  _Bool has_else;
  struct select_node$ *running;
};

void __boxwood_choice_init(struct choice$ *self, struct select_node$ *nodes, size_t count,
                           const char *formula, _Bool has_else);
int __boxwood_choice_next(struct choice$ *self);
void __boxwood_choice_finish_clause(struct choice$ *self);
void __boxwood_select_timeout(struct select_node$ *node, long nanoseconds);
void __boxwood_select_lock(struct select_node$ *node, struct lock$ *lock, int kind);
void __boxwood_select_future(struct select_node$ *node, struct future_t *self);
void __boxwood_select_insert(struct select_node$ *node, struct fifo$ *self, void *item);
void __boxwood_select_remove(struct select_node$ *node, struct fifo$ *self, void *item,
                             void (*unpack)(void *target, void *parcel));

// corun and cofor

struct iterations$ {
  void (*body)(void *index);
  size_t index_size;
  size_t count;
  size_t capacity;
  char *indices;
};

struct thread$ *__boxwood_task_start(void (*body)(void));
void __boxwood_task_finish(struct thread$ *task);
void __boxwood_iterations_add(struct iterations$ *self, const void *index);
void __boxwood_iterations_run(struct iterations$ *self);

// Actors

// How to destroy the most derived object, which starts `offset` bytes before this.
struct disposal$ {
  size_t offset;
  void (*destroy)(void *object);
};

struct actor$ {
  struct disposal$ disposal;
  struct mailbox$ *mailbox; // null once retired
};

struct message$ {
  struct disposal$ disposal;
  int fate;
  _Bool sent;
};

struct executor {
  unsigned processors$;
  unsigned workers$;
  unsigned mailboxes$;
  _Bool own_cluster$;
  size_t buffer_size$;
};

void __boxwood_actors_start(const struct executor *shape);
void __boxwood_actors_stop(void);
void __boxwood_actor_init(struct actor$ *self);
void __boxwood_message_destroy(struct message$ *self);
void __boxwood_actor_send(struct actor$ *target, struct message$ *letter, void *receiver,
                          void *content, unsigned (*receive)(void *, void *));

// Input and output

// Makes a system call, and blocks only the calling thread. The rest are as the call's own. If a
// limit that is not negative runs out first, it fails with ETIMEDOUT.
long __boxwood_io_call(long number, const long arguments[6], long limit);

// Returns at once. Later it stores the result, or the negated error number, and fulfils the future.
void __boxwood_io_submit(struct future_t *done, long *result, long number, const long arguments[6]);

void __boxwood_select_descriptor(struct select_node$ *node, int file, _Bool writes);
