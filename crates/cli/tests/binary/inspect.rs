//! `basketry inspect` and `basketry completions`.

use crate::Folder;

#[test]
fn each_oddity_is_found_and_plain_data_has_none() {
    let folder = Folder::new();
    let days = (1..=20).chain([28, 31]).map(|day| format!("{day},bag,2024-01-{day:02}\n"));
    let bulk = (0..60).map(|item| format!("1,part {item},2024-01-01\n"));
    let odd = "2,NONE,2024-01-02\n3,Tea,2024-01-03\n4,tea,2024-01-04\n";
    folder
        .write("in.csv", &format!("order,item,date\n{}{odd}", String::from_iter(days.chain(bulk))));
    let report = folder.stdout("inspect in.csv");
    for fact in [
        "Transactions: 22",
        "2024-01-01 to 2024-01-31, 22 days",
        "1 with more than 50 items, up to 61",
        "--exclude NONE",
        "--exclude bag",
        "\"Tea\" and \"tea\"",
        "1 gap in time, the longest from 2024-01-21 to 2024-01-27",
    ] {
        assert!(report.contains(fact), "{report}\nlacks {fact}");
    }
    assert!(!folder.stdout("inspect drinks.csv").contains("Worth knowing"));
}

#[test]
fn names_cannot_steer_the_terminal() {
    let folder = Folder::new();
    folder.write("in.csv", "order,item\n1,a\u{1b}[2J\n1,b\u{202e}c\n");
    let report = folder.stdout("inspect in.csv");
    let error = folder.run("inspect a\u{1b}[2J").stderr;
    for text in [report, error] {
        assert!(text.contains(r"a\u{1b}[2J") && !text.contains(['\u{1b}', '\u{202e}']), "{text}");
    }
}
