#include_next <stddef.h>

// C's ((void *)0) would not convert to other pointer types.
#undef NULL
#define NULL 0
