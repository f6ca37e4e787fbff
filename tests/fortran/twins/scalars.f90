! The twin of scalars.cfa.
program scalars
  use shapes
  implicit none

  type :: Link
    integer :: id
    type(Link), allocatable :: rest
  end type

  call allocation()
  call unlimited()
  call pointers()
  call recursion()

contains

  subroutine show(label, held)
    character(*), intent(in) :: label
    class(Shape), allocatable, intent(in) :: held
    if (.not. allocated(held)) then
      print '(2a)', label, ' nothing'
      return
    end if
    select type (held)
    class is (Circle)
      print '(2a, i0, 1x, i0)', label, ' Circle ', held%id, held%radius
    class default
      print '(2a, i0)', label, ' Shape ', held%id
    end select
  end subroutine

  subroutine allocation()
    class(Shape), allocatable :: p, q, declared
    integer :: status
    allocate (declared)
    call show('declared', declared)
    allocate (Circle :: p)
    p%id = 1
    select type (p)
    class is (Circle)
      p%radius = 5
    end select
    call show('typed', p)
    allocate (q, mold=p)
    call show('mold', q)
    print '(a, 4(1x, l1))', 'types', same_type_as(p, q), same_type_as(p, declared), &
      extends_type_of(p, declared), extends_type_of(declared, p)
    deallocate (q)
    print '(a, 2(1x, l1))', 'deallocated', allocated(q), same_type_as(q, declared)
    allocate (q, source=p)
    p%id = 2
    call show('source', q)
    allocate (q, stat=status)
    if (status /= 0) call show('twice', q)
    deallocate (declared)
    deallocate (declared, stat=status)
    if (status /= 0) call show('twice', declared)
    call move_alloc(p, q)
    call show('from', p)
    call show('to', q)
  end subroutine

  subroutine unlimited()
    class(*), allocatable :: anything
    allocate (anything, source=42)
    select type (anything)
    type is (integer)
      print '(a, i0)', 'integer ', anything
    end select
    deallocate (anything)
    allocate (Circle :: anything)
    select type (anything)
    class is (Shape)
      print '(a)', 'extends Shape T'
    end select
  end subroutine

  subroutine pointers()
    class(Shape), pointer :: kept
    class(Shape), allocatable, target :: target
    block
      class(Shape), pointer :: brief
      allocate (Circle :: brief)
      brief%id = 3
      kept => brief
      nullify (brief)
      print '(a, 2(1x, l1))', 'associated', associated(brief), associated(kept)
    end block
    deallocate (kept)
    allocate (target)
    kept => target
    kept%id = 4
    call show('target', target)
  end subroutine

  subroutine recursion()
    type(Link), allocatable :: chain, tail
    allocate (chain)
    allocate (chain%rest)
    chain%id = 5
    chain%rest%id = 6
    call move_alloc(chain%rest, tail)
    call move_alloc(tail, chain)
    print '(a, i0, 1x, l1)', 'chain ', chain%id, allocated(chain%rest)
  end subroutine

end program
