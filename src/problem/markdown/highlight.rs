//! Source code as HTML: a `<span class="line">` for each line, and in it a class for each kind of token.

use std::sync::LazyLock;
use std::time::{Duration, Instant};

use syntect::easy::ScopeRegionIterator;
use syntect::parsing::{ParseState, Scope, ScopeStack, SyntaxSet};

// The grammars backtrack, and syntect bounds only their depth. What lies past a bound is shown without colours.
const MAX_COLOURED_BYTES: usize = 32 << 10;
const MAX_COLOURED_LINE_BYTES: usize = 400;
const TIME_BUDGET: Duration = Duration::from_secs(1);
/// Further lines share one element, so that a file of line ends cannot swell a page.
const MAX_NUMBERED_LINES: usize = 10_000;

/// A language's title, which also names its grammar, and what people call it. Its id comes first.
const LANGUAGES: [(&str, &[&str]); 6] = [
    ("C", &["c"]),
    ("C++", &["cpp", "c++", "cc"]),
    ("Java", &["java"]),
    ("Python", &["python", "py", "python3"]),
    ("Rust", &["rust", "rs"]),
    ("JavaScript", &["javascript", "js"]),
];

/// Loaded on first use, which keeps an idle server small.
static GRAMMARS: LazyLock<SyntaxSet> = LazyLock::new(SyntaxSet::load_defaults_newlines);

/// A token takes the first entry that matches its innermost known scope. The classes are in `60-source.css`.
static CLASSES: LazyLock<Vec<(Scope, Option<&str>)>> = LazyLock::new(|| {
    let classes = [
        ("comment", Some("code-comment")),
        ("string", Some("code-string")),
        ("constant", Some("code-literal")),
        ("keyword.operator.word", Some("code-keyword")),
        ("keyword.operator.logical.python", Some("code-keyword")),
        ("keyword.operator", None),
        ("keyword", Some("code-keyword")),
        ("storage", Some("code-keyword")),
        ("variable.language", Some("code-keyword")),
        ("entity.name", Some("code-name")),
        ("support.class", Some("code-type")),
        ("support.type", Some("code-type")),
    ];
    classes.into_iter().filter_map(|(scope, class)| Some((Scope::new(scope).ok()?, class))).collect()
});

/// Safe HTML for the inside of a `<pre class="source">`. An unknown language gets lines without colours.
pub fn highlight(source: &str, language_id: &str) -> String {
    highlight_until(source, language_id, Instant::now() + TIME_BUDGET)
}

pub(super) fn language_title(name: &str) -> Option<&'static str> {
    let name = name.to_lowercase();
    LANGUAGES.iter().find(|(_, names)| names.contains(&name.as_str())).map(|(title, _)| *title)
}

pub(super) fn highlight_until(source: &str, language_id: &str, deadline: Instant) -> String {
    let source = crate::text::normalize(source);
    let mut tokeniser = (source.len() <= MAX_COLOURED_BYTES).then(|| Tokeniser::new(language_id)).flatten();
    let mut html = String::new();
    let mut lines = source.split_inclusive('\n');
    for line in lines.by_ref().take(MAX_NUMBERED_LINES) {
        html.push_str(r#"<span class="line">"#);
        match tokeniser.as_mut().filter(|_| Instant::now() < deadline).and_then(|tokeniser| tokeniser.colour(line)) {
            Some(coloured) => html.push_str(&coloured),
            None => {
                // After a skipped line the grammar no longer knows where it is.
                tokeniser = None;
                push_escaped(&mut html, line);
            }
        }
        html.push_str("</span>");
    }
    lines.for_each(|line| push_escaped(&mut html, line));
    html
}

struct Tokeniser {
    parser: ParseState,
    scopes: ScopeStack,
}

impl Tokeniser {
    fn new(language_id: &str) -> Option<Self> {
        let title = language_title(language_id)?;
        Some(Self { parser: ParseState::new(GRAMMARS.find_syntax_by_name(title)?), scopes: ScopeStack::new() })
    }

    /// The next line as HTML, unless it is past a bound or the grammar fails on it.
    fn colour(&mut self, line: &str) -> Option<String> {
        if line.len() > MAX_COLOURED_LINE_BYTES {
            return None;
        }
        let changes = self.parser.parse_line(line, &GRAMMARS).ok()?;
        let mut tokens = Vec::new();
        for (text, change) in ScopeRegionIterator::new(&changes, line) {
            self.scopes.apply(change).ok()?;
            if !text.is_empty() {
                tokens.push((self.class(), text));
            }
        }
        let mut html = String::new();
        for run in tokens.chunk_by(|left, right| left.0 == right.0) {
            let class = run[0].0;
            html.extend(class.into_iter().flat_map(|class| [r#"<span class=""#, class, r#"">"#]));
            run.iter().for_each(|(_, text)| push_escaped(&mut html, text));
            html.extend(class.map(|_| "</span>"));
        }
        Some(html)
    }

    fn class(&self) -> Option<&'static str> {
        let entry_for = |scope: &Scope| CLASSES.iter().find(|(prefix, _)| prefix.is_prefix_of(*scope));
        self.scopes.as_slice().iter().rev().find_map(entry_for)?.1
    }
}

fn push_escaped(html: &mut String, text: &str) {
    for symbol in text.chars() {
        match symbol {
            '<' => html.push_str("&lt;"),
            '>' => html.push_str("&gt;"),
            '&' => html.push_str("&amp;"),
            // Direction controls would make the code read differently from how it runs.
            '\0' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => html.push(char::REPLACEMENT_CHARACTER),
            _ => html.push(symbol),
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};
    use scraper::{Html, Selector};

    use super::*;

    /// The text of each match, with time enough for a busy machine.
    fn texts(source: &str, language_id: &str, css: &str) -> Vec<String> {
        let html = highlight_until(source, language_id, Instant::now() + Duration::from_secs(3600));
        let page = Html::parse_fragment(&html);
        let selector = Selector::parse(css).unwrap();
        page.select(&selector).map(|element| element.text().collect()).collect()
    }

    #[test]
    fn every_language_has_colours() {
        for (_, names) in LANGUAGES {
            let source = "return \"a\" + 12;";
            for (css, token) in [(".code-keyword", "return"), (".code-string", "\"a\""), (".code-literal", "12")] {
                assert_eq!(texts(source, names[0], css), [token], "{}", names[0]);
            }
        }
    }

    #[test]
    fn a_comment_keeps_its_colour_across_lines_however_they_end() {
        let source = "\u{feff}/* a\r\n\rb */ x";
        assert_eq!(texts(source, "c", ".line"), ["/* a\n", "\n", "b */ x"]);
        assert_eq!(texts(source, "c", ".line > .code-comment"), ["/* a\n", "\n", "b */"]);
    }

    #[test]
    fn what_is_unknown_or_past_a_bound_is_plain_text() {
        let plain = r#"<span class="line">if a &lt; b</span>"#;
        assert_eq!(highlight("if a < b", "cobol"), plain);
        assert_eq!(highlight_until("if a < b", "c", Instant::now()), plain);
        for before in ["x;\n".repeat(MAX_COLOURED_BYTES), "x".repeat(MAX_COLOURED_LINE_BYTES)] {
            assert!(texts(&(before + "\nreturn 1;"), "c", ".code-keyword").is_empty());
        }
        assert!(highlight(&"\n".repeat(256 << 10), "c").len() < 1 << 20);
    }

    const PIECES: &[&str] = &["\n", " ", "\"", "/*", "*/", "#", "{", ")", "é", "if", "&lt;", "</span>", "<script>"];

    proptest! {
        #![proptest_config(Config { cases: 48, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        #[test]
        fn the_lines_read_exactly_as_the_source(
            pieces in prop::collection::vec(prop::sample::select(PIECES), 0..30),
            language in 0..LANGUAGES.len(),
        ) {
            let source = pieces.concat();
            let lines: Vec<_> = source.split_inclusive('\n').collect();
            prop_assert_eq!(texts(&source, LANGUAGES[language].1[0], ".line"), lines);
        }
    }
}
