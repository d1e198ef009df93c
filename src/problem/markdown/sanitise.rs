//! The last step of rendering: only the tags and attributes listed here reach a page.

use std::sync::LazyLock;

use ammonia::Builder;
use pulldown_cmark::{Event, html};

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
    sanitiser.add_allowed_classes("mtd", ["case"]);
    // The only classes that reach these are a fence's `language-*` and the highlighter's.
    for tag in ["code", "figure", "pre", "span"] {
        sanitiser.add_tag_attributes(tag, ["class"]);
    }
    sanitiser
});

pub fn sanitised<'a>(events: impl Iterator<Item = Event<'a>>) -> String {
    let mut page = String::new();
    html::push_html(&mut page, events);
    // Columns arrive aligned by `style`, which the Content-Security-Policy forbids. Text never holds a bare `<`.
    for cell in ["<th", "<td"] {
        page = page.replace(&format!(r#"{cell} style="text-align: right""#), &format!(r#"{cell} class="number""#));
    }
    page = page.replace(
        r#"<mtd style="text-align: left;justify-items: start;padding-right: 0;"#,
        r#"<mtd class="case" style=""#,
    );
    SANITISER.clean(&page).to_string()
}
