//! Reads LaTeX's commands, arguments and environments. Whatever is left open runs to the end of the text.

/// An optional argument is looked for no further, so that unclosed brackets cannot take quadratic time.
const MAX_OPTION_BYTES: usize = 256;

#[derive(Clone, Copy)]
pub struct Scanner<'a> {
    pub rest: &'a str,
}

impl<'a> Scanner<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { rest: text }
    }

    pub fn take(&mut self, bytes: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(bytes);
        self.rest = rest;
        taken
    }

    pub fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> &'a str {
        self.take(self.rest.find(|letter| !wanted(letter)).unwrap_or(self.rest.len()))
    }

    pub fn letter(&mut self) -> &'a str {
        self.take(self.rest.chars().next().map_or(0, char::len_utf8))
    }

    pub fn eat(&mut self, prefix: &str) -> bool {
        self.rest.strip_prefix(prefix).map(|rest| self.rest = rest).is_some()
    }

    /// What stands before `end`, which is passed too.
    pub fn until(&mut self, end: &str) -> &'a str {
        let (before, after) = self.rest.split_once(end).unwrap_or((self.rest, ""));
        self.rest = after;
        before
    }

    /// Stops before a blank line, which ends a paragraph.
    pub fn skip_spaces(&mut self) {
        let mut ahead = *self;
        if ahead.take_while(|letter| letter.is_ascii_whitespace()).matches('\n').count() < 2 {
            *self = ahead;
        }
    }

    /// A command with its backslash, or one letter. Empty at the end.
    pub fn token(&mut self) -> &'a str {
        let start = *self;
        if self.letter() == "\\" && self.take_while(|letter| letter.is_ascii_alphabetic()).is_empty() {
            self.letter();
        }
        self.since(start)
    }

    pub fn since(&self, start: Self) -> &'a str {
        &start.rest[..start.rest.len() - self.rest.len()]
    }

    /// The text of a `\verb`, after the command's name.
    pub fn verbatim(&mut self) -> &'a str {
        self.eat("*");
        let delimiter = self.letter();
        self.until(if delimiter == "{" { "}" } else { delimiter })
    }

    /// What stands before the first `end` that is in no inner group or environment. That token is passed too.
    pub fn balanced_until(&mut self, end: &str) -> &'a str {
        let start = *self;
        let mut depth = 0_usize;
        loop {
            let before = self.since(start);
            match self.token() {
                "" => return before,
                token if token == end && depth == 0 => return before,
                "{" => depth += 1,
                "}" => depth = depth.saturating_sub(1),
                r"\begin" if end != "}" => depth += 1,
                r"\end" if end != "}" => depth = depth.saturating_sub(1),
                r"\verb" | r"\lstinline" => _ = self.verbatim(),
                _ => {}
            }
        }
    }

    pub fn split(mut self, separator: &str) -> Vec<&'a str> {
        let mut parts = Vec::new();
        while !self.rest.is_empty() {
            parts.push(self.balanced_until(separator));
        }
        parts
    }

    /// A group's contents, or else one token.
    pub fn argument(&mut self) -> &'a str {
        self.skip_spaces();
        if self.eat("{") { self.balanced_until("}") } else { self.token() }
    }

    pub fn option(&mut self) -> Option<&'a str> {
        let mut ahead = *self;
        ahead.eat(" ");
        if !ahead.eat("[") || !ahead.rest.bytes().take(MAX_OPTION_BYTES).any(|byte| byte == b']') {
            return None;
        }
        *self = ahead;
        Some(self.balanced_until("]"))
    }

    /// Passes the star, options and arguments of a command that has nothing to show.
    pub fn skip_arguments(&mut self, count: usize) {
        self.eat("*");
        for _ in 0..count {
            self.option();
            self.argument();
        }
    }

    /// The body of an environment, after its `\begin{name}`.
    pub fn environment(&mut self, name: &str) -> &'a str {
        if is_verbatim(name) {
            return self.until(&format!(r"\end{{{name}}}"));
        }
        let start = *self;
        let mut depth = 0_usize;
        loop {
            let before = self.since(start);
            match self.token() {
                "" => return before,
                r"\begin" if self.argument() == name => depth += 1,
                r"\end" if self.argument() == name => match depth {
                    0 => return before,
                    _ => depth -= 1,
                },
                _ => {}
            }
        }
    }
}

pub fn is_verbatim(environment: &str) -> bool {
    matches!(environment, "verbatim" | "verbatim*" | "Verbatim" | "lstlisting" | "minted" | "comment")
}
