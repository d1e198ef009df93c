use std::collections::BTreeSet;

use super::{Script, Stop};
use crate::game::rng::Rng;

const GRAPH: &str = "# A graph with no loop and no edge twice.
INT(2, 10^5, n) SPACE INT(1, 2 * 10^5, m) NEWLINE
SET(total = 0)
REPI(i, m)
  INT(1, n, a[i]) SPACE INT(1, n, b[i]) SPACE INT(-10^9, 10^9, w) NEWLINE
  SET(total = total + 1) ASSERT(a[i] < b[i])
END
ASSERT(UNIQUE(a, b) && total == m)";

fn validate(script: &str, input: &str) -> Result<(), Stop> {
    Script::parse(script).unwrap().validate(input.as_bytes())
}

#[test]
fn each_command_takes_what_it_should_and_no_more() {
    let cases: [(&str, &[&str], &[&str]); 17] = [
        ("INT(-5, 10)", &["-5", "0", "10"], &["", "-6", "11", "-0", "01", "+1", "1.0", " 1", "1\n", "-"]),
        ("INT(0, 10^30)", &["1000000000000000000000000000000"], &["1000000000000000000000000000001"]),
        ("FLOAT(-1, 0.1)", &["0.1", "-1", "1e-1", "-0.0"], &["0.10000000000000000000001", ".1", "0.", "00.1", "1e-01"]),
        ("FLOATP(0, 99, 1, 2)", &["1.0", "1.25", "1.5e1"], &["1", "1.255", "15.0e0", "0.5e1"]),
        ("FLOAT(0, 99, x, FIXED)", &["1.5"], &["1e1"]),
        ("FLOAT(0, 99, x, SCIENTIFIC)", &["1E+1"], &["1.5"]),
        (r#"STRING("a\"\\\101\n\q")"#, &["a\"\\A\n\\q"], &["a"]),
        (r#"REGEX("a|ab", s) ASSERT(STRLEN(s) == 2)"#, &["ab"], &["a"]),
        (r#"REGEX("[]\\[:digit:]&-]{2}\..")"#, &["]\\.\n", "7-.x", "&&.x"], &["a1.x", "11xx"]),
        (r#"SET(r = "[^\n]+") REGEX(r) NEWLINE"#, &["a b\n"], &["\n", "a"]),
        ("REP(2, SPACE) INT(0, 9) END", &["1 2"], &["1", "1 2 ", "1 2 3"]),
        ("WHILEI(i, !ISEOF) INT(0, 9) NEWLINE END ASSERT(i == 2)", &["1\n2\n"], &["", "1\n"]),
        (r#"IF(MATCH("xy")) REGEX(".") ELSE INT(1, 1) END"#, &["y", "1"], &["z", ""]),
        ("INT(0, 9, a[0, 1]) SET(a[0, 1] = 5) SPACE INT(0, 9, b) ASSERT(INARRAY(b, a))", &["1 5"], &["1 1"]),
        ("REPI(i, 2, SPACE) FLOAT(0, 9, a[i]) END ASSERT(UNIQUE(a))", &["1 1.5"], &["1 1.0"]),
        ("INT(0, 1, a) IF(a == 1) UNSET(a) END ASSERT(a >= 0)", &["0"], &["1"]),
        (GRAPH, &["3 2\n1 2 0\n1 3 -7\n"], &["3 2\n1 2 0\n1 2 5\n", "3 1\n2 2 0\n", "3 1\n1 4 0\n"]),
    ];
    for (script, legal, illegal) in cases {
        for input in legal {
            assert_eq!(validate(script, input), Ok(()), "{script} on {input:?}");
        }
        for input in illegal {
            assert!(matches!(validate(script, input), Err(Stop::Refused(_))), "{script} on {input:?}");
        }
    }
}

#[test]
fn operators_bind_and_round_as_in_domjudge() {
    let truths = [
        "1 + 2 * 3 == 7 && (1 + 2) * 3 == 9",
        "-2^2 == -4 && 2^3^2 == 64 && 0^0 == 1",
        "-7 / 2 == -3 && -7 % 2 == -1 && 7 / 2.0 == 3.5",
        "2^64 - 1 == 18446744073709551615 && 2^64 / 2^62 == 4",
        "0.5^2 == 25e-2",
        r#""ab" < "b""#,
        "!(1 == 1 || 1 == 1 && 1 == 2)",
        "!1 == 1 && 1 == 2",
    ];
    for truth in truths {
        assert_eq!(validate(&format!("ASSERT({truth})"), ""), Ok(()), "{truth}");
        assert!(validate(&format!("ASSERT(!({truth}))"), "").is_err(), "{truth}");
    }
}

#[test]
fn a_refusal_names_its_place_in_both_files() {
    let refusal = |input| validate(GRAPH, input).unwrap_err().to_string();
    assert_eq!(refusal("3 1\n1 4 0\n"), "line 2, column 3: 4 is not from 1 to 3 (line 5 of the script)");
    assert_eq!(refusal("3 1 \n"), "line 1, column 4: expected a line break, but found a space (line 2 of the script)");
}

#[test]
fn a_script_that_cannot_be_run_says_where() {
    let cases = [
        ("SPACE\nINT(1 2)".into(), "line 2: expected `,`, but found \"2\""),
        ("REP(2) SPACE".into(), "expected `END`, but the script ends"),
        ("END".into(), "expected a command"),
        (r#"REGEX("\d+")"#.into(), "regular expression"),
        (r#"REGEX("((a{999}){999}){999}")"#.into(), "too large"),
        ("IF(ISEOF) ".repeat(9_999), "deep"),
        ("REP(1, ".repeat(9_999), "deep"),
        (format!("SET(a = {}1)", "-(".repeat(9_999)), "deep"),
        (format!("SET(a = {}1)", "1+".repeat(9_999)), "operators"),
        ("SET(a = 1e999999999)".to_owned(), "digits"),
    ];
    for (script, cause) in cases {
        let error = Script::parse(&script).unwrap_err();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn a_script_is_stopped_at_its_limits() {
    let cases = [
        ("WHILE(ISEOF) END", "steps"),
        ("REP(10^18) END", "steps"),
        ("SET(a = 9^9^9^9^9^9)", "digits"),
        ("SET(a = 0.1) WHILE(ISEOF) SET(a = a * a) END", "digits"),
        (&format!("SET(s = \"{}\") WHILEI(i, ISEOF) SET(a[i] = s) END", "x".repeat(50_000)), "steps"),
    ];
    for (script, cause) in cases {
        let stop = validate(script, "");
        assert!(matches!(stop, Err(Stop::OverLimit(limit)) if limit.contains(cause)), "{stop:?}");
        assert_eq!(Script::parse(script).unwrap().generate(&mut Rng::new(1), 3), None);
    }
    let hoard = format!("SET(s = \"{}\") REPI(i, 10^9) SET(a[i] = s) END", "x".repeat(50_000));
    assert_eq!(validate(&hoard, &" ".repeat(9_999)), Err(Stop::OverLimit("needs more than 128 MiB of memory")));
}

fn generated(script: &str, size: usize) -> BTreeSet<String> {
    let script = Script::parse(script).unwrap();
    (0..100).map(|seed| script.generate(&mut Rng::new(seed), size).unwrap()).collect()
}

#[test]
fn generated_graphs_are_small_legal_and_varied() {
    let mut weights = BTreeSet::new();
    let mut lengths = BTreeSet::new();
    for input in generated(GRAPH, 5) {
        let rows: Vec<Vec<i64>> =
            input.lines().map(|line| line.split(' ').map(|word| word.parse().unwrap()).collect()).collect();
        let edges: BTreeSet<_> = rows[1..].iter().map(|row| (row[0], row[1])).collect();
        assert_eq!([edges.len(), rows.len() - 1], [rows[0][1] as usize; 2], "{input}");
        assert!(edges.iter().all(|(a, b)| 1 <= *a && a < b && *b <= rows[0][0]), "{input}");
        weights.extend(rows[1..].iter().map(|row| row[2]));
        lengths.insert(edges.len());
    }
    assert_eq!(lengths, (1..=5).collect());
    assert!([-1_000_000_000, 0, 1_000_000_000].iter().all(|weight| weights.contains(weight)));
}

#[test]
fn words_floats_permutations_and_open_lists_are_generated() {
    let words = generated(r#"REGEX("[a-z]{1,100000}( (yes|no))?") NEWLINE"#, 4);
    assert!(words.iter().all(|line| line.split_whitespace().next().unwrap().len() <= 4), "{words:?}");
    assert!(words.iter().any(|line| line.ends_with(" no\n")));

    let floats = generated("FLOATP(-0.5, 0.75, 2, 2)", 4);
    assert!(["-0.50", "0.75"].iter().all(|float| floats.contains(*float)), "{floats:?}");

    let orders = generated("INT(7, 99, n) NEWLINE REPI(i, n, SPACE) INT(1, n, p[i]) END ASSERT(UNIQUE(p))", 7);
    assert!(orders.len() > 50);

    let lists = generated("WHILE(!ISEOF) INT(0, 9) NEWLINE END", 3);
    assert_eq!(lists.iter().map(|list| list.lines().count()).collect::<BTreeSet<_>>(), (1..=3).collect());
}

#[test]
fn a_damaged_script_never_panics() {
    let mut rng = Rng::new(17);
    let source = format!(r#"{GRAPH} FLOATP(0, 1.5e1 / 3, 0, 2, x) REGEX("[^a-c]{{1,3}}|é")"#);
    let mut usable = 0;
    for _ in 0..200 {
        let mut damaged: Vec<char> = source.chars().collect();
        let [to, from] = [(); 2].map(|()| rng.below(damaged.len()));
        damaged[to] = damaged[from];
        if let Ok(script) = Script::parse(&String::from_iter(damaged)) {
            usable += usize::from(script.generate(&mut rng, 2).is_some());
        }
    }
    assert!(usable > 10, "{usable}");
}
