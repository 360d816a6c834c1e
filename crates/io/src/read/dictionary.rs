//! Numbers for the distinct texts of a file.

use std::hash::BuildHasher;

use basketry_model::ItemId;
use hashbrown::{DefaultHashBuilder, HashTable};

use super::error::{Excerpt, Problem};
use super::records::Cell;

/// Numbers byte strings from 0, in the order in which they first appear.
#[derive(Default)]
pub(super) struct Interner {
    text: Vec<u8>,
    ends: Vec<usize>,
    numbers: HashTable<u32>,
    hasher: DefaultHashBuilder,
}

impl Interner {
    pub(super) fn len(&self) -> usize {
        self.ends.len()
    }

    #[inline]
    pub(super) fn get(&self, number: usize) -> &[u8] {
        piece(&self.text, &self.ends, number)
    }

    #[inline]
    pub(super) fn intern(&mut self, key: &[u8]) -> usize {
        let Self { text, ends, numbers, hasher } = self;
        let hash = hasher.hash_one(key);
        if let Some(&known) = numbers.find(hash, |&known| piece(text, ends, known as usize) == key)
        {
            return known as usize;
        }
        let number = ends.len();
        text.extend_from_slice(key);
        ends.push(text.len());
        numbers.insert_unique(hash, number as u32, |&known| {
            hasher.hash_one(piece(text, ends, known as usize))
        });
        number
    }
}

#[inline]
fn piece<'a>(text: &'a [u8], ends: &[usize], number: usize) -> &'a [u8] {
    &text[number.checked_sub(1).map_or(0, |before| ends[before])..ends[number]]
}

/// One worker's numbers for items. Each spelling is validated and trimmed only when first met.
pub(super) struct Dictionary {
    spellings: Interner,
    /// For each spelling, the number of its trimmed form.
    items: Vec<ItemId>,
    /// A cache for short spellings, each of which has just one slot that it can be in.
    slots: Vec<Slot>,
}

#[derive(Clone, Copy, Default)]
struct Slot {
    packed: u64,
    item: ItemId,
}

impl Default for Dictionary {
    fn default() -> Self {
        let mut spellings = Interner::default();
        spellings.intern(b"");
        Self { spellings, items: vec![Self::BLANK], slots: vec![Slot::default(); 1 << 12] }
    }
}

impl Dictionary {
    /// What a cell with nothing in it gets.
    pub(super) const BLANK: ItemId = ItemId::new(0);
    /// Beyond this the cache would be no nearer to the processor than the table behind it.
    const MAX_SLOTS: usize = 1 << 16;

    #[inline(always)]
    pub(super) fn item(&mut self, cell: Cell<'_>) -> Result<ItemId, Box<Problem>> {
        let Some(packed) = cell.packed() else { return self.look_up(cell.bytes()) };
        let slot = self.slots[self.slot_of(packed)];
        if slot.packed == packed { Ok(slot.item) } else { self.admit(cell.bytes(), packed) }
    }

    #[inline]
    fn slot_of(&self, packed: u64) -> usize {
        let hash = packed.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 32;
        ((hash * self.slots.len() as u64) >> 32) as usize
    }

    /// A slot stays with the first to claim it, which tends to be the commoner item.
    #[cold]
    fn admit(&mut self, spelling: &[u8], packed: u64) -> Result<ItemId, Box<Problem>> {
        let item = self.look_up(spelling)?;
        if self.items.len() * 16 > self.slots.len() && self.slots.len() < Self::MAX_SLOTS {
            let larger = vec![Slot::default(); self.slots.len() * 4];
            for slot in std::mem::replace(&mut self.slots, larger) {
                self.claim(slot);
            }
        }
        self.claim(Slot { packed, item });
        Ok(item)
    }

    fn claim(&mut self, slot: Slot) {
        let place = self.slot_of(slot.packed);
        if self.slots[place].packed == 0 {
            self.slots[place] = slot;
        }
    }

    #[inline(never)]
    fn look_up(&mut self, spelling: &[u8]) -> Result<ItemId, Box<Problem>> {
        let number = self.spellings.intern(spelling);
        if number == self.items.len() {
            self.items.push(ItemId::new(number));
            let name = utf8(spelling)?.trim();
            if name.len() < spelling.len() {
                self.items[number] = self.look_up(name.as_bytes())?;
            }
        }
        Ok(self.items[number])
    }

    /// For each number, the name of the item that has it, if one does.
    pub(super) fn names(&self) -> impl Iterator<Item = Option<&[u8]>> {
        self.items.iter().enumerate().map(|(number, &item)| {
            (item.index() == number && item != Self::BLANK).then(|| self.spellings.get(number))
        })
    }
}

pub(super) fn utf8(text: &[u8]) -> Result<&str, Problem> {
    str::from_utf8(text).map_err(|_| Problem::NotUtf8(Excerpt::new(text)))
}
