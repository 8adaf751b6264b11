//! A column chart, in plain HTML so that its labels keep their size on any screen.

use maud::{Markup, html};

use crate::Tone;

/// One column.
pub struct Bar {
    /// Its height, in any unit.
    pub value: f64,
    /// The text above it.
    pub figure: String,
    /// The label at its left edge, which may be empty.
    pub tick: String,
    /// The text shown on hovering, and read out in place of the picture.
    pub description: String,
    /// Its colour.
    pub tone: Tone,
}

/// Columns side by side, scaled to the tallest, above the name of their axis.
pub fn histogram(bars: &[Bar], axis: &str) -> Markup {
    let tallest = bars.iter().map(|bar| bar.value).fold(f64::MIN_POSITIVE, f64::max);
    html! {
        div.histogram {
            @for bar in bars {
                div.(bar.tone.class()) role="img" title=(bar.description) {
                    @if bar.value > 0.0 {
                        span.figure { (bar.figure) }
                        span.bar style=(format!("--height:{:.3}", bar.value / tallest)) {}
                    }
                    span.tick { (bar.tick) }
                }
            }
        }
        p.axis { (axis) }
    }
}
