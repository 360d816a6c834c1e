//! The files that make up a data set.

use std::io;
use std::path::{Path, PathBuf};

use super::error::{Problem, ReadError};

/// What systems leave in a folder without hiding it by name.
const LITTER: [&str; 2] = ["thumbs.db", "desktop.ini"];

/// The files that [`read`](super::read) opens for `paths`, in order.
///
/// A folder stands for the files in it and in the folders below it, sorted by name. Hidden files
/// and the lock files of office programs are skipped, and a folder with nothing else is an error.
pub fn input_files(paths: &[PathBuf]) -> Result<Vec<PathBuf>, ReadError> {
    let mut files = Vec::new();
    for path in paths {
        if path == "-" || !path.is_dir() {
            files.push(path.clone());
            continue;
        }
        let found = files_in(path).map_err(|why| Problem::Io(why).in_file(&name_of(path)))?;
        if found.is_empty() {
            return Err(Problem::EmptyFolder.in_file(&name_of(path)));
        }
        files.extend(found);
    }
    Ok(files)
}

/// What messages call the file at `path`.
pub(super) fn name_of(path: &Path) -> String {
    if path == "-" { "standard input".to_owned() } else { path.display().to_string() }
}

fn files_in(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let is_wanted = |entry: &walkdir::DirEntry| {
        let name = entry.file_name().to_string_lossy().to_lowercase();
        let is_skipped =
            name.starts_with('.') || name.starts_with("~$") || LITTER.contains(&&*name);
        entry.depth() == 0 || !is_skipped
    };
    let walk = walkdir::WalkDir::new(folder).follow_links(true).sort_by_file_name();
    let mut files = Vec::new();
    for entry in walk.into_iter().filter_entry(is_wanted) {
        let entry = entry?;
        if entry.file_type().is_file() {
            files.push(entry.into_path());
        }
    }
    Ok(files)
}
