//! The parts from which each language's test programs are put together.

pub struct Kit {
    pub extension: &'static str,
    /// `BODY` works on `row` of length `n`, and leaves `margin`.
    frame: &'static str,
    /// For a winner, and for a margin.
    result_types: [&'static str; 2],
    /// Makes `FUNCTION`, which defines `stoneGame`, a whole program.
    pub program: &'static str,
    pub indent: &'static str,
    pub linear: &'static str,
    pub quadratic: &'static str,
    pub memoised_coins: &'static str,
    pub memoised_stones: &'static str,
    pub sleep: &'static str,
    pub hoard: &'static str,
    pub flood: &'static str,
    pub crash: &'static str,
}

impl Kit {
    pub fn function(&self, name: &str, body: &str) -> String {
        let (result_type, result) = if name.ends_with("Margin") {
            (self.result_types[1], "margin")
        } else {
            (self.result_types[0], "margin > 0")
        };
        self.frame.replace("NAME", name).replace("TYPE", result_type).replace("RESULT", result).replace("BODY", body)
    }
}

pub const C: Kit = Kit {
    extension: "c",
    frame: "TYPE NAME(int* row, int n) {\nBODY\nreturn RESULT;\n}\n",
    result_types: ["bool", "long long"],
    program: "#include <assert.h>\n#include <stdbool.h>\n#include <stdio.h>\n#include <stdlib.h>\nFUNCTION
        int main() { int cases, n, row[1000]; scanf(\"%d\", &cases);
            while (cases--) { scanf(\"%d\", &n); for (int i = 0; i < n; i++) scanf(\"%d\", row + i);
                puts(stoneGame(row, n) ? \"true\" : \"false\"); } }",
    indent: "",
    linear: "long long s[n], margin = 0; int top = 0;
        for (int i = 0; i < n; i++) { s[top++] = row[i];
            for (; top >= 3 && s[top-2] >= s[top-3] && s[top-2] >= s[top-1]; top -= 2) s[top-3] += s[top-1] - s[top-2]; }
        for (int i = 0, j = top - 1, sign = 1; i <= j; sign = -sign) margin += sign * (s[i] >= s[j] ? s[i++] : s[j--]);",
    quadratic: "long long d[n];
        for (int i = n - 1; i >= 0; i--) { d[i] = row[i];
            for (int j = i + 1; j < n; j++) d[j] = row[i] - d[j] > row[j] - d[j-1] ? row[i] - d[j] : row[j] - d[j-1]; }
        long long margin = d[n-1];",
    memoised_coins: "long long memo[n]; char seen[n]; memset(seen, 0, n);
        long long best(int i) { if (i >= n) return 0; if (seen[i]) return memo[i];
            long long one = row[i] - best(i + 1), two = i + 1 < n ? 0LL + row[i] + row[i+1] - best(i + 2) : one;
            seen[i] = 1; return memo[i] = one > two ? one : two; }
        long long margin = best(0);",
    memoised_stones: "long long memo[n][n]; char seen[n][n]; memset(seen, 0, sizeof seen);
        long long best(int i, int j) { if (i > j) return 0; if (seen[i][j]) return memo[i][j];
            long long left = row[i] - best(i + 1, j), right = row[j] - best(i, j - 1);
            seen[i][j] = 1; return memo[i][j] = left > right ? left : right; }
        long long margin = best(0, n - 1);",
    sleep: "unsigned sleep(unsigned); sleep(60);",
    hoard: "for (;;) *(volatile char*)malloc(4000) = 1;",
    flood: "for (;;) printf(\"%9999d\", n);",
    crash: "assert(n < 0);",
};

pub const CPP: Kit = Kit {
    extension: "cpp",
    frame: "class Solution {\npublic:\nTYPE NAME(vector<int> &row) {\nint n = row.size();\nBODY\nreturn RESULT;\n}\n};\n",
    program: "#include <bits/stdc++.h>\nusing namespace std;\nFUNCTION
        int main() { int cases, n; cin >> cases;
            while (cases--) { cin >> n; vector<int> row(n); for (int& value : row) cin >> value;
                cout << boolalpha << Solution().stoneGame(row) << '\\n'; } }",
    memoised_coins: "unordered_map<int, long long> memo;
        function<long long(int)> best = [&](int i) { if (i >= n) return 0LL; if (memo.count(i)) return memo[i];
            long long one = row[i] - best(i + 1);
            return memo[i] = i + 1 < n ? max(one, 0LL + row[i] + row[i+1] - best(i + 2)) : one; };
        long long margin = best(0);",
    memoised_stones: "vector<vector<long long>> memo(n, vector<long long>(n, LLONG_MIN));
        function<long long(int, int)> best = [&](int i, int j) { if (i > j) return 0LL;
            if (memo[i][j] == LLONG_MIN) memo[i][j] = max(row[i] - best(i + 1, j), row[j] - best(i, j - 1));
            return memo[i][j]; };
        long long margin = best(0, n - 1);",
    sleep: "this_thread::sleep_for(60s);",
    hoard: "cout << new char[size_t(n) << 50];",
    ..C
};

pub const JAVA: Kit = Kit {
    extension: "java",
    frame: "class Solution {\npublic TYPE NAME(int[] row) throws Exception {\nint n = row.length;\nBODY\nreturn RESULT;\n}\n}\n",
    result_types: ["boolean", "long"],
    program: "package course.week1;\nimport java.util.*;\nFUNCTION
        public class Attempt { static class Input { Scanner in = new Scanner(System.in); }
            public static void main(String[] args) throws Exception { Scanner in = new Input().in;
                for (int cases = in.nextInt(); cases-- != 0;) { int[] row = new int[in.nextInt()];
                    for (int i = 0; i < row.length; i++) row[i] = in.nextInt();
                    System.out.println(new Solution().stoneGame(row)); } } }",
    indent: "",
    linear: "long[] s = new long[n]; long margin = 0; int top = 0;
        for (int i = 0; i < n; i++) { s[top++] = row[i];
            for (; top >= 3 && s[top-2] >= s[top-3] && s[top-2] >= s[top-1]; top -= 2) s[top-3] += s[top-1] - s[top-2]; }
        for (int i = 0, j = top - 1, sign = 1; i <= j; sign = -sign) margin += sign * (s[i] >= s[j] ? s[i++] : s[j--]);",
    quadratic: "long[] d = new long[n];
        for (int i = n - 1; i >= 0; i--) { d[i] = row[i];
            for (int j = i + 1; j < n; j++) d[j] = Math.max(row[i] - d[j], row[j] - d[j-1]); }
        long margin = d[n-1];",
    memoised_coins: "Map<Integer, Long> memo = new HashMap<>();
        long margin = new Object() { long best(int i) { if (i >= n) return 0; if (memo.containsKey(i)) return memo.get(i);
            long one = row[i] - best(i + 1);
            memo.put(i, i + 1 < n ? Math.max(one, 0L + row[i] + row[i+1] - best(i + 2)) : one);
            return memo.get(i); } }.best(0);",
    memoised_stones: "Long[][] memo = new Long[n][n];
        long margin = new Object() { long best(int i, int j) { if (i > j) return 0;
            if (memo[i][j] == null) memo[i][j] = Math.max(row[i] - best(i + 1, j), row[j] - best(i, j - 1));
            return memo[i][j]; } }.best(0, n - 1);",
    sleep: "Thread.sleep(60000);",
    hoard: "System.out.println(new long[1 << 28]);",
    flood: "while (n != 0) System.out.write(new byte[9999]);",
    crash: "row[n] = 1;",
};

pub const PYTHON: Kit = Kit {
    extension: "py",
    frame: "class Solution:\n def NAME(self, row):\n  n = len(row)\nBODY\n  return RESULT\n",
    result_types: ["", ""],
    program: "FUNCTION\nfor _ in range(int(input())):\n input()\n print(Solution().stoneGame([*map(int, input().split())]))",
    indent: "  ",
    linear: "  s = []
  for value in row:
   while len(s) >= 2 and s[-1] >= s[-2] and s[-1] >= value:
    value += -s.pop() + s.pop()
   s.append(value)
  s.sort(reverse=True)
  margin = sum(s[::2]) - sum(s[1::2])",
    quadratic: "  d = list(row)
  for i in reversed(range(n)):
   for j in range(i + 1, n):
    d[j] = max(row[i] - d[j], row[j] - d[j-1])
  margin = d[-1]",
    memoised_coins: "  @lru_cache(None)
  def best(i):
   if i >= n: return 0
   return max(row[i] - best(i + 1), row[i] + row[i+1] - best(i + 2) if i + 1 < n else -inf)
  margin = best(0)",
    memoised_stones: "  @cache
  def best(i, j):
   return 0 if i > j else max(row[i] - best(i + 1, j), row[j] - best(i, j - 1))
  margin = best(0, n - 1)",
    sleep: "  import time; time.sleep(60)",
    hoard: "  row = [0] * 10**15",
    flood: "  while True: print('x' * 9999)",
    crash: "  row[n] = 1",
};

pub const RUST: Kit = Kit {
    extension: "rs",
    frame: "impl Solution {\npub fn NAME(row: Vec<i32>) -> TYPE {\nlet n = row.len();
        let row: Vec<i64> = row.into_iter().map(i64::from).collect();\nBODY\nRESULT\n}\n}\n",
    result_types: ["bool", "i64"],
    program: "struct Solution;\nFUNCTION
        fn main() { let text = std::io::read_to_string(std::io::stdin()).unwrap();
            let mut values = text.split_whitespace().skip(1).map(|token| token.parse::<i32>().unwrap());
            while let Some(n) = values.next() {
                println!(\"{}\", Solution::stoneGame(values.by_ref().take(n as usize).collect())); } }",
    indent: "",
    linear: "let mut s: Vec<i64> = Vec::new();
        for mut z in row {
            while let [.., x, y] = s[..] { if y < x || y < z { break } z += x - y; s.truncate(s.len() - 2); }
            s.push(z); }
        s.sort();
        let margin = s.iter().fold(0, |rest, value| value - rest);",
    quadratic: "let mut d = row.clone();
        for i in (0..n).rev() { for j in i + 1..n { d[j] = (row[i] - d[j]).max(row[j] - d[j-1]); } }
        let margin = d[n-1];",
    memoised_coins: "fn best(row: &[i64], memo: &mut [Option<i64>]) -> i64 {
            if row.len() < 2 { return row.iter().sum() }
            if memo[0].is_none() { memo[0] = Some((row[0] - best(&row[1..], &mut memo[1..]))
                .max(row[0] + row[1] - best(&row[2..], &mut memo[2..]))); }
            memo[0].unwrap() }
        let margin = best(&row, &mut vec![None; n]);",
    memoised_stones: "fn best(row: &[i64], i: usize, j: usize, memo: &mut [Vec<Option<i64>>]) -> i64 {
            if i == j { return row[i] }
            if memo[i][j].is_none() {
                memo[i][j] = Some((row[i] - best(row, i + 1, j, memo)).max(row[j] - best(row, i, j - 1, memo))); }
            memo[i][j].unwrap() }
        let margin = best(&row, 0, n - 1, &mut vec![vec![None; n]; n]);",
    sleep: "std::thread::sleep(std::time::Duration::from_secs(60));",
    hoard: "std::hint::black_box(vec![1u8; 1 << 50]);",
    flood: "while n != 0 { println!(\"{}\", \"x\".repeat(9999)); }",
    crash: "assert!(n == 0);",
};

pub const JAVASCRIPT: Kit = Kit {
    extension: "js",
    frame: "var NAME = function(row) {\nconst n = row.length;\nBODY\nreturn RESULT;\n};\n",
    result_types: ["", ""],
    program: "FUNCTION
        const values = require('fs').readFileSync('/dev/stdin', 'utf8').trim().split(/\\s+/).map(Number);
        for (let at = 1; at < values.length; at += values[at] + 1)
            console.log(stoneGame(values.slice(at + 1, at + 1 + values[at])));",
    indent: "",
    linear: "const s = []; let margin = 0;
        for (let z of row) { while (s.length >= 2 && s.at(-1) >= s.at(-2) && s.at(-1) >= z) z += -s.pop() + s.pop(); s.push(z); }
        for (let i = 0, j = s.length - 1, sign = 1; i <= j; sign = -sign) margin += sign * (s[i] >= s[j] ? s[i++] : s[j--]);",
    quadratic: "const d = [...row];
        for (let i = n - 1; i >= 0; i--) for (let j = i + 1; j < n; j++) d[j] = Math.max(row[i] - d[j], row[j] - d[j-1]);
        const margin = d[n-1];",
    memoised_coins: "const memo = new Map();
        const best = (i) => { if (i >= n) return 0;
            if (!memo.has(i)) memo.set(i, Math.max(row[i] - best(i + 1), i + 1 < n ? row[i] + row[i+1] - best(i + 2) : -Infinity));
            return memo.get(i); };
        const margin = best(0);",
    memoised_stones: "const memo = row.map(() => new Array(n));
        const best = (i, j) => i > j ? 0 : memo[i][j] ??= Math.max(row[i] - best(i + 1, j), row[j] - best(i, j - 1));
        const margin = best(0, n - 1);",
    sleep: "Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);",
    hoard: "new Uint8Array(2 ** 30).fill(1);",
    flood: "for (;;) console.log('x'.repeat(9999));",
    crash: "row[n].missing;",
};
