//! Markdown with tables and maths, rendered to HTML that is safe to put in a page.
//!
//! HTML in the source is shown as text, so that `vector<int>` reads as it was typed. The sanitiser then checks
//! what is left: links, images and the output of the two converters.

mod highlight;

use std::ops::Range;
use std::sync::LazyLock;
use std::thread;
use std::time::{Duration, Instant};

use ammonia::Builder;
use math_core::{LatexToMathML, MathDisplay};
use pulldown_cmark::{CodeBlockKind, Event, HeadingLevel, Options, Parser, Tag, TagEnd, html};

pub use highlight::highlight;

/// Deeper quotes, lists and emphasis are flattened: HTML parsers take quadratic time on deep nesting.
const MAX_NESTING: usize = 32;
/// The formula parser recurses on groups, commands and scripts, so these bound its depth.
const MAX_FORMULA_BYTES: usize = 4096;
const MAX_FORMULA_OPENERS: usize = 300;
const RENDER_STACK_BYTES: usize = 64 << 20;
/// For all the code in one text. Generous, because a rendering made on a busy server is kept.
const COLOURING_BUDGET: Duration = Duration::from_secs(5);

const MATH_TAGS: &str = "math mfrac mi mmultiscripts mn mo mover mpadded mphantom mprescripts mroot mrow mspace \
    msqrt msub msubsup msup mtable mtd mtext mtr munder munderover";
const MATH_ATTRIBUTES: &str = "accent accentunder depth display displaystyle form height largeop linethickness \
    lspace mathvariant maxsize minsize movablelimits rspace scriptlevel stretchy symmetric width";

static SANITISER: LazyLock<Builder<'static>> = LazyLock::new(|| {
    let mut sanitiser = Builder::default();
    for tag in MATH_TAGS.split(' ') {
        sanitiser.add_tags([tag]).add_tag_attributes(tag, MATH_ATTRIBUTES.split(' '));
    }
    // Whatever can scroll sideways must be reachable by keyboard.
    sanitiser.set_tag_attribute_value("pre", "tabindex", "0");
    for tag in ["div", "math"] {
        sanitiser.add_tag_attribute_values(tag, "tabindex", ["0"]).add_allowed_classes(tag, ["scroll"]);
    }
    sanitiser.add_allowed_classes("th", ["number"]).add_allowed_classes("td", ["number"]);
    // The only classes that reach these are a fence's `language-*` and the highlighter's.
    for tag in ["code", "figure", "pre", "span"] {
        sanitiser.add_tag_attributes(tag, ["class"]);
    }
    sanitiser
});

/// Never fails: a formula that cannot be converted is shown as code, and so is a whole text.
pub fn render(source: &str) -> String {
    render_linking(source, None)
}

/// For a problem's own texts, in which a relative address names one of its files.
pub fn render_for(slug: &str, source: &str) -> String {
    render_linking(source, Some(slug))
}

/// Where the site serves one of a problem's files.
pub fn file_address(slug: &str, name: &str) -> String {
    format!("/problems/{slug}/files/{}", percent_encoded(&name.replace('%', "%25")))
}

/// Leaves alone what is encoded already.
fn percent_encoded(name: &str) -> String {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"._-%".contains(&byte);
    name.bytes().map(|byte| if is_plain(byte) { char::from(byte).into() } else { format!("%{byte:02X}") }).collect()
}

fn render_linking(source: &str, slug: Option<&str>) -> String {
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

/// Markdown as it is stored: Unix line ends, no byte-order mark, and no blank lines around it.
pub fn tidy(source: &str) -> String {
    let text = source.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
    text.trim_start_matches('\n').trim_end().to_owned()
}

/// Finds the fenced blocks with this info string in what [`render`] made: where each stands, and its text.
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

fn to_html(source: &str, slug: Option<&str>) -> String {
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
                if let (Some(slug), Tag::Image { dest_url, .. } | Tag::Link { dest_url, .. }) = (slug, &mut tag)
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

/// The file that a relative address names. A problem's files have no folders, and an e-mail address is none of them.
fn file_name(address: &str) -> Option<&str> {
    let is_relative = !address.starts_with(['/', '#', '?']) && !address.contains([':', '@']);
    address.rsplit('/').next().filter(|name| is_relative && !name.is_empty())
}

/// Browsers skip tabs and line ends in an address and read `\` as `/`, so only plain paths pass.
fn is_on_this_site(address: &str) -> bool {
    let is_plain = |letter: char| letter.is_alphanumeric() || "/._-%".contains(letter);
    !address.starts_with("//") && address.chars().all(is_plain)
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

fn sanitised<'a>(events: impl Iterator<Item = Event<'a>>) -> String {
    let mut page = String::new();
    html::push_html(&mut page, events);
    // Columns arrive aligned by `style`, which the Content-Security-Policy forbids. Text never holds a bare `<`.
    for cell in ["<th", "<td"] {
        page = page.replace(&format!(r#"{cell} style="text-align: right""#), &format!(r#"{cell} class="number""#));
    }
    SANITISER.clean(&page).to_string()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};
    use scraper::{Html, Selector};

    use super::*;

    fn count(source: &str, css: &str) -> usize {
        Html::parse_fragment(&render(source)).select(&Selector::parse(css).unwrap()).count()
    }

    #[test]
    fn maths_becomes_mathml_and_bad_maths_becomes_code() {
        assert_eq!(count(r"$x_i$ and $$\frac{a}{b}$$", "math msub, math[display=block] mfrac"), 2);
        assert_eq!(render(r"$\nonsense <b>$ x"), "<p><code>\\nonsense &lt;b&gt;</code> x</p>\n");
        assert_eq!(render("It costs $5 or $6."), "<p>It costs $5 or $6.</p>\n");
    }

    #[test]
    fn html_reads_as_typed() {
        assert_eq!(render("a vector<int> b<br>c"), "<p>a vector&lt;int&gt; b<br>\nc</p>\n");
        assert_eq!(render("<script>alert(1)</script>"), "<p>&lt;script&gt;alert(1)&lt;/script&gt;</p>\n");
    }

    #[test]
    fn an_image_from_another_origin_becomes_a_link() {
        assert_eq!(count("![plot](/files/plot.png)", "img[alt=plot]"), 1);
        for address in ["https://example.org/a.png", "//example.org/a.png", r"/\example.org", "</&#9;/example.org>"] {
            let source = format!("![plot]({address})");
            assert_eq!((count(&source, "img"), count(&source, "a")), (0, 1), "{address}");
        }
    }

    #[test]
    fn a_relative_address_names_one_of_the_problems_files() {
        let page =
            render_for("sum", "![a](<./my map.png>) [b](my%20tool.py) [c](/problems) [d](https://example.org/d)");
        for address in ["/problems/sum/files/my%20map.png", "/problems/sum/files/my%20tool.py", "/problems"] {
            assert!(page.contains(&format!("=\"{address}\"")), "{page}");
        }
        assert!(page.contains("<img") && page.contains("\"https://example.org/d\""), "{page}");
    }

    #[test]
    fn wide_things_scroll_by_keyboard_and_columns_keep_their_alignment() {
        let source = "| a |\n|--:|\n| 1 |\n\n```cpp\nint a;\n```\n\n$$a$$";
        for css in [".scroll[tabindex] td.number", "pre[tabindex] .line", "math.scroll[tabindex]"] {
            assert_eq!(count(source, css), 1, "{css}");
        }
    }

    #[test]
    fn fenced_code_is_labelled_with_its_language() {
        let page = render("> ```py\n> a < b\n> ```\n> after\n\n```text\n1 2\n```");
        assert!(page.contains("<figcaption>Python</figcaption>"), "{page}");
        assert!(page.contains("</figure>\n<p>after</p>\n</blockquote>"), "{page}");
        assert_eq!(count("```c\na;\nb;\n```\n\n```text\n1 2\n```", ".listing .source .line"), 2);
    }

    #[test]
    fn fences_are_found_by_their_info_string_and_read_as_typed() {
        let page = render("```explorer\n1\u{a0}2\n```\n```text\n3\n```\n> ```explorer\n> <4>\n> ```");
        assert_eq!(fences(&page, "explorer").map(|(_, text)| text).collect::<Vec<_>>(), ["1\u{a0}2\n", "<4>\n"]);
        let typed_out = render(r#"<pre tabindex="0"><code class="language-explorer">1</code></pre>"#);
        assert_eq!(fences(&typed_out, "explorer").count(), 0);
    }

    #[test]
    fn deep_nesting_is_flattened_and_keeps_its_text() {
        let quotes = format!("{} kept", ">".repeat(50_000));
        assert_eq!(count(&quotes, "blockquote"), MAX_NESTING);
        assert!(render(&quotes).contains("kept"));
        let groups = |depth| format!("${}x{}$", "{".repeat(depth), "}".repeat(depth));
        let roots = |depth| format!("${} x$", r"\sqrt".repeat(depth));
        for source in [groups(MAX_FORMULA_OPENERS), roots(MAX_FORMULA_OPENERS), groups(20_000), roots(20_000)] {
            assert!(render(&source).contains('x'));
        }
        assert_eq!(count(&roots(MAX_FORMULA_OPENERS + 1), "code"), 1);
    }

    #[test]
    fn a_browsers_line_ends_are_no_edit() {
        assert_eq!(tidy("\u{feff}\r\n    code\r\n\r\ntext \r\n"), "    code\n\ntext");
    }

    const PIECES: &[&str] = &[
        "$",
        "$$",
        "\n",
        "\n\n",
        "# ",
        "> ",
        "```",
        "\n```c\n",
        "`",
        "|",
        "|:-:|",
        "*",
        "{",
        "}",
        "x",
        "\"",
        r"\text{",
        "</math>",
        r"$\color{red}x$",
        r"$\begin{cases}a&b\end{cases}$",
        "<script>",
        "<img src=x onerror=alert(1)>",
        "<p style='color:red'>",
        "[a](javascript:alert(1))",
        "![a](https://example.org/a)",
        "<javascript:alert(1)>",
    ];

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        #[test]
        fn nothing_active_or_styled_survives(pieces in prop::collection::vec(prop::sample::select(PIECES), 0..30)) {
            prop_assert_eq!(count(&pieces.concat(), "script, img, h1, [style], [onerror], [href^=javascript]"), 0);
        }
    }
}
