//! A word as a set of small numbers.

/// The positions of the ones in `word`, lowest first.
///
/// ```
/// assert!(basketry_model::ones(0b10110).eq([1, 2, 4]));
/// ```
#[inline(always)]
pub fn ones(mut word: u64) -> impl ExactSizeIterator<Item = usize> {
    (0..word.count_ones()).map(move |_| {
        let bit = word.trailing_zeros();
        word &= word - 1;
        bit as usize
    })
}
