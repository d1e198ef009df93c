//! The code that is added to a source, in parts that can be given up one by one when the compiler refuses them.

use std::ops::Range;

/// A crafted source can repeat a long name or type at each of its steps.
const MAX_BYTES: usize = 2 << 20;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Probe(usize);

struct Piece {
    /// What it replaces, which is mostly nothing.
    range: Range<usize>,
    /// None if it must stay.
    probe: Option<Probe>,
    /// The fullest first. Once all have been refused, the source stays as it was.
    forms: Vec<String>,
}

#[derive(Default)]
pub struct Probes {
    /// Those at one place are written in the order in which they were added.
    pieces: Vec<Piece>,
    refusals: Vec<usize>,
    bytes: usize,
}

pub struct Written {
    pub text: String,
    /// The probe that comes last before each line ends.
    pub probes_by_line: Vec<Option<Probe>>,
}

impl Probes {
    pub fn new_probe(&mut self) -> Probe {
        self.refusals.push(0);
        Probe(self.refusals.len() - 1)
    }

    /// One piece of a probe that has several, which are given up together.
    pub fn replace(&mut self, probe: Probe, range: Range<usize>, forms: Vec<String>) {
        self.bytes += forms.iter().map(String::len).sum::<usize>();
        if self.bytes <= MAX_BYTES {
            self.pieces.push(Piece { range, probe: Some(probe), forms });
        }
    }

    pub fn insert(&mut self, offset: usize, forms: impl Into<Vec<String>>) {
        let probe = self.new_probe();
        self.replace(probe, offset..offset, forms.into());
    }

    /// Adds what cannot be given up, and gives a handle with which to `fill` it.
    pub fn fix(&mut self, offset: usize, text: &str) -> usize {
        self.pieces.push(Piece { range: offset..offset, probe: None, forms: vec![text.to_owned()] });
        self.pieces.len() - 1
    }

    pub fn fill(&mut self, handle: usize, text: String) {
        self.pieces[handle].forms = vec![text];
    }

    pub fn refuse(&mut self, Probe(index): Probe) {
        self.refusals[index] += 1;
    }

    /// Each piece starts a line, so that an error names it. A step carries the number of its line in the source.
    /// None if there is too much to add.
    pub fn write(&self, source: &str) -> Option<Written> {
        if self.bytes > MAX_BYTES {
            return None;
        }
        let mut pieces: Vec<_> = self.pieces.iter().collect();
        pieces.sort_by_key(|piece| piece.range.start);
        let mut written = Written { text: String::new(), probes_by_line: Vec::new() };
        let mut add = |text: &str, probe| {
            written.text += text;
            written.probes_by_line.extend(text.matches('\n').map(|_| probe));
        };
        let mut copied = 0;
        let mut latest = None;
        for Piece { range, probe, forms } in pieces {
            let refusals = probe.map_or(0, |Probe(index)| self.refusals[index]);
            let Some(form) = forms.get(refusals).filter(|_| copied <= range.start) else { continue };
            add(&source[copied..range.start], latest);
            add("\n", latest);
            latest = probe.or(latest);
            add(form, latest);
            add(" ", latest);
            copied = range.end;
        }
        add(&source[copied..], latest);
        Some(written)
    }
}
