//! Files with a basket in each row, and files that only look like them.

use std::io::Write;

use flate2::write::GzEncoder;

use super::*;

fn gzip(text: &str) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(text.as_bytes()).unwrap();
    encoder.finish().unwrap()
}

#[test]
fn fimi_words_are_any_text_between_any_blanks() {
    let text = "  007 7\t7  thé \r\n\r\n \na,b 12\"\n7";
    assert_eq!(shown(load("a.dat", text, &no_options())), "007+7+thé / a,b+12\" / 7");
    for name in ["a", "a.txt", "a.csv"] {
        assert_eq!(shown(load(name, "1 2\t3\n1 2 4\n", &no_options())), "1+2+3 / 1+2+4");
    }
}

#[test]
fn ragged_rows_are_baskets_however_they_were_saved() {
    for text in [
        "rye bread,jam,tea\njam\ntea,rye bread\n",
        "\u{FEFF}rye bread;jam;tea\r\njam\r\n\r\ntea;rye bread",
        "rye bread\tjam\ttea\rjam\rtea\trye bread\r",
        "sep=|\nrye bread|jam|tea\njam\ntea|rye bread\n",
        "rye bread,jam,tea\njam,,\n,,\ntea,rye bread,\n",
        "\"rye bread\", \"jam\" ,tea\u{A0}, tea\n jam\ntea,\" rye bread\"\n",
    ] {
        let baskets = shown(load("a.csv", text, &no_options()));
        assert_eq!(baskets, "rye bread+jam+tea / jam / tea+rye bread", "{text:?}");
    }
}

#[test]
fn a_title_is_told_from_a_basket_of_one_item() {
    for (top, rows, transactions) in [
        ("Sales in May\n\n", "rye bread,jam\njam\n", 20),
        ("# Saved today\n", "rye bread,jam\njam\n", 20),
        ("Sales in May\n\n", "1 2\n2\n", 20),
        ("Sales in May\n", "1 2\n2\n", 20),
        ("Sales in May\n", "1,2\n2\n", 20),
        ("tea 1\n", "1 2\n2\n", 21),
        ("rye bread\n\n", "rye bread,jam\njam\n", 21),
        ("green tea\n", "rye bread,jam\njam\n", 21),
        ("a b\n\n", "c d\nd\n", 21),
    ] {
        let loaded = load("a", top.to_owned() + &rows.repeat(10), &no_options()).unwrap();
        assert_eq!(loaded.dataset.transactions().len(), transactions, "{top:?}");
        assert_eq!(loaded.reading.to_string().contains("1 row of titles"), transactions == 20);
    }
}

#[test]
fn a_row_of_totals_is_left_out_where_it_can_be_no_basket() {
    let words = "rye bread,jam,tea\njam\n";
    for (top, rows, end, is_basket) in [
        ("", words, "Total,3\n", false),
        ("", words, "SUM:,3,1.5\n,,\n", false),
        ("Sales in May\n\n", words, "\nTotal,3\n", false),
        ("", "1,2,4\n2\n", "Total,3\n", false),
        ("", words, "Total\n", true),
        ("", words, "Total,jam\n", true),
        ("", "tea,7,jam\njam\n", "Total,7\n", true),
    ] {
        // The end is in the sample, and then far past it.
        for times in [10, 20_000] {
            let text = [top, &rows.repeat(times), end].concat();
            let Loaded { dataset, reading } = load("a.csv", text, &no_options()).unwrap();
            assert_eq!(dataset.transactions().len(), 2 * times + usize::from(is_basket), "{end}");
            assert_eq!(dataset.catalog().len(), 3 + usize::from(is_basket), "{end}");
            assert_eq!(reading.to_string().contains("1 row of totals"), !is_basket, "{end}");
        }
    }
}

#[test]
fn quotes_count_only_around_a_whole_cell() {
    let text = "12\" pizza,\"Big\" box\n\"a,\"\"b\"\"\nc\",7\" pan\n";
    let baskets = shown(load("a.csv", text, &as_baskets()));
    assert_eq!(baskets, "12\" pizza+\"Big\" box / a,\"b\"\nc+7\" pan");
    for text in ["a,b\nc,\"d\ne,f\n", "a,b\nc,\"d\ne,7\" pan\n"] {
        assert_refused(load("a.csv", text, &no_options()), Blame::Input, "line 2: the quote");
    }
}

#[test]
fn what_may_be_a_table_or_a_long_file_is_not_read_as_baskets() {
    let quest: String = (0..30).map(|row| format!("{} {}\n", row / 3, row % 7)).collect();
    for text in [
        "member,product\n1,tea\n1,jam\n2,tea\n",
        "member,product\n1,tea\n1,jam,x\n2,tea\n",
        "sky,wind,play\nsunny,,no\nrainy,high,\nsunny,low,yes\n",
        "17,tea,jam\n4,tea\n30,jam,tea,rye\n",
        "T1 tea jam\nT5 tea\nT3 jam tea rye\n",
        &quest,
    ] {
        assert_refused(load("a.txt", text, &no_options()), Blame::Usage, "--layout baskets");
        assert!(load("a.txt", text, &as_baskets()).is_ok());
    }
    assert_refused(load("a.csv", "rye bread\ntea\n", &no_options()), Blame::Usage, "--delimiter");
}

#[test]
fn the_first_row_may_be_very_long_or_very_far_down() {
    let far = format!("{}a,b\nc\n", ",,\n".repeat(50_000));
    assert_eq!(shown(load("a.csv", far, &no_options())), "a+b / c");
    let long = format!("a,\"{}b\"\nc\n", " \n".repeat(50_000));
    assert_eq!(shown(load("a.csv", long, &as_baskets())), "a+b / c");
}

#[test]
fn gzip_is_known_by_content_and_must_be_whole() {
    let joined = [gzip("1 2\n"), gzip("2 3 4\n")].concat();
    assert_eq!(shown(load("a.dat", &joined, &no_options())), "1+2 / 2+3+4");
    let cut = &joined[..joined.len() - 3];
    assert_refused(load("a.dat", cut, &no_options()), Blame::Input, "a.dat: ");
}

#[test]
fn several_files_are_one_data_set_of_one_layout() {
    let (_folder, paths) =
        save(&[("a.dat", b"1 2"), ("b.dat", b""), ("c.dat", b"3 1"), ("d.csv", b"tid,item\n1,x")]);
    assert_eq!(shown(read(&paths[..3], &no_options())), "1+2 / 3+1");
    assert_refused(read(&paths, &no_options()), Blame::Usage, "d.csv: its layout");
}

#[test]
fn bad_input_is_named_and_placed() {
    for (bytes, mention) in [
        (
            &b"\xC3\xA9 b\n\nc th\xE9 d\n"[..],
            "a.dat, line 3, column 2: \"th\u{FFFD}\" is not UTF-8",
        ),
        (b"a\0b\0", "--encoding utf-16"),
        (b" \n\n", "a.dat: there are no transactions"),
    ] {
        assert_refused(load("a.dat", bytes, &no_options()), Blame::Input, mention);
    }
    assert_refused(read(&["absent.dat".into()], &no_options()), Blame::Input, "absent.dat: ");
}

#[test]
fn settings_that_mean_nothing_are_refused() {
    for (options, mention) in [
        (ReadOptions { label: Some("x".into()), ..as_baskets() }, "--label"),
        (ReadOptions { needs_time: true, ..no_options() }, "--time"),
        (ReadOptions { time_format: Some("%Y".into()), ..no_options() }, "--time-format"),
        (ReadOptions { delimiter: Some('é'), ..no_options() }, "--delimiter"),
    ] {
        assert_refused(load("a.dat", "1 2\n", &options), Blame::Usage, mention);
    }
}
