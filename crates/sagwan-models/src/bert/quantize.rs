//! Rounding weights and activations to eight bits, each row with a scale of its own.
//!
//! The AVX2 kernel owes its speed to summing a whole block's products in 16 bits. A block has two *lanes*,
//! its even and its odd pairs of values, and each is summed apart. The scales hold the Euclidean length of a
//! lane to [`WEIGHT_LENGTH`] and [`INPUT_LENGTH`], so by Cauchy-Schwarz no sum leaves 16 bits and the
//! integer arithmetic is exact. Real rows are peaked enough that this seldom costs any precision.

use rten_simd::ops::{BitOps, FloatOps, NarrowSaturate, NumOps};
use rten_simd::{Isa, Simd, SimdOp};

/// Values in one block. Every row is a whole number of blocks.
pub(crate) const BLOCK: usize = 64;
/// Rows that are multiplied together.
pub(super) const TILE: usize = 6;
/// The stored form of an activation of zero.
pub(super) const ZERO: u8 = 128;

/// A pair of products of stored activations and such weights cannot saturate 16 bits.
const WEIGHT_PEAK: f32 = 63.0;
const INPUT_PEAK: f32 = 127.0;
const WEIGHT_LENGTH: f32 = 150.0;
const INPUT_LENGTH: f32 = 218.0;
/// More than rounding can add to the length of a lane, which is half the root of its 32 values.
const ROUNDING: f32 = 3.0;
const _: () = assert!(WEIGHT_LENGTH * INPUT_LENGTH <= i16::MAX as f32);

const SMALLEST_BALANCE: f32 = 0.1;

/// Rows of activations, ready to be multiplied.
#[derive(Default)]
pub(super) struct Quantized {
    /// Tile by tile, each block of the tile's rows: the order in which the AVX2 kernel reads them.
    pub(super) tiles: Vec<[[u8; BLOCK]; TILE]>,
    pub(super) scales: Vec<f32>,
}

impl Quantized {
    /// Takes `rows`, each value times its column's factor in `balance`.
    pub(super) fn fill(&mut self, rows: &[f32], balance: &[f32]) {
        let width = balance.len();
        self.scales.resize(rows.len() / width, 0.0);
        self.tiles.resize(self.scales.len().div_ceil(TILE) * (width / BLOCK), [[ZERO; BLOCK]; TILE]);
        Fill { rows, balance, out: self }.dispatch();
    }

    /// The values row by row.
    pub(super) fn untiled(&self, width: usize) -> Vec<u8> {
        let tiles = self.tiles.chunks_exact(width / BLOCK);
        let rows = tiles.flat_map(|tile| (0..TILE).map(move |row| tile.iter().map(move |block| block[row])));
        rows.take(self.scales.len()).flatten().collect::<Vec<_>>().into_flattened()
    }
}

/// A factor for each input of a layer, by which the input is multiplied and its weights are divided.
///
/// A few of BERT's dimensions are many times larger than the rest and would take all of the eight bits.
/// Training has given them small weights, so the weights show which they are, with no sample texts needed.
pub(super) fn balance(weights: &[f32], inputs: usize) -> Vec<f32> {
    let mut squares = vec![0.0; inputs];
    for row in weights.chunks(inputs) {
        let peak = peak(row).max(f32::MIN_POSITIVE);
        squares.iter_mut().zip(row).for_each(|(sum, weight)| *sum += (weight / peak) * (weight / peak));
    }
    let mean = (squares.iter().sum::<f32>() / inputs as f32).max(f32::MIN_POSITIVE);
    // The power of three quarters was chosen on all-MiniLM-L6-v2, where it halves the error.
    let soften = |size: f32| (size * size.sqrt()).sqrt();
    squares.iter().map(|sum| soften((sum / mean).sqrt()).max(SMALLEST_BALANCE)).collect()
}

fn peak(row: &[f32]) -> f32 {
    row.iter().fold(0.0, |peak, value| value.abs().max(peak))
}

/// One output's weights, and their scale. This is scalar code, so that every processor prepares the same file.
pub(super) fn weights(row: &[f32]) -> (Vec<i8>, f32) {
    let longest = row.chunks(BLOCK).fold(0.0, |longest: f32, block| {
        let squares: Vec<f32> = block.iter().map(|value| value * value).collect();
        longest.max(larger_lane(&squares))
    });
    let scale = scale(peak(row) / WEIGHT_PEAK, longest, WEIGHT_LENGTH);
    (row.iter().map(|value| (value / scale).round() as i8).collect(), scale)
}

#[inline(always)]
fn larger_lane(squares: &[f32]) -> f32 {
    let sums = squares
        .as_chunks()
        .0
        .iter()
        .fold([0.0; 2], |[even, odd], [a, b, c, d]| [even + (a + b), odd + (c + d)]);
    sums[0].max(sums[1])
}

#[inline(always)]
fn scale(by_peak: f32, longest_squared: f32, length: f32) -> f32 {
    by_peak.max(longest_squared.sqrt() / (length - ROUNDING)).max(1e-12)
}

struct Fill<'a> {
    rows: &'a [f32],
    balance: &'a [f32],
    out: &'a mut Quantized,
}

impl SimdOp for Fill<'_> {
    type Output = ();

    #[inline(always)]
    fn eval<I: Isa>(self, isa: I) {
        let (ops, lanes) = (isa.f32(), isa.f32().len());
        for (number, (row, row_scale)) in
            self.rows.chunks_exact(self.balance.len()).zip(&mut self.out.scales).enumerate()
        {
            let blocks = row.as_chunks::<BLOCK>().0.iter().zip(self.balance.as_chunks::<BLOCK>().0);
            let tile = &mut self.out.tiles[number / TILE * blocks.len()..];
            let (mut peaks, mut longest) = (ops.zero(), 0.0_f32);
            for (block, balance) in blocks.clone() {
                let (mut squares, mut block_peaks) = (ops.zero(), ops.zero());
                for (part, balance) in block.chunks_exact(lanes).zip(balance.chunks_exact(lanes)) {
                    let x = ops.mul(ops.load(part), ops.load(balance));
                    block_peaks = ops.max(block_peaks, ops.abs(x));
                    squares = ops.mul_add(x, x, squares);
                }
                peaks = ops.max(peaks, block_peaks);
                longest = longest.max(larger_lane(squares.to_array().as_ref()));
            }
            let peak = peaks.to_array().as_ref().iter().copied().fold(0.0, f32::max);
            *row_scale = scale(peak / INPUT_PEAK, longest, INPUT_LENGTH);

            let (factor, zero) = (ops.splat(row_scale.recip()), ops.splat(f32::from(ZERO)));
            for ((block, balance), tile) in blocks.zip(tile) {
                for start in (0..BLOCK).step_by(4 * lanes) {
                    let mut whole = [isa.i32().zero(); 4];
                    for (part, whole) in whole.iter_mut().enumerate() {
                        let at = start + part * lanes;
                        let x = ops.mul(ops.load(&block[at..]), ops.load(&balance[at..]));
                        *whole = ops.to_int_round(ops.mul_add(x, factor, zero));
                    }
                    let low = isa.i32().narrow_saturate(whole[0], whole[1]);
                    let high = isa.i32().narrow_saturate(whole[2], whole[3]);
                    isa.u8().store(isa.i16().narrow_saturate(low, high), &mut tile[number % TILE][start..]);
                }
            }
        }
    }
}
