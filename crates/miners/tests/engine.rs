//! The default engine against the oracle, down every path that its tuning can choose.

use basketry_kernels::{Isa, Layout, LayoutRule, Tuning};
use basketry_miners::{Effort, Engine, Miner, Stopped, Task};
use basketry_model::{
    AnySink, Counter, Dataset, Flow, ItemId, MinSupport, Progress, Row, Rows, Sink,
};
use basketry_oracle::strategies::{
    Size, cases, config, fuzzy_cases, ring_cases, targeted_cases, weighted_cases,
};
use basketry_oracle::{Constraints, Mode, findings, itemsets};
use proptest::prelude::*;
use proptest::sample::{Index, select};

mod common;
use common::{agrees_with_oracle, mine_into};

const MODES: &[Mode] = &[Mode::Always, Mode::Lifespan, Mode::Periods];

fn engines() -> impl Strategy<Value = Engine> {
    let layouts: [Option<LayoutRule>; 5] = [
        None,
        Some(|_, _| Layout::Lists),
        Some(|_, _| Layout::Bitmaps),
        Some(|_, _| Layout::Masks),
        Some(|rows, width| [Layout::Lists, Layout::Bitmaps, Layout::Masks][(rows + width) % 3]),
    ];
    let isas: Vec<_> = Isa::available().collect();
    (
        select(isas),
        select(layouts.to_vec()),
        select(&[1, 3, 5, 6, 8, 12][..]),
        select(&[7, 100, 1 << 16][..]),
    )
        .prop_map(|(isa, forced_layout, table_columns, part_entries)| Engine {
            tuning: Tuning { isa, forced_layout, table_columns, part_entries },
        })
}

proptest! {
    #![proptest_config(config(600))]

    #[test]
    fn fuzzy_terms((data, question) in prop_oneof![4 => fuzzy_cases(Size::SMALL, MODES), 2 => fuzzy_cases(Size::DENSE, MODES), 2 => fuzzy_cases(Size::WIDE, MODES), 1 => fuzzy_cases(Size { rows: 5000, ..Size::SMALL }, MODES)], engine in engines()) {
        agrees_with_oracle(&engine, &data, &question)?;
    }

    #[test]
    fn weights((data, question) in select(&[Size::SMALL, Size::DENSE, Size::WIDE][..]).prop_flat_map(weighted_cases), engine in engines()) {
        agrees_with_oracle(&engine, &data, &question)?;
    }

    #[test]
    fn small_data((data, question) in cases(Size::SMALL, MODES), engine in engines()) {
        agrees_with_oracle(&engine, &data, &question)?;
    }
}

proptest! {
    #![proptest_config(config(200))]

    #[test]
    fn dense_data((data, question) in cases(Size::DENSE, MODES), engine in engines()) {
        agrees_with_oracle(&engine, &data, &question)?;
    }

    #[test]
    fn wide_data((data, question) in cases(Size::WIDE, MODES), engine in engines()) {
        agrees_with_oracle(&engine, &data, &question)?;
    }

    /// Enough rows for several partitions, and for bitmaps of several blocks.
    #[test]
    fn long_data((data, question) in cases(Size { rows: 5000, ..Size::SMALL }, MODES), engine in engines()) {
        agrees_with_oracle(&engine, &data, &question)?;
    }

    #[test]
    fn counting_agrees_with_listing((data, question) in cases(Size::DENSE, MODES), engine in engines()) {
        let (counter, rows): (Counter, Rows) = (mine_into(&engine, &data, &question), mine_into(&engine, &data, &question));
        prop_assert_eq!(counter.total(), rows.len().into());
    }
}

/// The oracle looks at every subset of every frequent itemset, so baskets are shorter here.
fn sizes_for_targets() -> impl Strategy<Value = Size> {
    let long = Size { rows: 3000, ..Size::SMALL };
    select(vec![
        Size::SMALL,
        Size::SMALL,
        Size { basket: 8, ..Size::DENSE },
        Size { basket: 6, ..Size::WIDE },
        Size { items: 40, basket: 7, rows: 200 },
        long,
    ])
}

proptest! {
    #![proptest_config(config(1500))]

    #[test]
    fn targets((data, question) in sizes_for_targets().prop_flat_map(|size| targeted_cases(size, &[Mode::Always])), engine in engines()) {
        agrees_with_oracle(&engine, &data, &question)?;
    }

    #[test]
    fn rings((data, question) in select(&[Size::SMALL, Size { rows: 400, ..Size::SMALL }][..]).prop_flat_map(ring_cases), engine in engines()) {
        agrees_with_oracle(&engine, &data, &question)?;
    }

    #[test]
    fn closed_in_time((data, question) in sizes_for_targets().prop_flat_map(|size| targeted_cases(size, &MODES[1..])), engine in engines()) {
        agrees_with_oracle(&engine, &data, &question)?;
    }
}

/// An engine that adds required items to each task.
struct Requiring<'a>(Engine, &'a [ItemId]);

impl Miner for Requiring<'_> {
    fn searches_targets(&self) -> bool {
        true
    }

    fn search(&self, task: &Task<'_>, sink: &mut AnySink<'_>) -> Result<Effort, Stopped> {
        self.0.search(&Task { required: self.1, ..*task }, sink)
    }
}

proptest! {
    #![proptest_config(config(2500))]

    #[test]
    fn required_items(
        (data, question) in sizes_for_targets().prop_flat_map(|size| prop_oneof![
            cases(size, MODES), targeted_cases(size, MODES), fuzzy_cases(size, MODES), weighted_cases(size),
            ring_cases(Size::SMALL),
        ]),
        picks in prop::collection::vec(any::<Index>(), 1..4),
        source: Index,
        engine in engines(),
    ) {
        // Items of one result, so that there is something to find; or else any.
        let all = itemsets(&data, &question);
        let ids = Vec::from_iter(data.catalog().ids());
        let pool = if all.is_empty() || picks.len() == 1 { &ids } else { &source.get(&all).left };
        let include = picks.iter().take(pool.len()).map(|pick| *pick.get(pool)).collect();
        let constraints = Constraints { include, ..Constraints::default() };
        let rows: Rows = mine_into(&Requiring(engine, &constraints.include), &data, &question);
        prop_assert_eq!(findings(rows.iter()), constraints.select(all));
    }
}

/// Each transaction lacks one item, so that every subset but the whole is frequent and no
/// extension is perfect.
fn all_but_one(items: usize) -> Dataset {
    Dataset::from_baskets((0..items).map(|missing| {
        (0..items).filter(move |&item| item != missing).map(|item| item.to_string())
    }))
}

#[test]
fn work_is_shared_below_the_first_level_without_loss() {
    let data = all_but_one(40);
    let task = Task {
        lengths: basketry_model::Lengths::new(None, Some(5)),
        ..Task::new(&data, MinSupport::count(1))
    };
    for threads in [1, 2, 7] {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let mut counter = Counter::default();
        pool.install(|| Engine::default().mine(&task, &mut counter)).unwrap();
        assert_eq!(counter.total(), (40u32 + 780 + 9880 + 91_390 + 658_008).into());
    }
}

struct Refuse;

impl Sink for Refuse {
    fn fork(&self) -> Self {
        Self
    }

    fn push(&mut self, _: &Row<'_>) -> Flow {
        Flow::Break(())
    }

    fn merge(&mut self, _: Self) {}
}

#[test]
fn a_sink_or_a_cancellation_stops_an_endless_search() {
    let data = all_but_one(70);
    let task = Task::new(&data, MinSupport::count(1));
    assert_eq!(Engine::default().mine(&task, &mut Refuse), Err(Stopped::BySink));

    let progress = Progress::default();
    progress.cancel();
    let cancelled = Task { progress: Some(&progress), ..task };
    assert_eq!(
        Engine::default().mine(&cancelled, &mut Counter::default()),
        Err(Stopped::Cancelled)
    );
}
