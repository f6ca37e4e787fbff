// The start and end of a program.
#include "abi.h"

#include <stdlib.h>

// Every object file refers to the version of the ABI that it was compiled for.
const char __boxwood_abi_1 = 1;

int cfa_args_argc;
char **cfa_args_argv;
char **cfa_args_envp;

extern void *__dso_handle;
int __cxa_thread_atexit_impl(void (*destroy)(void *), void *object, void *library);

void __boxwood_start(int argc, char **argv, char **envp) {
  cfa_args_argc = argc;
  cfa_args_argv = argv;
  cfa_args_envp = envp;
}

void __boxwood_at_exit(void (*destroy)(void)) {
  if (atexit(destroy) != 0) {
    abort();
  }
}

static void run_destroyer(void *destroy) {
  ((void (*)(void))destroy)();
}

void __boxwood_at_thread_exit(void (*destroy)(void)) {
  if (__cxa_thread_atexit_impl(run_destroyer, (void *)destroy, &__dso_handle) != 0) {
    abort();
  }
}
