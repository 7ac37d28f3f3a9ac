//! Intervals, percentiles and the test of a paired difference.

/// The normal quantile for a two-sided 95% interval.
const Z: f64 = 1.959_964;

pub(super) fn mean(values: impl IntoIterator<Item = f64>) -> Option<f64> {
    let (sum, count) = values.into_iter().fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    (count > 0.0).then(|| sum / count)
}

/// The 95% Wilson interval of a share of `n`.
pub(super) fn wilson(share: f64, n: usize) -> [f64; 2] {
    let n = n as f64;
    let centre = share + Z * Z / (2.0 * n);
    let spread = Z * (share * (1.0 - share) / n + Z * Z / (4.0 * n * n)).sqrt();
    let bound = |edge: f64| edge / (1.0 + Z * Z / n);
    // Rounding must not put the share outside its own interval.
    [bound(centre - spread).clamp(0.0, share), bound(centre + spread).clamp(share, 1.0)]
}

/// The value at this fraction of the way through the sorted values, interpolated. Of no values, zero.
pub(super) fn percentile(values: &[f64], fraction: f64) -> f64 {
    let mut sorted = values.to_vec();
    sorted.sort_by(f64::total_cmp);
    let place = fraction * sorted.len().saturating_sub(1) as f64;
    let at = |place: f64| sorted.get(place as usize).copied().unwrap_or(0.0);
    at(place) + (at(place.ceil()) - at(place)) * place.fract()
}

/// The two-sided p-value of the exact sign test, which for one try at each task is McNemar's.
pub(super) fn sign_test(wins: usize, losses: usize) -> f64 {
    let n = (wins + losses) as f64;
    // In logarithms, since 2^-n is too small for a float from about a thousand tasks on.
    let (mut term, mut tail) = (-n * 2_f64.ln(), 0.0);
    for k in 0..=wins.min(losses) {
        tail += term.exp();
        term += ((n - k as f64) / (k as f64 + 1.0)).ln();
    }
    (2.0 * tail).min(1.0)
}

/// The p-values after Holm's correction for their number.
pub(super) fn holm(p: &[f64]) -> Vec<f64> {
    let mut order = Vec::from_iter(0..p.len());
    order.sort_by(|a, b| p[*a].total_cmp(&p[*b]));
    let (mut corrected, mut floor) = (vec![1.0; p.len()], 0.0_f64);
    for (rank, index) in order.into_iter().enumerate() {
        floor = floor.max(p[index] * (p.len() - rank) as f64).min(1.0);
        corrected[index] = floor;
    }
    corrected
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assert_near(found: &[f64], known: &[f64]) {
        assert!(found.iter().zip(known).all(|(a, b)| (a - b).abs() < 6e-4), "{found:?}");
    }

    #[test]
    fn the_statistics_give_known_values() {
        assert_near(&wilson(112.0 / 115.0, 115), &[0.926, 0.991]);
        assert_near(&wilson(0.0, 10), &[0.0, 0.2775]);
        assert_near(&[sign_test(9, 1), sign_test(0, 0), sign_test(1_000, 1_000)], &[0.0215, 1.0, 1.0]);
        assert_near(&holm(&[0.04, 0.01, 0.03]), &[0.06, 0.03, 0.06]);
        assert_near(&[percentile(&[4.0, 1.0, 2.0, 3.0], 0.5), percentile(&[], 0.95)], &[2.5, 0.0]);
    }
}
