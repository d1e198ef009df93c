//! What each environment becomes: sections, lists, tables, figures and listings.

use super::maths;
use super::scanner::{Scanner, is_verbatim};
use super::writer::{Mode, Writer, block, fence};

/// Markdown fills every row up to the widest, and a span may claim any width.
const MAX_COLUMNS: usize = 64;

impl Writer<'_> {
    pub fn environment(&mut self, name: &str, body: &str, out: &mut String) {
        let mut scanner = Scanner::new(body);
        if name == "math" {
            return self.formula(body, out);
        }
        if let Some(formula) = maths::environment(name, body) {
            return block(&formula, out);
        }
        scanner.option();
        let markdown = match name {
            "comment" => return,
            _ if is_verbatim(name) => listing(name, if name == "verbatim" { Scanner::new(body) } else { scanner }),
            "Input" | "Output" | "Interaction" | "Scoring" => format!("## {name}\n\n{}", self.convert(body)),
            "itemize" | "description" | "compactitem" => self.list("- ", scanner),
            "enumerate" | "compactenum" => self.list("1. ", scanner),
            "tabular" | "longtable" | "tabular*" | "tabularx" => {
                scanner.skip_arguments(if matches!(name, "tabular*" | "tabularx") { 2 } else { 1 });
                self.table(scanner)
            }
            "figure" | "figure*" | "wrapfigure" | "table" | "table*" => {
                scanner.skip_arguments(if name == "wrapfigure" { 2 } else { 0 });
                let (kind, count) =
                    if name.starts_with("table") { ("Table", &mut self.tables) } else { ("Figure", &mut self.figures) };
                *count += 1;
                let outer = self.float.replace((kind, *count));
                let markdown = self.convert(scanner.rest);
                self.float = outer;
                markdown
            }
            "minipage" | "subfigure" | "multicols" => {
                scanner.skip_arguments(1);
                self.convert(scanner.rest)
            }
            "quote" | "quotation" | "verse" => format!("> {}", self.paragraphs(body).replace('\n', "\n> ")),
            "center" | "flushleft" | "flushright" | "samepage" | "small" | "footnotesize" => self.convert(body),
            "tikzpicture" | "picture" => {
                self.warn(format!("The statement draws a {name}, which cannot be shown. Replace it with an image."));
                "*(A drawing is left out here.)*".to_owned()
            }
            _ => {
                self.warn(format!("The statement's environment “{name}” is not supported; its text is kept."));
                self.convert(body)
            }
        };
        block(&markdown, out);
    }

    fn paragraphs(&mut self, source: &str) -> String {
        let mut markdown = String::new();
        block(&self.convert(source), &mut markdown);
        markdown.trim_end().to_owned()
    }

    fn list(&mut self, marker: &str, mut scanner: Scanner) -> String {
        // Before the first item stand only settings, such as the space between items.
        scanner.balanced_until(r"\item");
        let indent = format!("\n{}", " ".repeat(marker.len()));
        let items = scanner.split(r"\item").into_iter().map(|item| {
            let mut item = Scanner::new(item);
            let label = item.option().map(|label| format!(r"\textbf{{{label}}} ")).unwrap_or_default();
            format!("{marker}{}\n", self.paragraphs(&(label + item.rest)).replace('\n', &indent))
        });
        items.collect()
    }

    /// The first row becomes the heading, since a Markdown table must have one.
    fn table(&mut self, scanner: Scanner) -> String {
        let mut rows: Vec<_> = scanner.split(r"\\").into_iter().map(|row| self.row(row)).collect();
        rows.retain(|cells| cells.iter().any(|cell| !cell.is_empty()));
        let Some(width) = rows.iter().map(Vec::len).max() else { return String::new() };
        rows[0].resize(width, String::new());
        rows.insert(1, vec!["---".to_owned(); width]);
        rows.iter().map(|cells| format!("| {} |\n", cells.join(" | "))).collect()
    }

    fn row(&mut self, source: &str) -> Vec<String> {
        let mut scanner = Scanner::new(source);
        let mut cells = Vec::new();
        if !source.starts_with(' ') {
            scanner.option();
        }
        for cell in scanner.split("&") {
            let span =
                cell.split_once(r"\multicolumn").and_then(|(_, rest)| Scanner::new(rest).argument().parse().ok());
            cells.push(self.one_line(cell, Mode::Markdown).replace('|', r"\|"));
            cells.extend((1..span.unwrap_or(1).min(MAX_COLUMNS)).map(|_| String::new()));
        }
        cells
    }
}

fn listing(environment: &str, mut scanner: Scanner) -> String {
    if environment == "minted" {
        scanner.argument();
    }
    let code = scanner.rest.trim_end();
    let code = code.trim_start_matches([' ', '\t']).strip_prefix('\n').unwrap_or(code);
    let fence = fence(code, 3);
    format!("{fence}\n{code}\n{fence}")
}
