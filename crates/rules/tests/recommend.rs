//! The index against a scan of all the rules, on random rules with many ties.

use std::collections::BTreeSet;
use std::sync::Arc;

use basketry_model::{Attribute, Catalog, ItemId, Results, Row, Rows, Schema, SideCounts, Sink};
use basketry_rules::{Recommendation, RuleIndex};
use proptest::collection::{btree_set, vec};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const ITEMS: usize = 10;
/// The first items are the values of one attribute.
const RIVALS: usize = 3;
const TRANSACTIONS: f64 = 12.0;

fn itemset(sizes: std::ops::Range<usize>) -> impl Strategy<Value = Vec<ItemId>> {
    btree_set((0..ITEMS).prop_map(ItemId::new), sizes).prop_map(Vec::from_iter)
}

fn rules() -> impl Strategy<Value = Results> {
    vec((itemset(1..5), itemset(1..4), [1..4u8, 0..4, 0..5]), 0..150).prop_map(|drawn| {
        let (mut rules, mut seen) = (Rows::default(), BTreeSet::new());
        for (left, right, cells) in drawn.iter().filter(|it| seen.insert((&it.0, &it.1))) {
            let [count, only_left, only_right] = cells.map(f64::from);
            let sides = Some(SideCounts { left: count + only_left, right: count + only_right });
            let _ = rules.push(&Row { left, right, count, sides, period: None });
        }
        let (catalog, ids) = Catalog::new(&Vec::from_iter((0..ITEMS).map(|it| it.to_string())));
        let attribute = Attribute { name: "a".into(), items: ids[..RIVALS].into(), shapes: vec![] };
        let schema = Schema {
            catalog: Arc::new(catalog.with_attributes(vec![attribute])),
            transactions: TRANSACTIONS as u64,
            axis: None,
            weights: None,
            columns: vec![],
        };
        let order = (0..rules.len() as u32).collect();
        Results::new(schema, rules, order)
    })
}

/// Of either sign, and missing for some rules.
fn score(rule: &Row<'_>) -> Option<f64> {
    let sides = rule.sides?;
    (sides.right != 4.0).then(|| rule.count / sides.left - 0.5)
}

fn scan(rules: &Results, basket: &[ItemId], is_settled: bool, top: usize) -> Vec<Recommendation> {
    let is_settled = is_settled || basket.iter().any(|item| item.index() < RIVALS);
    let mut offers = Vec::new();
    for (position, rule) in (0..).zip(rules.iter()) {
        let sides = rule.sides.unwrap();
        let lift = rule.count * TRANSACTIONS / (sides.left * sides.right);
        let Some(score) = score(&rule).filter(|_| lift >= 1.0) else { continue };
        if rule.left.iter().all(|item| basket.contains(item)) {
            let key = ([-score, -lift, -rule.count], rule.right, rule.left);
            offers.extend(rule.right.iter().map(|&item| (key, item, position)));
        }
    }
    offers.retain(|(_, item, _)| !(basket.contains(item) || is_settled && item.index() < RIVALS));
    offers.sort_by(|a, b| a.partial_cmp(b).unwrap());
    let mut seen = BTreeSet::new();
    offers.retain(|&(_, item, _)| seen.insert(item));
    offers.iter().take(top).map(|&(_, item, rule)| Recommendation { item, rule }).collect()
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 500, ..Default::default() })]

    #[test]
    fn the_index_agrees_with_a_scan(
        rules in rules(),
        baskets in vec((itemset(0..8), any::<bool>()), 12),
        top in 0..7usize,
    ) {
        let index = RuleIndex::new(&rules, score);
        let mut finder = index.finder(top);
        for (basket, is_settled) in baskets {
            let settled = Vec::from_iter(is_settled.then_some(0));
            prop_assert_eq!(finder.best(&basket, &settled), scan(&rules, &basket, is_settled, top));
        }
    }
}
