//! A map of points, whose coordinates have no unit.

use maud::html;

use crate::svg::{Picture, WIDTH, at, colour, legend};
use crate::text::safe;

const HEIGHT: f64 = 620.0;
const MARGIN: f64 = 40.0;

/// Points of one colour.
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
    let [x, y] = [(0, WIDTH), (1, HEIGHT)].map(|(axis, size)| {
        let values = || groups.iter().flat_map(|group| &group.points).map(move |point| point[axis]);
        let least = values().fold(f64::INFINITY, f64::min);
        let span = values().fold(1e-9, |span: f64, value| span.max(value - least));
        move |point: &[f64; 2]| at(MARGIN + (size - 2.0 * MARGIN) * (point[axis] - least) / span)
    });
    let mut shown: Vec<&Label> = Vec::new();
    for label in labels {
        let covers = |other: &&Label| {
            let reach = 4.5 * (label.text.len() + other.text.len()) as f64;
            (x(&label.place) - x(&other.place)).abs() < reach
                && (y(&label.place) - y(&other.place)).abs() < 18.0
        };
        if !shown.iter().any(covers) {
            shown.push(label);
        }
    }
    let filled = || groups.iter().enumerate().filter(|(_, group)| !group.points.is_empty());
    let mark = |index| html! { circle cx="16" r="5" style={ "fill:" (colour(index)) } {} };
    let (legend, height) =
        legend(filled().map(|(i, group)| (&*group.name, mark(i))), HEIGHT - 20.0);
    let body = html! {
        @for (index, group) in filled() {
            // A stroke of no length with round ends is a dot, in a tenth of a circle's bytes.
            path d={ @for point in &group.points { "M" (x(point)) " " (y(point)) "h0" } }
                stroke-width="5" stroke-linecap="round" opacity="0.7"
                style={ "stroke:" (colour(index)) } {}
        }
        g text-anchor="middle" font-family="ui-monospace, monospace" font-size="14" font-weight="700"
            paint-order="stroke" stroke-width="4" stroke-linejoin="round" style="stroke:var(--card)" {
            @for label in shown {
                text x=(x(&label.place)) y=(y(&label.place)) dy="5" { (safe(&label.text)) }
            }
        }
        (legend)
    };
    Picture { description: description.to_owned(), height, body }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn points_fill_the_picture_and_labels_do_not_pile_up() {
        let groups = [Group { name: "digits".into(), points: vec![[-1.0, 5.0], [1.0, 7.0]] }];
        let label = |text: &str| Label { text: text.into(), place: [0.0, 6.0] };
        let file = map("", &groups, &[label("<first>"), label("second")]).file();
        assert!(file.contains("M40 40h0M920 580h0"), "{file}");
        assert!(file.contains("&lt;first&gt;") && !file.contains("second"));
    }
}
