//! Line charts, alone or in a grid with one legend.

use maud::{Markup, html};

use crate::svg::{Drawing, Picture, at, colour, legend, markers, points};
use crate::text::{power, safe};

/// About how many markers a line has.
const MARKERS: usize = 7;
/// The least room for a label on the horizontal axis, and for a panel beside another.
const TICK_WIDTH: f64 = 32.0;
const PANEL_WIDTH: f64 = 400.0;

/// An axis, which runs from its first tick to its last.
#[derive(Clone)]
pub struct Axis {
    label: String,
    ticks: Vec<(f64, String)>,
}

impl Axis {
    /// For logarithms from 0 to `decades`, shown as powers of ten.
    pub fn powers(label: &str, decades: u32) -> Self {
        let step = if decades > 8 && decades.is_multiple_of(2) { 2 } else { 1 };
        let ticks = (0..=decades.max(1)).step_by(step).map(|tick| (tick.into(), power(tick)));
        Self { label: label.to_owned(), ticks: ticks.collect() }
    }

    /// For shares from 0 to at least `most`, shown as percentages.
    pub fn shares(label: &str, most: f64) -> Self {
        let Self { label, ticks } = Self::linear(label, 0.0, (most * 100.0).clamp(5.0, 100.0));
        let ticks = ticks.into_iter().map(|(tick, text)| (tick / 100.0, text + "%")).collect();
        Self { label, ticks }
    }

    /// For plain numbers, widened to round ones.
    pub fn linear(label: &str, least: f64, most: f64) -> Self {
        let rough = (most - least).max(0.01) / 8.0;
        let unit = 10_f64.powf(rough.log10().floor());
        let step = [1.0, 2.0, 5.0].map(|n| n * unit).into_iter().find(|&step| step >= rough);
        let step = step.unwrap_or(10.0 * unit);
        let decimals = (-step.log10()).ceil().max(0.0) as usize;
        let first = (least / step).floor() as i64;
        let ticks = (first..=((most / step).ceil() as i64).max(first + 1))
            .map(|index| index as f64 * step)
            .map(|tick| (tick, format!("{tick:.decimals$}")));
        Self { label: label.to_owned(), ticks: ticks.collect() }
    }

    /// How far along the axis a value lies, from 0 to 1.
    fn fraction(&self, value: f64) -> f64 {
        let (first, last) = (self.ticks[0].0, self.ticks[self.ticks.len() - 1].0);
        ((value - first) / (last - first)).clamp(0.0, 1.0)
    }
}

/// A line, a shaded band, or both.
#[derive(Clone, Default)]
pub struct Series {
    /// Its name in the legend.
    pub name: String,
    /// The number of its colour and its marker.
    pub colour: usize,
    /// Whether the line is broken.
    pub dashed: bool,
    /// The line's x and y.
    pub line: Vec<[f64; 2]>,
    /// The band's x, least y and greatest y.
    pub band: Vec<[f64; 3]>,
}

impl Series {
    fn stroke(&self, path: &[[f64; 2]]) -> Markup {
        html! {
            polyline points=(points(path.iter().copied())) fill="none" stroke-width="2"
                stroke-linejoin="round" stroke-dasharray=[self.dashed.then_some("5 4")]
                style={ "stroke:" (colour(self.colour)) } { title { (safe(&self.name)) } }
        }
    }

    /// Each series starts its markers at another point, so that equal lines do not hide them.
    fn mark(&self, path: &[[f64; 2]]) -> Markup {
        let step = (path.len() / MARKERS).max(1);
        markers(self.colour, path.iter().copied().skip(self.colour * 3 % step).step_by(step))
    }

    fn shade(&self, outline: &str) -> Markup {
        html! { polygon points=(outline) opacity="0.18" style={ "fill:" (colour(self.colour)) } {} }
    }

    fn legend_mark(&self) -> Markup {
        if self.line.is_empty() {
            self.shade("0,-6 30,-6 30,6 0,6")
        } else {
            html! { (self.stroke(&[[0.0, 0.0], [30.0, 0.0]])) (self.mark(&[[15.0, 0.0]])) }
        }
    }
}

/// One pair of axes with what is drawn on them.
pub struct Panel {
    /// The heading, which may be empty.
    pub title: String,
    /// The horizontal axis.
    pub x: Axis,
    /// The vertical axis.
    pub y: Axis,
    /// The series; later ones are drawn on top.
    pub series: Vec<Series>,
}

impl Panel {
    fn draw(&self, width: f64, height: f64) -> Markup {
        let (left, right, bottom) = (62.0, width - 18.0, height - 48.0);
        let top = if self.title.is_empty() { 12.0 } else { 34.0 };
        let x = |value| at(left + (right - left) * self.x.fraction(value));
        let y = |value| at(bottom - (bottom - top) * self.y.fraction(value));
        let tick_step = (TICK_WIDTH * (self.x.ticks.len() - 1) as f64 / (right - left)).ceil();
        html! {
            text x=(left) y="22" font-size="14" font-weight="600" { (safe(&self.title)) }
            g style="stroke:var(--line)" {
                @for &(tick, _) in &self.x.ticks { line x1=(x(tick)) x2=(x(tick)) y1=(top) y2=(bottom) {} }
                @for &(tick, _) in &self.y.ticks { line x1=(left) x2=(right) y1=(y(tick)) y2=(y(tick)) {} }
            }
            g text-anchor="middle" style="fill:var(--muted)" {
                @for (tick, text) in self.x.ticks.iter().step_by(tick_step as usize) {
                    text x=(x(*tick)) y=(bottom + 19.0) { (text) }
                }
                @for (tick, text) in &self.y.ticks {
                    text x=(left - 7.0) y=(at(y(*tick) + 4.5)) text-anchor="end" { (text) }
                }
                text x=((left + right) / 2.0) y=(bottom + 38.0) { (self.x.label) }
                text transform={ "translate(14," ((top + bottom) / 2.0) ") rotate(-90)" } { (self.y.label) }
            }
            @for series in self.series.iter().filter(|series| !series.band.is_empty()) {
                @let under = series.band.iter().map(|&[at, least, _]| [x(at), y(least)]);
                @let over = series.band.iter().rev().map(|&[at, _, most]| [x(at), y(most)]);
                (series.shade(&points(under.chain(over))))
            }
            @for series in self.series.iter().filter(|series| !series.line.is_empty()) {
                @let path: Vec<_> = series.line.iter().map(|&[at, value]| [x(at), y(value)]).collect();
                (series.stroke(&path))
                (series.mark(&path))
            }
        }
    }
}

/// One panel at full width, or several in two columns, above a legend that names each series once.
pub fn chart(description: &str, panels: &[Panel]) -> Picture {
    Picture::new(description, |width| draw(panels, width))
}

fn draw(panels: &[Panel], whole_width: f64) -> Drawing {
    let roomy = whole_width >= 2.0 * PANEL_WIDTH;
    let columns = if roomy { panels.len().clamp(1, 2) } else { 1 };
    let height = if roomy && columns == 1 { 420.0 } else { 320.0 };
    let width = whole_width / columns as f64;
    let mut named: Vec<&Series> = Vec::new();
    for series in panels.iter().flat_map(|panel| &panel.series) {
        if !named.iter().any(|other| other.name == series.name) {
            named.push(series);
        }
    }
    let entries = named.iter().map(|series| (&*series.name, series.legend_mark()));
    let (legend, end) =
        legend(entries, height * panels.len().div_ceil(columns) as f64, whole_width);
    let body = html! {
        @for (index, panel) in panels.iter().enumerate() {
            @let (x, y) = (width * (index % columns) as f64, height * (index / columns) as f64);
            g transform={ "translate(" (x) "," (y) ")" } { (panel.draw(width, height)) }
        }
        (legend)
    };
    Drawing { height: end, body }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(axis: &Axis) -> Vec<&str> {
        axis.ticks.iter().map(|tick| &*tick.1).collect()
    }

    #[test]
    fn axes_end_on_round_numbers() {
        assert_eq!(labels(&Axis::shares("", 0.93)), ["0%", "20%", "40%", "60%", "80%", "100%"]);
        assert_eq!(
            labels(&Axis::linear("", 0.52, 1.01)),
            ["0.5", "0.6", "0.7", "0.8", "0.9", "1.0", "1.1"]
        );
        assert_eq!(labels(&Axis::linear("", 3.0, 3.0)).len(), 2);
        assert_eq!(labels(&Axis::powers("", 3)), ["10⁰", "10¹", "10²", "10³"]);
    }

    #[test]
    fn a_line_spans_the_axes_and_its_name_stays_text() {
        let line = vec![[0.0, 0.0], [3.0, 1.0]];
        let series = vec![Series { name: "<b>\n".into(), line, ..Series::default() }];
        let (x, y) = (Axis::powers("Guesses", 3), Axis::shares("Guessed", 1.0));
        let file = chart("", &[Panel { title: String::new(), x, y, series }]).file();
        assert!(file.contains("62,372 942,12"), "{file}");
        assert!(file.contains(r"&lt;b&gt;\n") && !file.contains("<b>"));
        assert!(file.contains("--series-0: #") && !file.contains("@media"));
    }
}
