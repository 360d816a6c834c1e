//! Fuzzy terms and weights, from flags and files to results.

use crate::Folder;

const TABLE: &str = "xy.csv --layout table --numeric x --numeric y";

fn folder() -> Folder {
    let folder = Folder::new();
    folder.write("xy.csv", "x,y,kind\n0,10,p\n2.5,20,p\n5,30,q\n10,30,q\n");
    folder.write("ab.csv", "a,b\na,b\nb\nb\nc\n");
    folder.write("light.csv", "name,weight\na,0.1\n");
    folder
}

#[test]
fn terms_are_mined_and_explained_once() {
    let folder = folder();
    let arguments = format!("itemsets {TABLE} --partition uniform --min-support 0.25");
    let csv = folder.run(&arguments);
    assert!(csv.stdout.contains("\n{x=low},1.5,0.375\n"), "{csv:?}");
    assert!(csv.stdout.contains("\n\"{x=medium, y=high}\",1,0.25\n"), "{csv:?}");
    assert!(csv.stderr.contains("3 uniform terms for 2 attributes, t-norm product"), "{csv:?}");
    let x = "x: low ≤ 0 (partly to 5); medium = 5 (partly 0 to 10); high ≥ 10 (partly from 5)";
    assert!(csv.stderr.contains(x), "{csv:?}");
    assert_eq!(folder.stdout(&format!("{arguments} --algorithm apriori")), csv.stdout);
    assert!(folder.stdout(&format!("{arguments} --format fimi")).contains("x=low (1.5)\n"));

    let table = folder.run(&format!("{arguments} --exclude kind --rows 1"));
    assert!(table.stdout.ends_with("rows\n\ny: high ≥ 30 (partly from 20)\n"), "{table:?}");
    assert!(table.stderr.contains("without \"kind\"\n") && !table.stderr.contains("partly"));
}

#[test]
fn large_orders_have_their_own_periods() {
    let folder = Folder::new();
    let sale = |day| format!("{day},ice,{},{day}\n", if (4..=6).contains(&day) { 9 } else { 1 });
    let sales = String::from_iter((1..=10).map(sale));
    folder.write("ice.csv", &format!("sale,product,units,day\n{sales}"));
    let found = folder.stdout(
        "itemsets ice.csv --id sale --item product --quantity units --fuzzy --time day --terms 2 \
         --partition uniform --when periods --min-support 0.9 --min-count 3 --exclude ice=low",
    );
    let rows: Vec<_> = found.lines().skip(1).collect();
    assert!(matches!(rows[..], [row] if row.starts_with("{ice=high},3,1.0,4,6,3,0.3,")), "{found}");
}

#[test]
fn an_itemset_can_outweigh_its_part() {
    let found = folder().stdout(
        "itemsets ab.csv --layout baskets --weights light.csv --min-support 0.42 --min-count 1",
    );
    let rows: Vec<_> = found.lines().collect();
    assert_eq!(rows[..2], ["items,count,support,weighted_support", "{b},4,0.8,0.8"]);
    assert!(matches!(rows[2..], [row] if row.starts_with("\"{a, b}\",2,0.4,0.44")), "{found}");
}

#[test]
fn settings_without_a_meaning_are_refused() {
    let folder = folder();
    folder.write("term.csv", "x=low,2\n");
    folder.write("twice.csv", "x,2\nX,3\n");
    folder.write("typo.csv", "knid,2\n");
    folder.write("kind.csv", "kind,big,0,1,2,3\n");
    folder.write("xx.csv", "xx,big,0,1,2,3\n");
    folder.write("both.csv", "x,big,0,1,2,3\nY,big,0,10,20,30\n");
    for (flags, mentions) in [
        ("--terms 1", "2 to 1000"),
        ("--partition even", "neither quantile nor uniform"),
        ("--t-norm max", "neither product nor min"),
        ("--algorithm dic", "with fuzzy terms, use one of auto, apriori"),
        ("--weights term.csv", "name \"x\""),
        ("--weights twice.csv", "already has a weight"),
        ("--weights typo.csv", "Did you mean \"kind\""),
        ("--weights typo.csv --when periods", "--when periods"),
        ("--weights typo.csv --algorithm apriori-tid", "with --weights"),
        ("--weights typo.csv -o typo.csv", "would replace the input"),
        ("--memberships kind.csv", "--numeric \"kind\""),
        ("--memberships xx.csv", "Did you mean \"x\""),
        ("--memberships both.csv --terms 5", "--terms has nothing to act on"),
        ("--exclude x=lwo", "Did you mean \"x=low\""),
        ("--sort weighted_support", "needs --weights"),
    ] {
        folder.assert_fails(&format!("rules {TABLE} {flags}"), 2, mentions);
    }
    for flag in ["--terms 3", "--partition uniform", "--dominant-term", "--t-norm min"] {
        folder.assert_fails(&format!("rules drinks.csv {flag}"), 2, "needs numbers");
    }
}
