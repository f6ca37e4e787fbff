// OpenCilk defines this header only for C++. In Cforall, <reducer.hfa> has sum_reducer.
#pragma once
