//! Arithmetic on costs. The platform's logarithms differ in their last digits, so these are libm's.

/// The cost of one choice among `count`.
pub fn choice(count: usize) -> f32 {
    libm::log2f(count.max(1) as f32)
}

/// The number of choices that a cost stands for.
pub fn count(bits: f32) -> u32 {
    (libm::exp2f(bits) + 0.5) as u32
}

/// The cost of choosing `some` of `all` places.
pub fn subset(all: usize, some: usize) -> f32 {
    let some = some.min(all.saturating_sub(some));
    (0..some).map(|taken| libm::log2f((all - taken) as f32 / (taken + 1) as f32)).sum()
}

/// The cost of two attacks, one after the other. It is never less than either's.
pub fn sum(a: f32, b: f32) -> f32 {
    let larger = a.max(b);
    // Past this, the smaller attack is lost in rounding.
    if (a - b).abs() > 24.0 {
        larger
    } else {
        larger.max(libm::log2(libm::exp2(a.into()) + libm::exp2(b.into())) as f32)
    }
}

/// The base-10 logarithm of the guesses that a cost stands for.
pub fn log10(bits: f32) -> f64 {
    f64::from(bits) * std::f64::consts::LOG10_2
}
