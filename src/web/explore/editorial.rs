//! An editorial whose fenced blocks have become the recurrence's maths and explorers.

use askama::Template;

use super::explorer::Explorer;
use crate::catalog::StoredProblem;
use crate::problem::{Spec, markdown};
use crate::recurrence;

/// Of each kind. It bounds the size of the page and the work. Further blocks stay as code.
const MAX_BLOCKS: usize = 8;

#[derive(Template)]
#[template(path = "explore/editorial.html")]
pub struct Editorial {
    parts: Vec<Part>,
}

enum Part {
    Html(String),
    Maths(Maths),
    Explorer(Box<Explorer>),
}

#[derive(Template)]
#[template(path = "explore/maths.html")]
pub struct Maths {
    html: String,
    source: String,
}

impl askama::filters::HtmlSafe for Editorial {}
impl askama::filters::HtmlSafe for Maths {}

impl Editorial {
    /// A block that cannot be read or drawn stays as code, as those marked `explorer` do while the explorer is locked.
    pub fn of(problem: &StoredProblem, html: &str, may_explore: bool) -> Self {
        let explorer = |typed: &str| {
            let ability = problem.spec.explorable().filter(|_| may_explore)?;
            let walk = ability.explore(typed).ok()?.walk.ok()?;
            Some(Part::Explorer(Explorer::of(&problem.slug, ability, walk).into()))
        };
        let blocks = |info| markdown::fences(html, info).take(MAX_BLOCKS);
        let explorers = blocks("explorer").filter_map(|(place, typed)| Some((place, explorer(&typed)?)));
        let maths = blocks("recurrence")
            .filter_map(|(place, text)| Some((place, Part::Maths(Maths::of(&problem.spec, &text)?))));
        let mut drawn: Vec<_> = explorers.chain(maths).collect();
        drawn.sort_by_key(|(place, _)| place.start);
        let mut parts = Vec::new();
        let mut start = 0;
        for (place, part) in drawn {
            parts.extend([Part::Html(html[start..place.start].into()), part]);
            start = place.end;
        }
        parts.push(Part::Html(html[start..].into()));
        Self { parts }
    }
}

impl Maths {
    /// Of this text, or of the problem's own recurrence if the text is empty.
    pub fn of(spec: &Spec, text: &str) -> Option<Self> {
        let source = if text.trim().is_empty() { spec.recurrence.as_ref()?.source.trim() } else { text.trim() };
        Some(Self { html: markdown::render_alone(&formulas(spec, source)?), source: source.into() })
    }
}

fn formulas(spec: &Spec, source: &str) -> Option<String> {
    let parameters = spec.signature.iter().flat_map(|signature| &signature.parameters);
    recurrence::maths(source, &Vec::from_iter(parameters.map(|parameter| parameter.name.as_str()))).ok()
}

/// For a reader that renders Markdown itself, and so could make nothing of an empty block.
pub fn editorial_markdown(problem: &StoredProblem) -> String {
    let editorial = &problem.description.editorial;
    let source = problem.spec.recurrence.as_ref().map(|text| text.source.trim());
    let filled = source.and_then(|source| {
        let blocks = format!("{}\n\n```recurrence\n{source}\n```", formulas(&problem.spec, source)?);
        Some(markdown::with_fence_filled(editorial, "recurrence", &blocks))
    });
    filled.unwrap_or_else(|| editorial.clone())
}
