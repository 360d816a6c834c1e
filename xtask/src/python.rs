//! `cargo xtask python`: the Python package's checks, in a virtual environment under `target/`.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::fs;
#[cfg(not(unix))]
use std::fs::hard_link as link;
#[cfg(unix)]
use std::os::unix::fs::symlink as link;
use std::path::PathBuf;

use anyhow::{Context, Result};

use crate::{cargo, execute, target_dir, workspace_root};

const SOURCE: &str = "crates/python/python";

pub(crate) fn run() -> Result<()> {
    let environment = Environment::prepare()?;
    environment.lint()?;
    environment.test()
}

/// A virtual environment with the `dev` group of `pyproject.toml`.
pub(crate) struct Environment {
    python: PathBuf,
}

impl Environment {
    /// Reuses the last one, unless `pyproject.toml` has changed or its interpreter is gone.
    pub(crate) fn prepare() -> Result<Self> {
        let folder = target_dir().join("venv");
        let python = folder.join(if cfg!(windows) { "Scripts/python.exe" } else { "bin/python" });
        let environment = Self { python };
        let wanted = fs::read(workspace_root().join("pyproject.toml"))?;
        let stamp = folder.join("made-from.toml");
        if !environment.python.exists() || fs::read(&stamp).ok().as_ref() != Some(&wanted) {
            fs::create_dir_all(&folder)?;
            execute("python3", ["-m", "venv", "--clear", &folder.to_string_lossy()], &[])?;
            // The first pip that knows dependency groups.
            environment.run("pip install --quiet pip>=25.1")?;
            environment.run("pip install --quiet --no-compile --group dev")?;
            fs::write(stamp, wanted)?;
        }
        Ok(environment)
    }

    pub(crate) fn lint(&self) -> Result<()> {
        ["ruff format --check", "ruff check", "mypy"].into_iter().try_for_each(|it| self.run(it))
    }

    /// Builds the extension, links it into the package's source, and runs the tests on that.
    pub(crate) fn test(&self) -> Result<()> {
        // These targets have the features of `cargo test --workspace`, so its libraries are reused.
        cargo("build --workspace --lib --tests --locked", &[])?;
        let built = target_dir().join(format!("debug/{DLL_PREFIX}_native{DLL_SUFFIX}"));
        let name = if cfg!(windows) { "_native.pyd" } else { "_native.abi3.so" };
        let module = workspace_root().join(SOURCE).join("basketry").join(name);
        if module.symlink_metadata().is_ok() {
            fs::remove_file(&module)?;
        }
        link(built, &module).with_context(|| format!("cannot make {}", module.display()))?;
        // It lists what was skipped, such as the tests on Spark where there is no Java.
        self.run("pytest --quiet -rfEs")
    }

    /// Runs a module, with blank-separated arguments.
    fn run(&self, command: &str) -> Result<()> {
        let source = workspace_root().join(SOURCE);
        let arguments = ["-m"].into_iter().chain(command.split(' '));
        execute(&self.python, arguments, &[("PYTHONPATH", &source.to_string_lossy())])
    }
}
