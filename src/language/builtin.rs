//! The built-in toolchains.

use super::driver::{c, cpp, java, javascript, python, rust};
use super::tokens::Syntax;
use super::toolchain::{SpeedCache, Toolchain};
use super::{checks, search};

pub const C: Toolchain = Toolchain {
    label: "C",
    extensions: &["c"],
    time_factor: 1,
    install: "GCC (Debian's package `gcc`)",
    search: || search::gccs("gcc"),
    syntax: Syntax::Braces,
    source_name: "solution.c",
    flags: "-std=gnu17 -O2 -DONLINE_JUDGE -pipe -fmax-errors=10 -static",
    compile: "{tool} {options} {flags} -o solution {source} -lm",
    compiles_each_file: true,
    run: "{folder}/solution",
    out_of_memory: &[],
    self_test: "#include <stdio.h>\nint main(void) { int n; return scanf(\"%d\", &n) != 1 || !printf(\"%d\", 2 * n); }",
    starter: "#include <stdio.h>\n\nint main(void) {\n    \n    return 0;\n}\n",
    speed_cache: None,
    driver: Some(c::DRIVER),
    checks: Some(checks::c::CHECKS),
};

pub const CPP: Toolchain = Toolchain {
    label: "C++",
    extensions: &["cpp", "cc", "cxx", "c++"],
    install: "GCC 10 or later (Debian's package `g++`)",
    search: || search::gccs("g++"),
    source_name: "solution.cpp",
    flags: "-std=gnu++20 -O2 -DONLINE_JUDGE -pipe -fno-pie -fmax-errors=10",
    compile: "{tool} {options} {flags} -no-pie -o solution {source}",
    out_of_memory: &["std::bad_alloc"],
    self_test: "#include <cstdio>\nint main() { int* n = new int; if (scanf(\"%d\", n) == 1) printf(\"%d\", 2 * *n); }",
    starter: "#include <bits/stdc++.h>\nusing namespace std;\n\nint main() {\n    \n}\n",
    speed_cache: Some(&SpeedCache {
        files: &[("bits/stdc++.h", cpp::PRECOMPILED_HEADER), ("all.hpp", "#include <bits/stdc++.h>\n")],
        // A precompiled header is used only under the flags that made it.
        build: "{tool} {flags} -I. all.hpp -o bits/stdc++.h.gch",
        flag: "-I{folder}",
    }),
    driver: Some(cpp::DRIVER),
    checks: Some(checks::cpp::CHECKS),
    ..C
};

pub const JAVA: Toolchain = Toolchain {
    label: "Java",
    extensions: &["java"],
    time_factor: 1,
    install: "a JDK, version 11 or later (Debian's package `default-jdk-headless`)",
    search: search::jdks,
    syntax: Syntax::Braces,
    source_name: "Solution.java",
    flags: "-J-XX:+UseSerialGC -J-XX:TieredStopAtLevel=1 -J-XX:-UsePerfData -J-Xmx768m -J-Xms64m -J-Xss16m \
        -J-Xlog:disable -g -encoding UTF-8 -proc:none -Xmaxerrs 10 -XDstringConcat=inline -cp classes -d classes",
    compile: "{tool} {flags} {source}",
    compiles_each_file: true,
    run: "{bin}/java -XX:+UseSerialGC -XX:-UsePerfData -Xlog:disable -Xmx{memory_mib}m -Xmn{young_mib}m \
        -Xss{stack_mib}m -XX:MaxJavaStackTraceDepth=32 -Dfile.encoding=UTF-8 -Dstdin.encoding=UTF-8 \
        -Dstdout.encoding=UTF-8 -DONLINE_JUDGE=true -cp {folder}/classes {entry}",
    out_of_memory: &["java.lang.OutOfMemoryError"],
    self_test: "class Test { public static void main(String[] args) {
        System.out.println(2 * new java.util.Scanner(System.in).nextInt()); } }",
    starter: "import java.util.*;\n\npublic class Main {\n    public static void main(String[] args) {\n        \n    }\n}\n",
    speed_cache: Some(&SpeedCache {
        files: &[("CounterplayDriver.java", java::DRIVER_CLASS)],
        build: "{tool} {flags} -J-XX:ArchiveClassesAtExit=javac.jsa CounterplayDriver.java",
        flag: "-J-XX:SharedArchiveFile={folder}/javac.jsa",
    }),
    driver: Some(java::DRIVER),
    checks: Some(checks::java::CHECKS),
};

pub const PYTHON: Toolchain = Toolchain {
    label: "Python",
    extensions: &["py", "py3"],
    time_factor: 3,
    install: "Python 3.9 or later (Debian's package `python3`)",
    search: || search::on_path("python3", None),
    syntax: Syntax::Python,
    source_name: "solution.py",
    flags: "-I -S",
    compile: "{tool} {flags} driver.py --compile",
    compiles_each_file: false,
    run: "{tool} -I -S {folder}/driver.py {entry}",
    out_of_memory: &["\nMemoryError"],
    self_test: "from functools import cache\nprint(2 * int(input()))",
    starter: "line = input()\n",
    speed_cache: None,
    driver: Some(python::DRIVER),
    checks: Some(checks::python::CHECKS),
};

pub const RUST: Toolchain = Toolchain {
    label: "Rust",
    extensions: &["rs"],
    time_factor: 1,
    install: "Rust (with rustup, or Debian's package `rustc`) and GCC",
    search: search::rustcs,
    syntax: Syntax::Rust,
    source_name: "solution.rs",
    flags: "--edition=2021 -O -Ccodegen-units=1 -Cstrip=symbols -Clinker=gcc -Adead_code -Anon_snake_case",
    compile: "{tool} {options} {flags} --cfg ONLINE_JUDGE {source}",
    compiles_each_file: false,
    run: "{folder}/solution",
    out_of_memory: &["memory allocation of "],
    self_test: "fn main() { let line = std::io::stdin().lines().next().unwrap().unwrap();
        println!(\"{}\", 2 * line.parse::<i32>().unwrap()); }",
    starter: "fn main() {\n    let line = std::io::stdin().lines().next().unwrap().unwrap();\n    \n}\n",
    speed_cache: None,
    driver: Some(rust::DRIVER),
    checks: Some(checks::rust::CHECKS),
};

pub const JAVASCRIPT: Toolchain = Toolchain {
    label: "JavaScript",
    extensions: &["js", "mjs", "cjs"],
    time_factor: 1,
    install: "Node.js 18 or later (Debian's package `nodejs`)",
    search: || search::on_path("node", None),
    syntax: Syntax::Javascript,
    source_name: "solution.js",
    flags: "",
    compile: "{tool} --check {source}",
    compiles_each_file: false,
    run: "{tool} --stack-size={stack_kib} --max-old-space-size={memory_mib} --v8-pool-size=1 {entry}",
    out_of_memory: &["heap out of memory", "Array buffer allocation failed", "Fatal JavaScript invalid size error"],
    self_test: "console.log(2 * Number(require('fs').readFileSync(0, 'utf8')));",
    starter: "const lines = require(\"readline\").createInterface(process.stdin)[Symbol.asyncIterator]();

async function main() {
    const line = (await lines.next()).value;
}

main().then(() => process.stdin.destroy());
",
    speed_cache: None,
    driver: Some(javascript::DRIVER),
    checks: Some(checks::javascript::CHECKS),
};

#[cfg(test)]
pub const DRIVERLESS: Toolchain = Toolchain {
    label: "Plain Python",
    compile: "{tool} {flags} -m py_compile {source}",
    run: "{tool} -I -S {folder}/solution.py",
    driver: None,
    checks: None,
    ..PYTHON
};
