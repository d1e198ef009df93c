//! C++: as C, and with the library's checked containers.

use super::{Checks, Variant, c};
use crate::language::toolchain::{Profile, SpeedCache};

const HEADER: &str = concat!(
    include_str!("../../../templates/checks/containers.hpp"),
    include_str!("../../../templates/drivers/precompiled.hpp")
);
const SPEED_CACHE: SpeedCache = SpeedCache {
    files: &[("bits/stdc++.h", HEADER), ("all.hpp", "#include <bits/stdc++.h>\n")],
    build: "{tool} {flags} -I. all.hpp -o bits/stdc++.h.gch",
    flag: "-I{folder}",
};

/// The precompiled header loads sooner than a few plain ones, so it is forced on a source unless their names clash.
pub const CHECKS: Checks = Checks {
    faults: Variant {
        profile: Some(Profile {
            flags: c::sanitized!("-std=gnu++20 -D_GLIBCXX_DEBUG"),
            speed_cache: Some(&SPEED_CACHE),
        }),
        // For when there is no speed cache.
        files: &[("plain/bits/stdc++.h", HEADER)],
        tries: &["-isystem plain -include bits/stdc++.h -ftrivial-auto-var-init=pattern", "-isystem plain", "-O1"],
        ..c::FAULTS
    },
    // Two more builds would take too long.
    unset: None,
    loops: Variant {
        tries: &["-include bits/stdc++.h -include counterplay_loops.h", "-include counterplay_loops.h"],
        ..c::LOOPS
    },
    ..c::CHECKS
};
