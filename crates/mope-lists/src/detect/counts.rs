//! Telling the layouts with counts apart.

use super::{ambiguous, share};
use crate::{Error, Layout, line};

/// The layout of a file whose lines have counts, if they do.
pub fn layout(lines: &[&[u8]]) -> Result<Option<Layout>, Error> {
    let fitting = |layout| share(lines, |line| line::split(layout, line).is_some());
    let falling = |layout| {
        let counts = lines.iter().filter_map(|line| line::split(layout, line));
        counts.map(|(count, _)| count).is_sorted_by(|a, b| a >= b)
    };
    let tabs = |line: &[u8]| memchr::memchr_iter(b'\t', line).count();
    if share(lines, |line| tabs(line) > 1) > 0.9 {
        return Ok(None);
    }
    let (first, last) = (fitting(Layout::Counted), fitting(Layout::CountLast));
    let tabbed = share(lines, |line| tabs(line) > 0) > 0.9;
    let padded = share(lines, |line| line.starts_with(b" ")) > 0.5;
    let uniq = fitting(Layout::Uniq);
    let layout = if tabbed && first == last && first > 0.9 {
        match (falling(Layout::Counted), falling(Layout::CountLast)) {
            (true, false) => Layout::Counted,
            (false, true) => Layout::CountLast,
            _ => {
                let choices = "--layout counted (count first) or --layout count-last";
                return ambiguous("both columns are numbers, so either may be the count", choices);
            }
        }
    } else if first > 0.9 && (first > last || !tabbed) {
        Layout::Counted
    } else if tabbed && last > 0.9 {
        let counts = lines.iter().filter_map(|line| line::split(Layout::CountLast, line));
        let could_be_pins = counts.map(|(count, _)| count).min() >= Some(1000);
        if could_be_pins && (lines.len() <= 3 || !falling(Layout::CountLast)) {
            let choices = "--layout count-last, or --column 2 if they are the passwords";
            return ambiguous("the second column has long numbers, which may be counts", choices);
        }
        Layout::CountLast
    } else if uniq > 0.9 && padded {
        Layout::Uniq
    } else if first > 0.5 {
        return ambiguous("only some lines start with a count and a tab", "--layout counted");
    } else if uniq > 0.9 || uniq > 0.5 && padded {
        return ambiguous("lines start with a number, which may be a count", "--layout uniq");
    } else if last > 0.9 && lines.len() > 2 && falling(Layout::CountLast) {
        return ambiguous("lines end in a number, which may be a count", "--layout count-last");
    } else {
        return Ok(None);
    };
    Ok(Some(layout))
}
