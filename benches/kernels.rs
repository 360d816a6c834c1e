//! The kernels alone, in each layout and with each instruction set that this processor has.
//! Run with `cargo bench -p basketry-benches`.

use std::hint::black_box;

use basketry_kernels::{
    Crisp, Isa, Layout, LayoutRule, Needs, Projection, Tally, Tuning, count_items,
};
use basketry_model::Dataset;
use criterion::Criterion;

const LISTS: LayoutRule = |_, _| Layout::Lists;
const BITMAPS: LayoutRule = |_, _| Layout::Bitmaps;
const MASKS: LayoutRule = |_, _| Layout::Masks;

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    let (sparse, dense) = (random_baskets(50_000, 1000, 0.01), random_baskets(5000, 40, 0.7));

    criterion.bench_function("count items", |bench| {
        bench.iter(|| count_items(black_box(sparse.transactions())))
    });
    for isa in Isa::available() {
        let tuning = |layout| Tuning { isa, forced_layout: Some(layout), ..Tuning::default() };
        one_level(&mut criterion, "sparse lists", &sparse, tuning(LISTS));
        one_level(&mut criterion, "sparse bitmaps", &sparse, tuning(BITMAPS));
        one_level(&mut criterion, "dense bitmaps", &dense, tuning(BITMAPS));
        one_level(&mut criterion, "dense masks", &dense, tuning(MASKS));
        subset_table(&mut criterion, &random_baskets(200, 12, 0.7), tuning(MASKS));
    }
    criterion.final_summary();
}

/// Tallies and projects every column once.
fn one_level(criterion: &mut Criterion, name: &str, data: &Dataset, tuning: Tuning) {
    let (root, columns) = project_all(data, tuning);
    let (mut scratch, mut child, mut kept) =
        (Crisp::scratch(data, tuning, Needs::default()), Crisp::default(), Vec::new());
    criterion.bench_function(&format!("{name}/{}", tuning.isa.name()), |bench| {
        bench.iter(|| {
            for &tally in &columns {
                root.tally(tally.column as usize, 10.0, &mut scratch).clone_into(&mut kept);
                if !kept.is_empty() {
                    root.project(tally, kept[..].into(), &mut scratch, black_box(&mut child));
                }
            }
        });
    });
}

fn subset_table(criterion: &mut Criterion, data: &Dataset, tuning: Tuning) {
    let (root, _) = project_all(data, tuning);
    let mut scratch = Crisp::scratch(data, tuning, Needs::default());
    criterion.bench_function(&format!("subset table/{}", tuning.isa.name()), |bench| {
        bench.iter(|| black_box(root.count_subsets(10.0, &mut scratch)).is_some());
    });
}

fn project_all(data: &Dataset, tuning: Tuning) -> (Crisp, Vec<Tally>) {
    let columns: Vec<_> = (0..)
        .zip(Crisp::count_items(data))
        .map(|(column, count)| Tally { column, count })
        .collect();
    let scratch = &mut Crisp::scratch(data, tuning, Needs::default());
    (Crisp::new(data, None, columns[..].into(), scratch), columns)
}

fn random_baskets(rows: usize, items: usize, density: f64) -> Dataset {
    let mut random = fastrand::Rng::with_seed(1);
    let basket = |_| {
        Vec::from_iter((0..items).filter(|_| random.f64() < density).map(|item| item.to_string()))
    };
    Dataset::from_baskets((0..rows).map(basket))
}
