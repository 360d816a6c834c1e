//! Files with an item in each row.

use super::*;

#[test]
fn a_long_file_is_understood_however_it_was_saved() {
    for text in [
        "Order,Item,Price\n1,tea,2\n2,jam,3\n1,jam,3\n1,tea,2\n",
        "\u{FEFF}ORDER_ID;Product Name;Price\r\n1;tea;2,5\r\n2;jam;3,5\r\n 1 ; jam ;3,5",
        "Sales, by order\n\nPrinted today\nPrice\tItem\tInvoiceNo\n2\ttea\t1\n3\tjam\t2\n3\tjam\t1\n\t\t\n",
        "Sales,,\n,,\nOrder,Item,Price\n1,tea,2\n2,jam,3\n\nOrder,Item,Price\n1,jam,3\n",
        "\"tid\",\"item\",\"note\nto self\"\n\"1\",\"tea\",\"\"\n2,jam,\"a\nb\"\n1,jam,\n",
        "tid  item\n 1 tea\n 2 jam\n 1 jam\n",
    ] {
        assert_eq!(shown(load("a.csv.txt", text, &no_options())), "tea+jam / jam", "{text:?}");
    }
}

#[test]
fn columns_go_by_name_in_any_case_or_by_number() {
    let text = "Who,Day,Thé\n1,23,a\n12,3,b\n1,23,c\n";
    for (id, item) in [("who,DAY", "THÉ"), ("1,2", "3")] {
        assert_eq!(shown(load("a.csv", text, &as_long(id, item))), "a+c / b");
    }
    for (id, item, mention) in [
        ("who", "what", "--item \"what\" is not a column; the columns are 1 \"Who\", 2 \"Day\""),
        ("4", "3", "--id \"4\" is not a column"),
        ("who", "1", "both name"),
    ] {
        assert_refused(load("a.csv", text, &as_long(id, item)), Blame::Usage, mention);
    }
    let twice = load("a.csv", "a,b,b\n1,2,3\n", &as_long("a", "b"));
    assert_refused(twice, Blame::Usage, "more than one column");
}

#[test]
fn a_first_row_of_data_is_never_taken_for_a_header() {
    for text in ["1,tea\n2,jam\n", "A,tea\nB,jam\nA,tea\n"] {
        assert_refused(load("a.csv", text, &as_long("1", "2")), Blame::Usage, "--no-header");
        let options = ReadOptions { no_header: true, ..as_long("1", "c2") };
        assert_eq!(shown(load("a.csv", text, &options)), "tea / jam");
    }
}

#[test]
fn a_doubtful_column_is_refused_with_the_likeliest_settings() {
    for (text, mention) in [
        ("Member,Date,Item\n1,2024-01-01,tea\n", "--id Member,Date --item Item"),
        ("Order ID,Product ID,Product Name\n1,T,tea\n", "--id 'Order ID' --item 'Product ID'"),
        ("tid,item\n1,\"tea,jam\"\n2,tea\n", "in one cell"),
    ] {
        assert_refused(load("a.csv", text, &no_options()), Blame::Usage, mention);
    }
}

#[test]
fn rows_that_are_left_out_are_counted() {
    let text = "Sales\nOrder,Item\n1,tea\n2, \n,\n,jam\n1,\nOrder,Item\n";
    let loaded = load("a.csv", text, &no_options()).unwrap();
    assert_eq!(names(&loaded.dataset), [["tea"]]);
    assert_eq!(loaded.dataset.catalog().len(), 1);
    assert_eq!(
        loaded.reading.to_string(),
        "comma-separated, long layout: id Order, item Item\nleft out 1 row of titles, \
         1 row repeating the header, 1 row with no id, 2 rows with no item"
    );
}

#[test]
fn a_row_with_other_cells_than_the_header_is_an_error() {
    for (text, mention) in [
        ("tid,item\n1,\"a\nb\"\n\n2,tea,green\n", "line 5: expected 2 cells but found 3"),
        ("tid,item\n1\n2,tea\n", "line 2: expected 2 cells but found 1"),
        ("tid,item\n1,tea,5\n2,tea,6\n3,jam,7\n", "line 2: expected 2 cells but found 3"),
    ] {
        for options in [no_options(), as_long("tid", "item"), as_long("1", "2")] {
            assert_refused(load("a.csv", text, &options), Blame::Input, mention);
        }
    }
}

#[test]
fn an_item_is_shown_by_its_commonest_label() {
    let text = "tid,item,name\n1,A,wet\n1,B,tea\n1,C,\n1,D,z\n1,E,tea (A)\n\
                2,A,tea\n2,D,y\n3,A,\n4,A,\n5,A,\n6,A,tea\n";
    let options = ReadOptions { label: Some("name".into()), ..no_options() };
    let dataset = load("a.csv", text, &options).unwrap().dataset;
    assert_eq!(names(&dataset)[0], ["tea (A) (A)", "tea (B)", "C", "y", "tea (A) (E)"]);
    let catalog = dataset.catalog();
    assert_eq!(catalog.find("D").map(|item| catalog.name(item)), Some("y"));
}

#[test]
fn an_id_is_one_transaction_across_files() {
    let (_folder, paths) = save(&[("a.csv", b"tid,item\n1,a\n"), ("b.csv", b"item;tid\nb;1\nc;2")]);
    assert_eq!(shown(read(&paths, &no_options())), "a+b / c");
}

#[test]
fn unused_columns_of_names_and_quantities_are_pointed_out() {
    let text = "Invoice,StockCode,Description,Qty\n1,7,tea,2\n2,7,tea,-1\n1,8,jam,1\n";
    let reading = |options| load("a.csv", text, &options).unwrap().reading.to_string();
    let hints = "--label Description would show names; --quantity Qty would leave out returns";
    assert!(reading(no_options()).ends_with(hints));
    let used = ReadOptions { label: Some("3".into()), ignore: vec!["Qty".into()], ..no_options() };
    assert!(!reading(used).contains("Unused"));
}
