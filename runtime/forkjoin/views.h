// The views of reducers, by strand. A set of views belongs to one strand at a time, so it needs no
// lock.
//
// A thread's first strand has the null set, in which every reducer's view is its own storage. Any
// other set starts empty and gains a view on each first use. A reducer that is made in such a
// strand enters its own storage there.
#pragma once

#include "entry.h"

#include <stdbool.h>

// The empty set, which all strands share until they need a view.
extern struct views __boxwood_no_views;

// Folds the views of a later strand into those of an earlier one, and consumes both sets. The
// views of the earlier set keep their addresses.
struct views *__boxwood_merge_views(struct views *left, struct views *right);

// Set by whoever runs children. Gives the running strand the views of the children before it in the
// innermost region that has any, and tells whether there was such a region.
extern _Thread_local bool (*__boxwood_recall_views)(void);
