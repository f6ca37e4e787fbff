! The twin of arrays.cfa.
program arrays
  use shapes
  implicit none

  type, extends(Shape) :: Square
    integer :: side
  end type

  call polymorphic()
  call sections()
  call highest_rank()

contains

  subroutine show(label, numbers)
    character(*), intent(in) :: label
    integer, pointer, intent(in) :: numbers(:)
    print '(a, 1x, i0, a, i0, *(:, 1x, i0))', label, lbound(numbers, 1), ':', ubound(numbers, 1), numbers
  end subroutine

  subroutine polymorphic()
    class(Shape), allocatable :: grid(:, :), copy(:)
    integer :: i, j
    allocate (Square :: grid(1:2, -1:0))
    print '(a, 4(1x, i0))', 'shape', rank(grid), size(grid), lbound(grid, 2), ubound(grid, 2)
    do j = -1, 0
      do i = 1, 2
        grid(i, j)%id = 10*i + j
        select type (grid)
        class is (Square)
          grid(i, j)%side = i
        end select
      end do
    end do
    allocate (copy, source=grid(2, 0:-1:-1))
    print '(a, 3(1x, i0), 1x, l1)', 'source', lbound(copy, 1), copy(1)%id, copy(2)%id, same_type_as(copy, grid)
    deallocate (copy)
    print '(a, 2(1x, l1))', 'deallocated', allocated(copy), same_type_as(copy, grid)
  end subroutine

  subroutine sections()
    integer, allocatable, target :: squares(:), other(:)
    integer, pointer :: part(:), view(:)
    integer :: i
    allocate (squares(0:9))
    do i = 0, 9
      squares(i) = i*i
    end do
    part => squares(9:0:-3)
    call show('section', part)
    part(2) = -1
    view => part(2:4:2)
    call show('of a section', view)
    view => squares(5:4)
    call show('empty', view)

    allocate (other(11:14))
    other = part
    call show('same shape', other)
    other = squares
    call show('new shape', other)
    squares = squares(1:3)
    call show('own part', squares)
    call move_alloc(other, squares)
    print '(a, l1, 1x, i0)', 'moved ', allocated(other), size(squares)

    allocate (part(-1:0))
    part = 7
    call show('pointer', part)
    deallocate (part)
    print '(a, l1)', 'associated ', associated(part)
  end subroutine

  subroutine highest_rank()
    integer, allocatable, target :: deep(:, :, :, :, :, :, :, :, :, :, :, :, :, :, :)
    integer, pointer :: line(:)
    allocate (deep(2, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 0:2))
    deep(2, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 2) = 15
    line => deep(2, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 0:2)
    print '(a, 3(1x, i0))', 'deep', rank(deep), size(deep), line(3)
  end subroutine

end program
