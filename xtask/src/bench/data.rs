//! Finding the benchmark files, and unzipping them so that every program reads the same bytes.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use flate2::read::MultiGzDecoder;
use walkdir::WalkDir;

/// The file called `name` anywhere under `folder` or, if there is only `name.gz`, a plain copy of
/// that in `cache`.
pub(super) fn find_plain(folder: &Path, name: &str, cache: &Path) -> Result<Option<PathBuf>> {
    let find = |name: &str| {
        let entries = WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter();
        entries.flatten().find(|entry| entry.file_name() == name).map(|entry| entry.into_path())
    };
    if let Some(plain) = find(name) {
        return Ok(Some(plain));
    }
    let Some(zipped) = find(&format!("{name}.gz")) else { return Ok(None) };
    let plain = cache.join(name);
    unzip(&zipped, cache, &plain).with_context(|| format!("cannot unzip {}", zipped.display()))?;
    Ok(Some(plain))
}

/// A copy bears the time of its source, which tells whether it is still current.
fn unzip(zipped: &Path, cache: &Path, plain: &Path) -> io::Result<()> {
    let modified = |path| fs::metadata(path)?.modified();
    let stamp = modified(zipped)?;
    if modified(plain).ok() != Some(stamp) {
        fs::create_dir_all(cache)?;
        let mut copy = tempfile::NamedTempFile::new_in(cache)?;
        io::copy(&mut MultiGzDecoder::new(File::open(zipped)?), &mut copy)?;
        copy.persist(plain)?.set_modified(stamp)?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use flate2::{Compression, write::GzEncoder};

    use super::*;

    #[test]
    fn a_zipped_file_is_found_at_any_depth() -> Result<()> {
        let (folder, cache) = (tempfile::tempdir()?, tempfile::tempdir()?);
        fs::create_dir(folder.path().join("deep"))?;
        let file = File::create(folder.path().join("deep/a.dat.gz"))?;
        GzEncoder::new(file, Compression::fast()).write_all(b"1 2\n")?;
        let plain = find_plain(folder.path(), "a.dat", cache.path())?.context("not found")?;
        assert_eq!(fs::read_to_string(plain)?, "1 2\n");
        assert_eq!(find_plain(folder.path(), "b.dat", cache.path())?, None);
        Ok(())
    }
}
