//! A program as HTML, with its suspect lines marked.

use crate::judge::code::Code;
use crate::problem::markdown::highlight;

/// What [`highlight`] starts each line with. It escapes the source, so this occurs nowhere else.
const LINE: &str = r#"<span class="line">"#;

/// Safe HTML for the inside of a `<pre class="source">`. A marked line has the id `line-N`.
pub fn marked(code: &Code, suspect_lines: &[u32]) -> String {
    let plain = highlight(&code.source, code.language.id());
    let mut html = String::with_capacity(plain.len());
    for (number, line) in (1..).zip(plain.split(LINE).skip(1)) {
        if suspect_lines.contains(&number) {
            html += &format!(r#"<span class="line suspect" id="line-{number}">"#);
            html += &format!(r#"<span class="visually-hidden">Suspect line {number}: </span>"#);
        } else {
            html += LINE;
        }
        html += line;
    }
    html
}
