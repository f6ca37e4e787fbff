// Gives oneTBB as many threads as OpenMP gets.
#pragma once

#include <cstdlib>
#include <tbb/global_control.h>

static const tbb::global_control thread_limit(tbb::global_control::max_allowed_parallelism,
                                              std::atoi(std::getenv("OMP_NUM_THREADS")));
