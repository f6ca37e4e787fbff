! Allocates and deallocates polymorphic values of two types, one with a finalizer. Twin of allocate.cfa.
module shapes
  implicit none
  integer(8) :: finalized = 0

  type :: Shape
    integer :: id = 1
  end type

  type, extends(Shape) :: Circle
    real(8) :: radius = 2
  contains
    final :: finalize
  end type

  type :: Slot
    class(Shape), allocatable :: held
  end type

contains

  subroutine finalize(self)
    type(Circle), intent(inout) :: self
    finalized = finalized + self%id
  end subroutine

end module

program allocation
  use shapes
  implicit none
  type(Slot) :: slots(1000)
  integer :: round, i

  do round = 1, 10000
    do i = 1, size(slots)
      if (mod(i + round, 2) == 0) then
        allocate (Circle :: slots(i)%held)
      else
        allocate (Shape :: slots(i)%held)
      end if
    end do
    do i = 1, size(slots)
      deallocate (slots(i)%held)
    end do
  end do
  print '(i0)', finalized
end program
