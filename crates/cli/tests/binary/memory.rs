//! `--memory`: the same results from disk, and nothing left there.

use std::fs;

use crate::Folder;

/// A folder with `baskets.dat`, `sales.csv`, its rows in another order as `mixed.csv`, its
/// snapshot `sales.bkt`, and the empty folder `temp`.
fn folder() -> Folder {
    let folder = Folder::new();
    folder.stdout("generate T5.I2.D20K -o baskets.dat");
    folder.stdout("generate T5.I2.D20K --seasons 5 -o sales.csv");
    folder.stdout("convert sales.csv -o sales.bkt");
    let sales = folder.read("sales.csv");
    let mut rows = Vec::from_iter(sales.lines().enumerate());
    rows.sort_by_key(|(number, _)| number * 7919 % 10_007);
    folder.write("mixed.csv", &String::from_iter(rows.iter().map(|(_, row)| format!("{row}\n"))));
    fs::create_dir(folder.0.path().join("temp")).unwrap();
    folder
}

fn is_clean(folder: &Folder) -> bool {
    folder.0.path().join("temp").read_dir().unwrap().next().is_none()
}

#[test]
fn results_from_disk_are_those_from_memory() {
    let folder = folder();
    let periods = "--when periods --min-support 1%";
    for (file, settings) in [
        ("baskets.dat", "--min-count 20"),
        ("mixed.csv", "--min-count 20"),
        ("sales.csv", periods),
        ("mixed.csv", periods),
        ("sales.bkt", periods),
    ] {
        for kind in ["itemsets", "rules"] {
            let query = format!("{kind} {file} {settings}");
            let held = folder.run(&query);
            assert!(held.stdout.lines().count() > 5 && !held.stderr.contains("Disk:"), "{held:?}");
            let mut command = folder.command(&format!("{query} --memory 1m"));
            let spilled = command.env("TMPDIR", "temp").output().unwrap();
            let summary = String::from_utf8(spilled.stderr).unwrap();
            assert!(summary.contains("Disk: ") && summary.contains("1 MB"), "{query}: {summary}");
            assert!(spilled.stdout == held.stdout.as_bytes(), "{query}");
            assert!(is_clean(&folder));
        }
    }
}

#[test]
fn a_size_needs_a_unit() {
    let outcome = Folder::new().run("rules drinks.csv --memory 512");
    assert!(outcome.status == Some(2) && outcome.stderr.contains("512M"), "{outcome:?}");
}

#[test]
#[cfg(unix)]
fn a_disk_that_is_missing_or_full_is_named_and_the_output_stays() {
    let folder = folder();
    folder.write("out.csv", "old");
    // Past its limit on the size of files, a write fails as it does on a full disk.
    for (setting, cause) in [
        ("export TMPDIR=nowhere", "cannot make a temporary file in nowhere"),
        ("export TMPDIR=temp; trap '' XFSZ; ulimit -f 64", "cannot write a temporary file in temp"),
    ] {
        for file in ["mixed.csv", "sales.bkt"] {
            let script = format!(
                "{setting}; exec \"$0\" rules {file} --min-count 20 --memory 1M -o out.csv"
            );
            let mut shell = std::process::Command::new("sh");
            shell.current_dir(&folder.0).args(["-c", &script, env!("CARGO_BIN_EXE_basketry")]);
            let output = shell.output().unwrap();
            let message = String::from_utf8(output.stderr).unwrap();
            assert!(message.contains(cause) && message.contains("TMPDIR"), "{message}");
            assert_eq!((output.status.code(), &*folder.read("out.csv")), (Some(1), "old"));
            assert!(is_clean(&folder));
        }
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_run_that_is_killed_while_it_spills_leaves_nothing() {
    use std::io::Write;

    let folder = folder();
    let temp = folder.0.path().join("temp").canonicalize().unwrap();
    let mut command = folder.command("itemsets - --memory 1M --threads 1");
    let mut run = command.env("TMPDIR", &temp).stdin(std::process::Stdio::piped()).spawn().unwrap();
    // A pipe holds little, so most of this has been read once it has all been written.
    let baskets = folder.read("baskets.dat").repeat(4);
    run.stdin.as_mut().unwrap().write_all(baskets.as_bytes()).unwrap();
    let open_files = fs::read_dir(format!("/proc/{}/fd", run.id())).unwrap();
    let mut paths = open_files.filter_map(|file| file.ok()?.path().read_link().ok());
    let is_spilling = paths.any(|path| path.starts_with(&temp));
    run.kill().unwrap();
    run.wait().unwrap();
    assert!(is_spilling && is_clean(&folder));
}
