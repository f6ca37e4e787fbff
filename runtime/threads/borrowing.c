// A strand's use of a monitor or recursive lock that its ancestor holds.
//
// The strand becomes the owner, and a bit of the depth marks that. So it may enter again, signal
// and wait just as the ancestor could. Only its last exit differs: that gives the object back.
#include "kernel.h"

typedef struct borrowing {
  struct borrowing *earlier;
  Thread **owner;
  Thread *lender;
  unsigned depth; // the lender's
  void (*repaid)(void *argument);
  void *argument;
} Borrowing;

// A borrower publishes the owner when it gives the object back.
bool boxwood_can_lend(Thread *borrower) {
  return ACQUIRE(*borrower->cause->tenure.owner) == current_thread();
}

void boxwood_lend(Thread *borrower, void (*repaid)(void *), void *argument) {
  const Cause *cause = borrower->cause;
  Tenure tenure = cause->tenure;
  Extras *extras = extras_of(&borrower->self_cor);
  Borrowing *borrowing = boxwood_allocate(sizeof *borrowing);
  latch(tenure.latch);
  *borrowing =
      (Borrowing){extras->borrowings, tenure.owner, *tenure.owner, *tenure.depth, repaid, argument};
  extras->borrowings = borrowing;
  cause->withdraw(cause->object, borrower);
  *tenure.depth = BORROWED_ONCE;
  POKE(*tenure.owner, borrower);
  unlatch(tenure.latch);
  boxwood_wake(borrower);
}

void boxwood_give_back(Tenure tenure) {
  latch(tenure.latch);
  Borrowing **link = &extras_of(&(*tenure.owner)->self_cor)->borrowings;
  while ((*link)->owner != tenure.owner) {
    link = &(*link)->earlier;
  }
  Borrowing *borrowing = *link;
  *link = borrowing->earlier;
  *tenure.depth = borrowing->depth;
  PUBLISH(*tenure.owner, borrowing->lender);
  unlatch(tenure.latch);
  borrowing->repaid(borrowing->argument);
  free(borrowing);
}
