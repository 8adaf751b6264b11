//! A map of points, whose coordinates have no unit.

use maud::html;

use crate::svg::{Drawing, Picture, at, legend, markers};
use crate::text::safe;

const MARGIN: f64 = 24.0;
/// Half the width of a label's character.
const HALF_CHARACTER: f64 = 4.5;

/// Points of one colour and shape.
pub struct Group {
    /// Its name in the legend.
    pub name: String,
    /// Each point's x and y.
    pub points: Vec<[f64; 2]>,
}

/// Text written over the points. One that would cover an earlier one is left out.
pub struct Label {
    /// The text.
    pub text: String,
    /// Its centre, among the points.
    pub place: [f64; 2],
}

/// The groups, stretched to fill the picture, with the labels on top.
pub fn map(description: &str, groups: &[Group], labels: &[Label]) -> Picture {
    Picture::new(description, |width| draw(groups, labels, width))
}

fn draw(groups: &[Group], labels: &[Label], width: f64) -> Drawing {
    let height = 300.0 + (width / 3.0).round();
    let [x, y] = [(0, width), (1, height)].map(|(axis, size)| {
        let values = || groups.iter().flat_map(|group| &group.points).map(move |point| point[axis]);
        let least = values().fold(f64::INFINITY, f64::min);
        let span = values().fold(1e-9, |span: f64, value| span.max(value - least));
        move |point: &[f64; 2]| at(MARGIN + (size - 2.0 * MARGIN) * (point[axis] - least) / span)
    });
    let reach = |label: &Label| HALF_CHARACTER * label.text.len() as f64;
    // A label near an edge moves in, to stay whole.
    let centre = |label: &Label| x(&label.place).min(width - reach(label)).max(reach(label));
    let mut shown: Vec<&Label> = Vec::new();
    for label in labels {
        let covers = |other: &&Label| {
            (centre(label) - centre(other)).abs() < reach(label) + reach(other)
                && (y(&label.place) - y(&other.place)).abs() < 18.0
        };
        if !shown.iter().any(covers) {
            shown.push(label);
        }
    }
    let filled = || groups.iter().enumerate().filter(|(_, group)| !group.points.is_empty());
    let marks = filled().map(|(i, group)| (&*group.name, markers(i, [[22.0, 0.0]].into_iter())));
    let (legend, height) = legend(marks, height - 10.0, width);
    // Markers shrink with the picture, as far as their shapes can be told.
    let scale = if width < 400.0 { 0.5 } else { 0.75 };
    let body = html! {
        g transform={ "scale(" (scale) ")" } {
            @for (index, group) in filled() {
                (markers(index, group.points.iter().map(|it| [x(it), y(it)].map(|it| (it / scale).round()))))
            }
        }
        g text-anchor="middle" font-family="ui-monospace, monospace" font-size="14" font-weight="700"
            paint-order="stroke" stroke-width="4" stroke-linejoin="round" style="stroke:var(--card)" {
            @for label in shown {
                text x=(centre(label)) y=(y(&label.place)) dy="5" { (safe(&label.text)) }
            }
        }
        (legend)
    };
    Drawing { height, body }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn points_fill_the_picture_and_labels_do_not_pile_up() {
        let groups = [Group { name: "digits".into(), points: vec![[-1.0, 5.0], [1.0, 7.0]] }];
        let label = |text: &str| Label { text: text.into(), place: [0.0, 6.0] };
        let file = map("", &groups, &[label("<first>"), label("second")]).file();
        assert!(file.contains("M32 32m") && file.contains("M1248 795m"), "{file}");
        assert!(file.contains("&lt;first&gt;") && !file.contains("second"));
    }
}
