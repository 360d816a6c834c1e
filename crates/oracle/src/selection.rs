//! The definitions of redundant, significant and negative rules.

use basketry_model::{Dataset, ItemId, Lengths, Target};

use crate::brute_force::pick;
use crate::counting::{count, count_within};
use crate::question::sorted;
use crate::{Finding, Question, itemsets};

/// Whether a rule with the consequent of `rule` and a proper, non-empty subset of its antecedent
/// has at least its confidence, within its interval.
pub fn is_redundant(data: &Dataset, question: &Question, rule: &Finding) -> bool {
    let timeline = question.timeline(data);
    let count = |items: &[ItemId]| count_within(data, items, timeline.as_ref().zip(rule.interval));
    let confidence = |left: &[ItemId]| count(&[left, &rule.right].concat()) / count(left);
    (1..(1 << rule.left.len()) - 1)
        .any(|subset| confidence(&pick(&rule.left, subset)) >= confidence(&rule.left))
}

/// The chance that sides with the counts of `rule` meet at least as often, if they fall at random
/// on `total` transactions. There may be a few hundred of those.
pub fn fisher_p(rule: &Finding, total: usize) -> f64 {
    let [left, right] = rule.sides.expect("a rule has sides").map(|count| count as usize);
    let choose = |from: usize, taken: usize| -> f64 {
        (0..taken).map(|step| from.saturating_sub(step) as f64 / (step + 1) as f64).product()
    };
    let ways = |both| choose(left, both) * choose(total - left, right - both);
    (rule.count as usize..=left.min(right)).map(ways).sum::<f64>() / choose(total, right)
}

/// The `rules` that pass Holm's procedure at `alpha`, sorted.
pub fn significant(mut rules: Vec<Finding>, total: usize, alpha: f64) -> Vec<Finding> {
    rules.sort_by(|a, b| fisher_p(a, total).total_cmp(&fisher_p(b, total)));
    let fails = |(rank, rule): (usize, &Finding)| {
        fisher_p(rule, total) > alpha / (rules.len() - rank) as f64 * (1.0 + 1e-13)
    };
    let passing = rules.iter().enumerate().position(fails);
    rules.truncate(passing.unwrap_or(rules.len()));
    sorted(rules)
}

/// Every rule from an itemset of `question` to a frequent item whose interest is below 0, sorted.
/// The question's lengths count both sides.
pub fn negative_rules(data: &Dataset, question: &Question) -> Vec<Finding> {
    let total = data.transactions().len();
    let all = Question { lengths: Lengths::ANY, ..question.clone() };
    let single = Lengths::new(None, Some(1));
    let items =
        itemsets(data, &Question { lengths: single, target: Target::Frequent, ..all.clone() });
    let mut found = Vec::new();
    for left in itemsets(data, &all).iter().filter(|it| question.lengths.admits(it.left.len() + 1))
    {
        for right in &items {
            let item = right.left[0];
            let both = count(data, &[&left.left[..], &[item]].concat(), 0..total);
            if left
                .left
                .iter()
                .all(|&other| other != item && !data.catalog().are_rivals(item, other))
                && both / left.count < right.count / total as f64
            {
                let sides = Some([left.count, right.count]);
                found.push(Finding { right: vec![item], count: both, sides, ..left.clone() });
            }
        }
    }
    sorted(found)
}
