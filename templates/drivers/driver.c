/* Where the solution's names clash with these headers', CP_BARE leaves the headers out, and CP_SHIELD renames them. */
#ifndef CP_BARE
#include <assert.h>
#include <ctype.h>
#include <float.h>
#include <limits.h>
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#endif
#include "streams.h"
#ifdef CP_SHIELD
#include "renames.h"
#endif
#include "given.h"
#ifndef CP_HEADERS_ONLY
#include "solution.c"
#include "nodes.h"

/* The linker starts here, so the solution may keep a main of its own. */
cp_Int __wrap_main(void) {
    for (cp_Long cp_cases = cp_read_Long(); cp_cases > 0; cp_cases--) {
        CALL
        cp_end_case();
    }
    return 0;
}
#endif
