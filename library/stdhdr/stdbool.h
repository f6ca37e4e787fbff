// The prelude defines bool, true and false, and gives the last two the type bool.
#define __bool_true_false_are_defined 1
