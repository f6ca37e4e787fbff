#include_next <malloc.h>

// A program may include this header inside extern "C".
extern "Cforall" {
#include <heap.hfa>
}
