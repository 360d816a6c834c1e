//! One-hot files, and baskets beside ids and times or all in one cell.

use super::*;

fn with_layout(layout: Layout) -> ReadOptions {
    ReadOptions { layout: Some(layout), ..no_options() }
}

fn split(item: &str, mark: char) -> ReadOptions {
    ReadOptions { item: Some(item.to_owned()), split: Some(mark), ..no_options() }
}

#[test]
fn yes_and_no_are_understood_in_any_usual_spelling() {
    for (yes, no) in [
        ("1", "0"),
        ("1.0", "0.00"),
        ("TRUE", "False"),
        ("t", "?"),
        ("T", "F"),
        ("Yes", "no"),
        ("y", "N"),
        ("X", ""),
        ("1", "NaN"),
    ] {
        let rows = [[yes, no, yes], [no, no, no], [no, yes, no]].map(|row| row.join(", "));
        let [one, two, three] = &rows;
        for text in [
            format!("jam,rye,tea\n{one}\n\n{two}\n{three}\n"),
            format!(",jam,rye,tea\n--,,,\n0,{one}\n1,{two}\n,,,\n2,{three}\n"),
            format!("Sales\nOrder,jam,rye,tea\nA,{one}\nB,{two}\nC,{three}\nTotal,1,1,1\n"),
        ] {
            assert_eq!(shown(load("a.csv", &text, &no_options())), "jam+tea /  / rye", "{text}");
        }
    }
    assert_eq!(shown(load("a.txt", "1 0 1\n0 1 0\n", &no_options())), "c1+c3 / c2");
}

#[test]
fn a_fault_among_yes_and_no_is_named_and_placed() {
    let rows = "jam,rye,tea\n".to_owned() + &"1,0,1\n0,1,0\n".repeat(20);
    for (last, mention) in [
        ("1,maybe,0", "line 42, column rye: \"maybe\" is neither yes nor no"),
        ("1,0", "line 42: expected 3 cells but found 2"),
        ("1,0,1,1", "line 42: expected 3 cells but found 4"),
    ] {
        assert_refused(load("a.csv", rows.clone() + last, &no_options()), Blame::Input, mention);
    }
    let twins = load("a.csv", "jam,jam\n1,0\n", &with_layout(Layout::OneHot));
    assert_refused(twins, Blame::Usage, "--ignore 2");
}

#[test]
fn a_basket_may_be_in_one_cell() {
    for (cell, mark) in [
        ("jam, rye bread,", ','),
        ("jam|rye bread", '|'),
        ("['jam', 'rye bread']", ','),
        ("['jam' 'rye bread']", ','),
        ("{jam, rye bread}", ','),
        (r#"[""j\u0061m"",""rye bread""]"#, ','),
        ("frozenset({'jam', 'rye bread'})", ','),
    ] {
        let text = format!("tid,items\n1,\"{cell}\"\n2,\n3,\"{cell}\"\n");
        for options in [split("items", mark), no_options()] {
            let baskets = shown(load("a.csv", &text, &options));
            assert_eq!(baskets, "jam+rye bread /  / jam+rye bread", "{cell}");
        }
    }
    let marks = r#"n;list
1;{a\, b, c\\, \{d\}}
2;['a, b', "it's"]
3;[]"#;
    assert_eq!(shown(load("a.csv", marks, &split("list", ','))), r"a, b+c\+{d} / a, b+it's / ");
    assert_eq!(shown(load("a.csv", "list\na;b\nc\n", &split("list", ';'))), "a+b / c");
}

#[test]
fn row_numbers_dates_and_a_numbered_header_are_no_items() {
    for text in [
        "1,jam,tea\n2,tea\n3,jam,rye,tea\n",
        "Items\njam,tea\ntea\njam,rye,tea\n",
        "T1 jam tea\nT2 tea\nT3 jam rye tea\n",
        "tid,bought\n1,jam,tea\n2,tea\n3,jam,rye,tea\n",
        "2024-01-01,jam,tea\n2024-01-01,tea\n2024-01-02,jam,rye,tea\n",
        ",0,1,2\n0,jam,tea,\n1,tea,,\n2,jam,rye,tea\n",
        "Item 1,Item 2,Item 3\njam,tea,\ntea,,\njam,rye,tea\n",
        "Size,Item 1,Item 2,Item 3\n2,jam,tea,\n1,tea,,\n3,jam,rye,tea\n",
    ] {
        for options in [no_options(), as_baskets()] {
            let baskets = shown(load("a.txt", text, &options));
            assert_eq!(baskets, "jam+tea / tea / jam+rye+tea", "{text}");
        }
    }
}

#[test]
fn ids_times_and_ignored_columns_work_in_every_layout_of_whole_rows() {
    let (id, time, ignore) = (vec!["1".to_owned()], vec!["2".to_owned()], vec!["3".to_owned()]);
    let flags = ReadOptions { id, time, ignore, ..no_options() };
    let keys = ["7,2024-01-03,al", "8,2024-01-02,bo", "7,2024-01-04,al"];
    for (header, items, options) in [
        (
            "",
            ["jam", "rye,tea", "tea"],
            ReadOptions { layout: Some(Layout::Baskets), ..flags.clone() },
        ),
        (
            "n,day,who,all\n",
            ["jam", "rye|tea", "tea"],
            ReadOptions { item: Some("all".into()), split: Some('|'), ..flags.clone() },
        ),
        (
            "n,day,who,jam,rye,tea\n",
            ["1,0,0", "0,1,1", "0,0,1"],
            ReadOptions { layout: Some(Layout::OneHot), ..flags.clone() },
        ),
    ] {
        let rows = keys.iter().zip(items).map(|(keys, items)| format!("{keys},{items}\n"));
        let text = header.to_owned() + &rows.collect::<String>();
        assert_eq!(shown(load("a.csv", &text, &options)), "rye+tea / jam+tea", "{text}");
    }
}

#[test]
fn a_refusal_has_the_likeliest_flags() {
    let quest: String = (0..30).map(|row| format!("{} {}\n", row / 3, row % 7)).collect();
    let remarks = "a,b,c,d,note\n".to_owned() + &"1,0,1,0,seen\n0,1,0,1,seen\n".repeat(9);
    for (text, flags) in [
        ("Member,Date,Item\n1,2024-01-01,tea\n", "--id Member,Date --item Item"),
        ("who,jam,tea\nal,1,0\nbo,0,1\n", "--layout one-hot --ignore who"),
        ("tid,item\n1,tea;jam\n2,tea\n", "--item item --split ';'"),
        ("17,tea,jam\n4,tea\n30,jam,tea,rye\n", "--layout baskets --ignore 1"),
        ("sky,wind,play\nsun,low,go\nfog,low,stay\n", "--layout table"),
        (&remarks, "--layout one-hot --ignore note"),
        (&quest, "--no-header --id 1 --item 2"),
    ] {
        assert_eq!(load("a.txt", text, &no_options()).unwrap_err().likeliest_flags(), Some(flags));
    }
}

#[test]
fn lists_are_not_taken_for_single_items() {
    let text = "tid,items\n1,tea;jam\n2,tea\n";
    for options in [as_long("tid", "items"), ReadOptions { split: None, ..split("items", ';') }] {
        assert_eq!(
            load("a.csv", text, &options).unwrap_err().likeliest_flags(),
            Some("--split ';'")
        );
    }
}

#[test]
fn too_many_columns_are_refused() {
    let error = load("a.csv", "a,".repeat(250_001), &with_layout(Layout::OneHot)).unwrap_err();
    assert!(error.is_limit() && error.to_string().contains("250000 columns"), "{error}");
}
