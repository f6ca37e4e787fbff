// The conditions of monitors.
#include "monitor.h"

static MutexCall *innermost_call(Thread *self, const char *operation) {
  if (self->call == NULL) {
    boxwood_fail("Attempt to %s outside a monitor.", operation);
  }
  return self->call;
}

void __boxwood_condition_wait(struct condition *condition, uintptr_t info) {
  Thread *self = current_thread();
  MutexCall *call = innermost_call(self, "wait");
  Loan loans[call->count];
  Sleeper sleeper = {.thread = self, .loans = loans, .info = info};
  record_loans(&sleeper, call->monitors, call->count);
  PUBLISH(*(condition->first$ == NULL ? &condition->first$ : &condition->last$->next), &sleeper);
  condition->last$ = &sleeper;
  for (size_t index = call->count; index-- > 1;) {
    release(call->monitors[index]);
  }
  Monitor *last = call->monitors[0];
  latch(&last->latch);
  boxwood_hand_over(self, choose_successor(last), "a signal of a condition", condition);
}

static Sleeper *take_sleeper(struct condition *condition) {
  Sleeper *sleeper = condition->first$;
  if (sleeper == NULL) {
    return NULL;
  }
  for (size_t index = 0; DEBUG && index < sleeper->count; index++) {
    if (PEEK(sleeper->loans[index].monitor->owner) != current_thread()) {
      boxwood_fail("Attempt to signal a condition without holding the monitors of its waiter.");
    }
  }
  PUBLISH(condition->first$, sleeper->next);
  return sleeper;
}

bool __boxwood_condition_signal(struct condition *condition) {
  Sleeper *sleeper = take_sleeper(condition);
  if (sleeper != NULL) {
    make_urgent(sleeper);
  }
  return sleeper != NULL;
}

bool __boxwood_condition_signal_block(struct condition *condition) {
  Sleeper *sleeper = take_sleeper(condition);
  if (sleeper == NULL) {
    return false;
  }
  Thread *self = current_thread();
  Loan loans[sleeper->count];
  Sleeper signaller = {NULL, self, loans, sleeper->count, sleeper->count, 0};
  for (size_t index = 0; index < sleeper->count; index++) {
    Monitor *monitor = sleeper->loans[index].monitor;
    loans[index] = (Loan){NULL, &signaller, monitor, monitor->depth};
    give(monitor, sleeper->thread, sleeper->loans[index].depth);
  }
  make_urgent(&signaller);
  boxwood_hand_over(self, sleeper->thread, "a thread that it signalled", condition);
  return true;
}

uintptr_t __boxwood_condition_front(struct condition *condition) {
  if (condition->first$ == NULL) {
    boxwood_fail("Attempt to access the front of an empty condition.");
  }
  return condition->first$->info;
}
