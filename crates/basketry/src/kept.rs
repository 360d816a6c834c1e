//! What a reader has kept, in memory or on disk, as the input of a query.

use std::sync::Arc;

use basketry_io::{Kept, Spilled};

use crate::{Input, OnDisk};

impl From<Kept> for Input<'_> {
    fn from(kept: Kept) -> Self {
        match kept {
            Kept::Held(data) => data.into(),
            Kept::Spilled(Spilled { blocks, passes, disk, memory }) => {
                OnDisk::new(blocks, passes, Arc::new(disk), memory).into()
            }
        }
    }
}
