#include <bits/stdc++.h>
#include "streams.h"
static inline void cp_write_String(const std::string &value) { cp_write_String(value.c_str()); }
#define CP_WRITE_VECTOR(kind, values) CP_WRITE_ELEMENTS(kind, values, values.size())
#define CP_READ_VECTOR(kind, element, values) \
    std::vector<element> values(cp_read_Long()); \
    for (auto &cp_value : values) cp_value = cp_read_##kind()
using namespace std;
#include "solution.cpp"

// The linker starts here, so the solution may keep a main of its own.
extern "C" cp_Int __wrap_main() {
    for (cp_Long cp_cases = cp_read_Long(); cp_cases > 0; cp_cases--) {
        CALL
        cp_end_case();
    }
    return 0;
}
