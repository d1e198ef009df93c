// Turns off the checks that read a whole range at each step, with which a heap or a binary search takes linear time.
#include <bits/c++config.h>
#include <debug/debug.h>
#undef __glibcxx_requires_heap
#undef __glibcxx_requires_heap_pred
#undef __glibcxx_requires_partitioned_lower
#undef __glibcxx_requires_partitioned_lower_pred
#undef __glibcxx_requires_partitioned_upper
#undef __glibcxx_requires_partitioned_upper_pred
#define __glibcxx_requires_heap(...)
#define __glibcxx_requires_heap_pred(...)
#define __glibcxx_requires_partitioned_lower(...)
#define __glibcxx_requires_partitioned_lower_pred(...)
#define __glibcxx_requires_partitioned_upper(...)
#define __glibcxx_requires_partitioned_upper_pred(...)
