//! Saved rules, and the recommendations that come from them.

use std::fs;

use super::Folder;

const SALES: &str = "christmas.csv --id sale --item product --time day";

fn with_drinks() -> Folder {
    let folder = Folder::new();
    folder.stdout("rules drinks.csv --min-count 2 --min-confidence 0 -o drinks.bkr");
    folder
}

/// Each row's basket number and recommendation, as in `1c`.
fn offered(folder: &Folder, arguments: &str) -> String {
    let lines = folder.stdout(&format!("recommend {arguments} --format jsonl"));
    let between = |line: &str, start, end| {
        line.split_once(start).unwrap().1.split_once(end).unwrap().0.to_owned()
    };
    let offer =
        |line| between(line, "\"basket\":", ',') + &between(line, "recommendation\":\"", '"');
    Vec::from_iter(lines.lines().map(offer)).join(" ")
}

fn assert_says(folder: &Folder, arguments: &str, status: i32, message: &str) {
    let outcome = folder.run(arguments);
    assert!(outcome.status == Some(status) && outcome.stderr.contains(message), "{outcome:?}");
}

#[test]
fn a_basket_gets_the_items_that_it_lacks_and_no_negative_rule() {
    let folder = with_drinks();
    // Milk leads to coke and to juice less often than chance does.
    assert_eq!(
        folder.stdout("recommend drinks.bkr --basket m"),
        "basket,items,recommendation,antecedent,consequent,count,support,confidence,lift,interest\n\
         1,{m},{b},{m},{b},4,0.5,0.8,1.0666666666666667,0.05\n\
         1,{m},{p},{m},{p},2,0.25,0.4,1.6,0.15\n"
    );
    assert_eq!(offered(&folder, "drinks.bkr --basket M,b --basket j --top 1"), "1c 2c");
    assert_eq!(offered(&folder, "drinks.bkr --basket m --by lift"), "1p 1b");
    assert_eq!(offered(&folder, "drinks.bkr --basket m --by lift:asc"), "1b 1p");
}

#[test]
fn a_file_is_answered_in_its_own_order() {
    let folder = with_drinks();
    folder.write("carts.csv", "order,item,day\n9,j,3\n2,new,1\n5,p,2\n9,new,3\n");
    for flags in ["", "--time day"] {
        assert_eq!(offered(&folder, &format!("drinks.bkr carts.csv --top 1 {flags}")), "1c 3m");
    }
    let outcome = folder.run("recommend drinks.bkr carts.csv --top 1");
    assert!(outcome.stdout.contains("\n1,\"{j, new}\",{c},{j},{c},"), "{outcome:?}");
    assert!(
        outcome
            .stderr
            .contains("Not in the mined data: \"new\"\nFound 2 recommendations for 2 of 3")
    );

    folder.stdout("recommend drinks.bkr carts.csv --top 1 -o offers.parquet");
    let back =
        folder.stdout("itemsets offers.parquet --id basket --item recommendation --min-count 1");
    assert_eq!(back, "items,count,support\n{c},1,0.5\n{m},1,0.5\n");
}

#[test]
fn at_keeps_the_rules_that_hold_then() {
    let folder = with_drinks();
    folder.stdout(&format!(
        "rules {SALES} --when periods --min-support 50% --min-span 2 --min-count 2 -o dated.bkr"
    ));
    for (at, expected) in [("", "1c 1b"), ("--at 7", "1c 1b"), ("--at 5", ""), ("--at -3", "")] {
        assert_eq!(offered(&folder, &format!("dated.bkr --basket p {at}")), expected, "{at}");
    }
    assert_says(&folder, "recommend dated.bkr --basket p --at 2024-01-01", 2, "give an integer");
    assert_says(&folder, "recommend drinks.bkr --basket m --at 7", 2, "mine them with --when");
}

#[test]
fn at_finds_the_slot_of_a_ring() {
    let folder = Folder::new();
    let basket = |hour| if (2..23).contains(&hour) { "tea;jam" } else { "tea;rum" };
    let rows = (0..24).map(|hour| format!("2024-05-06T{hour:02}:10,{}\n", basket(hour)));
    folder.write("bar.csv", &format!("time,order\n{}", String::from_iter(rows)));
    folder.stdout(
        "rules bar.csv --item order --split ; --when hour-of-day --time time --min-support 90% \
         --min-count 2 -o bar.bkr",
    );
    assert_eq!(offered(&folder, "bar.bkr --basket tea --at 2031-01-01T00:30"), "1rum");
    assert_eq!(offered(&folder, "bar.bkr --basket tea --at 2031-01-01T12:00"), "1jam");
    assert_says(&folder, "recommend bar.bkr --basket tea --at 2031-01-01", 2, "and a time");
}

#[test]
fn numbers_become_terms_and_rivals_are_not_offered() {
    let folder = Folder::new();
    let rows = (0..20).map(|heat| format!("{heat},{}\n", if heat < 10 { "grey" } else { "blue" }));
    folder.write("days.csv", &format!("heat,sky\n{}", String::from_iter(rows)));
    folder.stdout("rules days.csv --layout table --terms 2 --min-count 3 -o days.bkr");
    let baskets =
        "--basket heat=2.5 --basket heat=99 --basket heat=0,sky=blue --basket heat=0,sky=red";
    assert_eq!(offered(&folder, &format!("days.bkr {baskets}")), "1sky=grey 2sky=blue");
    folder.write("new.csv", "heat,sky\n18,\n1,\n,grey\n");
    for flags in ["", "--numeric heat"] {
        let offers = offered(&folder, &format!("days.bkr new.csv --layout table {flags}"));
        assert_eq!(offers, "1sky=blue 2sky=grey 3heat=low");
    }
    assert_says(&folder, "recommend days.bkr --basket heta=3", 2, "Did you mean \"heat\"?");
    assert_says(&folder, "recommend days.bkr --basket heat", 2, "needs a value");
    folder.write("bare.csv", "heat,tea\n");
    assert_says(&folder, "recommend days.bkr bare.csv --layout baskets", 0, "reads, for: \"heat\"");
}

#[test]
fn items_are_known_by_name_or_code_and_only_a_slip_is_an_error() {
    let folder = Folder::new();
    folder.write(
        "sales.csv",
        "order,code,name\n1,A100,\"salt, coarse\"\n1,A200,=lemon\n2,A300,=lemons\n\
         3,A100,\"salt, coarse\"\n3,A200,=lemon\n",
    );
    folder.stdout("rules sales.csv --id order --item code --label name --min-count 2 -o named.bkr");
    assert_eq!(offered(&folder, r"named.bkr --basket A200,A999"), "1salt, coarse");
    let mut command = folder.command("recommend named.bkr --basket");
    let rows = command.arg(r"salt\, coarse").output().unwrap().stdout;
    assert!(String::from_utf8(rows).unwrap().contains("\n1,\"{salt\\, coarse}\",{=lemon},"));

    assert_says(&folder, "recommend named.bkr --basket =lemons", 0, "No rules for: \"=lemons\"");
    assert_says(&folder, "recommend named.bkr --basket =lemno", 2, "Did you mean \"=lemon\"?");
}

#[test]
fn saved_rules_are_the_same_bytes_on_any_number_of_threads() {
    let folder = Folder::new();
    let saved = |threads| {
        let flags = "--min-count 1 --max-length 2 -o long.bkr";
        folder.stdout(&format!("rules long.dat drinks.csv {flags} --threads {threads}"));
        fs::read(folder.0.path().join("long.bkr")).unwrap()
    };
    assert_eq!(saved(1), saved(3));
}

#[test]
fn the_wrong_file_or_flag_is_named() {
    let folder = with_drinks();
    folder.stdout("convert drinks.csv -o drinks.bkt");
    for (arguments, status, message) in [
        ("rules drinks.bkr", 1, "saved rules (.bkr), not transactions"),
        ("recommend drinks.bkt --basket m", 1, "snapshot of transactions (.bkt), not saved rules"),
        ("recommend drinks.csv drinks.bkr", 1, "not a file of saved rules"),
        ("itemsets drinks.csv -o sets.bkr", 2, "bkr holds only rules"),
        ("recommend drinks.bkr", 2, "there are no baskets"),
        ("recommend drinks.bkr drinks.csv --basket m", 2, "cannot be used with"),
        ("recommend drinks.bkr --basket m --id 1", 2, "not to --basket"),
        ("recommend drinks.bkr --basket m --top 0", 2, "the least is 1"),
        ("recommend drinks.bkr --basket m --by lfit", 2, "Did you mean \"lift\"?"),
        ("recommend drinks.bkr --basket m -o offers.pmml", 2, "no place for a basket"),
        ("recommend drinks.bkr --basket m -o drinks.bkr", 2, "would replace the input"),
    ] {
        assert_says(&folder, arguments, status, message);
    }
}

#[test]
fn no_recommendation_comes_with_its_reason() {
    let folder = with_drinks();
    folder.stdout("rules drinks.csv --min-count 4 -o few.bkr");
    assert_says(&folder, "recommend few.bkr --basket b,c,m", 0, "No rule in use adds an item");
}
