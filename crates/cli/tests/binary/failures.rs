//! Runs that fail: their exit statuses and messages, and what they leave on disk.

use crate::{DRINKS, Folder};

impl Folder {
    pub(crate) fn assert_fails(&self, arguments: &str, status: i32, mentions: &str) {
        let outcome = self.run(arguments);
        assert_eq!((outcome.status, &outcome.stdout[..]), (Some(status), ""), "{arguments}");
        assert!(outcome.stderr.contains(mentions), "{arguments}: {}", outcome.stderr);
    }
}

#[test]
fn bad_usage_is_refused_before_the_input_is_read() {
    let folder = Folder::new();
    for (arguments, mentions) in [
        ("itemsets --min-support 5", "did you mean 5% or --min-count 5?"),
        ("itemsets --min-support 500", "did you mean --min-count 500?"),
        ("itemsets --min-support -1", "--min-support"),
        ("rules --min-confidence 80", "did you mean 80%?"),
        ("itemsets --min-confidence 0.5", "applies to rules"),
        ("rules --max-length 1", "--max-length 1"),
        ("itemsets --max-length 0", "--max-length 0"),
        ("itemsets --min-length 3 --max-length 2", "--min-length 3"),
        ("rules --granule week", "--granule needs --when"),
        ("rules --min-span 3", "--min-span needs --when"),
        ("rules --active-since 2024-01-01", "--active-since needs --when"),
        ("rules --when periods --min-span 0", "--min-span 0"),
        ("rules --when often", "--when"),
        ("itemsets --sort lift", "only rules"),
        ("rules --sort surprise", "needs --when"),
        ("rules --sort lfit", "confidence, lift"),
        ("rules --sort lift:up", "asc or desc"),
        ("rules --negative --format bkr", "--negative finds what to avoid"),
        ("rules --min lift", "such as lift=3"),
        ("rules --measures all --format count", "no place for --measures"),
        ("rules --format fimi", "--format csv"),
        ("itemsets --when periods -o out.fimi", "--format csv"),
        ("rules --format csv --rows 5", "--rows"),
        ("rules -o out.xlsx", "--format"),
        ("rules --max-results many", "--max-results"),
        ("rules --delimiter two", "--delimiter"),
        ("indirect --when periods", "--when does not apply"),
        ("indirect --granule week", "--granule does not apply"),
        ("indirect --min-surge 2", "--min-surge does not apply"),
        ("indirect --min-confidence 0.5", "applies to rules"),
        ("indirect --format fimi", "--format csv"),
        ("indirect --max-length 2", "the least is 3"),
        ("indirect --min-dependence 20", "did you mean 20%?"),
        ("indirect --max-pair-support 5", "did you mean 5%?"),
        ("indirect --max-pair-support 0", "leaves no pair"),
        ("indirect --max-pair-lift low", "nor none"),
        ("indirect --sort count", "pair_support, dependence"),
        ("rules --min-dependence 0.5", "applies to indirect"),
        ("rules --threads 0", "--threads"),
    ] {
        folder.assert_fails(&format!("{arguments} missing.csv"), 2, mentions);
    }
}

#[test]
fn settings_that_do_not_suit_the_file_are_bad_usage() {
    let folder = Folder::new();
    folder.assert_fails("rules drinks.csv --exclude B", 2, "Did you mean \"b\"?");
    folder.assert_fails("rules drinks.csv --when periods", 2, "--time");
    folder.assert_fails("rules christmas.csv --id sale --item goods", 2, "goods");
    folder.write("people.csv", "job,town\ncook,Bath\nvet,York\n");
    let arguments = "rules people.csv --layout table --consequent-from income=*";
    folder.assert_fails(arguments, 2, r#"Its attributes are "job", "town""#);
}

#[test]
fn each_pair_of_flags_works_or_is_refused_by_name() {
    let flags = "--target closed,--target maximal,--min-length 3,--max-length 2,--include b,\
                 --consequent c,--max-basket-size 2,--min lift=1,--non-redundant,--significant 0.5,\
                 --negative,--when periods,--when lifespan,--weights weights.csv,--algorithm dic,\
                 --memory 1K,--format count,--format html,--measures all,--sort none,--top 2";
    let flags = Vec::from_iter(flags.split(','));
    let name = |flag: &'static str| flag.split(' ').next().unwrap();
    let folder = Folder::new();
    folder.write("weights.csv", "b,2\n");
    for (place, first) in flags.iter().enumerate() {
        for second in &flags[..place] {
            let outcome = folder.run(&format!(
                "rules christmas.csv --id sale --item product --time day --min-count 2 -q {first} {second}"
            ));
            let is_named = [first, second].iter().any(|flag| outcome.stderr.contains(name(flag)));
            let is_refused = matches!(outcome.status, Some(2 | 3)) && is_named;
            assert!(outcome.status == Some(0) || is_refused, "{first} {second}: {outcome:?}");
        }
    }
}

#[test]
fn bad_input_and_unwritable_output_are_named() {
    let folder = Folder::new();
    folder.assert_fails("rules missing.csv", 1, "missing.csv");
    folder.assert_fails("rules drinks.csv -o missing/out.csv", 1, "missing/out.csv");
    folder.write("dates.csv", "id,item,date\n1,tea,2024-02-28\n2,tea,2024-02-31\n");
    let arguments = "rules dates.csv --id id --item item --time date --when periods";
    for mentions in ["dates.csv", "line 3", "2024-02-31"] {
        folder.assert_fails(arguments, 1, mentions);
    }
}

#[test]
fn an_explosion_reaches_the_limit_and_gets_advice() {
    let folder = Folder::new();
    folder.assert_fails(
        "itemsets long.dat --min-count 1",
        3,
        "--max-length 3 gives 36,050 itemsets",
    );
    folder.assert_fails(
        "rules long.dat --min-count 1 --format count",
        3,
        "on the way to the rules",
    );
    folder.assert_fails("itemsets drinks.csv --min-count 3 --max-results 6", 3, "--min-count 4");
    assert_eq!(
        folder.stdout("itemsets drinks.csv --min-count 3 --max-results 7").lines().count(),
        8
    );
}

#[test]
fn a_failed_run_leaves_the_output_file_as_it_was() {
    let folder = Folder::new();
    folder.write("out.csv", "precious");
    let files = || folder.0.path().read_dir().unwrap().count();
    let before = files();
    for (arguments, status) in [
        ("missing.csv", 1),
        ("drinks.csv --exclude wine", 2),
        ("long.dat --min-count 1", 3),
        ("drinks.csv --min-count 1 --max-results 9 --sort none", 3),
    ] {
        folder.assert_fails(&format!("itemsets {arguments} -o out.csv"), status, "error");
        assert_eq!((&folder.read("out.csv")[..], files()), ("precious", before));
    }
}

#[test]
fn the_input_is_never_replaced() {
    let folder = Folder::new();
    folder.assert_fails("rules drinks.csv -o ./drinks.csv", 2, "would replace the input");
    assert_eq!(folder.read("drinks.csv"), DRINKS);
}
