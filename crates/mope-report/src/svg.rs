//! What every drawn chart shares: the canvas, the colours and the legend.

use std::fmt::Write;

use maud::{Markup, PreEscaped, html};
use unicode_width::UnicodeWidthStr;

use crate::text::{safe, shorten};

/// Charts are this wide, in their own units, and scale with the page.
pub(crate) const WIDTH: f64 = 960.0;
const COLOURS: usize = 8;
const LEGEND_ROW: f64 = 22.0;

/// A finished chart.
pub struct Picture {
    pub(crate) description: String,
    pub(crate) height: f64,
    pub(crate) body: Markup,
}

impl Picture {
    /// What it shows, in words.
    pub fn description(&self) -> &str {
        &self.description
    }

    /// The chart for a page, whose colours it takes.
    pub fn html(&self) -> Markup {
        html! {
            svg xmlns="http://www.w3.org/2000/svg" viewBox={ "0 0 " (WIDTH) " " (self.height) }
                role="img" aria-label=(safe(&self.description)) font-size="13"
                font-family="Inter, system-ui, sans-serif" style="fill:var(--ink)" { (self.body) }
        }
    }

    /// The chart as a file of its own, in the light scheme.
    pub fn file(&self) -> String {
        let light = include_str!("style.css").split_inclusive('}').next().unwrap_or_default();
        let body = html! {
            style { (PreEscaped(light)) }
            rect width="100%" height="100%" style="fill:var(--card)" {}
            (self.body)
        };
        let whole = Self { description: self.description.clone(), height: self.height, body };
        whole.html().into_string() + "\n"
    }
}

/// The colour of a series; they repeat.
pub(crate) fn colour(series: usize) -> String {
    format!("var(--series-{})", series % COLOURS)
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

/// Names that flow in rows from `top`, each after a mark 22 wide that is centred on y = 0. Also
/// returns where the rows end.
pub(crate) fn legend<'a>(
    entries: impl Iterator<Item = (&'a str, Markup)>,
    top: f64,
) -> (Markup, f64) {
    const MARGIN: f64 = 52.0;
    let (mut x, mut y) = (MARGIN, top + LEGEND_ROW / 2.0);
    let mut place = |name: &str| {
        // There is no font to measure with, so this is a generous average.
        let width = 50.0 + 7.0 * name.width() as f64;
        if x + width > WIDTH {
            (x, y) = (MARGIN, y + LEGEND_ROW);
        }
        x += width;
        format!("translate({},{y})", x - width)
    };
    let markup = html! {
        @for (name, mark) in entries {
            @let name = shorten(&safe(name), 60);
            g transform=(place(&name)) { (mark) text x="28" y="4.5" { (name) } }
        }
    };
    (markup, y + LEGEND_ROW)
}
