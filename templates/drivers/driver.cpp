// Where the solution's names clash with the library's, CP_BARE compiles it just as it stands, and failing that CP_SHIELD
// gives it a namespace. CP_PRECOMPILED is for one that includes this header itself, which is quick only at the top.
#if !defined CP_BARE || defined CP_PRECOMPILED
#include <bits/stdc++.h>
#endif
#ifndef CP_BARE
using namespace std;
#endif
#include "streams.h"
template <class Text> static inline auto cp_write_String(const Text &value) -> decltype(void(value.c_str())) {
    cp_write_String(value.c_str());
}
#define CP_WRITE_VECTOR(kind, values) CP_WRITE_ELEMENTS(kind, values, values.size())
#define CP_READ_VECTOR(kind, element, values) \
    std::vector<element> values(cp_read_Long()); \
    for (auto &cp_value : values) cp_value = cp_read_##kind()
#ifdef CP_SHIELD
namespace cp_own {
#endif
#include "solution.cpp"

#ifndef CP_SOURCE_ONLY
// The linker starts here, so the solution may keep a main of its own.
extern "C" cp_Int __wrap_main() {
    for (cp_Long cp_cases = cp_read_Long(); cp_cases > 0; cp_cases--) {
        CALL
        cp_end_case();
    }
    return 0;
}
#endif
#ifdef CP_SHIELD
}
#endif
