//! Vector instructions, chosen at run time.
//!
//! A kernel is written once, against [`Vector`], and compiled for each instruction set. Most of
//! its loops are vectorised by the compiler; [`Vector`] holds the few steps that need a hand.

#[cfg(target_arch = "x86_64")]
pub(crate) mod avx2;
#[cfg(target_arch = "x86_64")]
pub(crate) mod avx512;
pub(crate) mod portable;

pub(crate) use portable::Vector;

/// The number of values in [`Lanes`].
pub(crate) const LANES: usize = 16;

/// The values that one step works on.
pub(crate) type Lanes = [u32; LANES];

/// [`Lanes`] that never straddle two cache lines.
#[derive(Clone, Copy, Debug, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Line(pub(crate) Lanes);

/// An instruction set that this processor is known to have.
#[derive(Clone, Copy, Debug)]
pub struct Isa(pub(crate) Level);

#[derive(Clone, Copy, Debug)]
pub(crate) enum Level {
    Portable(portable::Portable),
    #[cfg(target_arch = "x86_64")]
    Avx2(avx2::Avx2),
    #[cfg(target_arch = "x86_64")]
    Avx512(avx512::Avx512),
}

/// Evaluates `$body` with `$vector` bound to the [`Vector`] of `$isa`, compiled for that
/// instruction set. All that `$body` calls must be `#[inline(always)]` to be compiled so too.
macro_rules! vectorised {
    ($isa:expr, |$vector:pat_param| $body:expr) => {
        match $isa.0 {
            $crate::vector::Level::Portable($vector) => $body,
            #[cfg(target_arch = "x86_64")]
            $crate::vector::Level::Avx2(proof) => proof.enable(
                #[inline(always)]
                |$vector| $body,
            ),
            #[cfg(target_arch = "x86_64")]
            $crate::vector::Level::Avx512(proof) => proof.enable(
                #[inline(always)]
                |$vector| $body,
            ),
        }
    };
}
pub(crate) use vectorised;

impl Isa {
    /// The fastest that this processor has.
    pub fn best() -> Self {
        Self::available().last().unwrap_or(Self(Level::Portable(portable::Portable)))
    }

    /// All that this processor has, slowest first.
    pub fn available() -> impl Iterator<Item = Self> {
        let levels = [
            Some(Level::Portable(portable::Portable)),
            #[cfg(target_arch = "x86_64")]
            avx2::Avx2::detect().map(Level::Avx2),
            #[cfg(target_arch = "x86_64")]
            avx512::Avx512::detect().map(Level::Avx512),
        ];
        levels.into_iter().flatten().map(Self)
    }

    /// Its usual name.
    pub fn name(self) -> &'static str {
        match self.0 {
            Level::Portable(_) => "portable",
            #[cfg(target_arch = "x86_64")]
            Level::Avx2(_) => "AVX2",
            #[cfg(target_arch = "x86_64")]
            Level::Avx512(_) => "AVX-512",
        }
    }

    /// Runs `code` compiled for this instruction set, as far as it is inlined: mark the closure,
    /// and what it calls, `#[inline(always)]`.
    #[inline]
    pub fn run<R>(self, code: impl FnOnce() -> R) -> R {
        vectorised!(self, |_| code())
    }
}

/// The [`Lanes`] that begin at `start`.
#[inline(always)]
pub(crate) fn lanes_at(values: &[u32], start: usize) -> &Lanes {
    &values[start..start + LANES].as_chunks().0[0]
}

#[cfg(test)]
mod tests {
    use basketry_model::TNorm;
    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::portable::Portable;
    use super::*;

    /// The outcome of every step of `vector`, as one comparable value.
    fn outcomes(vector: impl Vector, lanes: Lanes, rows: &[u64], seed: u64) -> Vec<Vec<u64>> {
        let widen = |values: &[u32]| values.iter().map(|&value| u64::from(value)).collect();
        let mask = seed as u16;
        let mut added = lanes.map(|lane| lane / 2);
        vector.add_where(&mut added, mask, 77);

        let weights: Vec<u32> = (0..rows.len() as u32).collect();
        let (mut kept, mut kept_weights) = (vec![0; rows.len() + 8], vec![0; rows.len() + 8]);
        let len =
            vector.select_rows(rows, &weights, 1 << (seed % 64), &mut kept, &mut kept_weights);

        let sources: Vec<u8> = rows.iter().take(64).map(|&row| row as u8 % 64).collect();
        let mut picked = rows.to_vec();
        vector.pick_bits(&mut picked, &sources);

        // Sixteenths, so that no step rounds.
        let [a, b, mut sums] =
            [0, 8, 16].map(|shift| lanes.map(|lane| (lane >> shift & 15) as f32 / 16.0));
        vector.add_t_norm(TNorm::Product, &a, &b, &mut sums);
        vector.add_t_norm(TNorm::Min, &a, &b, &mut sums);
        vec![
            vec![vector.at_least(&lanes, lanes[seed as usize % LANES]).into()],
            widen(&added),
            widen(&sums.map(f32::to_bits)),
            vec![vector.sum(sums).to_bits().into()],
            widen(
                &vector.look_up(
                    &lanes[..=seed as usize % LANES],
                    &lanes.map(|lane| lane >> (lane % 32)),
                ),
            ),
            widen(&vector.compress(&lanes, mask)[..mask.count_ones() as usize]),
            rows.iter().map(|&row| vector.extract_bits(row, seed)).collect(),
            kept[..len].to_vec(),
            widen(&kept_weights[..len]),
            picked,
        ]
    }

    proptest! {
        #![proptest_config(basketry_oracle::strategies::config(256))]

        #[test]
        fn every_instruction_set_agrees_with_the_plain_twin(
            lanes: Lanes, rows in vec(any::<u64>(), 0..80), seed: u64,
        ) {
            for isa in Isa::available() {
                let got = vectorised!(isa, |vector| outcomes(vector, lanes, &rows, seed));
                prop_assert_eq!(got, outcomes(Portable, lanes, &rows, seed), "{}", isa.name());
            }
        }
    }
}
