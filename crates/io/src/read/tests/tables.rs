//! Tables: what becomes of each column, and when a file can be nothing else.

use super::*;
use crate::read::read_in_blocks;

fn as_table() -> ReadOptions {
    ReadOptions { layout: Some(Layout::Table), ..no_options() }
}

fn list(columns: &str) -> Vec<String> {
    columns.split(',').map(str::to_owned).collect()
}

fn rows(header: &str, count: usize, row: impl Fn(usize) -> String) -> String {
    (0..count).fold(format!("{header}\n"), |text, number| text + &row(number) + "\n")
}

fn weather(count: usize) -> String {
    rows("heat,wind,sky,rank", count, |n| {
        format!("{n}.5,{}.25,{},{}", n * 7 % 31, ["sun", "fog"][n % 2], n % 3)
    })
}

#[test]
fn cells_become_items_of_their_columns_unless_they_are_missing() {
    let text = "sky,code,void\nsun,007,\n?,7,NA\n,,\nNA,NaN,?\nfog,7,\n";
    let Loaded { dataset, reading } = load("a.csv", text, &as_table()).unwrap();
    let expected = [&["sky=sun", "code=007"][..], &["code=7"], &[], &["sky=fog", "code=7"]];
    assert_eq!(names(&dataset), expected);
    let [sun, fog, code] =
        ["sky=sun", "sky=fog", "code=7"].map(|name| dataset.catalog().find(name).unwrap());
    assert!(dataset.catalog().are_rivals(sun, fog) && !dataset.catalog().are_rivals(sun, code));
    assert!(
        reading
            .to_string()
            .ends_with("2 categorical (sky, code), 1 empty (void), 3 missing values")
    );
}

#[test]
fn more_than_ten_distinct_numbers_are_numeric_unless_a_flag_says_otherwise() {
    let text = rows("ten,eleven,one", 22, |n| format!("{},{},5", n % 10, n % 11));
    let numeric = |options| {
        let dataset = load("a.csv", &text, &options).unwrap().dataset;
        dataset.numbers().iter().map(|own| own.name.clone()).collect::<Vec<_>>()
    };
    assert_eq!(numeric(as_table()), ["eleven"]);
    assert_eq!(
        numeric(ReadOptions { numeric: list("TEN,3"), ..no_options() }),
        ["ten", "eleven", "one"]
    );
    assert!(numeric(ReadOptions { categorical: list("eleven"), ..no_options() }).is_empty());
    assert!(numeric(ReadOptions { ignore: list("2"), ..as_table() }).is_empty());
}

#[test]
fn a_table_is_the_same_however_it_was_saved() {
    let clean = weather(30);
    let expected = load("a.csv", &clean, &no_options()).unwrap().dataset;
    assert_eq!(numbers(&expected)[1].1[..2], [(0, 0.25), (1, 7.25)]);
    for text in [
        clean.replace(',', ";").replace('.', ","),
        clean.replace(',', "\t").replace('\n', "\r\n"),
        clean.replace(',', "  "),
        clean.replace(',', ", ").replace("\n9.5", "\n\nheat,wind,sky,rank\n9.5"),
        format!("{clean}Total,450.5,,30\n"),
        format!("Weather in May\n\n{clean}"),
    ] {
        assert_eq!(load("a.csv", &text, &as_table()).unwrap().dataset, expected, "{text}");
    }
    let indexed = clean.lines().skip(1).zip(0..).map(|(row, n)| format!("{n},{row}\n"));
    let indexed = ",heat,wind,sky,rank\n".to_owned() + &indexed.collect::<String>();
    assert_eq!(load("a.csv", indexed, &no_options()).unwrap().dataset, expected);
}

#[test]
fn a_first_row_like_the_others_is_data() {
    let text = weather(30);
    let dataset = load("a.csv", text.split_once('\n').unwrap().1, &no_options()).unwrap().dataset;
    assert_eq!((dataset.transactions().len(), numbers(&dataset)[0].0), (30, "c1"));
    assert_eq!(
        shown(load("a.csv", "a,x\na,y\nb,x\n", &as_table())),
        "c1=a+c2=x / c1=a+c2=y / c1=b+c2=x"
    );
    assert_eq!(shown(load("a.csv", "2023,2024\n5,6\n", &as_table())), "2023=5+2024=6");
}

#[test]
fn what_may_be_long_or_yes_or_no_is_not_taken_for_a_table() {
    for text in [
        rows("who,what", 60, |n| format!("{},{}", n * 7 % 31, ["tea", "jam"][n % 2])),
        rows("bill,what,price,till", 60, |n| {
            format!("{},{},{n}.5,1", n / 3, ["tea", "jam"][n % 2])
        }),
        rows("who,jam,rye,egg", 60, |n| format!("{},{},1,0", ["al", "bo"][n % 2], n % 3 % 2)),
    ] {
        assert_refused(load("a.csv", text, &no_options()), Blame::Usage, "--layout table");
    }
}

#[test]
fn a_column_is_judged_by_all_its_rows_in_any_blocks_and_files() {
    let late = |n: usize| if n < 3000 { "?".to_owned() } else { format!("{n}.5") };
    let first = rows("late,sky", 3020, |n| format!("{},sun", late(n)));
    let (_folder, paths) = save(&[("a.csv", first.as_bytes()), ("b.csv", b"sky;late\nfog;0,5\n")]);
    let dataset = read_in_blocks(&paths, &as_table(), 100).unwrap().dataset;
    let mut expected: Vec<_> = (3000..3020).map(|n| (n, f64::from(n) + 0.5)).collect();
    expected.push((3020, 0.5));
    assert_eq!(numbers(&dataset), [("late", expected)]);
    assert_eq!(names(&dataset)[3019..], [["sky=sun"], ["sky=fog"]]);

    std::fs::write(&paths[1], "sky;late\nfog;1\n\nfog;soon\n").unwrap();
    assert_refused(read(&paths, &as_table()), Blame::Input, "b.csv, line 4, column late: \"soon\"");
    std::fs::write(&paths[1], "sky;early\nfog;1\n").unwrap();
    assert_refused(read(&paths, &as_table()), Blame::Input, "b.csv: its columns");
}

#[test]
fn times_order_items_and_numbers_alike() {
    let text = "day,heat,sky\n2024-05-02,2.5,sun\n2024-05-01,1.5,fog\n";
    let options = ReadOptions { numeric: list("heat"), needs_time: true, ..no_options() };
    let dataset = load("a.csv", text, &options).unwrap().dataset;
    assert_eq!(names(&dataset), [["sky=fog"], ["sky=sun"]]);
    assert_eq!(numbers(&dataset), [("heat", vec![(0, 1.5), (1, 2.5)])]);
}

#[test]
fn faults_are_named_and_placed() {
    for (row, mention) in [
        ("warm,1,sun,1", "line 32, column heat: \"warm\" is not a number"),
        ("warm,1,sun,1", "--categorical heat"),
        ("1,-inf,sun,1", "line 32, column wind: \"-inf\" is not a finite number"),
        ("1,1,sun", "line 32: expected 4 cells but found 3"),
        ("1,1,sun,1,1", "line 32: expected 4 cells but found 5"),
    ] {
        assert_refused(load("a.csv", weather(30) + row, &no_options()), Blame::Input, mention);
    }
    let thousands = rows("a;b", 20, |n| format!("1,{n:03};x"));
    assert_refused(load("a.csv", &thousands, &as_table()), Blame::Usage, "--decimal");
    let dataset = load("a.csv", thousands, &ReadOptions { decimal: Some(','), ..as_table() });
    assert_eq!(numbers(&dataset.unwrap().dataset)[0].1[2], (2, 1.002));

    for (text, options, mention) in [
        ("a,a\nx,y\n", as_table(), "--ignore 2"),
        ("heat\n1,5\n2,5\n3,5\n", as_table(), "--delimiter"),
        ("a,b\nx,y\n", ReadOptions { ignore: list("a,b"), ..as_table() }, "no column is left"),
        ("a,b\nx,y\n", ReadOptions { ignore: list("a"), numeric: list("1"), ..as_table() }, "both"),
        ("a,b\nx,y\n", ReadOptions { id: list("a"), ..as_table() }, "--id"),
        ("a,b\nx,y\n", ReadOptions { fuzzy: true, ..as_table() }, "--quantity"),
    ] {
        assert_refused(load("a.csv", text, &options), Blame::Usage, mention);
    }
}
