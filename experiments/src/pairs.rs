//! `pairs`: the triangular array against the hash table, as fewer of the possible pairs occur.

use anyhow::{Result, ensure};
use basketry::miners::{Apriori, Miner, Task};
use basketry::model::{Dataset, Lengths, MinSupport};
use basketry_kernels::{PairCounts, PairStore, RankedRows};

use crate::Scale;
use crate::data::Shape;
use crate::measure::{Digest, measure};
use crate::plot::{Axis, Plot};
use crate::table::Table;

const ITEMS: [u32; 8] = [250, 500, 1000, 1500, 2000, 3000, 5000, 20_000];
const STORES: &[&str] = &["Array", "Hash table"];

pub(crate) fn run(scale: Scale) -> Result<Vec<Table>> {
    let table = |name, title, unit| {
        let x = Axis::Log("Share of the possible pairs that occur, %");
        Table::new(name, &[&["Measure", "Pairs seen, %", "Items"], STORES]).with_plot(Plot {
            title,
            x,
            y: Axis::Log(unit),
            series: STORES,
        })
    };
    let mut memory = table("pairs-memory", "Memory for counting every pair", "MB");
    let mut times = table("pairs", "Time to count every pair", "Milliseconds");
    let mut peaks = Vec::new();

    for &items in scale.steps(&ITEMS) {
        eprintln!("  {items} items");
        let data = Shape { items, size: 5, ..Shape::usual(scale) }.steady()?;
        let rows = RankedRows::new(data.transactions(), &Vec::from_iter(data.catalog().ids()));
        let count = |store| measure(|| Ok(PairCounts::new(&rows, store)));
        let stores = [count(PairStore::Array)?, count(PairStore::Hash)?];

        let [seen, hashed] = stores.each_ref().map(|store| store.value.seen());
        ensure!(seen == hashed, "the array saw {seen} pairs and the hash table {hashed}");
        digest(&data, PairStore::Array)?
            .must_equal(digest(&data, PairStore::Hash)?, "the stores")?;

        let items = data.catalog().len() as f64;
        let keys = [100.0 * seen as f64 / (items * (items - 1.0) / 2.0), items];
        let kept = stores.each_ref().map(|store| store.value.bytes() as f64 / 1e6);
        memory.push("Once counted", &[&keys, &kept]);
        peaks.push([keys, stores.each_ref().map(|store| store.megabytes)].concat());
        times.push("One pass", &[&keys, &stores.map(|store| store.milliseconds)]);
    }
    peaks.iter().for_each(|peak| memory.push("Peak while counting", &[peak]));
    Ok(vec![memory, times])
}

/// Every item and pair that occurs, with its count.
fn digest(data: &Dataset, store: PairStore) -> Result<Digest> {
    let all = Task::new(data, MinSupport::count(1));
    let task = Task { lengths: Lengths::new(None, Some(2)), ..all };
    let mut digest = Digest::default();
    Apriori { pairs: Some(store) }.mine(&task, &mut digest)?;
    Ok(digest)
}
