//! Dividing a rectangle by weight into parts that are close to square (Bruls, Huizing and van Wijk).

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Rect {
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
}

impl Rect {
    pub fn area(self) -> f64 {
        self.width * self.height
    }

    /// A part for each weight. They are positive, and the squarest parts come of heaviest first.
    pub fn divide(mut self, mut weights: &[f64]) -> Vec<Self> {
        let mut parts = Vec::new();
        while !weights.is_empty() {
            let total: f64 = weights.iter().sum();
            let side = self.width.min(self.height);
            let thickness = |row: &[f64]| self.area() * row.iter().sum::<f64>() / total / side;
            let worst = |row: &[f64]| {
                let ratios =
                    row.iter().map(|weight| self.area() * weight / total / thickness(row).powi(2));
                ratios.map(|ratio| ratio.max(ratio.recip())).fold(1.0, f64::max)
            };
            let length = (1..weights.len())
                .find(|&length| worst(&weights[..=length]) > worst(&weights[..length]));
            let row;
            (row, weights) = weights.split_at(length.unwrap_or(weights.len()));
            let is_wide = self.width >= self.height;
            let mut strip = self.cut(thickness(row), is_wide);
            let weight_of_row: f64 = row.iter().sum();
            parts.extend(
                row.iter().map(|weight| strip.cut(side * weight / weight_of_row, !is_wide)),
            );
        }
        parts
    }

    /// Takes a slice off the left, or else off the top.
    pub fn cut(&mut self, length: f64, off_left: bool) -> Self {
        let whole = *self;
        if off_left {
            (self.x, self.width) = (self.x + length, self.width - length);
            Self { width: length, ..whole }
        } else {
            (self.y, self.height) = (self.y + length, self.height - length);
            Self { height: length, ..whole }
        }
    }

    pub fn inset(self, by: f64) -> Self {
        Self {
            x: self.x + by,
            y: self.y + by,
            width: self.width - 2.0 * by,
            height: self.height - 2.0 * by,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parts_are_in_proportion_and_never_overlap() {
        let weights: Vec<_> = (1..40).rev().map(|step| f64::from(step * step)).collect();
        let whole = Rect { x: 10.0, y: 5.0, width: 300.0, height: 200.0 };
        let parts = whole.divide(&weights);
        for (place, (part, weight)) in parts.iter().zip(&weights).enumerate() {
            assert!(
                (part.area() / whole.area() - weight / weights.iter().sum::<f64>()).abs() < 1e-9
            );
            let Rect { x, y, width, height } = part.inset(1e-6);
            assert!(x > 10.0 && y > 5.0 && x + width < 310.0 && y + height < 205.0);
            let is_apart = |other: &Rect| x > other.x + other.width || y > other.y + other.height;
            assert!(parts[..place].iter().all(is_apart));
        }
        assert!(parts[..30].iter().all(|part| (0.4..2.5).contains(&(part.width / part.height))));
    }
}
