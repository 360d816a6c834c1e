//! Every feature, as the words of a command. `IN` stands for the folder of one size's inputs, and a
//! result goes to `-o` with the extension that follows it, or else to CSV.

/// Cases that do comparable work, so that one which is slow stands out among them.
pub(super) struct Family {
    pub(super) name: &'static str,
    /// The start of each of its commands.
    pub(super) start: &'static str,
    /// The name of each case, and the rest of its command.
    pub(super) cases: &'static [(&'static str, &'static str)],
}

pub(super) const FAMILIES: [Family; 9] = [
    Family {
        name: "read",
        start: "itemsets --min-support 0.5% --max-length 1",
        cases: &[
            ("FIMI", "IN/baskets.dat"),
            ("baskets", "IN/baskets.csv"),
            ("long", "IN/sales.csv"),
            ("long, with times", "IN/sales.csv --time time"),
            ("long, shuffled", "IN/shuffled.csv"),
            ("long, gzip", "IN/sales.csv.gz"),
            ("long, UTF-16", "IN/utf-16.csv"),
            ("long, Parquet", "IN/sales.parquet"),
            ("one-hot", "IN/one-hot.csv"),
            ("table", "IN/table.csv --layout table"),
            ("ARFF", "IN/baskets.arff"),
            ("workbook", "IN/baskets.xlsx"),
            ("snapshot", "IN/sales.bkt"),
        ],
    },
    Family {
        name: "mine",
        start: "itemsets IN/sales.bkt --min-support 0.2% --min-count 10",
        cases: &[
            ("frequent", ""),
            ("closed", "--target closed"),
            ("maximal", "--target maximal"),
            ("generators", "--target generators"),
            ("apriori", "--algorithm apriori"),
            ("apriori-tid", "--algorithm apriori-tid"),
            ("apriori-hybrid", "--algorithm apriori-hybrid"),
            ("dic", "--algorithm dic"),
            ("from disk", "--memory 32M"),
        ],
    },
    Family {
        name: "when",
        start: "itemsets IN/sales.bkt --min-support 1%",
        cases: &[
            ("lifespan", "--when lifespan"),
            ("periods", "--when periods"),
            ("periods, closed", "--when periods --target closed"),
            ("periods, apriori", "--when periods --algorithm apriori"),
            ("periods, tdic", "--when periods --algorithm tdic"),
            ("periods, from disk", "--when periods --memory 32M"),
            ("hour-of-day", "--when hour-of-day"),
            ("day-of-week", "--when day-of-week"),
            ("week-of-year", "--when week-of-year"),
            ("month-of-year", "--when month-of-year"),
        ],
    },
    Family {
        name: "numbers",
        start: "itemsets --min-count 10",
        cases: &[
            ("table", "IN/table.csv --layout table --min-support 3%"),
            ("table, apriori", "IN/table.csv --layout table --min-support 3% --algorithm apriori"),
            ("quantities", "IN/sales.csv --quantity quantity --fuzzy --min-support 0.2%"),
            ("weights", "IN/sales.bkt --weights IN/weights.csv --min-support 1% --max-length 4"),
        ],
    },
    Family {
        name: "rules",
        start: "rules IN/sales.bkt --min-support 0.3% --min-count 10",
        cases: &[
            ("all", ""),
            ("closed", "--target closed"),
            ("in periods", "--when periods --max-length 3 --min-confidence 0.8"),
            ("bounds", "--min lift=20"),
            ("non-redundant", "--non-redundant"),
            ("significant", "--significant 0.01"),
            ("negative", "--negative --max-length 2"),
            ("one item", "--include ITEM"),
            ("top", "--top 100"),
            ("every measure", "--measures all"),
        ],
    },
    Family {
        name: "choose",
        start: "",
        cases: &[
            ("itemsets", "itemsets IN/sales.bkt"),
            ("rules", "rules IN/sales.bkt"),
            ("periods", "rules IN/sales.bkt --when periods"),
            ("indirect", "indirect IN/sales.bkt"),
            ("top by support", "rules IN/sales.bkt --top 100 --sort support"),
        ],
    },
    Family {
        name: "write",
        start: "rules IN/sales.bkt --min-support 0.07% --min-count 10 --min-confidence 0.1",
        cases: &[
            ("CSV", ""),
            ("JSON lines", "-o jsonl"),
            ("Parquet", "-o parquet"),
            ("PMML", "-o pmml"),
            ("saved rules", "-o bkr"),
            ("report", "-o html"),
        ],
    },
    Family {
        name: "other",
        start: "",
        cases: &[
            ("FIMI", "itemsets IN/sales.bkt --min-support 0.2% --min-count 10 -o fimi"),
            ("report on periods", "itemsets IN/sales.bkt --min-support 1% --when periods -o html"),
            ("indirect", "indirect IN/sales.bkt --min-support 0.5% --min-count 10"),
            ("recommend", "recommend IN/rules.bkr IN/sales.bkt"),
        ],
    },
    Family {
        name: "convert",
        start: "convert IN/sales.csv",
        cases: &[
            ("snapshot", "-o bkt"),
            ("FIMI", "-o dat"),
            ("ARFF", "-o arff"),
            ("long", "-o csv"),
        ],
    },
];
