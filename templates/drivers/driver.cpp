// Where the solution's names clash with the library's, CP_BARE compiles it just as it stands, and failing that CP_SHIELD
// gives it a namespace. CP_PRECOMPILED is for one that includes this header itself, which is quick only at the top.
#if !defined CP_BARE || defined CP_PRECOMPILED
#include <bits/stdc++.h>
#endif
#ifndef CP_BARE
using namespace std;
#endif
#include "streams.h"
#define CP_TAKE_STRINGS(write) \
    template <class Text> static inline auto write(const Text &value) -> decltype(void(value.c_str())) { \
        write(value.c_str()); \
    }
CP_TAKE_STRINGS(cp_write_Line)
CP_TAKE_STRINGS(cp_write_Bare)
CP_TAKE_STRINGS(cp_write_String)
#define CP_READ_VECTOR(kind, element, values) \
    std::vector<element> values(cp_read_Long()); \
    for (auto &&cp_value : values) cp_value = cp_read_##kind()
#define CP_READ_VECTORS(kind, element, rows) \
    std::vector<std::vector<element>> rows(cp_read_Long()); \
    for (auto &cp_row : rows) { \
        CP_READ_VECTOR(kind, element, cp_values); \
        cp_row.swap(cp_values); \
    }
#ifdef CP_SHIELD
namespace cp_own {
#endif
#include "given.h"
#include "solution.cpp"

#ifndef CP_SOURCE_ONLY
#include "nodes.h"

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
