//! The allocator, which is quick by being lavish, and how it is made frugal under a tight bound.

use basketry::io::Memory;
use mimalloc::sys::{mi_option_arena_eager_commit, mi_option_purge_delay};
use mimalloc::{MiMalloc, option_set};

#[global_allocator]
static ALLOCATOR: MiMalloc = MiMalloc;

/// Under this bound, the room that it sets aside could pass a limit on the process.
const TIGHT: u64 = 2 << 30;
/// Under this one, so could the freed memory that it keeps for a while.
const VERY_TIGHT: u64 = 256 << 20;

pub(crate) fn keep_within(memory: Memory) {
    let bound = memory.known_at_once().unwrap_or(u64::MAX);
    if bound < TIGHT {
        option_set(mi_option_arena_eager_commit, 0);
    }
    if bound < VERY_TIGHT {
        option_set(mi_option_purge_delay, 0);
    }
}
