//! What the binary says about itself: its help, and its completions.

use crate::Folder;

const COMMANDS: [&str; 8] =
    ["itemsets", "rules", "indirect", "recommend", "inspect", "convert", "generate", "completions"];

#[test]
fn every_command_has_examples() {
    let folder = Folder::new();
    for command in COMMANDS {
        let help = folder.stdout(&format!("{command} --help"));
        let (_, examples) = help.split_once("Examples:").expect(command);
        assert!(examples.contains(&format!("basketry {command} ")), "{help}");
    }
}

#[test]
fn the_help_of_indirect_has_no_flag_that_it_refuses() {
    let help = Folder::new().stdout("indirect --help");
    for flag in ["--target", "--min-surge", "--granule", "--min-confidence", "--consequent"] {
        assert!(!help.contains(flag), "{flag}");
    }
}

#[test]
fn every_shell_completes_flags_and_values() {
    let folder = Folder::new();
    for shell in ["bash", "zsh", "fish"] {
        let script = folder.stdout(&format!("completions {shell}"));
        for word in ["min-support", "one-hot", "generators", "week-of-year", "apriori-tid", "bkr"] {
            assert!(script.contains(word), "{shell} lacks {word}");
        }
    }
}

#[test]
fn every_value_that_is_offered_is_known() {
    let folder = Folder::new();
    let script = folder.stdout("completions bash");
    let lines = Vec::from_iter(script.lines().map(str::trim));
    let (mut command, mut offered) = ("", 0);
    for pair in lines.windows(2) {
        let Some(case) = pair[0].strip_suffix(')') else { continue };
        if case.starts_with("basketry__") {
            command = case.rsplit("__").next().unwrap();
        }
        let words = pair[1].strip_prefix("COMPREPLY=($(compgen -W \"");
        let Some(words) = words.filter(|_| case.starts_with("--")) else { continue };
        assert!(COMMANDS.contains(&command), "{command}");
        for word in words.split('"').next().unwrap().split(' ') {
            let said = folder.run(&format!("{command} missing.csv {case} {word}")).stderr;
            let is_unknown = said.contains("invalid value") || said.contains("no such measure");
            assert!(!is_unknown, "{command} {case} {word}: {said}");
            offered += 1;
        }
    }
    assert!(offered > 100, "{offered}");
}
