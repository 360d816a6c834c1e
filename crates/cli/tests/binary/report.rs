//! The HTML report: its data, and what a browser makes of it.

use serde_json::{Value, json};

use crate::Folder;

const CHRISTMAS: &str = "christmas.csv --id sale --item product --time day --when periods";

/// Checks what `steps` return, where there is a browser.
#[track_caller]
fn check(folder: &Folder, arguments: &str, steps: &str, expected: Value) {
    folder.browse(arguments, steps).iter().for_each(|answer| assert_eq!(*answer, expected));
}

fn embedded_data(page: &str) -> Value {
    let (_, rest) = page.split_once(r#"type="application/json">"#).unwrap();
    serde_json::from_str(rest.split_once("</script>").unwrap().0).unwrap()
}

#[test]
fn rows_can_be_searched_sorted_and_paged() {
    let steps = r##"
        const seen = [texts("output"), column(1).length];
        click("#next");
        seen.push(column(1).length);
        search("J");
        seen.push(column(1));
        click("th:first-child button");
        seen.push(column(1));
        search("support >= 62.5%");
        seen.push(column(3));
        search("tea");
        return [...seen, texts("#table .note"), all("section:not([hidden])").length];"##;
    let expected = json!([
        ["12 itemsets"],
        10,
        2,
        ["j", "cj", "bcj", "bj", "jm"],
        ["bcj", "bj", "cj", "j", "jm"],
        ["75.0%", "62.5%", "62.5%"],
        ["No itemset matches."],
        1
    ]);
    let arguments = "itemsets drinks.csv --min-count 2 --exclude p";
    check(&Folder::new(), arguments, steps, expected);
}

#[test]
fn a_rule_chosen_in_one_view_is_chosen_in_all() {
    let steps = r#"
        return ["tbody tr", ".dot", ".lane", ".edge"].map((mark) => {
          const { row } = all(`${mark}:not(.chosen)`).at(-1).dataset;
          click(`${mark}[data-row="${row}"]`);
          const chosen = all("[data-row].chosen").filter((it) => it.dataset.row === row);
          return new Set(chosen.map((it) => it.closest("section"))).size;
        });"#;
    let arguments = format!("rules {CHRISTMAS} --min-support 50% --min-count 2");
    check(&Folder::new(), &arguments, steps, json!([4, 4, 4, 4]));
}

#[test]
fn support_is_plotted_over_time() {
    let steps = r##"return [texts("#chosen h2"), all(".period").length, all(".bin").slice(5).map(hover)];"##;
    let bins =
        ["6\n50.0%: 1", "7\n100.0%: 2", "8\n50.0%: 1"].map(|it| format!("{it} of 2 transactions"));
    let arguments = format!("itemsets {CHRISTMAS} --min-support 50% --min-count 4 --max-length 1");
    check(&Folder::new(), &arguments, steps, json!([["p"], 1, bins]));
}

#[test]
fn a_period_that_wraps_is_two_bars() {
    let folder = Folder::new();
    // From a Monday to a Sunday.
    let week = ["jam", "tea", "tea", "tea", "tea", "jam", "jam"];
    let sales = (1..).zip(week).map(|(day, item)| format!("{day},{item},2024-01-0{day}\n"));
    folder.write("week.csv", &format!("order,item,date\n{}", String::from_iter(sales)));
    let steps = r#"
        search("jam");
        return [column(4), column(5), all(".lane .mark").length, all(".period").length];"#;
    let arguments = "itemsets week.csv --when day-of-week --min-count 3 --min-support 90%";
    check(&folder, arguments, steps, json!([["Sat"], ["Mon"], 2, 2]));
}

#[test]
fn names_stay_text() {
    let names = [
        "</script><script>console.log(1)</script>",
        "<!--<script>{data}",
        "<img src=x onerror=console.log(2)>",
        "a\u{202e}b",
    ];
    let folder = Folder::new();
    let sales = (0..4).flat_map(|id| names.map(|name| format!("{id},{name},{id}\n")));
    folder.write("&amp;.csv", &format!("id,item,day\n{}", String::from_iter(sales)));
    let steps = r#"
        const tips = all(".node").map(hover).sort();
        all("[data-row]").forEach(hover);
        return [tips, [...new Set(texts("td .tag"))].sort(), all("img, script").length, texts("h1")];"#;
    let shown = names.map(|name| name.replace('\u{202e}', r"\u{202e}"));
    let shown = [&shown[1], &shown[0], &shown[2], &shown[3]];
    let arguments = "rules &amp;.csv --id id --item item --time day --when lifespan --min-count 1 --min-support 1";
    check(&folder, arguments, steps, json!([shown, shown, 2, ["&amp;.csv"]]));
}

#[test]
fn a_page_says_when_it_holds_only_the_best() {
    let steps =
        r##"return [texts("#cut")[0].split(". ")[0], texts("output"), all("tbody tr").length];"##;
    let cut = "Of 523,685 itemsets, this report holds the 100,000 with the greatest count";
    let arguments = "itemsets long.dat --min-count 1 --max-length 4";
    check(&Folder::new(), arguments, steps, json!([cut, ["100,000 itemsets"], 10]));
}

#[test]
fn indirect_associations_and_empty_results_have_pages() {
    let folder = Folder::new();
    folder.write("tea.csv", &"tea,sugar\ncoffee,sugar\n".repeat(4));
    let steps = r#"return [texts("td"), all(".edge").length, all(".apart").length];"#;
    let expected = json!([["coffeetea", "sugar", "0.0%", "0.71, 0.71"], 3, 1]);
    check(&folder, "indirect tea.csv --layout baskets --min-count 2", steps, expected);
    let (steps, expected) =
        (r##"return texts("#table .note");"##, ["No rule reaches the thresholds."]);
    check(&folder, "rules drinks.csv --min-count 8", steps, json!(expected));
}

/// More records than are counted at once, with numbers that are sometimes missing.
fn write_records(folder: &Folder) {
    let record = |row: u32| {
        let size = if row.is_multiple_of(5) { "?".to_owned() } else { (row % 23).to_string() };
        format!("{},{size},{},{}\n", row / 20, row % 17, ["red", "blue"][row as usize % 2])
    };
    folder.write(
        "records.csv",
        &format!("day,size,age,colour\n{}", String::from_iter((0..9000).map(record))),
    );
}

#[test]
fn terms_are_drawn() {
    let folder = Folder::new();
    write_records(&folder);
    let steps = r#"search("size=high"); return [texts("figcaption"), all(".shape").length, all(".shape.chosen").length];"#;
    let arguments = "itemsets records.csv --layout table --ignore day --min-support 10%";
    check(&folder, arguments, steps, json!([["size", "age"], 6, 1]));
}

#[test]
fn histories_add_up_to_the_overall_counts_and_threads_change_no_byte() {
    let folder = Folder::new();
    write_records(&folder);
    for t_norm in ["product", "min"] {
        let arguments = format!(
            "itemsets records.csv --layout table --time day --when lifespan --min-support 1% --t-norm {t_norm} --format html"
        );
        let page = folder.stdout(&format!("{arguments} --threads 1"));
        assert!(page == folder.stdout(&format!("{arguments} --threads 3")));

        let data = embedded_data(&page);
        let list = |value: &Value| value.as_array().unwrap().clone();
        let sum = |values: &Value| list(values).iter().map(|it| it.as_f64().unwrap()).sum::<f64>();
        let histories = &data["histories"];
        assert_eq!((&histories["width"], sum(&histories["totals"])), (&json!(3), 9000.0));
        let columns = list(&data["columns"]);
        let overall = columns.iter().find(|column| column["name"] == "overall_support").unwrap();
        assert!(list(&histories["places"]).len() > 30);
        for (place, support) in list(&histories["places"]).iter().zip(list(&overall["values"])) {
            let count = sum(&histories["counts"][place.as_u64().unwrap() as usize]);
            // Each of 150 bins is rounded to a hundredth.
            assert!((count - support.as_f64().unwrap() * 9000.0).abs() < 0.76, "{count} {support}");
        }
    }
}
