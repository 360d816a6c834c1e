//! The vector steps with AVX-512, whose mask registers make most of them one instruction.
#![allow(unsafe_code)]

use std::arch::x86_64::*;

use basketry_model::TNorm;
use bytemuck::cast;

use super::avx2::Avx2;
use super::{LANES, Lanes, Vector};

/// Proof that the processor has AVX-512 with its population counts (Ice Lake, Zen 4 and later).
#[derive(Clone, Copy, Debug)]
pub(crate) struct Avx512(Avx2);

impl Avx512 {
    pub(super) fn detect() -> Option<Self> {
        let present = is_x86_feature_detected!("avx512f")
            && is_x86_feature_detected!("avx512bw")
            && is_x86_feature_detected!("avx512dq")
            && is_x86_feature_detected!("avx512vl")
            && is_x86_feature_detected!("avx512bitalg")
            && is_x86_feature_detected!("avx512vpopcntdq");
        Avx2::detect().filter(|_| present).map(Self)
    }

    #[inline(always)]
    pub(crate) fn enable<R>(self, code: impl FnOnce(Self) -> R) -> R {
        #[target_feature(
            enable = "avx512f,avx512bw,avx512dq,avx512vl,avx512bitalg,avx512vpopcntdq"
        )]
        #[target_feature(enable = "avx2,bmi1,bmi2,fma,lzcnt,popcnt")]
        fn enabled<R>(proof: Avx512, code: impl FnOnce(Avx512) -> R) -> R {
            code(proof)
        }
        // SAFETY: only `detect` makes an `Avx512`, after it has found each of these features.
        unsafe { enabled(self, code) }
    }
}

impl Vector for Avx512 {
    const HAS_WIDE_REGISTERS: bool = true;
    const HAS_FMA: bool = true;

    #[inline(always)]
    fn add_t_norm(
        self,
        t_norm: TNorm,
        a: &[f32; LANES],
        b: &[f32; LANES],
        sums: &mut [f32; LANES],
    ) {
        let (a, b, old) = (cast(*a), cast(*b), cast(*sums));
        // SAFETY: `self` proves AVX-512, and no memory is touched.
        *sums = cast(unsafe {
            match t_norm {
                TNorm::Product => _mm512_fmadd_ps(a, b, old),
                TNorm::Min => _mm512_add_ps(_mm512_min_ps(a, b), old),
            }
        });
    }

    #[inline(always)]
    fn sum(self, lanes: [f32; LANES]) -> f32 {
        // SAFETY: `self` proves AVX-512, and no memory is touched.
        unsafe { _mm512_reduce_add_ps(cast(lanes)) }
    }

    #[inline(always)]
    fn at_least(self, lanes: &Lanes, floor: u32) -> u16 {
        // SAFETY: `self` proves AVX-512, and no memory is touched.
        unsafe { _mm512_cmpge_epu32_mask(cast(*lanes), _mm512_set1_epi32(floor.cast_signed())) }
    }

    #[inline(always)]
    fn add_where(self, lanes: &mut Lanes, mask: u16, value: u32) {
        let old = cast(*lanes);
        // SAFETY: `self` proves AVX-512, and no memory is touched.
        *lanes = cast(unsafe {
            _mm512_mask_add_epi32(old, mask, old, _mm512_set1_epi32(value.cast_signed()))
        });
    }

    #[inline(always)]
    fn compress(self, lanes: &Lanes, mask: u16) -> Lanes {
        // SAFETY: `self` proves AVX-512, and no memory is touched.
        cast(unsafe { _mm512_maskz_compress_epi32(mask, cast(*lanes)) })
    }

    #[inline(always)]
    fn extract_bits(self, word: u64, selector: u64) -> u64 {
        self.0.extract_bits(word, selector)
    }

    #[inline(always)]
    fn select_rows(
        self,
        rows: &[u64],
        weights: &[u32],
        bit: u64,
        kept: &mut [u64],
        kept_weights: &mut [u32],
    ) -> usize {
        assert!(
            weights.len() == rows.len() && kept.len().min(kept_weights.len()) >= rows.len() + 8
        );
        let mut len = 0;
        for start in (0..rows.len()).step_by(8) {
            let present = ((1u32 << (rows.len() - start).min(8)) - 1) as u8;
            // SAFETY: `self` proves AVX-512. The loads are masked to the rows that exist. `len`
            // is at most `start`, so the stores stay within the room that was asserted.
            unsafe {
                let block = _mm512_maskz_loadu_epi64(present, rows.as_ptr().add(start).cast());
                let block_weights =
                    _mm256_maskz_loadu_epi32(present, weights.as_ptr().add(start).cast());
                let wanted = _mm512_test_epi64_mask(block, _mm512_set1_epi64(bit.cast_signed()));
                let (block, block_weights) = (
                    _mm512_maskz_compress_epi64(wanted, block),
                    _mm256_maskz_compress_epi32(wanted, block_weights),
                );
                _mm512_storeu_si512(kept.as_mut_ptr().add(len).cast(), block);
                _mm256_storeu_si256(kept_weights.as_mut_ptr().add(len).cast(), block_weights);
                len += wanted.count_ones() as usize;
            }
        }
        len
    }

    #[inline(always)]
    fn pick_bits(self, rows: &mut [u64], sources: &[u8]) {
        let wanted = u64::MAX.unbounded_shr(64 - sources.len().min(64) as u32);
        // SAFETY: `self` proves AVX-512 BITALG. The load is masked to the sources that exist.
        unsafe {
            let sources = _mm512_maskz_loadu_epi8(wanted, sources.as_ptr().cast());
            for row in rows {
                *row = _mm512_mask_bitshuffle_epi64_mask(
                    wanted,
                    _mm512_set1_epi64(row.cast_signed()),
                    sources,
                );
            }
        }
    }

    #[inline(always)]
    fn look_up(self, table: &[u32], lanes: &Lanes) -> Lanes {
        let last =
            i32::try_from(table.len().wrapping_sub(1)).expect("a table has 1 to 2^31 entries");
        // SAFETY: `self` proves AVX-512, and every index is held to `0..=last`.
        cast(unsafe {
            let indices = _mm512_min_epu32(cast(*lanes), _mm512_set1_epi32(last));
            _mm512_i32gather_epi32::<4>(indices, table.as_ptr().cast())
        })
    }

    #[inline(always)]
    fn prefetch(self, values: &[u32], index: usize) {
        self.0.prefetch(values, index);
    }
}
