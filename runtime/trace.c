// Captures and prints back traces. libbacktrace reads the names, files and lines.
#define _GNU_SOURCE
#include "trace.h"

#include "module.h"
#include "symbols/symbols.h"

#include <dlfcn.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <unwind.h>

enum {
  LONGEST_LINE = 1024
};

// The starts of the names of functions that only carry a call or a failure along.
static const char *const machinery[] = {"<",
                                        "boxwood_",
                                        "__boxwood_",
                                        "_X5abortF",
                                        "cancel_stack",
                                        "__pthread_kill",
                                        "__GI_raise",
                                        "__GI_abort",
                                        "__assert_fail",
                                        "__GI___assert_fail",
                                        "defaultTerminationHandler",
                                        "defaultResumptionHandler"};

struct printer {
  struct backtrace_state *state;
  const char *symbol; // of the address in hand
  bool has_line;      // likewise
  bool is_past_main;
  int number;
};

static _Thread_local const struct trace *blamed;

static _Unwind_Reason_Code add_frame(struct _Unwind_Context *context, void *argument) {
  struct trace *trace = argument;
  int is_interrupted = 0;
  uintptr_t address = _Unwind_GetIPInfo(context, &is_interrupted);
  if (is_interrupted) {
    trace->count = 0;
  }
  if (address == 0 || trace->count == DEEPEST_TRACE) {
    return _URC_END_OF_STACK;
  }
  trace->addresses[trace->count] = is_interrupted ? address : address - 1;
  trace->count += 1;
  return _URC_NO_REASON;
}

void boxwood_capture_trace(struct trace *trace) {
  trace->count = 0;
  _Unwind_Backtrace(add_frame, trace);
}

__attribute__((format(printf, 1, 2))) static void say(const char *format, ...) {
  char line[LONGEST_LINE];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(line, sizeof line, format, arguments);
  va_end(arguments);
  ssize_t written = write(STDERR_FILENO, line, strlen(line));
  (void)written;
}

static bool is_machinery(const char *name) {
  for (size_t index = 0; index < sizeof machinery / sizeof *machinery; index++) {
    if (strncmp(name, machinery[index], strlen(machinery[index])) == 0) {
      return true;
    }
  }
  return false;
}

// Starts a frame's line, unless it is left out. docs/abi.md has the grammar of symbols.
static bool say_function(struct printer *printer, const char *name) {
  if (is_machinery(name)) {
    return false;
  }
  bool is_operator = strncmp(name, "_XO", 3) == 0;
  size_t length = strlen(name);
  if (strncmp(name, "_X", 2) == 0) {
    char *start;
    length = strtoul(name + (is_operator ? 3 : 2), &start, 10);
    name = start;
  }
  say("  #%d %s%.*s", printer->number++, is_operator ? "operator " : "", (int)length, name);
  return true;
}

static void ignore(void *data, const char *message, int error) {
  (void)data, (void)message, (void)error;
}

static void receive_symbol(void *data, uintptr_t address, const char *symbol, uintptr_t start,
                           uintptr_t size) {
  (void)address, (void)start, (void)size;
  ((struct printer *)data)->symbol = symbol;
}

static int receive_line(void *data, uintptr_t address, const char *file, int line,
                        const char *function) {
  (void)address;
  struct printer *printer = data;
  if (file != NULL && function != NULL) {
    printer->has_line = true;
    if (say_function(printer, function)) {
      say(" at %s:%d\n", strncmp(file, "./", 2) == 0 ? file + 2 : file, line);
    }
  }
  return 0;
}

static void print_frame(struct printer *printer, uintptr_t address) {
  if (is_runtime_code(address)) {
    return;
  }
  printer->symbol = NULL;
  printer->has_line = false;
  backtrace_syminfo(printer->state, address, receive_symbol, ignore, printer);
  backtrace_pcinfo(printer->state, address, receive_line, ignore, printer);
  const char *symbol = printer->symbol == NULL ? "?" : printer->symbol;
  if (!printer->has_line && say_function(printer, symbol)) {
    Dl_info module = {.dli_fname = ""};
    dladdr((void *)address, &module);
    say(" at %s+0x%" PRIxPTR "\n", module.dli_fname, address - (uintptr_t)module.dli_fbase);
  }
  printer->is_past_main = strcmp(symbol, "main") == 0 || strncmp(symbol, "_X4mainFi", 9) == 0;
}

void boxwood_print_trace(const struct trace *trace) {
  struct printer printer = {.state = backtrace_create_state("/proc/self/exe", 0, ignore, NULL)};
  say("Stack back trace:\n");
  for (size_t index = 0; index < trace->count && !printer.is_past_main; index++) {
    print_frame(&printer, trace->addresses[index]);
    size_t first = index;
    while (index + 1 < trace->count && trace->addresses[index + 1] == trace->addresses[first]) {
      index++;
    }
    if (index > first) {
      say("     (%zu more of the same)\n", index - first);
    }
  }
  if (trace->count == DEEPEST_TRACE && !printer.is_past_main) {
    say("     (and so on)\n");
  }
}

void boxwood_blame(const struct trace *trace) {
  blamed = trace;
}

void __boxwood_abort_with_trace(void) {
  struct trace own;
  boxwood_capture_trace(&own);
  // Threads often fail together, and their lines must not be mixed.
  while (atomic_flag_test_and_set(&this_process()->tracing)) {
    usleep(1000);
  }
  boxwood_print_trace(blamed != NULL ? blamed : &own);
  blamed = NULL;
  this_process()->is_abort_traced = true;
  atomic_flag_clear(&this_process()->tracing);
  abort();
}
