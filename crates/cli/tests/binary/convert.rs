//! `basketry convert`, snapshots, and the safety of files that are written.

use std::fs;

use crate::Folder;

/// Names that each format has to quote, escape or guard.
const AWKWARD: &str = r#"order,item,date
1,=1+1,2024-01-13 09:30:05
1,"salt, coarse",2024-01-13 09:30:05
1,"12"" pizza",2024-01-13 09:30:05
2,=1+1,2024-01-14 00:00:00
2,it's {50%} a\b,2024-01-14 00:00:00
3,@home;|,2024-01-20 10:00:00
3,007,2024-01-20 10:00:00
3,time,2024-01-20 10:00:00
3,=1+1,2024-01-20 10:00:00
"#;

impl Folder {
    /// Converts `input` and checks that, read back as the summary says, it answers `query` alike.
    fn assert_round_trip(&self, input: &str, output: &str, query: &str) {
        let summary = self.run(&format!("convert {input} -o {output}"));
        assert_eq!(summary.status, Some(0), "{output}: {}", summary.stderr);
        let flags = summary.stderr.split_once("Read it back with:").unwrap_or_default().1;
        let file = output.split(' ').next().unwrap();
        let mine =
            |source: &str| self.stdout(&format!("itemsets {source} --min-support 1% {query}"));
        assert_eq!(mine(&format!("{file} {flags}")), mine(input), "{output}");
        assert!(mine(input).lines().count() > 2);
    }
}

#[test]
fn names_and_times_come_back_from_every_target() {
    let folder = Folder::new();
    folder.write("in.csv", AWKWARD);
    let when = "--when lifespan --min-count 1 --min-span 1";
    for output in ["a.bkt", "a.arff", "a.csv", "a.csv --to one-hot"] {
        folder.assert_round_trip("in.csv", output, &format!("{when} --granule minute"));
        folder.assert_round_trip("christmas.csv --id sale --time day", output, when);
    }
    folder.assert_round_trip("christmas.csv --id sale --time day", "a.dat", when);
    for output in ["a.dat", "a.csv --to baskets"] {
        folder.assert_round_trip("in.csv", output, "");
    }
}

#[test]
fn tables_quantities_and_labels_come_back() {
    let folder = Folder::new();
    let rows = (0..12)
        .map(|row| format!("{},{},{},-{row}.5\n", row * 7 % 12, row % 3, ["a b", "?"][row % 2]));
    folder.write("in.csv", &format!("zip,cups,sky,heat\n{}", String::from_iter(rows)));
    for output in ["a.bkt", "a.arff", "a.csv"] {
        folder.assert_round_trip("in.csv --categorical zip --numeric cups", output, "");
    }
    folder.write("in.csv", "order,item,name,n\n1,T,tea,2\n1,J,jam,1.5\n2,T,tea,5\n3,K,jam,1\n");
    for output in ["a.bkt", "a.csv"] {
        folder.assert_round_trip("in.csv --item item --quantity n --fuzzy", output, "");
        folder.assert_round_trip("in.csv --item item --label name", output, "--exclude K");
    }
}

#[test]
fn no_cell_is_a_formula_and_numbers_stay_plain_fimi() {
    let folder = Folder::new();
    folder.write("in.csv", "order,item\n1,=A1\n1,+1\n2,-1\n2,@x\n");
    let cells = folder.stdout("convert in.csv --to baskets -o -");
    assert_eq!(cells, "\" =A1\",\" +1\"\n\" -1\",\" @x\"\n");
    folder.write("in.dat", "10 9\n2\n");
    assert_eq!(folder.stdout("convert in.dat --to fimi -o -"), "9 10\n2\n");
}

#[test]
fn what_a_target_cannot_hold_is_refused_or_named() {
    let folder = Folder::new();
    folder.write("in.csv", "x,y\n1,a\n2,b\n?,?\n");
    folder.assert_fails("convert in.csv --numeric x -o a.dat", 2, "no place for numbers");
    folder.assert_fails("convert drinks.csv --to table -o a.csv", 2, "--to one-hot");
    folder.assert_fails("convert drinks.csv --to long -o a.bkt", 2, "does not suit");
    folder.assert_fails("convert drinks.csv -o a.csv.gz", 2, "convert writes");
    let summary = folder.run("convert in.csv --layout table -o a.dat").stderr;
    assert!(summary.contains("Left out: 1 empty transaction"), "{summary}");
}

#[test]
fn a_snapshot_stands_alone_and_whole() {
    let folder = Folder::new();
    folder.stdout("convert drinks.csv -o a.bkt");
    folder.assert_fails("rules a.bkt --item 2", 2, "--item has no meaning for a snapshot");
    folder.assert_fails("rules drinks.csv a.bkt", 2, "give it alone");
    let path = folder.0.path().join("a.bkt");
    let piped = folder.command("rules -").stdin(fs::File::open(&path).unwrap()).output().unwrap();
    assert_eq!(piped.stdout, folder.stdout("rules drinks.csv").as_bytes());
    fs::write(&path, &fs::read(&path).unwrap()[..60]).unwrap();
    folder.assert_fails("rules a.bkt", 1, "a.bkt: the file is truncated");
}

#[cfg(unix)]
#[test]
fn an_input_is_kept_under_any_name() {
    let folder = Folder::new();
    let path = |name| folder.0.path().join(name);
    std::os::unix::fs::symlink("drinks.csv", path("soft.csv")).unwrap();
    fs::hard_link(path("drinks.csv"), path("hard.csv")).unwrap();
    for arguments in ["drinks.csv -o soft.csv", "drinks.csv -o hard.csv", ". -o drinks.csv"] {
        folder.assert_fails(&format!("convert {arguments}"), 2, "would replace the input");
    }
    let redirected = fs::File::open(path("drinks.csv")).unwrap();
    let output = folder.command("rules - -o drinks.csv").stdin(redirected).output().unwrap();
    assert_eq!(output.status.code(), Some(2));
}

#[cfg(unix)]
#[test]
fn a_kill_while_writing_leaves_the_folder_as_it_was() {
    use std::io::{BufRead, BufReader};

    let folder = Folder::new();
    folder.write("out.fimi", "precious");
    let files = || fs::read_dir(&folder.0).unwrap().count();
    let before = files();
    let endless = "itemsets long.dat --min-count 1 --max-results none -o out.fimi";
    let mut child = folder.command(endless).spawn().unwrap();
    BufReader::new(child.stderr.take().unwrap()).read_line(&mut String::new()).unwrap();
    std::thread::sleep(std::time::Duration::from_millis(30));
    child.kill().unwrap();
    assert_eq!(child.wait().unwrap().code(), None);
    assert_eq!((&folder.read("out.fimi")[..], files()), ("precious", before));
}
