! The twin of assignment.cfa.
program assignment
  use shapes
  implicit none

  call assign()

contains

  subroutine show(label, held)
    character(*), intent(in) :: label
    class(Shape), intent(in) :: held
    select type (held)
    class is (Circle)
      print '(2a, i0)', label, ' Circle ', held%id
    class default
      print '(2a, i0)', label, ' Shape ', held%id
    end select
  end subroutine

  subroutine assign()
    class(Shape), allocatable :: p, q
    type(Shape) :: plain
    allocate (Circle :: p)
    p%id = 1
    q = p
    p%id = 2
    call show('deep copy', q)

    plain%id = 3
    q = plain
    call show('new type', q)
    plain%id = 4
    q = plain
    call show('same type', q)
    deallocate (p)
    deallocate (q)
  end subroutine

end program
