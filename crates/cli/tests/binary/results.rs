//! Runs that succeed: their rows, formats and summaries.

use std::fs::File;

use crate::Folder;

const CHRISTMAS: &str = "christmas.csv --id sale --item product --time day --min-support 0.5 \
                         --min-span 2 --min-count 2";

fn sorted_lines(text: &str) -> Vec<&str> {
    let mut lines: Vec<_> = text.lines().collect();
    lines.sort_unstable();
    lines
}

/// The first `cells` cells of each row after the header, with `{b, c}` shortened to `bc`.
fn rows(csv: &str, cells: usize) -> Vec<String> {
    let csv = csv.replace(", ", "").replace(['"', '{', '}'], "");
    csv.lines().skip(1).map(|line| Vec::from_iter(line.split(',').take(cells)).join(" ")).collect()
}

#[test]
fn itemsets_come_by_count_and_then_by_name() {
    let outcome = Folder::new().run("itemsets drinks.csv --min-count 3");
    let expected = "items,count,support\n{b},6,0.75\n{c},5,0.625\n{m},5,0.625\n\"{b, c}\",4,0.5\n\
                    \"{b, m}\",4,0.5\n{j},4,0.5\n\"{c, j}\",3,0.375\n";
    assert_eq!(outcome.stdout, expected);
    assert!(outcome.stderr.contains("count 3\nFound 7 itemsets in 8 transactions of 5 items"));
}

#[test]
fn rules_have_their_measures() {
    let csv = Folder::new().stdout("rules drinks.csv --min-count 2");
    assert!(csv.starts_with("antecedent,consequent,count,support,confidence,lift,interest\n"));
    assert!(rows(&csv, 7).contains(&"bm c 2 0.25 0.5 0.8 -0.125".to_owned()), "{csv}");
}

#[test]
fn consequents_may_have_several_items() {
    let folder = Folder::new();
    folder.write("nine.dat", "1 2 5\n2 4\n2 3\n1 2 4\n1 3\n2 3\n1 3\n1 2 3 5\n1 2 3\n");
    assert_eq!(folder.stdout("itemsets nine.dat --min-count 2 --format count"), "13\n");
    let csv = folder.stdout("rules nine.dat --min-count 2 --min-confidence 70% --min-length 3");
    assert_eq!(rows(&csv, 2), ["5 12", "25 1", "15 2"]);
}

#[test]
fn lifespans_and_periods_have_their_intervals() {
    let folder = Folder::new();
    let itemsets =
        |when| folder.stdout(&format!("itemsets {CHRISTMAS} --sort count --when {when}"));
    let lifespans =
        ["b 15 0.9375 1 8 16", "p 4 0.6666666666666666 6 8 6", "bp 3 0.5 6 8 6", "cp 3 0.5 6 8 6"];
    assert_eq!(rows(&itemsets("lifespan"), 6), lifespans);
    let periods = ["b 15", "c 3", "cp 3", "p 3", "bc 2", "bcp 2", "bp 2"];
    assert_eq!(rows(&itemsets("periods"), 2), periods);
    assert_eq!(rows(&itemsets("periods --active-since 8"), 2), ["b 15"]);

    let csv = folder.stdout(&format!("rules {CHRISTMAS} --when periods --min-confidence 1"));
    assert!(csv.contains("interest,start,end,transactions,overall_support,surprise\n"));
    assert!(
        csv.contains("\n{c},{p},3,0.75,1.0,1.3333333333333333,0.25,6,7,4,0.1875,10.9438"),
        "{csv}"
    );
}

#[test]
fn an_excluded_item_leaves_the_number_of_transactions_alone() {
    let csv = Folder::new().stdout("itemsets drinks.csv --min-support 50% --exclude b --exclude c");
    assert_eq!(rows(&csv, 3), ["m 5 0.625", "j 4 0.5"]);
}

#[test]
fn every_way_to_write_gives_the_same_results() {
    let folder = Folder::new();
    let itemsets =
        |flags: &str| folder.stdout(&format!("itemsets drinks.csv --min-count 1 {flags}"));
    let csv = itemsets("");
    assert_eq!(itemsets("--threads 1"), itemsets("--threads 5"));
    assert_eq!(itemsets("--format count"), format!("{}\n", csv.lines().count() - 1));
    assert_eq!(sorted_lines(&itemsets("--sort none")), sorted_lines(&csv));
    assert_eq!(itemsets("--format fimi").lines().count() + 1, csv.lines().count());
    assert!(itemsets("--format fimi --sort count").starts_with("b (6)\nc (5)\n"));
    assert!(itemsets("--format table").ends_with("1 more row\n"));
    assert_eq!(itemsets("--rows 2").lines().count(), 5);

    assert_eq!(itemsets("-o out.csv") + &itemsets("-o out.jsonl"), "");
    assert_eq!(folder.read("out.csv"), csv);
    assert_eq!(folder.read("out.jsonl"), itemsets("--format jsonl"));
}

#[test]
fn standard_input_is_read() {
    let folder = Folder::new();
    let drinks = File::open(folder.0.path().join("drinks.csv")).unwrap();
    let output = folder.command("itemsets - --min-count 3 --format count").stdin(drinks).output();
    assert_eq!(output.unwrap().stdout, b"7\n");
}

#[test]
fn a_count_has_no_limit() {
    let count = Folder::new().stdout("itemsets long.dat --min-count 1 --format count");
    assert_eq!(count, format!("{}\n", (1u64 << 60) - 1));
}

#[test]
fn the_summary_has_the_chosen_support_or_the_closest_result() {
    let folder = Folder::new();
    assert!(folder.run("rules drinks.csv").stderr.contains("(2 of 8 transactions, chosen"));
    let empty = folder.run("itemsets drinks.csv --min-support 0.9");
    assert_eq!((empty.status, &empty.stdout[..]), (Some(0), "items,count,support\n"));
    assert!(empty.stderr.ends_with("Closest: {\"b\"}, support 75%, count 6\n"), "{empty:?}");
}

#[test]
fn quiet_says_nothing_and_verbose_times_the_phases() {
    let folder = Folder::new();
    assert_eq!(folder.run("rules drinks.csv -q").stderr, "");
    let trace = folder.run("-v rules drinks.csv").stderr;
    for phase in ["read", "mine", "rules", "sort", "write"] {
        assert!(
            trace.lines().any(|line| line.contains(phase) && line.contains("time.busy")),
            "{trace}"
        );
    }
}

#[test]
fn a_closed_pipe_ends_an_endless_run_with_success() {
    let folder = Folder::new();
    let endless = "itemsets long.dat --min-count 1 --max-results none --format fimi -q";
    let mut child = folder.command(endless).spawn().unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), &output.stderr[..]), (Some(0), &b""[..]));
}
