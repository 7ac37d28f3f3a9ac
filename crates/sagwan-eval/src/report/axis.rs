//! Where a value lies along a plot's axis.

/// How far before the smallest value a logarithmic axis puts zero, as a share of its length.
const ROOM_FOR_ZERO: f64 = 0.18;

pub(super) struct Axis {
    /// The ends, which on a logarithmic axis are whole powers of ten and given as exponents.
    low: f64,
    high: f64,
    logarithmic: bool,
    /// Whether a logarithmic axis keeps a place for zero.
    has_zero: bool,
}

impl Axis {
    /// An axis for `values`, which are in order and not negative.
    pub fn new(values: &[f64], logarithmic: bool) -> Self {
        let placed = Vec::from_iter(values.iter().copied().filter(|value| !logarithmic || *value > 0.0));
        let [low, high] = [placed.first(), placed.last()].map(|end| end.copied().unwrap_or(1.0));
        let (low, high) = if logarithmic { (low.log10().floor(), high.log10().ceil()) } else { (low, high) };
        Self { low, high, logarithmic, has_zero: placed.len() < values.len() }
    }

    /// From 0 at the left end to 1 at the right.
    pub fn share(&self, value: f64) -> f64 {
        if self.has_zero && value == 0.0 {
            return 0.0;
        }
        let value = if self.logarithmic { value.log10() } else { value };
        let share = if self.high > self.low { (value - self.low) / (self.high - self.low) } else { 0.5 };
        if self.has_zero { ROOM_FOR_ZERO + share * (1.0 - ROOM_FOR_ZERO) } else { share }
    }

    /// The values to label on a logarithmic axis.
    pub fn round_values(&self) -> Vec<f64> {
        // Dividing gives the float that prints as 0.001, where a negative power may not.
        let power = |n: i32| if n < 0 { 1.0 / 10_f64.powi(-n) } else { 10_f64.powi(n) };
        self.has_zero
            .then_some(0.0)
            .into_iter()
            .chain((self.low as i32..=self.high as i32).map(power))
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::Axis;

    #[test]
    fn a_logarithmic_axis_spreads_small_prices_and_keeps_a_place_for_zero() {
        let axis = Axis::new(&[0.0, 0.000_02, 0.03], true);
        let labels = Vec::from_iter(axis.round_values().iter().map(f64::to_string));
        assert_eq!(labels, ["0", "0.00001", "0.0001", "0.001", "0.01", "0.1"]);
        let [free, cheap, dear] = [0.0, 0.000_02, 0.03].map(|usd| axis.share(usd));
        assert!(free == 0.0 && (0.2..0.3).contains(&cheap) && (0.8..1.0).contains(&dear));
        assert!([true, false].iter().all(|log| Axis::new(&[0.0], *log).share(0.0).is_finite()));
    }
}
