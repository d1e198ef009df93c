//! Formulas stay LaTeX, on one line and within what the page's renderer knows.

use super::scanner::Scanner;

pub fn inline(source: &str) -> String {
    let formula = tidy(source);
    if formula.is_empty() { formula } else { format!("${formula}$") }
}

pub fn display(source: &str) -> String {
    let formula = tidy(source);
    if formula.is_empty() { formula } else { format!("$${formula}$$") }
}

/// None unless this is an environment of displayed maths.
pub fn environment(name: &str, body: &str) -> Option<String> {
    let (inner, body) = match name.trim_end_matches('*') {
        "equation" | "displaymath" => return Some(display(body)),
        "align" | "flalign" => ("aligned", body.to_owned()),
        "gather" | "multline" => ("gathered", body.to_owned()),
        "eqnarray" => {
            // Its relation has a column of its own, which `aligned` would set far from the right-hand side.
            let rows = Scanner::new(body).split(r"\\").into_iter().map(|row| {
                let mut cells = Scanner::new(row);
                format!("{}&{} {}", cells.balanced_until("&"), cells.balanced_until("&"), cells.rest)
            });
            ("aligned", rows.collect::<Vec<_>>().join(r"\\"))
        }
        _ => return None,
    };
    Some(display(&format!(r"\begin{{{inner}}}{body}\end{{{inner}}}")))
}

fn tidy(source: &str) -> String {
    let mut scanner = Scanner::new(source);
    let mut formula = String::new();
    let mut is_in_maths = true;
    loop {
        formula += match scanner.token() {
            "" => return formula.split_whitespace().collect::<Vec<_>>().join(" "),
            r"\label" => {
                scanner.argument();
                " "
            }
            r"\nonumber" | r"\notag" | r"\ensuremath" => " ",
            r"\mbox" | r"\hbox" | r"\textnormal" => r"\text",
            r"\emph" => r"\textit",
            // Markdown ends no formula after a space.
            r"\ " | "\\\n" => r"\;",
            // Maths inside a `\text`: the text is closed around it.
            "$" => {
                is_in_maths = !is_in_maths;
                if is_in_maths { r"\text{" } else { "}" }
            }
            other => other,
        };
    }
}
