//! The passes before translation: comments, and the statement's own macros.

use std::collections::HashMap;

use super::scanner::{Scanner, is_verbatim};

const MAX_DEPTH: usize = 16;
/// For all expansions together, so that macros which double each other end.
const MAX_EXPANDED_BYTES: usize = 1 << 18;

/// The next token, with all of the text that it protects from comments and macros.
fn unit<'a>(scanner: &mut Scanner<'a>) -> &'a str {
    let start = *scanner;
    match scanner.token() {
        r"\verb" | r"\lstinline" => _ = scanner.verbatim(),
        r"\url" | r"\href" => _ = scanner.argument(),
        r"\begin" if scanner.eat("{") => {
            let name = scanner.take_while(|letter| letter.is_ascii_alphabetic() || letter == '*');
            if is_verbatim(name) {
                scanner.environment(name);
            }
        }
        _ => {}
    }
    scanner.since(start)
}

pub fn without_comments(source: &str) -> String {
    let mut scanner = Scanner::new(source);
    let mut text = String::new();
    loop {
        match unit(&mut scanner) {
            "" => return text,
            "%" => {
                scanner.until("\n");
                scanner.take_while(|letter| letter == ' ' || letter == '\t');
                // A blank line after a comment still ends the paragraph.
                if scanner.rest.starts_with('\n') {
                    text.push('\n');
                }
            }
            other => text += other,
        }
    }
}

/// The text, and whether every macro in it could be expanded.
pub fn expand(source: &str) -> (String, bool) {
    let mut expander = Expander { is_complete: true, ..Expander::default() };
    expander.expand(source, 0);
    (expander.text, expander.is_complete)
}

struct Macro {
    parameters: usize,
    /// Makes the first parameter optional.
    default: Option<String>,
    body: String,
}

#[derive(Default)]
struct Expander {
    macros: HashMap<String, Macro>,
    text: String,
    spent_bytes: usize,
    is_complete: bool,
}

impl Expander {
    fn expand(&mut self, source: &str, depth: usize) {
        let mut scanner = Scanner::new(source);
        loop {
            match unit(&mut scanner) {
                "" => return,
                how @ (r"\newcommand" | r"\renewcommand" | r"\providecommand" | r"\def" | r"\DeclareMathOperator") => {
                    self.define(how, &mut scanner);
                }
                name if self.macros.contains_key(name) => match self.call(name, &mut scanner) {
                    Some(body) if depth < MAX_DEPTH => {
                        self.separate(&body);
                        self.expand(&body, depth + 1);
                        self.separate(scanner.rest);
                    }
                    _ => self.is_complete = false,
                },
                other => self.text += other,
            }
        }
    }

    /// Keeps the letters that come next from lengthening the name of a command just written.
    fn separate(&mut self, next: &str) {
        let before_word = self.text.bytes().rev().take(32).find(|byte| !byte.is_ascii_alphabetic());
        if before_word == Some(b'\\') && next.starts_with(|letter: char| letter.is_ascii_alphabetic()) {
            self.text.push(' ');
        }
    }

    fn define(&mut self, how: &str, scanner: &mut Scanner) {
        scanner.eat("*");
        let name = scanner.argument().trim();
        let parameters = match scanner.option() {
            Some(count) => count.trim().parse().unwrap_or(0),
            None => scanner.take_while(|letter| letter == '#' || letter.is_ascii_digit()).len() / 2,
        };
        let default = scanner.option().map(str::to_owned);
        let body = match scanner.argument() {
            operator if how == r"\DeclareMathOperator" => format!(r"\operatorname{{{operator}}}"),
            body => body.to_owned(),
        };
        if name.starts_with('\\') {
            self.macros.insert(name.to_owned(), Macro { parameters: parameters.min(9), default, body });
        }
    }

    /// The macro's body with its arguments put in. None once the budget is spent.
    fn call(&mut self, name: &str, scanner: &mut Scanner) -> Option<String> {
        let called = self.macros.get(name)?;
        let mut spend = |bytes: usize| {
            self.spent_bytes = self.spent_bytes.saturating_add(bytes);
            (self.spent_bytes <= MAX_EXPANDED_BYTES).then_some(())
        };
        spend(called.body.len() + 1)?;
        let mut arguments = Vec::from_iter(called.default.as_deref().map(|usual| scanner.option().unwrap_or(usual)));
        arguments.resize_with(called.parameters, || scanner.argument());
        let mut template = Scanner::new(&called.body);
        let mut body = String::new();
        while !template.rest.is_empty() {
            match template.token() {
                "#" => {
                    let index = template.letter().parse::<usize>().ok().and_then(|number| number.checked_sub(1));
                    let argument = index.and_then(|index| arguments.get(index)).unwrap_or(&"");
                    spend(argument.len())?;
                    body += argument;
                }
                other => body += other,
            }
        }
        Some(body)
    }
}
