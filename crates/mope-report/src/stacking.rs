//! Tables that do not fit. On a phone or on paper, each row becomes a block of labelled cells, since
//! a table that scrolls sideways hides its last columns and paper cuts them off.

/// The widths, in CSS pixels, below which a table may ask to be stacked. A container query cannot
/// read a variable, so there is a rule for each.
const BREAKPOINTS: [usize; 8] = [260, 330, 420, 520, 640, 800, 1000, 100_000];

/// The class of a table that needs this width.
pub fn class(width: usize) -> String {
    let widest = BREAKPOINTS[BREAKPOINTS.len() - 1];
    format!("needs-{}", BREAKPOINTS.into_iter().find(|&step| step >= width).unwrap_or(widest))
}

/// The rules for those classes.
pub fn style() -> String {
    let rules = |step| {
        let rules = include_str!("stacked.css").replace(".stacked", &format!(".{}", class(step)));
        format!("@container (width < {step}px) {{\n{rules}}}\n")
    };
    BREAKPOINTS.map(rules).concat()
}
