//! Where bytes go: standard output, a device or pipe, or a file that is replaced all at once.

use std::fs::{self, File, Metadata, OpenOptions};
use std::io::{self, BufWriter, IsTerminal, Seek, Write};
use std::path::{Path, PathBuf};

use super::terminal::Harmless;

/// As many symbolic links as Linux follows.
const MAX_LINKS: usize = 40;

/// A buffered destination. A regular file keeps its old contents until [`commit`](Self::commit),
/// and for good if the output is dropped instead.
pub struct Output {
    writer: BufWriter<Box<dyn Write + Send>>,
    replacement: Option<Replacement>,
}

struct Replacement {
    /// It has no name until it is whole, so it vanishes however the process ends.
    draft: File,
    target: PathBuf,
    old: Option<Metadata>,
}

impl Output {
    /// Standard output. On a terminal, control characters other than tabs and line ends are replaced.
    pub fn stdout() -> Self {
        if io::stdout().is_terminal() {
            return Self::direct(Harmless::new(io::stdout()));
        }
        // `Stdout` searches all that it is given for line ends; a copy of its descriptor does not.
        #[cfg(unix)]
        if let Ok(descriptor) = std::os::fd::AsFd::as_fd(&io::stdout()).try_clone_to_owned() {
            return Self::direct(File::from(descriptor));
        }
        Self::direct(io::stdout())
    }

    /// The file at `path`, or the one that a link there leads to. A device or a pipe is written
    /// directly. A replaced file keeps its permissions.
    ///
    /// # Errors
    ///
    /// If the file, or the folder that holds it, cannot be written to.
    pub fn create(path: impl AsRef<Path>) -> io::Result<Self> {
        let path = path.as_ref();
        // Opening changes nothing, and shows whether we may write to what is there.
        let old = match OpenOptions::new().append(true).open(path) {
            Ok(file) => Some((file.metadata()?, file)),
            Err(error) if error.kind() == io::ErrorKind::NotFound => None,
            Err(error) => return Err(error),
        };
        let target = follow_links(std::path::absolute(path)?);
        match old {
            Some((metadata, file)) if !metadata.is_file() || is_descriptor(&target) => {
                Ok(Self::direct(file))
            }
            old => Self::replacing(target, old.map(|(metadata, _)| metadata)),
        }
    }

    /// Writes what is buffered and, for a regular file, puts it in place.
    ///
    /// # Errors
    ///
    /// If the bytes cannot be stored. The old file is then as it was.
    pub fn commit(mut self) -> io::Result<()> {
        self.writer.flush()?;
        self.replacement.map_or(Ok(()), Replacement::put_in_place)
    }

    fn direct(writer: impl Write + Send + 'static) -> Self {
        Self { writer: BufWriter::new(Box::new(writer)), replacement: None }
    }

    fn replacing(target: PathBuf, old: Option<Metadata>) -> io::Result<Self> {
        let draft = tempfile::tempfile_in(folder_of(&target))?;
        let file = draft.try_clone()?;
        Ok(Self { replacement: Some(Replacement { draft, target, old }), ..Self::direct(file) })
    }
}

impl Replacement {
    /// Only a rename replaces a file at once, so the draft has a name for that moment.
    fn put_in_place(self) -> io::Result<()> {
        let mut names = tempfile::Builder::new();
        names.prefix(".basketry-");
        self.old.iter().for_each(|old| inherit(&self.draft, old));
        #[cfg(target_os = "linux")]
        {
            self.draft.sync_all()?;
            if let Ok(linked) = names.make_in(folder_of(&self.target), |it| link(&self.draft, it)) {
                return Ok(linked.persist(&self.target)?);
            }
        }
        self.copy_in_place(&names)
    }

    /// Where a file without a name cannot be given one.
    fn copy_in_place(mut self, names: &tempfile::Builder<'_, '_>) -> io::Result<()> {
        let create = |path: &Path| create_like(path, self.old.as_ref());
        let mut copy = names.make_in(folder_of(&self.target), create)?;
        self.draft.rewind()?;
        io::copy(&mut self.draft, copy.as_file_mut())?;
        copy.as_file().sync_all()?;
        copy.persist(&self.target)?;
        Ok(())
    }
}

#[cfg(target_os = "linux")]
fn link(file: &File, path: &Path) -> io::Result<()> {
    use rustix::fs::{AtFlags, CWD, linkat};
    let descriptor = format!("/proc/self/fd/{}", std::os::fd::AsRawFd::as_raw_fd(file));
    Ok(linkat(CWD, descriptor, CWD, path, AtFlags::SYMLINK_FOLLOW)?)
}

fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush()
    }
}

/// A new file with the permissions of `old`, or the usual ones.
fn create_like(path: &Path, old: Option<&Metadata>) -> io::Result<File> {
    let Some(old) = old else { return File::create_new(path) };
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    let file = options.write(true).create_new(true).open(path)?;
    inherit(&file, old);
    Ok(file)
}

/// Not every user may give a file away, and not every file system has owners or modes.
fn inherit(file: &File, old: &Metadata) {
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        let _ = fchown(file, None, Some(old.gid()));
        let _ = fchown(file, Some(old.uid()), None);
    }
    let _ = file.set_permissions(old.permissions());
}

/// Where a chain of links ends. Unlike `canonicalize`, this needs no file to be there yet.
fn follow_links(mut path: PathBuf) -> PathBuf {
    for _ in 0..MAX_LINKS {
        match fs::read_link(&path) {
            Ok(next) if !is_descriptor(&path) => path = path.with_file_name("").join(next),
            _ => break,
        }
    }
    path
}

/// Whether `path` names an open descriptor, as `/dev/stdout` does. If the shell has pointed it at
/// a file, replacing that file would lose what else is written there.
fn is_descriptor(path: &Path) -> bool {
    let folder = path.parent().and_then(|folder| folder.canonicalize().ok());
    folder.is_some_and(|folder| folder.starts_with("/proc") || folder == Path::new("/dev/fd"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn written(path: &Path, text: &str) -> Output {
        let mut output = Output::create(path).unwrap();
        output.write_all(text.as_bytes()).and_then(|()| output.flush()).unwrap();
        output
    }

    #[test]
    fn a_file_is_replaced_whole_or_not_at_all() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("rules.csv");
        drop(written(&path, "abandoned"));
        assert!(!path.exists());
        written(&path, "the first").commit().unwrap();
        drop(written(&path, "abandoned"));
        assert_eq!(fs::read_to_string(&path).unwrap(), "the first");
        written(&path, "second").commit().unwrap();
        assert_eq!(fs::read_to_string(&path).unwrap(), "second");
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    }

    #[test]
    fn a_draft_has_no_name_and_can_be_copied_into_place() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("rules.csv");
        let output = written(&path, "whole");
        #[cfg(unix)]
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 0);
        output.replacement.unwrap().copy_in_place(&tempfile::Builder::new()).unwrap();
        assert_eq!(fs::read_to_string(&path).unwrap(), "whole");
    }

    #[test]
    fn a_folder_or_a_path_in_a_missing_one_is_refused_at_once() {
        let folder = tempfile::tempdir().unwrap();
        assert!(Output::create(&folder).is_err());
        let missing = Output::create(folder.path().join("missing/rules.csv"));
        assert_eq!(missing.err().map(|error| error.kind()), Some(io::ErrorKind::NotFound));
    }

    #[cfg(unix)]
    #[test]
    fn links_and_permissions_are_kept() {
        use std::os::unix::fs::{PermissionsExt, symlink};

        let folder = tempfile::tempdir().unwrap();
        let [link, real, usual] = ["link", "real", "usual"].map(|name| folder.path().join(name));
        let mode = |path| fs::metadata(path).unwrap().permissions().mode() & 0o777;
        symlink("real", &link).unwrap();
        fs::write(&usual, "").unwrap();
        written(&link, "new").commit().unwrap();
        assert_eq!(mode(&real), mode(&usual));

        fs::set_permissions(&real, PermissionsExt::from_mode(0o640)).unwrap();
        written(&link, "newer").commit().unwrap();
        assert!(link.is_symlink());
        assert_eq!((fs::read_to_string(&real).unwrap().as_str(), mode(&real)), ("newer", 0o640));
    }

    #[cfg(target_os = "linux")]
    #[test]
    fn an_open_descriptor_is_written_directly() {
        use std::os::fd::AsRawFd;

        let path = |descriptor| PathBuf::from(format!("/dev/fd/{descriptor}"));
        let (reader, writer) = io::pipe().unwrap();
        written(&path(writer.as_raw_fd()), "piped").commit().unwrap();
        drop(writer);
        assert_eq!(io::read_to_string(reader).unwrap(), "piped");

        let mut log = tempfile::NamedTempFile::new().unwrap();
        log.write_all(b"earlier, ").unwrap();
        written(&path(log.as_raw_fd()), "later").commit().unwrap();
        assert_eq!(fs::read_to_string(&log).unwrap(), "earlier, later");
    }
}
