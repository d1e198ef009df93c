//! Puts calls into a source that say when each loop is entered, and when it goes round. No line moves.
//!
//! Sampling the stack would not do: nearly every sample falls in an inner loop that does end.

use std::collections::HashMap;

use super::passes::LOOPS_PER_LINE;
use crate::language::tokens::{Syntax, Tokens};

/// A loop's head is looked through only this far, so that marking takes linear time.
const LONGEST_HEAD: usize = 200;
const MOST_VARIABLES: usize = 6;
const NOT_VARIABLES: &str = "true false null nullptr NULL EOF undefined this self and or not as in instanceof typeof \
    new await sizeof mut const int long short char unsigned signed float double bool size_t cin stdin";

pub struct Marks {
    /// Comes before the names of the functions `enter` and `pass`. The first gives false. The second gives whether to
    /// show the loop's variables now.
    pub prefix: &'static str,
    /// A call that shows the variable `{name}`, and gives true.
    pub show: &'static str,
}

/// A loop, by the indices of its tokens.
struct Loop {
    /// Its keyword, or the label before that.
    start: usize,
    /// The keyword whose line is the loop's.
    keyword: usize,
    /// The last before its body.
    head_end: usize,
    condition: std::ops::Range<usize>,
}

impl Marks {
    /// With `shows_variables` the result may not compile, since not every word in a condition is a variable.
    pub fn apply(&self, source: &str, syntax: Syntax, shows_variables: bool) -> String {
        let tokens = &Tokens::new(source, syntax);
        let places = places(source, tokens);
        let block_ends = block_ends(tokens);
        let loops = if syntax == Syntax::Rust { rust_loops(tokens) } else { c_like_loops(tokens) };
        let mut on_line = HashMap::new();
        let mut insertions = Vec::new();
        for Loop { start, keyword, head_end, condition } in loops {
            let (line, in_macro) = places[keyword];
            let position = on_line.entry(line).and_modify(|count| *count += 1).or_insert(0u32);
            let id = match in_macro {
                true => format!("__LINE__ * {LOOPS_PER_LINE} + {}", LOOPS_PER_LINE - 1),
                false => (line * LOOPS_PER_LINE + *position % LOOPS_PER_LINE).to_string(),
            };
            let enter = format!("{}enter({id})", self.prefix);
            let mut pass = format!("{}pass({id})", self.prefix);
            for name in variables(tokens, condition).into_iter().filter(|_| shows_variables && !in_macro) {
                pass += &format!(" && {}", self.show.replace("{name}", name));
            }
            let before = tokens.all[start].offset;
            if syntax == Syntax::Rust {
                let Some(&end) = block_ends.get(&(head_end + 1)) else { continue };
                insertions.push((before, format!("{{ {enter}; ")));
                insertions.push((tokens.all[head_end + 1].end, format!(" let _ = {pass};")));
                insertions.push((tokens.all[end].end, " }".to_owned()));
                continue;
            }
            // Java takes an `if` to have an end, even around a loop that has none.
            let is_in_block = [";", "{", "}", ":"].contains(&tokens.before(start)) && !in_macro;
            insertions
                .push((before, if is_in_block { format!("{enter}; ") } else { format!("if ({enter}) {{}} else ") }));
            insertions.push(if tokens.text(head_end + 1) == "{" && !in_macro {
                (tokens.all[head_end + 1].end, format!(" if ({pass}) {{}} "))
            } else {
                (tokens.all[head_end].end, format!(" if ({pass} && 0 > 1) {{}} else "))
            });
        }
        insertions.sort_by_key(|(offset, _)| *offset);
        let mut marked = String::new();
        let mut copied = 0;
        for (offset, text) in insertions {
            marked.extend([&source[copied..offset], &text]);
            copied = offset;
        }
        marked + &source[copied..]
    }
}

/// Each token's line, and whether it is in a directive.
fn places(source: &str, tokens: &Tokens) -> Vec<(u32, bool)> {
    let mut line = 1;
    let mut counted = 0;
    let mut in_directive = false;
    let mut places = Vec::new();
    for token in &tokens.all {
        line += source[counted..token.offset].matches('\n').count() as u32;
        counted = token.offset;
        if token.starts_line {
            in_directive = token.text == "#" && tokens.syntax == Syntax::Braces;
        }
        places.push((line, in_directive));
    }
    places
}

/// The index of the bracket that closes each `{` and `(`.
fn block_ends(tokens: &Tokens) -> HashMap<usize, usize> {
    let mut open = Vec::new();
    let mut ends = HashMap::new();
    for (i, token) in tokens.all.iter().enumerate() {
        match token.text {
            "{" | "(" => open.push(i),
            "}" | ")" => ends.extend(open.pop().map(|start| (start, i))),
            _ => {}
        }
    }
    ends
}

fn c_like_loops(tokens: &Tokens) -> Vec<Loop> {
    let ends = block_ends(tokens);
    let mut loops = Vec::new();
    let mut open_dos = Vec::new();
    for (i, token) in tokens.all.iter().enumerate().filter(|(i, _)| tokens.before(*i) != ".") {
        if token.text == "do" && tokens.text(i + 1) != ":" {
            open_dos.push(i);
        }
        let is_head = ["for", "while"].contains(&token.text) && tokens.text(i + 1) == "(";
        let Some(&close) = ends.get(&(i + 1)).filter(|_| is_head) else { continue };
        let inside = i + 2..close.min(i + LONGEST_HEAD);
        let ends_do = |&mut start: &mut usize| {
            token.text == "while" && tokens.all[start].depth == token.depth && [";", "}"].contains(&tokens.before(i))
        };
        let (first, head_end) = open_dos.pop_if(ends_do).map_or((i, close), |start| (start, start));
        let condition = if token.text == "while" {
            inside
        } else {
            let mut semicolons = inside.filter(|&at| tokens.text(at) == ";");
            semicolons.next().zip(semicolons.next()).map_or(0..0, |(first, second)| first + 1..second)
        };
        let is_labelled = first >= 2
            && tokens.before(first) == ":"
            && tokens.before(first - 1) != "default"
            && (tokens.all[first - 2].starts_line || [";", "{", "}", ")"].contains(&tokens.before(first - 2)));
        loops.push(Loop { start: if is_labelled { first - 2 } else { first }, keyword: i, head_end, condition });
    }
    loops
}

fn rust_loops(tokens: &Tokens) -> Vec<Loop> {
    let keywords = (0..tokens.all.len()).filter(|&i| ["for", "while", "loop"].contains(&tokens.text(i)));
    let found = keywords.filter_map(|i| {
        let mut nesting = 0;
        let body = (i + 1..i + LONGEST_HEAD).find(|&at| {
            let text = tokens.text(at);
            nesting += i32::from(["(", "["].contains(&text)) - i32::from([")", "]"].contains(&text));
            text == "{" && nesting == 0
        })?;
        // Not `impl Trait for Type`.
        if tokens.text(i) == "for" && (i..body).all(|at| tokens.text(at) != "in") {
            return None;
        }
        let has_condition = tokens.text(i) == "while" && tokens.text(i + 1) != "let";
        let is_labelled = i >= 3 && tokens.before(i) == ":" && tokens.before(i - 2) == "'";
        let condition = if has_condition { i + 1..body } else { 0..0 };
        Some(Loop { start: if is_labelled { i - 3 } else { i }, keyword: i, head_end: body - 1, condition })
    });
    found.collect()
}

/// The words of a condition that stand for a value by themselves.
fn variables<'a>(tokens: &Tokens<'a>, condition: std::ops::Range<usize>) -> Vec<&'a str> {
    let mut names = Vec::new();
    for i in condition {
        let name = tokens.text(i);
        let is_arrow = |at: usize| tokens.text(at) == "-" && tokens.text(at + 1) == ">";
        let is_part = [".", ":", "as"].contains(&tokens.before(i)) || i >= 2 && is_arrow(i - 2);
        let has_part = [".", ":", "(", "["].contains(&tokens.text(i + 1)) || is_arrow(i + 1);
        let is_name = name.starts_with(|first: char| first.is_alphabetic() || first == '_')
            && NOT_VARIABLES.split(' ').all(|word| word != name);
        if is_name && !is_part && !has_part && !names.contains(&name) && names.len() < MOST_VARIABLES {
            names.push(name);
        }
    }
    names
}
