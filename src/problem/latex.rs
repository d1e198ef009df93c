//! A LaTeX statement of the kind that problem packages hold, as Markdown with maths.
//!
//! Nothing is run: comments go and macros are expanded, and then the commands that statements use are translated.
//! Any other command keeps its text and is named in a warning.

mod blocks;
mod commands;
mod macros;
mod maths;
mod scanner;
mod symbols;
#[cfg(test)]
mod tests;
mod writer;

use writer::Writer;
pub(super) use writer::fence;

pub struct Converted {
    pub title: Option<String>,
    pub markdown: String,
    pub warnings: Vec<String>,
}

/// Images are looked for among `assets`, which are plain file names.
pub fn to_markdown(source: &str, assets: &[String]) -> Converted {
    let mut writer = Writer::new(assets);
    let source = crate::text::normalize(source);
    let (expanded, is_complete) = macros::expand(&macros::without_comments(&source));
    if !is_complete {
        writer.warn("The statement's macros expand without end, so some are left out.".into());
    }
    let body = expanded.split_once(r"\begin{document}").map_or(&*expanded, |(_, body)| body);
    let mut markdown = writer.convert(body);
    writer::end_paragraph(&mut markdown);
    markdown.truncate(markdown.trim_end().len());
    for (index, note) in writer.footnotes.iter().enumerate() {
        markdown += &format!("\n\n{} {note}", symbols::superscript(index + 1));
    }
    let markdown = writer.resolve_references(&markdown);
    // The legacy format gives a name with LaTeX in it once more, as plain text in a comment.
    let plain_name = source.lines().find_map(|line| line.trim_start().strip_prefix("%% plainproblemname:"));
    Converted {
        title: plain_name.map(|name| name.trim().to_owned()).or(writer.title),
        markdown,
        warnings: writer.warnings,
    }
}
