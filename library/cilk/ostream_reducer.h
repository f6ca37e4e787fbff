// OpenCilk defines this header only for C++. In Cforall, <reducer.hfa> has ostream_reducer.
#pragma once
