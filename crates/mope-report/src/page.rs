//! The page and its blocks. `style.css` lists the classes and colours that a body may use.

use maud::{DOCTYPE, Markup, PreEscaped, html};

use crate::stacking;
use crate::text::safe;

/// A second line of defence behind escaping: the page may run and fetch nothing.
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; base-uri 'none'";

/// A whole HTML document, in the reader's light or dark scheme.
pub fn page(title: &str, subtitle: &str, body: Markup) -> String {
    let document = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta http-equiv="Content-Security-Policy" content=(POLICY);
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (safe(title)) }
                style { (PreEscaped(include_str!("style.css"))) (PreEscaped(stacking::style())) }
            }
            body {
                header {
                    span.brand { "mope" }
                    h1 { (safe(title)) }
                    p { (safe(subtitle)) }
                }
                main { (body) }
            }
        }
    };
    document.into_string()
}

/// Whether a file that starts with this text is a [`page`].
pub fn is_page(head: &str) -> bool {
    head.starts_with(DOCTYPE.0) && head.contains(r#"<header><span class="brand">mope</span>"#)
}

/// A card with a heading and a line of explanation, which may be empty. Cards take the page's
/// width; those inside a `div.columns` stand side by side.
pub fn section(heading: &str, note: &str, body: Markup) -> Markup {
    html! {
        section {
            h2 { (heading) }
            @if !note.is_empty() { p.note { (note) } }
            (body)
        }
    }
}

/// The colour of a figure.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Tone {
    /// No judgement.
    #[default]
    Neutral,
    /// A step from 0, the worst, to 4, the best.
    Score(u8),
}

impl Tone {
    pub(crate) fn class(self) -> &'static str {
        match self {
            Self::Neutral => "neutral",
            Self::Score(score) => ["s0", "s1", "s2", "s3", "s4"][usize::from(score.min(4))],
        }
    }
}

/// A word on a colour.
pub fn badge(text: &str, tone: Tone) -> Markup {
    html! { span.badge.(tone.class()) { (text) } }
}

/// A headline figure.
pub struct Stat {
    /// The figure.
    pub value: String,
    /// What it counts.
    pub label: String,
    /// Its colour.
    pub tone: Tone,
}

/// A row of headline figures.
pub fn stats(stats: &[Stat]) -> Markup {
    html! {
        div.stats {
            @for stat in stats {
                div.(stat.tone.class()) { strong { (stat.value) } span { (stat.label) } }
            }
        }
    }
}
