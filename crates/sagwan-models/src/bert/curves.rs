//! GELU and the exponential as short minimax polynomials. Their results are about to be rounded to eight
//! bits, so full precision would be wasted, at a tenth of the whole pass's time.

use rten_simd::ops::{BitOps, IntOps, NumOps};
use rten_simd::{Isa, Simd, SimdUnaryOp};

/// Within 0.0003 of `x` times the normal distribution function at `x`.
pub(super) struct Gelu;

impl SimdUnaryOp<f32> for Gelu {
    #[inline(always)]
    fn eval<I: Isa>(&self, isa: I, x: I::F32) -> I::F32 {
        /// The fit makes the distribution function 0 and 1 at this distance from zero.
        const REACH: f32 = 4.0;
        const IN_SQUARES: [f32; 7] = [
            2.258_821_8e-8,
            -1.588_827_7e-6,
            4.776_389_7e-5,
            -8.121_875_6e-4,
            8.763_691e-3,
            -6.455_442e-2,
            0.397_870_27,
        ];
        let ops = isa.f32();
        let x = ops.max(x, ops.splat(-REACH));
        let near = ops.min(x, ops.splat(REACH));
        let slope = polynomial(isa, ops.mul(near, near), IN_SQUARES);
        ops.mul(x, ops.mul_add(near, slope, ops.splat(0.5)))
    }
}

/// Two to the power of `x`, for `x` up to zero, with a relative error under 0.0001.
#[inline(always)]
pub(super) fn exp2<I: Isa>(isa: I, x: I::F32) -> I::F32 {
    /// Lower powers are raised to this, which keeps slow subnormal numbers out.
    const FLOOR: f32 = -40.0;
    /// Adding this rounds a small number, and leaves the integer in the lowest bits.
    const ROUNDER: f32 = 12_582_912.0;
    let (ops, ints) = (isa.f32(), isa.i32());
    let x = ops.max(x, ops.splat(FLOOR));
    let rounded = ops.add(x, ops.splat(ROUNDER));
    let fraction = ops.sub(x, ops.sub(rounded, ops.splat(ROUNDER)));
    let mantissa = polynomial(isa, fraction, [0.055_171_87, 0.242_611_63, 0.693_261, 0.999_928_04]);
    ints.add(mantissa.reinterpret_cast(), ints.shift_left::<23>(rounded.reinterpret_cast()))
        .reinterpret_cast()
}

/// The highest power's coefficient comes first.
#[inline(always)]
fn polynomial<I: Isa, const N: usize>(isa: I, x: I::F32, coefficients: [f32; N]) -> I::F32 {
    let ops = isa.f32();
    let mut sum = ops.splat(coefficients[0]);
    for coefficient in &coefficients[1..] {
        sum = ops.mul_add(sum, x, ops.splat(*coefficient));
    }
    sum
}

#[cfg(test)]
mod tests {
    use rten_simd::isa::GenericIsa;

    use super::*;

    #[test]
    fn gelu_is_close_to_its_definition() {
        let (step, mut distribution) = (0.001_f64, 0.0);
        for x in (-50_000..50_000).map(|at| f64::from(at) * step) {
            assert!((f64::from(Gelu.scalar_eval(x as f32)) - x * distribution).abs() < 3e-4, "{x}");
            distribution += step * (-(x + step / 2.0).powi(2) / 2.0).exp() / std::f64::consts::TAU.sqrt();
        }
    }

    #[test]
    fn powers_of_two_are_close_and_never_subnormal() {
        let isa = GenericIsa::new();
        let power = |x: f32| exp2(isa, isa.f32().splat(x)).to_array()[0];
        for x in (0..4000).map(|at| at as f32 / -100.0) {
            assert!((power(x) / x.exp2() - 1.0).abs() < 1e-4, "{x}");
        }
        assert!(power(f32::MIN).is_normal() && power(f32::MIN) < 1e-12);
    }
}
