//! Numbers for the distinct texts of a file.

use std::hash::BuildHasher;

use basketry_model::ItemId;
use hashbrown::{DefaultHashBuilder, HashTable};
use multiversion::multiversion;

use super::error::{Excerpt, Problem, ReadError};
use super::records::{Cell, Records};

/// Numbers byte strings from 0, in the order in which they first appear.
#[derive(Default)]
pub(super) struct Interner {
    text: Vec<u8>,
    ends: Vec<usize>,
    numbers: HashTable<Entry>,
    hasher: DefaultHashBuilder,
}

/// With the hash at hand, the table grows without reading any text.
struct Entry {
    hash: u32,
    number: u32,
}

impl Interner {
    pub(super) fn len(&self) -> usize {
        self.ends.len()
    }

    /// About the memory that it takes.
    pub(super) fn bytes(&self) -> usize {
        self.text.len() + size_of_val(&self.ends[..]) + self.numbers.allocation_size()
    }

    #[inline]
    pub(super) fn get(&self, number: usize) -> &[u8] {
        piece(&self.text, &self.ends, number)
    }

    /// Fetches into the cache what it will take to intern `keys`. Each takes three trips to memory,
    /// and tight loops make many at once.
    pub(super) fn warm<'a>(&self, keys: impl Iterator<Item = &'a [u8]>) {
        let hashes = Vec::from_iter(keys.map(|key| self.hasher.hash_one(key) as u32));
        let find = |&hash: &u32| self.numbers.find(widen(hash), |entry| entry.hash == hash);
        let entries = Vec::from_iter(hashes.iter().filter_map(find));
        let texts = Vec::from_iter(entries.iter().map(|entry| self.get(entry.number as usize)));
        std::hint::black_box(texts.iter().fold(0, |all, text| all ^ text.first().unwrap_or(&0)));
    }

    #[inline]
    pub(super) fn intern(&mut self, key: &[u8]) -> usize {
        let Self { text, ends, numbers, hasher } = self;
        let hash = hasher.hash_one(key) as u32;

        let is_key = |entry: &Entry| piece(text, ends, entry.number as usize) == key;
        if let Some(entry) = numbers.find(widen(hash), is_key) {
            return entry.number as usize;
        }
        let number = ends.len();
        text.extend_from_slice(key);
        ends.push(text.len());
        let entry = Entry { hash, number: number as u32 };
        numbers.insert_unique(widen(hash), entry, |entry| widen(entry.hash));
        number
    }
}

#[inline]
fn widen(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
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
    /// A cache for short spellings, each of which can be in its own slot or the one beside it.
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
    /// The limit on distinct items.
    pub(super) const MAX_ITEMS: usize = 50_000_000;
    /// Beyond this the cache would be no nearer to the processor than the table behind it.
    const MAX_SLOTS: usize = 1 << 16;

    #[inline]
    pub(super) fn item(&mut self, cell: Cell<'_>) -> Result<ItemId, Box<Problem>> {
        let Some(packed) = cell.packed() else { return self.look_up(cell.bytes()) };
        cached(&self.slots, packed).map_or_else(|| self.admit(cell.bytes(), packed), Ok)
    }

    /// Overwrites `items`, from the cell numbered `first` on, with the items of `records`' cells.
    pub(super) fn items(
        &mut self,
        records: &Records,
        first: usize,
        items: &mut [ItemId],
    ) -> Result<(), ReadError> {
        let mut done = first;
        loop {
            done += copy_cached(&self.slots, records, done, items);
            let next = records.cells_from(done).next().filter(|_| done < items.len());
            let Some(cell) = next else { return Ok(()) };
            items[done] = self.item(cell).map_err(|problem| {
                let (line, column) = records.place_of(done);
                problem.on_line(line).in_column(&(column + 1).to_string())
            })?;
            done += 1;
        }
    }

    /// One more than the greatest number given out.
    pub(super) fn len(&self) -> usize {
        self.items.len()
    }

    /// A slot stays with the first to claim it, which tends to be the commoner item.
    fn admit(&mut self, spelling: &[u8], packed: u64) -> Result<ItemId, Box<Problem>> {
        let beside = self.slots[slot_of(&self.slots, packed) ^ 1];
        if beside.packed == packed {
            return Ok(beside.item);
        }
        let item = self.look_up(spelling)?;
        if self.items.len() * 16 > self.slots.len() && self.slots.len() < Self::MAX_SLOTS {
            let larger = vec![Slot::default(); self.slots.len() * 4];
            let smaller = std::mem::replace(&mut self.slots, larger);
            smaller.into_iter().filter(|slot| slot.packed != 0).for_each(|slot| self.claim(slot));
        }
        self.claim(Slot { packed, item });
        Ok(item)
    }

    fn claim(&mut self, slot: Slot) {
        let place = slot_of(&self.slots, slot.packed);
        if let Some(&free) = [place, place ^ 1].iter().find(|&&at| self.slots[at].packed == 0) {
            self.slots[free] = slot;
        }
    }

    #[inline(never)]
    pub(super) fn look_up(&mut self, spelling: &[u8]) -> Result<ItemId, Box<Problem>> {
        let number = self.spellings.intern(spelling);
        if number == self.items.len() {
            self.items.push(ItemId::new(number));
            if number > Self::MAX_ITEMS {
                return Err(Problem::TooMany(Self::MAX_ITEMS, "distinct items").into());
            }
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

/// Writes the items of the cells from `first` on, up to one that is not in the cache, and counts
/// them. With no call in it, the loop keeps everything in registers.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt"))]
fn copy_cached(slots: &[Slot], records: &Records, first: usize, items: &mut [ItemId]) -> usize {
    let copy = |(cell, item): (Cell<'_>, &mut ItemId)| {
        cached(slots, cell.packed()?).map(|known| *item = known)
    };
    records.cells_from(first).zip(&mut items[first..]).map_while(copy).count()
}

#[inline(always)]
fn cached(slots: &[Slot], packed: u64) -> Option<ItemId> {
    slots.get(slot_of(slots, packed)).filter(|slot| slot.packed == packed).map(|slot| slot.item)
}

/// Fibonacci hashing, for a number of slots that is a power of two.
#[inline(always)]
fn slot_of(slots: &[Slot], packed: u64) -> usize {
    (packed.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (64 - slots.len().trailing_zeros())) as usize
}

pub(super) fn utf8(text: &[u8]) -> Result<&str, Problem> {
    str::from_utf8(text).map_err(|_| Problem::NotUtf8(Excerpt::new(text)))
}
