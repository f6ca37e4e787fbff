! One explicit step of the heat equation. The edges of `after` are left as they are.
subroutine diffuse(before, after, rate) bind(C)
  use iso_c_binding
  implicit none
  real(c_double), intent(in) :: before(:, :)
  real(c_double), intent(inout) :: after(:, :)
  real(c_double), value :: rate
  integer :: i, j

  do j = 2, size(before, 2) - 1
    do i = 2, size(before, 1) - 1
      after(i, j) = before(i, j) + rate*(before(i - 1, j) + before(i + 1, j) + before(i, j - 1) + before(i, j + 1) - 4*before(i, j))
    end do
  end do
end subroutine
