// Plain function pointers for witnesses: nested functions that capture, and assertions.
//
// A trampoline is a few instructions that load a closure from the data page after their own page,
// and jump to one common entry. A code page is filled once and then made executable, so none is
// ever writable and executable together.
//
// Closures are never freed. Equal requests share one, and an environment is a lasting table or a
// place on a stack, so their number is bounded by the program's types and the depth of its stacks.
// One lock guards the table and the pool; calling a trampoline takes none.
#include "native.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
  FIRST_BUCKETS = 64,
  FEW_WORDS = 6
};

struct closure {
  size_t vector_bytes;  // first, for the assembler code
  struct closure *next; // in its bucket
  void *code;
  void *environment;
  void *trampoline;
  struct signature *signature;
  struct location result;
  struct location parameters[];
};

// What a trampoline finds one page after itself.
struct slot {
  struct closure *closure;
  void (*entry)(void);
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct closure **buckets;
static size_t bucket_count;
static size_t closure_count;
static char *next_trampoline;

static void take_lock(void) {
  pthread_mutex_lock(&lock);
}

static void drop_lock(void) {
  pthread_mutex_unlock(&lock);
}

__attribute__((constructor)) static void survive_fork(void) {
  pthread_atfork(take_lock, drop_lock, drop_lock);
}

static void *checked(void *memory) {
  if (memory == NULL || memory == MAP_FAILED) {
    perror("Cforall Runtime error: cannot make a pointer to a nested or polymorphic function");
    abort();
  }
  return memory;
}

static char *new_page(size_t size) {
  char *page =
      checked(mmap(NULL, 2 * size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  for (size_t offset = 0; offset < size; offset += TRAMPOLINE_SIZE) {
    __boxwood_write_trampoline(page + offset, size);
  }
  __builtin___clear_cache(page, page + size);
  return checked(mprotect(page, size, PROT_READ | PROT_EXEC) == 0 ? page : NULL);
}

static void *new_trampoline(struct closure *closure) {
  size_t page_size = (size_t)getpagesize();
  if ((uintptr_t)next_trampoline % page_size == 0) {
    // The first goes unused, since clang's sanitizer reads the bytes before a function.
    next_trampoline = new_page(page_size) + TRAMPOLINE_SIZE;
  }
  char *trampoline = next_trampoline;
  next_trampoline += TRAMPOLINE_SIZE;
  *(struct slot *)(trampoline + page_size) = (struct slot){closure, __boxwood_closure_entry};
  return trampoline;
}

static size_t signature_size(const struct signature *signature) {
  return sizeof *signature + signature->count * sizeof(struct type);
}

static struct closure **bucket_of(void *code, void *environment) {
  uint64_t hash = ((uintptr_t)code * 31 + (uintptr_t)environment) * 0x9e3779b97f4a7c15;
  return &buckets[(hash >> 32) & (bucket_count - 1)];
}

static void insert(struct closure *closure) {
  struct closure **bucket = bucket_of(closure->code, closure->environment);
  closure->next = *bucket;
  *bucket = closure;
}

static void grow_table(void) {
  struct closure **old = buckets;
  size_t old_count = bucket_count;
  bucket_count = old_count == 0 ? FIRST_BUCKETS : old_count * 2;
  buckets = checked(calloc(bucket_count, sizeof *buckets));
  for (size_t index = 0; index < old_count; index++) {
    while (old[index] != NULL) {
      struct closure *closure = old[index];
      old[index] = closure->next;
      insert(closure);
    }
  }
  free(old);
}

static struct closure *new_closure(void *code, void *environment,
                                   const struct signature *signature) {
  struct closure *closure =
      checked(malloc(sizeof *closure + signature->count * sizeof(struct location)));
  closure->code = code;
  closure->environment = environment;
  closure->trampoline = new_trampoline(closure);
  closure->signature =
      memcpy(checked(malloc(signature_size(signature))), signature, signature_size(signature));
  struct cursor cursor = {0};
  closure->result = __boxwood_place_result(&signature->result, &cursor);
  for (size_t index = 0; index < signature->count; index++) {
    closure->parameters[index] = __boxwood_place_argument(&signature->parameters[index], &cursor);
  }
  closure->vector_bytes = cursor.vector_bytes;
  return closure;
}

static bool is_same(const struct closure *closure, void *code, void *environment,
                    const struct signature *signature) {
  return closure->code == code && closure->environment == environment &&
         closure->signature->count == signature->count &&
         memcmp(closure->signature, signature, signature_size(signature)) == 0;
}

void *__boxwood_closure(void *code, void *environment, const struct signature *signature) {
  environment = __boxwood_keep(environment);
  take_lock();
  if (closure_count == bucket_count) {
    grow_table();
  }
  struct closure *closure = *bucket_of(code, environment);
  while (closure != NULL && !is_same(closure, code, environment, signature)) {
    closure = closure->next;
  }
  if (closure == NULL) {
    closure = new_closure(code, environment, signature);
    insert(closure);
    closure_count += 1;
  }
  drop_lock();
  return closure->trampoline;
}

// Calls a witness on a list of at least INTEGER_REGISTERS words: its environment, result and
// arguments.
CALLS_ERASED_CODE static void call_witness(void *code, void **words, size_t count) {
  if (count <= FEW_WORDS) {
    ((void (*)(void *, void *, void *, void *, void *, void *))code)(words[0], words[1], words[2],
                                                                     words[3], words[4], words[5]);
    return;
  }
  struct registers registers = {0};
  memcpy(registers.integer, words, INTEGER_REGISTERS * WORD);
  size_t on_stack = count > INTEGER_REGISTERS ? count - INTEGER_REGISTERS : 0;
  __boxwood_invoke(code, &registers, words + INTEGER_REGISTERS, on_stack * WORD, 2 * WORD);
}

// A value that travels in registers, gathered in memory.
struct value {
  _Alignas(LARGEST_IN_REGISTERS) char bytes[LARGEST_IN_REGISTERS];
};

__attribute__((used, visibility("hidden"))) void
__boxwood_closure_dispatch(struct closure *closure, struct registers *registers, char *stack) {
  const struct signature *signature = closure->signature;
  struct value values[signature->count + 1];
  void *words[signature->count + INTEGER_REGISTERS];
  struct value *result = &values[signature->count];
  words[0] = closure->environment;
  words[1] = result;
  if (closure->result.by_address) {
    memcpy(&words[1], (char *)registers + closure->result.at[0], WORD);
  }
  for (size_t index = 0; index < signature->count; index++) {
    const struct location *location = &closure->parameters[index];
    char *value = (location->area == ON_STACK ? stack : (char *)registers) + location->at[0];
    if (location->by_address) {
      memcpy(&value, value, WORD);
    } else if (location->area != ON_STACK &&
               (signature->parameters[index].size > WORD || location->words > 1)) {
      value = values[index].bytes;
      __boxwood_read_registers(registers, location, &signature->parameters[index], value);
    }
    words[index + 2] = value;
  }
  call_witness(closure->code, words, signature->count + 2);
  __boxwood_describe_call(registers, &closure->result, closure->vector_bytes);
  if (!closure->result.by_address) {
    __boxwood_load_registers(registers, &closure->result, &signature->result, result);
  }
}
