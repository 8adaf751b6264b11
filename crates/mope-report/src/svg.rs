//! What every drawn chart shares: the canvas, the colours, the markers and the legend.

use std::fmt::Write;

use maud::{Markup, PreEscaped, html};
use unicode_width::UnicodeWidthStr;

use crate::text::{safe, shorten};

/// A chart is drawn for a screen, for paper and for a phone, and `style.css` shows the widest that
/// fits. Scaling one drawing down would scale its text down too.
const WIDTHS: [(&str, f64); 3] = [("wide", 960.0), ("medium", 620.0), ("narrow", 320.0)];
const COLOURS: usize = 8;
const LEGEND_ROW: f64 = 22.0;
/// There is no font to measure with, so this is a generous average.
const CHARACTER_WIDTH: f64 = 7.5;

/// Outlines around the origin: a disc, a square, a triangle, a diamond, a plus, a triangle on its
/// point, a cross and a bar. They tell series apart where colour cannot.
const MARKERS: [&str; COLOURS] = [
    "m-4 0a4 4 0 108 0a4 4 0 10-8 0",
    "m-3.5-3.5h7v7h-7z",
    "m0-5l5 9h-10z",
    "m0-5l5 5-5 5-5-5z",
    "m-1-5h2v4h4v2h-4v4h-2v-4h-4v-2h4z",
    "m0 5l5-9h-10z",
    "m0-1.5l3-3 1.5 1.5-3 3 3 3-1.5 1.5-3-3-3 3-1.5-1.5 3-3-3-3 1.5-1.5z",
    "m-1.5-5h3v10h-3z",
];

/// A chart at one width.
pub(crate) struct Drawing {
    pub height: f64,
    pub body: Markup,
}

/// A finished chart.
pub struct Picture {
    description: String,
    drawings: [Drawing; WIDTHS.len()],
}

impl Picture {
    /// `draw` is given each width.
    pub(crate) fn new(description: &str, draw: impl Fn(f64) -> Drawing) -> Self {
        Self { description: description.to_owned(), drawings: WIDTHS.map(|(_, width)| draw(width)) }
    }

    /// What it shows, in words.
    pub fn description(&self) -> &str {
        &self.description
    }

    /// The chart for a page, whose colours it takes.
    pub fn html(&self) -> Markup {
        html! {
            div.chart {
                @for ((class, width), drawing) in WIDTHS.iter().zip(&self.drawings) {
                    div.(class) { (self.svg(*width, drawing)) }
                }
            }
        }
    }

    /// The chart as a file of its own, in the light scheme.
    pub fn file(&self) -> String {
        let light = include_str!("style.css").split_inclusive('}').next().unwrap_or_default();
        let [wide, ..] = &self.drawings;
        let body = html! {
            style { (PreEscaped(light)) }
            rect width="100%" height="100%" style="fill:var(--card)" {}
            (wide.body)
        };
        self.svg(WIDTHS[0].1, &Drawing { height: wide.height, body }).into_string() + "\n"
    }

    fn svg(&self, width: f64, drawing: &Drawing) -> Markup {
        html! {
            svg xmlns="http://www.w3.org/2000/svg" viewBox={ "0 0 " (width) " " (drawing.height) }
                role="img" aria-label=(safe(&self.description)) font-size="13"
                font-family="Inter, system-ui, sans-serif" style="fill:var(--ink)" { (drawing.body) }
        }
    }
}

/// The colour of a series; they repeat.
pub(crate) fn colour(series: usize) -> String {
    format!("var(--series-{})", series % COLOURS)
}

/// A series' marker at each of these places. Once the shapes repeat, they are hollow.
pub(crate) fn markers(series: usize, places: impl Iterator<Item = [f64; 2]>) -> Markup {
    let style = match (series / COLOURS) % 2 {
        0 => format!("fill:{}", colour(series)),
        _ => format!("fill:var(--card);stroke:{}", colour(series)),
    };
    let outline = MARKERS[series % COLOURS];
    html! { path d={ @for [x, y] in places { "M" (at(x)) " " (at(y)) (outline) } } style=(style) {} }
}

/// A coordinate, with no more digits than can be seen.
pub(crate) fn at(coordinate: f64) -> f64 {
    (coordinate * 10.0).round() / 10.0
}

/// The `points` of a polyline or polygon.
pub(crate) fn points(points: impl Iterator<Item = [f64; 2]>) -> String {
    points.fold(String::new(), |mut text, [x, y]| {
        write!(text, "{},{} ", at(x), at(y)).expect("a string takes any text");
        text
    })
}

/// Names that flow in rows from `top`, each after a mark 30 wide that is centred on y = 0. Also
/// returns where the rows end.
pub(crate) fn legend<'a>(
    entries: impl Iterator<Item = (&'a str, Markup)>,
    top: f64,
    width: f64,
) -> (Markup, f64) {
    const MARK: f64 = 36.0;
    const GAP: f64 = 18.0;
    let margin = at(width / 20.0);
    let columns = ((width - margin - MARK) / CHARACTER_WIDTH) as usize;
    let (mut x, mut y) = (margin, top + LEGEND_ROW / 2.0);
    let mut place = |lines: &[String]| {
        let taken = MARK + CHARACTER_WIDTH * lines.concat().width() as f64;
        if x > margin && x + taken > width {
            (x, y) = (margin, y + LEGEND_ROW);
        }
        let place = format!("translate({},{y})", at(x));
        (x, y) = (x + taken + GAP, y + LEGEND_ROW * lines.len().saturating_sub(1) as f64);
        place
    };
    let markup = html! {
        @for (name, mark) in entries {
            @let lines = wrap(&shorten(&safe(name), 100), columns);
            g transform=(place(&lines)) {
                (mark)
                @for (row, line) in lines.iter().enumerate() {
                    text x=(MARK) y=(4.5 + LEGEND_ROW * row as f64) { (line) }
                }
            }
        }
    };
    (markup, y + LEGEND_ROW)
}

/// Breaks a name anywhere: files' names have no spaces, and often differ only at their ends.
fn wrap(name: &str, columns: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for character in name.chars() {
        match lines.last_mut().filter(|line| line.width() < columns) {
            Some(line) => line.push(character),
            None => lines.push(character.into()),
        }
    }
    lines
}
