//! The calls that a recursive function would make, with and without memoising, counted from what each cell reads.

const MAX_LEAVES: usize = 16;
const MAX_DEPTH: usize = 8;
const MAX_CHILDREN: usize = 10;

pub struct Calls {
    /// Each tree starts at its root, and has a call before those that it makes.
    pub plain: Vec<Call>,
    pub memoised: Vec<Call>,
    /// They stop at [`u128::MAX`].
    pub plain_count: u128,
    pub memoised_count: u128,
    /// How many of the calls differ.
    pub cells: usize,
    /// The tables that are left out.
    pub uncounted: Vec<String>,
}

pub struct Call {
    /// Empty for the calls that were cut from the end of a long list.
    pub name: String,
    pub parent: Option<usize>,
    pub depth: usize,
    /// Whether the same call was made earlier.
    pub is_repeat: bool,
    /// How many calls are cut off here.
    pub hidden: u128,
}

impl Calls {
    /// Each cell has its name and its reads, which come before it. The last is the root, which is a call only if
    /// `is_root_called`. None if nothing is called but the root.
    pub fn of(cells: &[(String, Vec<usize>)], is_root_called: bool) -> Option<Self> {
        let root = cells.len().checked_sub(1)?;
        if let [only] = cells[root].1[..]
            && !is_root_called
        {
            return Self::of(&cells[..=only], true);
        }
        let mut first_calls = vec![None; cells.len()];
        note_first_calls(cells, root, &mut first_calls);
        let tree = |is_memoised| Tree::new(cells, &first_calls, is_memoised);
        let plain = tree(false);
        let memoised = tree(true);
        let own = usize::from(is_root_called);
        (!cells[root].1.is_empty()).then(|| Self {
            plain: plain.drawn(),
            memoised: memoised.drawn(),
            plain_count: plain.below[root].saturating_add(own as u128),
            memoised_count: memoised.below[root] + own as u128,
            cells: first_calls.iter().flatten().count() + own,
            uncounted: Vec::new(),
        })
    }
}

/// For each cell, the cell that calls it first, and which of its reads that is.
fn note_first_calls(cells: &[(String, Vec<usize>)], cell: usize, first_calls: &mut [Option<(usize, usize)>]) {
    for (at, &read) in cells[cell].1.iter().enumerate() {
        if first_calls[read].is_none() {
            first_calls[read] = Some((cell, at));
            note_first_calls(cells, read, first_calls);
        }
    }
}

struct Tree<'a> {
    cells: &'a [(String, Vec<usize>)],
    first_calls: &'a [Option<(usize, usize)>],
    is_memoised: bool,
    /// How many calls it takes to work each cell out.
    below: Vec<u128>,
}

impl<'a> Tree<'a> {
    fn new(cells: &'a [(String, Vec<usize>)], first_calls: &'a [Option<(usize, usize)>], is_memoised: bool) -> Self {
        let mut tree = Self { cells, first_calls, is_memoised, below: Vec::new() };
        for cell in 0..cells.len() {
            tree.below.push(tree.calls_from(cell, 0));
        }
        tree
    }

    /// The calls that a cell's reads lead to, from this one on.
    fn calls_from(&self, cell: usize, start: usize) -> u128 {
        let reads = self.cells[cell].1.iter().enumerate().skip(start);
        let each = reads.map(|(at, &read)| self.after(read, self.first_calls[read] != Some((cell, at))));
        each.fold(0, |total, calls| total.saturating_add(calls).saturating_add(1))
    }

    fn after(&self, cell: usize, is_repeat: bool) -> u128 {
        if is_repeat && self.is_memoised { 0 } else { self.below[cell] }
    }

    /// Level by level, for as long as there is room.
    fn drawn(&self) -> Vec<Call> {
        let root = self.cells.len() - 1;
        let name = self.cells[root].0.clone();
        let mut calls = vec![Call { name, parent: None, depth: 0, is_repeat: false, hidden: self.below[root] }];
        let mut waiting = std::collections::VecDeque::from([(0, root)]);
        let mut leaves = 1;
        while let Some((call, cell)) = waiting.pop_front() {
            let Call { depth, is_repeat, hidden, .. } = calls[call];
            let reads = &self.cells[cell].1;
            let added = reads.len().min(MAX_CHILDREN + 1).saturating_sub(1);
            if hidden == 0 || depth == MAX_DEPTH || leaves + added > MAX_LEAVES {
                continue;
            }
            leaves += added;
            calls[call].hidden = 0;
            let child =
                |name, is_repeat, hidden| Call { name, parent: Some(call), depth: depth + 1, is_repeat, hidden };
            for (at, &read) in reads.iter().enumerate().take(MAX_CHILDREN) {
                let is_repeat = is_repeat || self.first_calls[read] != Some((cell, at));
                waiting.push_back((calls.len(), read));
                calls.push(child(self.cells[read].0.clone(), is_repeat, self.after(read, is_repeat)));
            }
            if reads.len() > MAX_CHILDREN {
                calls.push(child(String::new(), false, self.calls_from(cell, MAX_CHILDREN)));
            }
        }
        calls
    }
}
