//! The vector steps with AVX2, in two halves of eight lanes.
#![allow(unsafe_code)]

use std::arch::x86_64::*;

use bytemuck::{cast, cast_ref};

use super::{Lanes, Vector};

/// Proof that the processor has AVX2 and the bit instructions of its generation.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Avx2(());

impl Avx2 {
    pub(super) fn detect() -> Option<Self> {
        let present = is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("lzcnt")
            && is_x86_feature_detected!("popcnt");
        present.then_some(Self(()))
    }

    #[inline(always)]
    pub(crate) fn enable<R>(self, code: impl FnOnce(Self) -> R) -> R {
        #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
        fn enabled<R>(proof: Avx2, code: impl FnOnce(Avx2) -> R) -> R {
            code(proof)
        }
        // SAFETY: only `detect` makes an `Avx2`, after it has found each of these features.
        unsafe { enabled(self, code) }
    }
}

impl Vector for Avx2 {
    #[inline(always)]
    fn at_least(self, lanes: &Lanes, floor: u32) -> u16 {
        let [low, high] = cast_ref::<_, [[u32; 8]; 2]>(lanes).map(cast::<_, __m256i>);
        // SAFETY: `self` proves AVX2, and no memory is touched.
        unsafe {
            let floor = _mm256_set1_epi32(floor.cast_signed());
            let low = _mm256_castsi256_ps(_mm256_cmpeq_epi32(_mm256_max_epu32(low, floor), low));
            let high = _mm256_castsi256_ps(_mm256_cmpeq_epi32(_mm256_max_epu32(high, floor), high));
            (_mm256_movemask_ps(low) | _mm256_movemask_ps(high) << 8) as u16
        }
    }

    #[inline(always)]
    fn extract_bits(self, word: u64, selector: u64) -> u64 {
        // SAFETY: `self` proves BMI2.
        unsafe { _pext_u64(word, selector) }
    }
}
