//! `rule-generation`: the simple procedure against the fast one, on the same itemsets.

use anyhow::{Context, Result};
use basketry::model::{Counter, Progress, Rows, Sink};
use basketry::rules::{Index, Procedure, RuleTask};
use basketry::{Kind, Query};

use crate::Scale;
use crate::data::Shape;
use crate::measure::{Digest, at_support, measure};
use crate::plot::{Axis, Plot};
use crate::table::Table;

const CONFIDENCES: [f64; 6] = [99.0, 95.0, 90.0, 80.0, 65.0, 50.0];
const TESTED: &[&str] = &["Simple, tested", "Fast, tested"];

pub(crate) fn run(scale: Scale) -> Result<Vec<Table>> {
    let columns = [&["Data", "Confidence, %", "Rules"], TESTED, &["Simple, ms", "Fast, ms"]];
    let mut table = Table::new("rule-generation", &columns).with_plot(Plot {
        title: "Rules tested by the simple and the fast procedure",
        x: Axis::Linear("Minimum confidence, %"),
        y: Axis::Log("Rules tested"),
        series: TESTED,
    });
    for (size, pattern, support) in [(10, 4, 0.25), (20, 6, 0.75)] {
        let shape = Shape { size, pattern, ..Shape::usual(scale) };
        let mut itemsets = Rows::default();
        Query::new(Kind::Itemsets, at_support(support)?)?
            .prepare(&shape.steady()?, &Progress::default())?
            .stream(&mut itemsets)?;
        let index = Index::new(&itemsets);
        for &confidence in scale.steps(&CONFIDENCES) {
            eprintln!("  {shape} at a confidence of {confidence}%");
            let fast = RuleTask::new(&itemsets, format!("{confidence}%").parse()?);
            let tasks = [RuleTask { procedure: Procedure::Simple, ..fast }, fast];

            let mut rules = [Digest::default(); 2];
            let (mut tested, mut spent) = (Vec::new(), Vec::new());
            for (task, digest) in tasks.iter().zip(&mut rules) {
                tested.push(generate(task, &index, digest)? as f64);
                // Hashing a rule costs as much as finding it, so the timed runs only count.
                let timed = measure(|| generate(task, &index, &mut Counter::default()))?;
                spent.push(timed.milliseconds);
            }
            rules[0].must_equal(rules[1], "the simple and the fast procedure")?;
            table.push(
                format!("{shape} at {support}%"),
                &[&[confidence, rules[0].results()], &tested, &spent],
            );
        }
    }
    Ok(vec![table])
}

/// The number of rules tested.
fn generate(task: &RuleTask<'_>, index: &Index<'_>, sink: &mut impl Sink) -> Result<u64> {
    task.generate(index, sink).continue_value().context("rule generation was stopped")
}
