// Turns the rest of the file into its serial projection.
#pragma once

// So that a later #include of it changes nothing.
#include "cilk.h"

#define _Cilk_spawn
#define _Cilk_sync
#define _Cilk_scope
#define _Cilk_for for
#define _Hyperobject(identity, reduce)
