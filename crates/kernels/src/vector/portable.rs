//! The vector steps in plain Rust: the path for any processor, and the twin that the others are
//! tested against.

use basketry_model::TNorm;

use basketry_model::ones;

use super::{LANES, Lanes};

/// The instructions that every processor has.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Portable;

impl Vector for Portable {}

/// Steps that an instruction set may do better than these defaults. Bit `i` of a mask stands for
/// lane `i`.
pub(crate) trait Vector: Copy {
    /// Whether it has 32 registers that each hold all the lanes.
    const HAS_WIDE_REGISTERS: bool = false;

    /// Whether `mul_add` is one instruction.
    const HAS_FMA: bool = false;

    /// Adds the t-norm of two vectors of memberships to `sums`.
    #[inline(always)]
    fn add_t_norm(
        self,
        t_norm: TNorm,
        a: &[f32; LANES],
        b: &[f32; LANES],
        sums: &mut [f32; LANES],
    ) {
        for lane in 0..LANES {
            sums[lane] = match t_norm {
                TNorm::Product if Self::HAS_FMA => a[lane].mul_add(b[lane], sums[lane]),
                _ => sums[lane] + t_norm.of(a[lane], b[lane]),
            };
        }
    }

    /// The sum of the lanes, by halves.
    #[inline(always)]
    fn sum(self, mut lanes: [f32; LANES]) -> f32 {
        for half in [8, 4, 2, 1] {
            (0..half).for_each(|lane| lanes[lane] += lanes[lane + half]);
        }
        lanes[0]
    }

    /// The lanes that reach `floor`.
    #[inline(always)]
    fn at_least(self, lanes: &Lanes, floor: u32) -> u16 {
        (0..LANES).fold(0, |mask, lane| mask | u16::from(lanes[lane] >= floor) << lane)
    }

    /// Adds `value` to the lanes in `mask`.
    #[inline(always)]
    fn add_where(self, lanes: &mut Lanes, mask: u16, value: u32) {
        for (position, lane) in lanes.iter_mut().enumerate() {
            *lane += if u32::from(mask) & 1 << position != 0 { value } else { 0 };
        }
    }

    /// The lanes in `mask`, moved to the front. The rest are unspecified.
    #[inline(always)]
    fn compress(self, lanes: &Lanes, mask: u16) -> Lanes {
        let mut packed = [0; LANES];
        packed.iter_mut().zip(ones(mask.into())).for_each(|(slot, lane)| *slot = lanes[lane]);
        packed
    }

    /// The bits of `word` that `selector` marks, moved to the low end.
    #[inline(always)]
    fn extract_bits(self, word: u64, selector: u64) -> u64 {
        ones(word & selector)
            .fold(0, |packed, bit| packed | 1 << (selector & ((1 << bit) - 1)).count_ones())
    }

    /// Copies the rows that have `bit`, with their weights, and says how many there are. The
    /// outputs must have room for eight more than all the rows.
    #[inline(always)]
    fn select_rows(
        self,
        rows: &[u64],
        weights: &[u32],
        bit: u64,
        kept: &mut [u64],
        kept_weights: &mut [u32],
    ) -> usize {
        let mut len = 0;
        for (&row, &weight) in rows.iter().zip(weights) {
            (kept[len], kept_weights[len]) = (row, weight);
            len += usize::from(row & bit != 0);
        }
        len
    }

    /// Rewrites each row so that its bit `i` is its old bit `sources[i]`.
    #[inline(always)]
    fn pick_bits(self, rows: &mut [u64], sources: &[u8]) {
        let (blocks, rest) = rows.as_chunks_mut::<LANES>();
        let mut last = [0; LANES];
        last[..rest.len()].copy_from_slice(rest);
        for block in blocks.iter_mut().chain([&mut last]) {
            let mut picked = [0; LANES];
            for &source in sources.iter().rev() {
                for (picked, row) in picked.iter_mut().zip(&*block) {
                    *picked = *picked << 1 | row >> (source % 64) & 1;
                }
            }
            *block = picked;
        }
        rest.copy_from_slice(&last[..rest.len()]);
    }

    /// The entry of `table` for each lane: the last entry, for a lane that is past it.
    #[inline(always)]
    fn look_up(self, table: &[u32], lanes: &Lanes) -> Lanes {
        std::array::from_fn(|lane| table[(lanes[lane] as usize).min(table.len() - 1)])
    }

    /// Hints that `values[index]`, which need not exist, will soon be read.
    #[inline(always)]
    fn prefetch(self, _values: &[u32], _index: usize) {}
}
