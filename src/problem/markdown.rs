//! Markdown with tables and maths, rendered to HTML that is safe to put in a page.
//!
//! HTML in the source is shown as text, so that `vector<int>` reads as it was typed. The sanitiser then checks
//! what is left: links, images and the output of the two converters.

mod address;
mod highlight;
mod sanitise;
#[cfg(test)]
mod tests;

use std::ops::Range;
use std::thread;
use std::time::{Duration, Instant};

use math_core::{LatexToMathML, MathDisplay};
use pulldown_cmark::{CodeBlockKind, Event, HeadingLevel, Options, Parser, Tag, TagEnd};

pub use address::file_address;
use address::{file_name, is_on_this_site, percent_encoded};
pub use highlight::highlight;
use sanitise::sanitised;

/// Deeper quotes, lists and emphasis are flattened: HTML parsers take quadratic time on deep nesting.
const MAX_NESTING: usize = 32;
/// The formula parser recurses on groups, commands and scripts, so these bound its depth.
const MAX_FORMULA_BYTES: usize = 4096;
const MAX_FORMULA_OPENERS: usize = 300;
const RENDER_STACK_BYTES: usize = 64 << 20;
/// For all the code in one text. Generous, because a rendering made on a busy server is kept.
const COLOURING_BUDGET: Duration = Duration::from_secs(5);

/// A relative address names one of the files of the problem `slug`.
///
/// Never fails: a formula that cannot be converted is shown as code, and so is a whole text.
pub fn render_for(slug: &str, source: &str) -> String {
    // A thread of its own has a stack of known size, and contains a panic in either converter.
    let rendered = thread::scope(|scope| {
        let renderer = thread::Builder::new().stack_size(RENDER_STACK_BYTES);
        renderer.spawn_scoped(scope, || to_html(source, slug)).ok()?.join().ok()
    });
    rendered.unwrap_or_else(|| {
        let block = Tag::CodeBlock(CodeBlockKind::Indented);
        sanitised([Event::Start(block), Event::Text(source.into()), Event::End(TagEnd::CodeBlock)].into_iter())
    })
}

/// For a text that belongs to no problem, and so has no files.
pub fn render_alone(source: &str) -> String {
    render_for("", source)
}

#[cfg(test)]
pub fn render(source: &str) -> String {
    render_for("sum", source)
}

/// Markdown as it is stored: Unix line ends, no byte-order mark, and no blank lines around it.
pub fn tidy(source: &str) -> String {
    let text = crate::text::normalize(source);
    text.trim_start_matches('\n').trim_end().to_owned()
}

/// Finds the fenced blocks with this info string in what [`render_for`] made: where each stands, and its text.
/// The markup looked for cannot come from a writer's own text, in which `<` and an attribute's `"` are escaped.
pub fn fences<'a>(html: &'a str, info: &str) -> impl Iterator<Item = (Range<usize>, String)> + use<'a> {
    const CLOSING: &str = "</code></pre>";
    let opening = format!(r#"<pre tabindex="0"><code class="language-{info}">"#);
    let mut end = 0;
    std::iter::from_fn(move || {
        let start = end + html[end..].find(&opening)?;
        let (text, _) = html[start + opening.len()..].split_once(CLOSING)?;
        end = start + opening.len() + text.len() + CLOSING.len();
        let text = text.replace("&nbsp;", "\u{a0}").replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&");
        Some((start..end, text))
    })
}

/// Markdown in which the first empty fenced block with this info string has given way to `blocks`.
pub fn with_fence_filled(source: &str, info: &str, blocks: &str) -> String {
    let mut events = Parser::new(source).into_offset_iter().peekable();
    while let Some((event, place)) = events.next() {
        if matches!(&event, Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(own))) if &**own == info)
            && matches!(events.peek(), Some((Event::End(_), _)))
        {
            // Within a quote or a list, each line needs the same margin.
            let line = source[..place.start].rsplit('\n').next().unwrap_or_default();
            let margin: String = line.chars().map(|symbol| if symbol == '>' { symbol } else { ' ' }).collect();
            let blocks = format!("\n{blocks}").replace('\n', &format!("\n{margin}"));
            return format!("{}{blocks}{}", &source[..place.start], &source[place.end..]);
        }
    }
    source.to_owned()
}

fn to_html(source: &str, slug: &str) -> String {
    let options = Options::ENABLE_TABLES | Options::ENABLE_MATH | Options::ENABLE_STRIKETHROUGH;
    let mut events = Vec::new();
    // What ends each open element; nothing, if it was flattened.
    let mut open: Vec<Option<TagEnd>> = Vec::new();
    let deadline = Instant::now() + COLOURING_BUDGET;
    let mut parser = Parser::new_ext(source, options);
    while let Some(event) = parser.next() {
        match event {
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))) if fence_title(&info).is_some() => {
                // This also takes the block's end, the first event that is not text.
                let texts = parser.by_ref().map_while(|event| match event {
                    Event::Text(text) => Some(text.into_string()),
                    _ => None,
                });
                events.extend(listing(&texts.collect::<String>(), &info, deadline));
            }
            Event::Start(_) if open.len() >= MAX_NESTING => open.push(None),
            Event::Start(mut tag) => {
                if let Tag::Image { dest_url, .. } | Tag::Link { dest_url, .. } = &mut tag
                    && !slug.is_empty()
                    && let Some(name) = file_name(dest_url)
                {
                    *dest_url = (file_address(slug, "") + &percent_encoded(name)).into();
                }
                let tag = fit_for_page(tag);
                if matches!(tag, Tag::Table(_)) {
                    events.push(Event::Html(r#"<div class="scroll" tabindex="0">"#.into()));
                }
                open.push(Some(tag.to_end()));
                events.push(Event::Start(tag));
            }
            Event::End(_) => match open.pop().flatten() {
                Some(TagEnd::Table) => events.extend([Event::End(TagEnd::Table), Event::Html("</div>".into())]),
                end => events.extend(end.map(Event::End)),
            },
            Event::InlineHtml(tag) if ["<br>", "<br/>", "<br />"].contains(&&*tag) => events.push(Event::HardBreak),
            Event::Html(text) | Event::InlineHtml(text) => events.push(Event::Text(text)),
            Event::InlineMath(latex) => events.push(formula(&latex, MathDisplay::Inline)),
            Event::DisplayMath(latex) => events.push(formula(&latex, MathDisplay::Block)),
            other => events.push(other),
        }
    }
    sanitised(events.into_iter())
}

/// The title of the language that a fence names first, as in `cpp` or `rust,ignore`.
fn fence_title(info: &str) -> Option<&'static str> {
    highlight::language_title(info.split([' ', ',']).next()?)
}

fn listing(code: &str, info: &str, deadline: Instant) -> [Event<'static>; 5] {
    let title = fence_title(info).unwrap_or_default();
    [
        Event::Html(r#"<figure class="listing"><figcaption>"#.into()),
        Event::Text(title.into()),
        Event::Html(r#"</figcaption><pre class="source">"#.into()),
        Event::Html(highlight::highlight_until(code, title, deadline).into()),
        Event::Html("</pre></figure>".into()),
    ]
}

fn fit_for_page(tag: Tag<'_>) -> Tag<'_> {
    match tag {
        // The page's one top-level heading is the problem's title.
        Tag::Heading { level, id, classes, attrs } => {
            Tag::Heading { level: level.max(HeadingLevel::H2), id, classes, attrs }
        }
        Tag::Image { link_type, dest_url, title, id } if !is_on_this_site(&dest_url) => {
            Tag::Link { link_type, dest_url, title, id }
        }
        Tag::HtmlBlock => Tag::Paragraph,
        other => other,
    }
}

fn formula(latex: &str, display: MathDisplay) -> Event<'static> {
    let is_small =
        latex.len() <= MAX_FORMULA_BYTES && latex.matches(['{', '\\', '^', '_']).count() <= MAX_FORMULA_OPENERS;
    match is_small.then(|| LatexToMathML::default().convert_with_local_state(latex, display)) {
        Some(Ok(converted)) if display == MathDisplay::Block => {
            Event::InlineHtml(converted.mathml.replacen("<math", r#"<math class="scroll" tabindex="0""#, 1).into())
        }
        Some(Ok(converted)) => Event::InlineHtml(converted.mathml.into()),
        _ => Event::Code(latex.to_owned().into()),
    }
}
