//! Damage for the tests of each file format: by accident, and with the checksums put right.

use std::ops::Range;

use proptest::prelude::*;
use proptest::sample::Index;

use super::Fault;

/// Holds `load` to refusing `file` with any part cut off, any bit changed, or a byte added.
pub(crate) fn assert_damage_is_noticed<T>(file: &[u8], load: impl Fn(&[u8]) -> Result<T, Fault>) {
    for place in 0..file.len() {
        assert!(matches!(load(&file[..place]), Err(Fault::Truncated)), "cut at {place}");
        for bit in 0..8 {
            let mut bytes = file.to_vec();
            bytes[place] ^= 1 << bit;
            assert!(matches!(load(&bytes), Err(Fault::Damaged(_) | Fault::Foreign)), "at {place}");
        }
    }
    assert!(matches!(load(&[file, b"\n"].concat()), Err(Fault::Damaged(_))));
}

/// Copies of `file` with a few bytes changed, and checksums that match.
pub(crate) fn forgeries(file: &'static [u8]) -> impl Strategy<Value = Vec<u8>> {
    let value = prop_oneof![0..5u8, Just(255), any::<u8>()];
    let payloads = payloads(file);
    prop::collection::vec((any::<(Index, Index)>(), value), 1..4).prop_map(move |changes| {
        let mut bytes = file.to_vec();
        for ((frame, place), value) in changes {
            let payload = frame.get(&payloads).clone();
            bytes[payload.start + place.index(payload.len())] = value;
            let checksum = crc32fast::hash(&bytes[payload.clone()]);
            bytes[payload.end..][..4].copy_from_slice(&checksum.to_le_bytes());
        }
        bytes
    })
}

fn payloads(bytes: &[u8]) -> Vec<Range<usize>> {
    let (mut payloads, mut at) = (Vec::new(), 20);
    while let Some(&length) = bytes[at..].first_chunk() {
        let end = at + 12 + u64::from_le_bytes(length) as usize;
        payloads.push(at + 12..end);
        at = end + 4;
    }
    payloads
}
