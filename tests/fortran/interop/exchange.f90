! The Fortran half of exchange.cfa.
module exchange
  use iso_c_binding
  implicit none

  type, bind(C) :: Point
    real(c_float) :: x, y
  end type

  interface
    subroutine fill_in_cforall(numbers) bind(C)
      import
      integer(c_int), allocatable :: numbers(:)
    end subroutine

    subroutine inspect_in_cforall(numbers) bind(C)
      import
      integer(c_int) :: numbers(:)
    end subroutine

    subroutine free_in_cforall(numbers) bind(C)
      import
      integer(c_int), allocatable :: numbers(:)
    end subroutine
  end interface

contains

  function make_grid(grid) result(address) bind(C)
    real(c_double), allocatable, target, intent(out) :: grid(:, :)
    type(c_ptr) :: address
    integer :: i, j
    allocate (grid(0:2, -1:1))
    do j = -1, 1
      do i = 0, 2
        grid(i, j) = 10*i + j
      end do
    end do
    address = c_loc(grid)
  end function

  function negate(line) result(address) bind(C)
    real(c_double), target :: line(:)
    type(c_ptr) :: address
    line = -line
    address = c_loc(line(1))
  end function

  function consume(points) result(total) bind(C)
    type(Point), allocatable :: points(:)
    real(c_float) :: total
    total = sum(points(lbound(points, 1)::2)%x) + lbound(points, 1)
    deallocate (points)
  end function

  subroutine make_count(count) bind(C)
    integer(c_long), allocatable :: count
    allocate (count)
    count = 99
  end subroutine

  subroutine drop_first(line) bind(C)
    real(c_double), pointer :: line(:)
    line => line(lbound(line, 1) + 1:)
  end subroutine

  ! Returns how many of its expectations hold.
  function call_back() result(met) bind(C)
    integer(c_int) :: met
    integer(c_int), allocatable :: numbers(:)
    call fill_in_cforall(numbers)
    met = count([lbound(numbers, 1) == 5, sum(numbers) == 26])
    call inspect_in_cforall(numbers(8:5:-3))
    deallocate (numbers)
    allocate (numbers(-2:2))
    numbers = 3
    call free_in_cforall(numbers)
    met = met + count([.not. allocated(numbers)])
  end function

end module
