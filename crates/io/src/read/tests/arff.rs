//! ARFF files.

use super::*;

const MIXED: &str = "% The weather\n@RELATION 'a b'\n\n@Attribute 'sky color' { blue, 'dark, grey'} % c\n\
    @attribute heat REAL [0, 50]\n@attribute note string\n@DATA\n";
const FLAGS: &str = "@relation r\n@attribute tea {0,1}\n@attribute 0 {0,1}\n@data\n";

fn arff(header: &str, rows: &str) -> Result<Loaded, ReadError> {
    load("a.txt", format!("{header}{rows}"), &no_options())
}

#[test]
fn declarations_decide_what_is_numeric() {
    let rows = "blue, 1.5, 7\n% none\n\n'dark, grey',?,\"it\\'s 5%\" % so\n?,?,?, {1}\nblue\t2\t''";
    for newline in ["\n", "\r\n", "\r"] {
        let loaded = arff(&MIXED.replace('\n', newline), &rows.replace('\n', newline));
        assert_eq!(
            numbers(&loaded.as_ref().unwrap().dataset),
            [("heat", vec![(0, 1.5), (3, 2.0)])]
        );
        assert_eq!(
            shown(loaded),
            "sky color=blue+note=7 / sky color=dark, grey+note=it's 5% /  / sky color=blue"
        );
    }
}

#[test]
fn a_sparse_row_leaves_out_zero_and_the_first_value() {
    let loaded = arff(MIXED, "{}\n{0 'dark, grey', 1 3}\n{0 ?, 2 x}");
    let heat = vec![(0, 0.0), (1, 3.0), (2, 0.0)];
    assert_eq!(numbers(&loaded.as_ref().unwrap().dataset), [("heat", heat)]);
    assert_eq!(shown(loaded), "sky color=blue / sky color=dark, grey / note=x");
}

#[test]
fn attributes_of_zero_and_one_are_one_hot() {
    let rows = "1,1\n\n{}\n{1 1}\n?,?\n";
    assert_eq!(shown(arff(FLAGS, rows)), "tea+0 /  / 0 / ");
    assert_eq!(shown(arff(&FLAGS.replacen("0,1", "1,0", 1), rows)), "tea+0 / tea / tea+0 / ");
    let options = ReadOptions { ignore: vec!["TEA".to_owned()], ..no_options() };
    assert_eq!(shown(load("a", format!("{FLAGS}{rows}"), &options)), "0 /  / 0 / ");
    let options = ReadOptions { layout: Some(Layout::Table), ..no_options() };
    assert_eq!(shown(load("a", format!("{FLAGS}{{1 1}}"), &options)), "tea=0+0=1");
}

#[test]
fn rows_like_a_header_or_a_total_are_data() {
    let header = "@relation r\n@attribute tea {tea,Total}\n@attribute jam {jam}\n@data\n";
    assert_eq!(shown(arff(header, "tea,jam\nTotal,?")), "tea=tea+jam=jam / tea=Total");
}

#[test]
fn a_date_attribute_is_read_in_its_own_pattern() {
    let times = |pattern: &str, dates: [&str; 2]| {
        let [one, other] = dates;
        let text = format!(
            "@relation r\n@attribute on date {pattern}\n@attribute a {{0,1}}\n@data\n{one},1\n{other},1"
        );
        let loaded = load("a", text, &ReadOptions { needs_time: true, ..no_options() });
        format!("{:?}", loaded.unwrap().dataset.times().unwrap())
    };
    assert_eq!(
        times("\"dd/MM/yyyy 'at' HH:mm\"", ["'01/02/2024 at 10:30'", "'03/02/2024 at 11:00'"]),
        times("", ["2024-02-01T10:30:00", "2024-02-03T11:00:00"])
    );
}

#[test]
fn faults_are_named_and_placed() {
    for (header, rows, mention) in [
        (MIXED, "red,1,x", "line 8, column sky color: \"red\" is not among"),
        (MIXED, "% c\nblue,hot,x", "line 9, column heat: \"hot\" is not a number"),
        (MIXED, "blue,,x", "line 8: expected 3 cells but found 2"),
        (MIXED, "blue,1,two words", "expected 3 cells but found 4"),
        (MIXED, "blue,1,'x", "is not closed"),
        (MIXED, "blue,1,x,{5}", "the weight \"5\""),
        (FLAGS, "\n{0 1}, {0.5}", "line 6: the row has the weight"),
        (FLAGS, "{1 1,0 1}", "the index \"0\""),
        (FLAGS, "{2 1}", "from 0 to 1"),
        (FLAGS, "{0 1", "a closing }"),
        ("@relation r\n@attribute a b real\n", "", "line 2: \"b\" is not numeric"),
        ("@relation r\n@attribute a relational\n", "", "flatten"),
        ("@attribute a real\n@attribute a real\n", "", "two attributes are named \"a\""),
        ("@relation r\n@attribute a real\n", "", "expected a line with @data"),
        ("Title\n@relation r\n", "", "line 1: expected @relation"),
    ] {
        assert_refused(arff(header, rows), Blame::Input, mention);
    }
}
