//! A panel as a picture: where its cells, headings and arrows go. Its blocks lie one under another.

use super::arrow::{Arrow, Frame, Pitch, dip};
use crate::problem::abilities::exploration::{Block, Heading, Mark, Panel, Position, Shape};

/// They bound the size of the page. A cell's working still names what it reads.
const MAX_ARROWS: usize = 8;
const MAX_FRAMED_READS: usize = 16;
const DIGIT_WIDTH: i32 = 11;
const SMALL_LETTER_WIDTH: i32 = 7;
const TOKEN_HEIGHT: i32 = 30;
const TOKEN_ROOM: i32 = TOKEN_HEIGHT + 8;
const LINE_HEIGHT: i32 = 20;
const MARGIN: i32 = 4;
/// A picture no larger than this is still legible when shrunk to fit a phone.
const LARGEST_FOR_A_PHONE: i32 = 540;
/// One no larger than this would look coarse if it filled its room.
const SMALL: i32 = 280;

#[derive(Default)]
pub struct Board {
    pub width: i32,
    pub height: i32,
    /// Titles, headings and captions.
    pub labels: Vec<Label>,
    pub tokens: Vec<Token>,
    /// A path through the edges of the trees.
    pub edges: String,
    pub slots: Vec<Slot>,
    pub highlights: Vec<Highlight>,
    /// Of each cell.
    placed: Vec<Option<Placed>>,
}

pub struct Label {
    pub class: &'static str,
    pub x: i32,
    pub y: i32,
    pub text: String,
}

/// A part of the input.
pub struct Token {
    pub frame: Frame,
    pub item: usize,
    pub text: String,
}

pub struct Slot {
    pub frame: Frame,
    pub cell: usize,
}

/// A cell as it is filled or traced, with those that it points to.
pub struct Highlight {
    pub step: usize,
    /// A traced cell has one, and stays marked.
    pub mark: Option<Mark>,
    pub frame: Option<Frame>,
    pub reads: Vec<(Frame, bool)>,
    pub arrows: Vec<Arrow>,
}

#[derive(Clone, Copy)]
struct Placed {
    frame: Frame,
    /// The top of its block. Arrows stay within one.
    block: i32,
    shape: Shape,
    pitch: Pitch,
    /// Arrows from every leaf to the cells of null would cross the whole tree.
    takes_arrows: bool,
}

fn length(text: &str) -> i32 {
    text.chars().count() as i32
}

fn longest<'a>(texts: impl Iterator<Item = &'a String>) -> i32 {
    texts.map(|text| length(text)).max().unwrap_or(0)
}

fn token_width(text: &str) -> i32 {
    TOKEN_HEIGHT.max(9 * length(text) + 12)
}

impl Board {
    pub fn of(panel: &Panel, items: &[String]) -> Self {
        let mut board = Self { placed: vec![None; panel.cells.len()], ..Self::default() };
        for block in &panel.blocks {
            board.add(block, panel, items);
        }
        for (number, cell) in panel.cells.iter().enumerate() {
            let highlight = cell.step.map(|step| board.highlight(step, None, number, cell.reads.clone()));
            board.highlights.extend(highlight);
        }
        for footprint in &panel.trail {
            let sources = footprint.leads_to.iter().map(|cell| (*cell, true)).collect();
            let highlight = board.highlight(footprint.step, Some(footprint.mark), footprint.cell, sources);
            board.highlights.push(Highlight { reads: Vec::new(), ..highlight });
        }
        board
    }

    pub fn fits_a_phone(&self) -> bool {
        self.width.max(self.height) <= LARGEST_FOR_A_PHONE
    }

    pub fn is_small(&self) -> bool {
        self.width.max(self.height) <= SMALL
    }

    fn highlight(&self, step: usize, mark: Option<Mark>, cell: usize, mut reads: Vec<(usize, bool)>) -> Highlight {
        reads.sort_by_key(|(_, wins)| !wins);
        let reads = reads.into_iter().filter_map(|(read, wins)| Some((self.placed[read]?, wins)));
        let reads: Vec<_> = reads.take(MAX_FRAMED_READS).collect();
        let own = self.placed[cell];
        let arrow = |(to, wins): &(Placed, bool)| {
            let from = own.filter(|from| from.block == to.block && (to.takes_arrows || !from.takes_arrows))?;
            Some(Arrow::between(from.frame, to.frame, from.shape, from.pitch, *wins))
        };
        let mut arrows: Vec<_> = reads.iter().filter_map(arrow).take(MAX_ARROWS).collect();
        // The winners are drawn last, on top.
        arrows.reverse();
        let reads = reads.into_iter().map(|(read, wins)| (read.frame, wins)).collect();
        Highlight { step, mark, frame: own.map(|own| own.frame), reads, arrows }
    }

    fn label(&mut self, class: &'static str, x: i32, y: i32, text: &str) {
        self.labels.extend((!text.is_empty()).then(|| Label { class, x, y, text: text.into() }));
    }

    fn token(&mut self, x: i32, y: i32, item: Option<&usize>, text: String) {
        let frame = Frame { x, y, width: token_width(&text), height: TOKEN_HEIGHT };
        self.tokens.extend(item.map(|&item| Token { frame, item, text }));
    }

    fn add(&mut self, block: &Block, panel: &Panel, items: &[String]) {
        let start = self.height;
        let joined = |heading: &Heading| Vec::from_iter(heading.items.iter().map(|it| &*items[*it])).join(" · ");
        let token_room = |headings: &[Heading]| {
            headings.iter().filter(|it| !it.items.is_empty()).map(|it| token_width(&joined(it))).max().unwrap_or(0)
        };
        let text_room = |headings: &[Heading]| (SMALL_LETTER_WIDTH + 1) * longest(headings.iter().map(|it| &it.text));

        let captions = longest(block.spots.iter().map(|spot| &spot.caption));
        let values = block.spots.iter().map(|spot| &panel.cells[spot.cell].value);
        let digits = longest(values.chain(block.nodes.iter().filter_map(|node| Some(&items[node.item?]))));
        let (least, height) = if captions > 0 { (50, 46) } else { (38, 34) };
        let headings = token_room(&block.columns).max(text_room(&block.columns));
        let width = least.max(digits * DIGIT_WIDTH + 10).max(captions * 6 + 8).max(headings);
        let (gap, below) = match block.shape {
            Shape::Strip => (10, 0),
            Shape::Triangle => (14, 24),
            Shape::Grid => (20, if captions > 0 { 30 } else { 20 }),
            Shape::Tree if block.spots.is_empty() => (10, 18),
            Shape::Tree => (20, TOKEN_ROOM + 36),
        };
        let pitch = Pitch { across: width + gap, down: height + below };

        let mut top = start + MARGIN;
        for line in &block.title {
            self.label("title", MARGIN, top + 12, line);
            top += LINE_HEIGHT + 6;
        }
        let row_tokens = token_room(&block.rows);
        let left = MARGIN + if block.rows.is_empty() { 0 } else { row_tokens + text_room(&block.rows) + 16 };
        let x_of = |across: f64| left + width / 2 + (across * f64::from(pitch.across)).round() as i32;
        let tokens_top = top;
        if token_room(&block.columns) > 0 || block.shape == Shape::Tree {
            top += TOKEN_ROOM;
        }
        if text_room(&block.columns) > 0 {
            top += LINE_HEIGHT - 2;
        }
        let frame_at = |at: Position| Frame { x: x_of(at.across), y: top + at.down as i32 * pitch.down, width, height };

        for (across, heading) in block.columns.iter().enumerate() {
            self.token(x_of(across as f64), tokens_top, heading.items.first(), joined(heading));
            self.label("index", x_of(across as f64), top - 8, &heading.text);
        }
        for (down, heading) in block.rows.iter().enumerate() {
            let middle = top + down as i32 * pitch.down + height / 2;
            self.token(MARGIN + row_tokens / 2, middle - TOKEN_HEIGHT / 2, heading.items.first(), joined(heading));
            self.label("index side", left - 9, middle + 4, &heading.text);
        }
        let mut right = MARGIN + SMALL_LETTER_WIDTH * block.title.iter().map(|line| length(line)).max().unwrap_or(0);
        let mut bottom = top;
        for node in &block.nodes {
            let Frame { x, y, .. } = frame_at(node.position);
            let text = node.item.map(|item| items[item].clone()).unwrap_or_default();
            let beside = x + token_width(&text) / 2 + 4;
            match node.item {
                Some(_) => self.label("index after", beside, y - TOKEN_ROOM + 19, &node.name),
                None => self.label("index", x, y - 12, &node.name),
            }
            self.token(x, y - TOKEN_ROOM, node.item.as_ref(), text);
            if let Some(parent) = node.parent.map(|parent| frame_at(block.nodes[parent].position)) {
                let from = if block.spots.is_empty() { parent.y - TOKEN_ROOM / 2 } else { parent.y + height };
                self.edges += &format!("M{} {from}L{x} {}", parent.x, y - TOKEN_ROOM + TOKEN_HEIGHT / 2);
            }
            right = right.max(beside + 4 * SMALL_LETTER_WIDTH);
            bottom = bottom.max(y);
        }
        let null = block.nodes.iter().find(|node| node.item.is_none()).map(|node| node.position.across);
        let is_null = |at: Position| {
            at.down == 0 && null.is_some_and(|null| at.across > f64::midpoint(null, block.nodes[0].position.across))
        };
        for spot in &block.spots {
            let frame = frame_at(spot.position);
            let takes_arrows = !is_null(spot.position);
            self.placed[spot.cell] = Some(Placed { frame, block: start, shape: block.shape, pitch, takes_arrows });
            self.slots.push(Slot { frame, cell: spot.cell });
            self.label("name", frame.x, frame.y + 14, &spot.caption);
            right = right.max(frame.x + width / 2);
            bottom = bottom.max(frame.y + height);
        }
        // Curved arrows need room beyond the cells.
        let (beside, under) = match block.shape {
            Shape::Strip => (0, 3 * dip(self.longest_read(block, panel) / pitch.across) / 4 + 4),
            Shape::Triangle => (0, 0),
            Shape::Grid | Shape::Tree => (24, 24),
        };
        self.width = self.width.max(right + beside + MARGIN);
        self.height = bottom + under + MARGIN;
    }

    fn longest_read(&self, block: &Block, panel: &Panel) -> i32 {
        let reads = block.spots.iter().flat_map(|spot| panel.cells[spot.cell].reads.iter().map(|it| (spot.cell, it.0)));
        let distance = |(from, to): (usize, usize)| {
            let from = self.placed[from]?;
            self.placed[to].filter(|to| to.block == from.block).map(|to| (to.frame.x - from.frame.x).abs())
        };
        reads.filter_map(distance).max().unwrap_or(0)
    }
}
