// Stands in for <bits/stdc++.h>, with the commonest templates already instantiated.
#ifndef COUNTERPLAY_PRECOMPILED
#define COUNTERPLAY_PRECOMPILED
#include_next <bits/stdc++.h>

namespace counterplay_precompiled {
template <class... Types> constexpr auto instantiate = (sizeof(Types) + ...);
template <class Value>
constexpr auto containers = instantiate<std::vector<Value>, std::vector<std::vector<Value>>, std::deque<Value>,
    std::map<int, Value>, std::unordered_map<int, Value>, std::pair<Value, Value>, std::function<Value(int)>,
    std::function<Value(int, int)>, typename std::vector<Value>::iterator, typename std::vector<Value>::const_iterator>;
static_assert(containers<int> + containers<long long> + instantiate<std::vector<bool>, std::vector<std::string>>);
}
#endif
