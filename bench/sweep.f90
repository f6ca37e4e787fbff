! Sweeps a polymorphic array of rank 2, reading two neighbours of each cell. Twin of sweep.cfa.
module cells
  implicit none

  type :: Cell
    integer :: value
  end type

  type, extends(Cell) :: Heavy
    integer :: weight
  end type

contains

  subroutine sweep(grid)
    class(Cell), allocatable, intent(inout) :: grid(:, :)
    integer :: i, j
    do j = 1, size(grid, 2) - 1
      do i = 1, size(grid, 1) - 1
        grid(i, j)%value = iand(grid(i + 1, j)%value + grid(i, j + 1)%value + 1, 1023)
      end do
    end do
  end subroutine

end module

program sweeping
  use cells
  implicit none
  integer, parameter :: side = 200, rounds = 10000
  class(Cell), allocatable :: grid(:, :)
  integer :: round, i, j

  allocate (Heavy :: grid(side, side))
  do j = 1, side
    do i = 1, side
      grid(i, j)%value = i*j
    end do
  end do
  do round = 1, rounds
    call sweep(grid)
  end do
  print '(i0)', grid(100, 66)%value
end program
