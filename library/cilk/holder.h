// OpenCilk defines this header only for C++. In Cforall, <reducer.hfa> has holder.
#pragma once
