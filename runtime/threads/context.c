// Switching between stacks, and telling the sanitizers.
#include "stack.h"

// A saved context is the floating-point modes, the callee-saved registers and a return address. A
// new one "returns" to boxwood_stack_base, which has no caller, and so is where unwinding ends.
// clang-format off
#ifdef __x86_64__
enum {
  CONTEXT_WORDS = 8,
  MODES_WORD = 0,
  ENTRY_WORD = 4,
  ARGUMENT_WORD = 5,
  RETURN_WORD = 7,
  BASE_OFFSET = 1
};

// Reading MXCSR would double the cost of a switch. <fenv.h> always sets the x87's modes too, so only
// if those differ are the rounding and the masks of MXCSR made to match them.
#define SWITCH(return_to_caller)                                                                   \
  "  push %rbp; push %rbx; push %r12; push %r13; push %r14; push %r15\n"                           \
  "  sub $8, %rsp\n"                                                                               \
  "  fnstcw (%rsp)\n"                                                                              \
  "  movzwl (%rsp), %ecx\n"                                                                        \
  "  mov %rsp, (%rdi)\n"                                                                           \
  "  mov %rsi, %rsp\n"                                                                             \
  "  mov %edx, %eax\n"                                                                             \
  "  cmp (%rsp), %cx\n"                                                                            \
  "  jne 2f\n"                                                                                     \
  "1:\n"                                                                                           \
  "  add $8, %rsp\n"                                                                               \
  "  pop %r15; pop %r14; pop %r13; pop %r12; pop %rbx; pop %rbp\n"                                 \
  return_to_caller                                                                                 \
  "2:\n"                                                                                           \
  "  fnclex\n" /* another stack's exception must not trap once it is unmasked */                   \
  "  fldcw (%rsp)\n"                                                                               \
  "  movzwl (%rsp), %ecx\n"                                                                        \
  "  mov %ecx, %edx\n"                                                                             \
  "  and $0xc00, %ecx; shl $3, %ecx\n"                                                             \
  "  and $0x3f, %edx; shl $7, %edx\n"                                                              \
  "  or %edx, %ecx\n"                                                                              \
  "  stmxcsr (%rsp)\n"                                                                             \
  "  andl $~0x7f80, (%rsp)\n"                                                                      \
  "  or %ecx, (%rsp)\n"                                                                            \
  "  ldmxcsr (%rsp)\n"                                                                             \
  "  jmp 1b\n"
#define JUMP_BACK "  pop %rcx; jmp *%rcx\n"
#define CALL_ENTRY ".cfi_undefined rip; nop; mov %rbx, %rdi; call *%r12; ud2\n"
#define TRACE                                                                                      \
  "  push %rbx\n"                                                                                  \
  "  mov %rdx, %rbx\n"                                                                             \
  "  .cfi_def_cfa rbx, 64\n"                                                                       \
  "  .cfi_offset rbp, -16; .cfi_offset rbx, -24; .cfi_offset r12, -32\n"                           \
  "  .cfi_offset r13, -40; .cfi_offset r14, -48; .cfi_offset r15, -56\n"                           \
  "  call _Unwind_Backtrace@PLT\n"                                                                 \
  "  pop %rbx\n"                                                                                   \
  "  ret\n"
#else
enum {
  CONTEXT_WORDS = 22,
  ARGUMENT_WORD = 0,
  ENTRY_WORD = 1,
  RETURN_WORD = 11,
  MODES_WORD = 20,
  BASE_OFFSET = 4
};

#define EACH_PAIR(move)                                                                            \
  move " x19, x20, [sp]\n"                                                                         \
  move " x21, x22, [sp, 16]\n"                                                                     \
  move " x23, x24, [sp, 32]\n"                                                                     \
  move " x25, x26, [sp, 48]\n"                                                                     \
  move " x27, x28, [sp, 64]\n"                                                                     \
  move " x29, x30, [sp, 80]\n"                                                                     \
  move " d8, d9, [sp, 96]\n"                                                                       \
  move " d10, d11, [sp, 112]\n"                                                                    \
  move " d12, d13, [sp, 128]\n"                                                                    \
  move " d14, d15, [sp, 144]\n"
#define SWITCH(return_to_caller)                                                                   \
  "  sub sp, sp, 176\n"                                                                            \
  EACH_PAIR("stp")                                                                                 \
  "  mrs x4, fpcr\n"                                                                               \
  "  str x4, [sp, 160]\n"                                                                          \
  "  mov x3, sp\n"                                                                                 \
  "  str x3, [x0]\n"                                                                               \
  "  mov sp, x1\n"                                                                                 \
  "  mov w0, w2\n"                                                                                 \
  "  ldr x5, [sp, 160]\n"                                                                          \
  "  cmp x4, x5\n"                                                                                 \
  "  b.eq 1f\n"                                                                                    \
  "  msr fpcr, x5\n"                                                                               \
  "1:\n"                                                                                           \
  EACH_PAIR("ldp")                                                                                 \
  "  add sp, sp, 176\n"                                                                            \
  return_to_caller
#define JUMP_BACK "  ret\n" // branch target identification would refuse a jump
#define CALL_ENTRY ".cfi_undefined x30\n nop\n mov x0, x19\n blr x20\n brk 0\n"
#define TRACE                                                                                      \
  "  stp x19, x30, [sp, -16]!\n"                                                                   \
  "  mov x19, x2\n"                                                                                \
  "  .cfi_def_cfa x19, 176\n"                                                                      \
  "  .irp n, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30\n"                                     \
  "  .cfi_offset \\n, 8 * (\\n - 19) - 176\n"                                                      \
  "  .endr\n"                                                                                      \
  "  bl _Unwind_Backtrace\n"                                                                       \
  "  ldp x19, x30, [sp], 16\n"                                                                     \
  "  ret\n"
#endif

// clang-format on

ASSEMBLER_FUNCTION("boxwood_swap", SWITCH("  ret\n"));
ASSEMBLER_FUNCTION("boxwood_jump", SWITCH(JUMP_BACK));
ASSEMBLER_FUNCTION("boxwood_trace_context", TRACE);
ASSEMBLER_FUNCTION("boxwood_stack_base", CALL_ENTRY);
extern const char boxwood_stack_base[] __attribute__((visibility("hidden")));

void __sanitizer_start_switch_fiber(void **saved, const void *bottom, size_t size)
    __attribute__((weak));
void __sanitizer_finish_switch_fiber(void *saved, const void **bottom, size_t *size)
    __attribute__((weak));
void __asan_unpoison_memory_region(const void *start, size_t size) __attribute__((weak));
void *__tsan_get_current_fiber(void) __attribute__((weak));
void *__tsan_create_fiber(unsigned flags) __attribute__((weak));
void __tsan_destroy_fiber(void *fiber) __attribute__((weak));
void __tsan_switch_to_fiber(void *fiber, unsigned flags) __attribute__((weak));

bool boxwood_coroutines_need_care;

void boxwood_stack_prepare(Coroutine *self, void (*entry)(Coroutine *)) {
  uintptr_t top = (uintptr_t)boxwood_stack_acquire(self) & -(uintptr_t)16;
  uintptr_t *context = (uintptr_t *)top - CONTEXT_WORDS;
  memset(context, 0, CONTEXT_WORDS * sizeof *context);
  context[MODES_WORD] = float_modes();
  context[ARGUMENT_WORD] = (uintptr_t)self;
  context[ENTRY_WORD] = (uintptr_t)entry;
  context[RETURN_WORD] = (uintptr_t)boxwood_stack_base + BASE_OFFSET;
  self->context = context;
  self->state = STARTED;
  if (__tsan_create_fiber != NULL) {
    extras_of(self)->sanitizer_state = __tsan_create_fiber(0);
  }
}

void boxwood_stack_entered(Coroutine *self, struct stack *exceptions) {
  if (__sanitizer_finish_switch_fiber != NULL) {
    __sanitizer_finish_switch_fiber(NULL, NULL, NULL);
  }
  *exceptions = (struct stack){0};
  self->handlers = &exceptions->handlers;
}

void boxwood_stack_adopt(Coroutine *self) {
  bool sanitized = __sanitizer_start_switch_fiber != NULL || __tsan_switch_to_fiber != NULL;
  POKE(boxwood_sanitized, sanitized);
  POKE(boxwood_coroutines_need_care, sanitized || &__boxwood_sets_float_status != NULL);
  self->state = STARTED;
  self->handlers = this_process()->kernel_handlers();
  __boxwood_watches = (void **)newest_watch();
  pthread_attr_t attributes;
  if (sanitized && pthread_getattr_np(pthread_self(), &attributes) == 0) {
    void *stack;
    pthread_attr_getstack(&attributes, &stack, &self->stack_size);
    pthread_attr_destroy(&attributes);
    self->stack = stack;
  }
  if (__tsan_get_current_fiber != NULL) {
    extras_of(self)->sanitizer_state = __tsan_get_current_fiber();
  }
}

void boxwood_stack_release(Coroutine *self) {
  if (self->context == NULL) {
    return;
  }
  self->context = NULL;
  if (__tsan_destroy_fiber != NULL) {
    __tsan_destroy_fiber(extras_of(self)->sanitizer_state);
  }
  if (__asan_unpoison_memory_region != NULL) {
    __asan_unpoison_memory_region(self->stack, self->stack_size);
  }
  const struct fork_services *forks = fork_services();
  if (forks != NULL && forks->forget_stack != NULL) {
    forks->forget_stack(self->stack, self->stack_size);
  }
  boxwood_stack_free(self);
}

int boxwood_swap_sanitized(Coroutine *from, Coroutine *to, int value) {
  void *saved = NULL;
  void *context = to->context;
  if (__sanitizer_start_switch_fiber != NULL) {
    __sanitizer_start_switch_fiber(from->state == FINISHED ? NULL : &saved, to->stack,
                                   to->stack_size);
  }
  if (__tsan_switch_to_fiber != NULL) {
    __tsan_switch_to_fiber(extras_of(to)->sanitizer_state, 0);
  }
  value = boxwood_swap(&from->context, context, value);
  if (__sanitizer_finish_switch_fiber != NULL) {
    __sanitizer_finish_switch_fiber(saved, NULL, NULL);
  }
  return value;
}
