//! A change to a source.

use std::ops::Range;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Patch {
    pub range: Range<usize>,
    pub text: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Change {
    /// In order. None overlaps the next, and there is at least one.
    patches: Vec<Patch>,
    /// Whether it only adds whole statements between two others.
    pub is_insertion: bool,
    /// The part of the source whose meaning it changes. It holds every patch.
    span: Range<usize>,
}

impl Change {
    /// Each patch is cut down to what differs. None if nothing does, or if two overlap.
    pub fn new(source: &str, patches: impl IntoIterator<Item = (Range<usize>, String)>) -> Option<Self> {
        let narrowed = |(range, text): (Range<usize>, String)| {
            let old = &source[range.clone()];
            let shared = |pairs: &mut dyn Iterator<Item = (char, char)>| -> usize {
                pairs.take_while(|(one, other)| one == other).map(|(one, _)| one.len_utf8()).sum()
            };
            let before = shared(&mut old.chars().zip(text.chars()));
            let after = shared(&mut old[before..].chars().rev().zip(text[before..].chars().rev()));
            let patch =
                Patch { range: range.start + before..range.end - after, text: text[before..text.len() - after].into() };
            (old != text).then_some(patch)
        };
        let mut patches: Vec<_> = patches.into_iter().filter_map(narrowed).collect();
        patches.sort_by_key(|patch| (patch.range.start, patch.range.end));
        let is_apart = patches.windows(2).all(|pair| pair[0].range.end <= pair[1].range.start);
        let span = patches.first()?.range.start..patches.last()?.range.end;
        let change = Self { patches, is_insertion: false, span };
        (is_apart && change.applied(source, change.span()) != source[change.span()]).then_some(change)
    }

    pub fn insertion(offset: usize, text: String) -> Self {
        Self { patches: vec![Patch { range: offset..offset, text }], is_insertion: true, span: offset..offset }
    }

    /// For a change that joins statements which it does not touch, as a new `else` does.
    pub fn affecting(self, part: Range<usize>) -> Self {
        Self { span: part.start.min(self.span.start)..part.end.max(self.span.end), ..self }
    }

    pub fn patches(&self) -> &[Patch] {
        &self.patches
    }

    pub fn span(&self) -> Range<usize> {
        self.span.clone()
    }

    /// This part of the source, which holds its span, as it is after the change.
    pub fn applied(&self, source: &str, part: Range<usize>) -> String {
        let mut text = String::new();
        let mut copied = part.start;
        for patch in &self.patches {
            text += &source[copied..patch.range.start];
            text += &patch.text;
            copied = patch.range.end;
        }
        text + &source[copied..part.end]
    }
}
