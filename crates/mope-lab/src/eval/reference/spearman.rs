//! Weighted Spearman correlation, the measure of Golla and Dürmuth (CCS 2018).

/// The weighted Pearson correlation of two columns' weighted mid-ranks, unless a column is
/// constant.
pub fn weighted_spearman(x: &[f64], y: &[f64], weights: &[f64]) -> Option<f64> {
    let (x, y) = (centred_ranks(x, weights)?, centred_ranks(y, weights)?);
    let dot = |a: &[f64], b: &[f64]| -> f64 {
        a.iter().zip(b).zip(weights).map(|((a, b), weight)| a * b * weight).sum()
    };
    Some(dot(&x, &y) / (dot(&x, &x) * dot(&y, &y)).sqrt())
}

/// For each value, the weight below it plus half the weight that ties with it, less their mean.
fn centred_ranks(values: &[f64], weights: &[f64]) -> Option<Vec<f64>> {
    let mut order: Vec<_> = (0..values.len()).collect();
    order.sort_by(|&a, &b| values[a].total_cmp(&values[b]));
    if values[*order.first()?] == values[*order.last()?] {
        return None;
    }
    let (mut ranks, mut below) = (vec![0.0; values.len()], -weights.iter().sum::<f64>() / 2.0);
    for tied in order.chunk_by(|&a, &b| values[a] == values[b]) {
        let weight: f64 = tied.iter().map(|&index| weights[index]).sum();
        tied.iter().for_each(|&index| ranks[index] = below + weight / 2.0);
        below += weight;
    }
    Some(ranks)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn equal_weights_give_the_textbook_value() {
        // 1 − 6 Σd² / (n (n² − 1)), with Σd² = 4 and n = 5.
        let (x, y) = ([1.0, 2.0, 3.0, 4.0, 5.0], [20.0, 10.0, 40.0, 30.0, f64::INFINITY]);
        assert!((weighted_spearman(&x, &y, &[1.0; 5]).unwrap() - 0.8).abs() < 1e-12);
        assert_eq!(weighted_spearman(&x, &[7.0; 5], &[1.0; 5]), None);
    }

    #[test]
    fn a_weight_counts_as_repeated_rows() {
        let weighted = weighted_spearman(&[1.0, 2.0, 3.0], &[5.0, 4.0, 5.0], &[3.0, 1.0, 2.0]);
        let (x, y) = ([1.0, 1.0, 1.0, 2.0, 3.0, 3.0], [5.0, 5.0, 5.0, 4.0, 5.0, 5.0]);
        let repeated = weighted_spearman(&x, &y, &[1.0; 6]);
        assert!((weighted.unwrap() - repeated.unwrap()).abs() < 1e-12);
    }
}
