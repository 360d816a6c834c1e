//! The binary as users run it, on small files.

mod browser;
mod convert;
mod failures;
mod generate;
mod help;
mod inspect;
mod memory;
mod numbers;
mod recommend;
mod report;
mod results;

use std::fs;
use std::process::{Command, Stdio};

use tempfile::TempDir;

/// Milk, coke, pepsi, beer and juice.
const DRINKS: &str = "m,c,b\nm,p,j\nm,b\nc,j\nm,p,b\nm,c,b,j\nc,b,j\nb,c\n";
/// Bread, cider and panettone: two baskets at each time from 1 to 8.
const CHRISTMAS: &str = "bc b b b b b b b b b b bcp cp bcp bp bc";

/// A folder with `drinks.csv`, `christmas.csv` and `long.dat`, which is one basket of 60 items.
struct Folder(TempDir);

/// What a run left behind.
#[derive(Debug)]
struct Outcome {
    status: Option<i32>,
    stdout: String,
    stderr: String,
}

impl Folder {
    fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        folder.write("drinks.csv", DRINKS);
        let sales = CHRISTMAS.split(' ').enumerate().flat_map(|(id, basket)| {
            basket.chars().map(move |item| format!("{id},{item},{}\n", id / 2 + 1))
        });
        folder.write("christmas.csv", &format!("sale,product,day\n{}", String::from_iter(sales)));
        folder.write("long.dat", &String::from_iter((1..=60).map(|item| format!("{item} "))));
        folder
    }

    fn write(&self, name: &str, text: &str) {
        fs::write(self.0.path().join(name), text).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_basketry"));
        command.current_dir(&self.0).args(arguments.split_whitespace());
        command.stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    fn run(&self, arguments: &str) -> Outcome {
        let output = self.command(arguments).output().unwrap();
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|text| String::from_utf8(text).unwrap());
        Outcome { status: output.status.code(), stdout, stderr }
    }

    /// The standard output of a run that must succeed.
    fn stdout(&self, arguments: &str) -> String {
        let outcome = self.run(arguments);
        assert_eq!(outcome.status, Some(0), "{arguments}: {}", outcome.stderr);
        outcome.stdout
    }
}
