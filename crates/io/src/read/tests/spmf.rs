//! SPMF's names, times and comments.

use super::*;

fn spmf(text: &str) -> Result<Loaded, ReadError> {
    load("a.txt", text, &no_options())
}

#[test]
fn items_are_named_anywhere_above_their_first_row() {
    let text = "@CONVERTED_FROM_TEXT\n@ITEM=1=green tea\n1 3\n# so\n@ITEM=2=sky=blue\r\n2 1";
    assert_eq!(shown(spmf(text)), "green tea+3 / sky=blue+green tea");
}

#[test]
fn times_follow_a_bar() {
    let timed = spmf("% times\n1 2|6\n3 | 9\n").unwrap().dataset;
    let options = ReadOptions { time: vec!["t".to_owned()], ..as_long("id", "item") };
    let long = load("a.csv", "id,item,t\na,1,6\na,2,6\nb,3,9\n", &options).unwrap().dataset;
    assert_eq!(names(&timed), [vec!["1", "2"], vec!["3"]]);
    assert_eq!(format!("{:?}", timed.times().unwrap()), format!("{:?}", long.times().unwrap()));
}

#[test]
fn comments_among_numbers_are_skipped_wherever_they_are() {
    let text = format!("#a, b; c\n{}% 7 8\n@x\n3\n", "1 2\n".repeat(30_000));
    let dataset = spmf(&text).unwrap().dataset;
    assert_eq!((dataset.transactions().len(), dataset.catalog().len()), (30_001, 3));
    assert_eq!(shown(spmf("#a #b\n@c\n")), "#a+#b / @c");
}

#[test]
fn faults_are_named_and_placed() {
    for (text, mention) in [
        ("@ITEM=1=a\n1 2\n@ITEM=2=b\n", "line 3: the item \"2\" is already named or used"),
        ("@ITEM=1=a\n@ITEM=2=a\n", "line 2: two items are named \"a\""),
        ("@ITEM=1\n", "expected a line like"),
        ("@ITEM=1=a\n1|5\n1\n", "line 3: expected a row like \"1 2 3|6\""),
        ("1 2:9:4 5\n", "utilities"),
        ("1 -1 2 3 -1 -2\n", "sequences"),
    ] {
        assert_refused(spmf(text), Blame::Input, mention);
    }
}
