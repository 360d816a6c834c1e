//! Opens a report in headless Chromium, and acts on it as a reader would.

use std::io::Write;
use std::process::Command;
use std::{env, fs, io};

use serde_json::Value;

use crate::Folder;

/// Shows the report, unchanged, in a frame, and leaves what `steps` returns in the page.
const DRIVER: &str = include_str!("browser.html");
const NAMES: [&str; 3] = ["chromium", "chromium-browser", "google-chrome"];

impl Folder {
    /// Writes a report with `arguments`, and runs `steps`, the body of a JavaScript function.
    /// Anything on the browser's console is a failure. `None` means that there is no browser.
    pub(crate) fn browse(&self, arguments: &str, steps: &str) -> Option<Value> {
        self.stdout(&format!("{arguments} -o report.html"));
        let Some(browser) = NAMES.iter().find_map(|name| which::which(name).ok()) else {
            assert!(env::var_os("BASKETRY_REQUIRE_BROWSER").is_none(), "no Chromium on PATH");
            // Unlike `eprintln!`, this is shown for a test that passes.
            io::stderr().write_all(b"skipped a test of the report: no Chromium on PATH\n").unwrap();
            return None;
        };
        self.write("driver.html", &DRIVER.replace("/* steps */", steps));
        let output = Command::new(browser)
            .args(["--headless", "--disable-gpu", "--no-first-run", "--disable-sync"])
            .args(["--disable-background-networking", "--disable-component-update"])
            .args(["--allow-file-access-from-files", "--enable-logging=stderr", "--dump-dom"])
            .args(self.is_owned_by_root().then_some("--no-sandbox"))
            .arg(format!("--user-data-dir={}", self.0.path().join("profile").display()))
            .arg(self.0.path().join("driver.html"))
            .output()
            .unwrap();
        let [page, log] = [&output.stdout, &output.stderr].map(|it| String::from_utf8_lossy(it));
        let console = Vec::from_iter(log.lines().filter(|line| line.contains(":CONSOLE")));
        assert!(console.is_empty(), "{console:#?}");
        let answer = page.split(['⟦', '⟧']).nth(1).unwrap_or_else(|| panic!("no answer: {log}"));
        Some(serde_json::from_str(answer).unwrap())
    }

    /// Chromium refuses to start as root with its sandbox on.
    fn is_owned_by_root(&self) -> bool {
        cfg_select! {
            unix => { std::os::unix::fs::MetadataExt::uid(&fs::metadata(&self.0).unwrap()) == 0 }
            _ => { false }
        }
    }
}
