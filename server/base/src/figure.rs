//! Numbers as people read them.

/// Outside these, a number is written with an exponent.
const PLAIN: std::ops::Range<f64> = 1e-6..1e15;

/// With every digit that it was given.
pub fn exact(value: f64) -> String {
    if value == 0.0 || PLAIN.contains(&value.abs()) {
        grouped(&value.to_string())
    } else {
        format!("{value:e}")
    }
}

/// The decimals that give `scale` four significant digits, or all of its whole ones.
pub fn decimals_for(scale: f64) -> usize {
    if scale == 0.0 { 0 } else { (3.0 - scale.abs().log10().floor()).max(0.0) as usize }
}

/// Rounded so that a difference the size of `scale` shows.
pub fn rounded(value: f64, scale: f64) -> String {
    if value.abs() >= PLAIN.end
        || (0.0 < scale.abs() && scale.abs() < PLAIN.start && value.abs() < PLAIN.start)
    {
        return format!("{value:.3e}");
    }
    grouped(&format!("{value:.*}", decimals_for(scale).min(15)))
}

/// A whole percentage, which is never 0% or 100% by rounding alone.
pub fn percent(share: f64) -> String {
    match (share * 100.0).round() {
        0.0 if share > 0.0 => "<1%".into(),
        100.0 if share < 1.0 - 1e-9 => ">99%".into(),
        whole => format!("{whole}%"),
    }
}

fn grouped(number: &str) -> String {
    let digits = number.trim_start_matches('-');
    let (whole, fraction) = digits.split_at(digits.find('.').unwrap_or(digits.len()));
    let is_negative = number.starts_with('-') && digits.contains(|c| matches!(c, '1'..='9'));
    let mut text = String::from(if is_negative { "-" } else { "" });
    for (place, digit) in whole.char_indices() {
        if place > 0 && (whole.len() - place) % 3 == 0 {
            text.push(',');
        }
        text.push(digit);
    }
    text + fraction
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn figures_keep_what_tells_them_apart() {
        assert_eq!(rounded(1.37142, 1.097), "1.371");
        assert_eq!(rounded(-1_234_567.8, 40_000.0), "-1,234,568");
        assert_eq!(rounded(100.00042, 0.002), "100.000420");
        assert_eq!(rounded(-0.0001, 12.0), "0.00");
        assert_eq!(rounded(2.5e-9, 1e-9), "2.500e-9");
        assert_eq!([1200.5, 1e300].map(exact), ["1,200.5", "1e300"]);
        assert_eq!([0.0, 0.001, 0.326, 0.999].map(percent), ["0%", "<1%", "33%", ">99%"]);
    }
}
