//! `dic-blocks`: what the size of a block, and the order of the transactions, do to DIC.

use anyhow::Result;
use basketry::{Algorithm, Options};

use crate::Scale;
use crate::data::{Shape, shuffled};
use crate::measure::{at_support, mine};
use crate::plot::{Axis, Plot};
use crate::table::Table;

const SUPPORT: f64 = 0.5;
const BLOCKS: [u64; 7] = [1, 2, 5, 10, 20, 100, 500];
const KEYS: &[&str] = &["Order", "Block size"];
const NAMES: &[&str] = &["Apriori", "DIC"];

pub(crate) fn run(scale: Scale) -> Result<Vec<Table>> {
    let plot = |title, y| Plot { title, x: Axis::Log("Transactions in a block"), y, series: NAMES };
    let mut passes = Table::new("dic-blocks-passes", &[KEYS, NAMES, &["DIC's candidates"]])
        .with_plot(plot("DIC's passes against the size of a block", Axis::Linear("Passes")));
    let mut times = Table::new("dic-blocks", &[KEYS, NAMES])
        .with_plot(plot("DIC's time against the size of a block", Axis::Log("Milliseconds")));

    let shape = Shape::usual(scale);
    let (ordered, _) = shape.seasonal()?;
    let options = at_support(SUPPORT)?;
    for (order, data) in [("Shuffled", &shuffled(&ordered)), ("In time order", &ordered)] {
        let apriori = mine(data, Algorithm::Apriori, &options)?;
        for blocks in scale.steps(&BLOCKS) {
            let size = (shape.transactions / blocks) as usize;
            eprintln!("  {order}, in blocks of {size}");
            let dic =
                mine(data, Algorithm::Dic, &Options { block_size: Some(size), ..options.clone() })?;
            dic.digest.must_equal(apriori.digest, "DIC and Apriori")?;
            passes.push(order, &[&[size as f64, apriori.passes, dic.passes, dic.candidates]]);
            times.push(order, &[&[size as f64, apriori.milliseconds, dic.milliseconds]]);
        }
    }
    Ok(vec![passes, times])
}
