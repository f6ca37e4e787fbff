! The types of both Fortran twins; shapes.hfa has the Cforall ones. Each prints its finalization.
module shapes
  implicit none

  type :: Shape
    integer :: id = 0
  contains
    final :: finalize_shape
  end type

  type, extends(Shape) :: Circle
    integer :: radius = 1
  contains
    final :: finalize_circle
  end type

contains

  impure elemental subroutine finalize_shape(self)
    type(Shape), intent(inout) :: self
    print '(a, i0)', 'final Shape ', self%id
  end subroutine

  impure elemental subroutine finalize_circle(self)
    type(Circle), intent(inout) :: self
    print '(a, i0)', 'final Circle ', self%radius
  end subroutine

end module
