// The threads that take part in parallel work: the pool's, which start at the first spawn, and each
// of the program's own that spawns. Each function is about the calling thread.
#pragma once

#include "task.h"

// Whether the thread should offer another task. A region that has offered some already is probably
// a loop of spawns, and may go on until there are several for every worker.
bool __boxwood_may_offer(bool has_offered);

// Only after __boxwood_may_offer has agreed.
void __boxwood_offer(struct task *task);

// Takes back the newest task on offer, and tells whether it was still there.
bool __boxwood_withdraw(const struct task *task);

// Waits for a task that was stolen. Meanwhile the thread runs only descendants of the task's group:
// other work could take longer, pile up on the stack, or want a lock that this thread holds.
void __boxwood_await(const struct task *task);
