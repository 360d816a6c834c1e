//! The vector steps with AVX2, in two halves of eight lanes.
#![allow(unsafe_code)]

use std::arch::x86_64::*;

use bytemuck::{cast, cast_ref};

use super::{LANES, Lanes, Vector};

/// For each byte, the positions of its ones, a byte for each.
const POSITIONS: [i64; 256] = {
    let (mut positions, mut byte) = ([0; 256], 1usize);
    while byte < 256 {
        positions[byte] = positions[byte & (byte - 1)] << 8 | byte.trailing_zeros() as i64;
        byte += 1;
    }
    positions
};

/// Proof that the processor has AVX2 and the bit instructions of its generation.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Avx2(());

impl Avx2 {
    pub(super) fn detect() -> Option<Self> {
        let present = is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("fma")
            && is_x86_feature_detected!("lzcnt")
            && is_x86_feature_detected!("popcnt");
        present.then_some(Self(()))
    }

    #[inline(always)]
    pub(crate) fn enable<R>(self, code: impl FnOnce(Self) -> R) -> R {
        #[target_feature(enable = "avx2,bmi1,bmi2,fma,lzcnt,popcnt")]
        fn enabled<R>(proof: Avx2, code: impl FnOnce(Avx2) -> R) -> R {
            code(proof)
        }
        // SAFETY: only `detect` makes an `Avx2`, after it has found each of these features.
        unsafe { enabled(self, code) }
    }
}

impl Vector for Avx2 {
    const HAS_FMA: bool = true;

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

    #[inline(always)]
    fn compress(self, lanes: &Lanes, mask: u16) -> Lanes {
        let mut packed = [0; LANES];
        let mut len = 0;
        for (half, mask) in lanes.as_chunks::<8>().0.iter().zip(mask.to_le_bytes()) {
            // SAFETY: `self` proves AVX2, and no memory is touched.
            let kept: [u32; 8] = cast(unsafe {
                let order = _mm256_cvtepu8_epi32(_mm_cvtsi64_si128(POSITIONS[usize::from(mask)]));
                _mm256_permutevar8x32_epi32(cast(*half), order)
            });
            packed[len..len + 8].copy_from_slice(&kept);
            len = mask.count_ones() as usize;
        }
        packed
    }

    #[inline(always)]
    fn prefetch(self, values: &[u32], index: usize) {
        // SAFETY: a prefetch never faults, whatever the address.
        unsafe { _mm_prefetch::<_MM_HINT_T0>(values.as_ptr().wrapping_add(index).cast()) }
    }
}
