//! The path of an arrow from a cell to one that it reads.

use crate::problem::abilities::exploration::Shape;

const HEAD_LENGTH: f64 = 9.0;
const HEAD_HALF_WIDTH: f64 = 5.0;
/// How far from the middle of a cell an arrow leaves it, to keep clear of those that arrive.
const ASIDE: i32 = 12;
/// Curves over more cells than this are no deeper.
const LONGEST_DIP: i32 = 9;

/// A cell's box. `x` is its middle and `y` its top.
#[derive(Clone, Copy)]
pub struct Frame {
    pub x: i32,
    pub y: i32,
    pub width: i32,
    pub height: i32,
}

pub struct Arrow {
    pub shaft: String,
    pub head: String,
    pub is_best: bool,
}

/// The distances from one column and one level to the next.
#[derive(Clone, Copy)]
pub struct Pitch {
    pub across: i32,
    pub down: i32,
}

type Point = (i32, i32);

impl Frame {
    pub fn left(&self) -> i32 {
        self.x - self.width / 2
    }

    fn bottom(&self) -> i32 {
        self.y + self.height
    }

    fn middle(&self) -> i32 {
        self.y + self.height / 2
    }
}

/// How far below a strip the curve over this many cells is pulled.
pub fn dip(cells: i32) -> i32 {
    22 + 9 * cells.min(LONGEST_DIP)
}

impl Arrow {
    pub fn between(from: Frame, to: Frame, shape: Shape, pitch: Pitch, is_best: bool) -> Self {
        let across = to.x - from.x;
        let side = across.signum();
        let is_level = from.y == to.y;
        let half = from.width / 2;
        let points = if shape == Shape::Triangle {
            let start = (from.x + if side < 0 { -ASIDE } else { ASIDE }, from.y);
            [start, (to.x, from.y - 4), (to.x, from.y - 4), (to.x, to.bottom() + 2)]
        } else if shape == Shape::Strip || is_level && across.abs() > pitch.across + 1 {
            let cells = across.abs() / pitch.across;
            let low = from.bottom() + if shape == Shape::Strip { dip(cells) } else { 20 + 2 * cells.min(LONGEST_DIP) };
            let start = from.x + side * ASIDE;
            [(start, from.bottom()), (start, low), (to.x, low), (to.x, to.bottom() + 2)]
        } else if is_level {
            straight((from.x + side * (half - 3), from.middle()), (to.x - side * (half + 1), to.middle()))
        } else if shape == Shape::Tree && to.y > from.y {
            // Over the child's value and down beside it.
            let end = to.x + ASIDE;
            [(from.x, from.bottom()), (from.x, from.bottom() + 24), (end, from.bottom() - 8), (end, to.y - 1)]
        } else if side == 0 && (to.y - from.y).abs() > pitch.down {
            // Round the cells in between.
            let bow = from.x + half + 20 + 2 * ((to.y - from.y).abs() / pitch.down).min(LONGEST_DIP);
            [(from.x + half, from.middle()), (bow, from.middle()), (bow, to.middle()), (to.x + half + 2, to.middle())]
        } else {
            let shift = (across / 3).clamp(2 - half, half - 2);
            let (start, end) =
                if to.y < from.y { (from.y + 2, to.bottom() + 1) } else { (from.bottom() - 2, to.y - 1) };
            straight((from.x + shift, start), (to.x - shift, end))
        };
        Self::along(points, is_best)
    }

    /// A cubic curve, whose last point is the tip.
    fn along([(x0, y0), (x1, y1), (x2, y2), (x, y)]: [Point; 4], is_best: bool) -> Self {
        let (sine, cosine) = f64::from(y - y2).atan2(f64::from(x - x2)).sin_cos();
        let behind = |aside: f64| {
            let x = f64::from(x) - HEAD_LENGTH * cosine - aside * sine;
            let y = f64::from(y) - HEAD_LENGTH * sine + aside * cosine;
            format!("{x:.0} {y:.0}")
        };
        Self {
            shaft: format!("M{x0} {y0}C{x1} {y1} {x2} {y2} {}", behind(0.0)),
            head: format!("M{x} {y}L{} {}z", behind(HEAD_HALF_WIDTH), behind(-HEAD_HALF_WIDTH)),
            is_best,
        }
    }
}

fn straight(from: Point, to: Point) -> [Point; 4] {
    [from, from, from, to]
}
