//! How much memory a run may take.

use std::fmt;
use std::str::FromStr;
use std::sync::LazyLock;

use sysinfo::{MemoryRefreshKind, ProcessRefreshKind, ProcessesToUpdate, System};

/// A smaller number with no unit was hardly meant as bytes.
const LEAST_BARE_NUMBER: u64 = 1 << 16;

static AVAILABLE: LazyLock<u64> =
    LazyLock::new(|| machine_limits().chain(process_limits()).min().unwrap_or(u64::MAX));

/// A bound on memory: the user's own, or by default what the process can have. It is written as
/// `512M` or `1.5 GB`, in powers of 1,024.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Memory(Option<u64>);

impl Memory {
    /// This many bytes.
    pub const fn of(bytes: u64) -> Self {
        Self(Some(bytes))
    }

    /// The user's own bound, if there is one.
    pub fn given(self) -> Option<u64> {
        self.0
    }

    /// The user's own bound, or else the process's own limit, which takes no time to find.
    pub fn known_at_once(self) -> Option<u64> {
        self.0.or_else(|| process_limits().min())
    }

    /// The bound: by default the least of the machine's memory, its container's limit, and the
    /// process's own limits. To find those takes a moment, so a small job should not ask.
    pub fn bytes(self) -> u64 {
        self.0.unwrap_or_else(|| *AVAILABLE)
    }

    /// What is left of the bound for data, once the program and its buffers have had their share.
    pub fn usable(self) -> u64 {
        const PROGRAM: u64 = 32 << 20;
        self.bytes() - PROGRAM.min(self.bytes() / 2)
    }
}

/// The machine's memory, and the limits of the control groups that this process is in.
fn machine_limits() -> impl Iterator<Item = u64> {
    let limits = System::new().map(|mut system| {
        system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
        let own = sysinfo::get_current_pid().ok().and_then(|id| {
            let nothing = ProcessRefreshKind::nothing().without_tasks();
            system.refresh_processes_specifics(ProcessesToUpdate::Some(&[id]), false, nothing);
            system.process(id)?.cgroup_limits()
        });
        let group = own.or_else(|| system.cgroup_limits());
        [system.total_memory(), group.map_or(0, |group| group.total_memory)]
    });
    limits.into_iter().flatten().filter(|&bytes| bytes > 0)
}

/// These count room that the allocator has set aside and never touched, so not all can be used.
#[cfg(unix)]
fn process_limits() -> impl Iterator<Item = u64> {
    use rlimit::Resource;
    const SET_ASIDE: u64 = 128 << 20;
    let limits = [Resource::DATA, Resource::AS].into_iter().filter_map(|it| it.get_soft().ok());
    limits.map(|limit| limit - SET_ASIDE.min(limit / 2))
}

#[cfg(not(unix))]
fn process_limits() -> impl Iterator<Item = u64> {
    std::iter::empty()
}

/// Text that is no size of memory.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct MemoryError(String);

impl FromStr for Memory {
    type Err = MemoryError;

    fn from_str(text: &str) -> Result<Self, MemoryError> {
        let text = text.trim();
        let is_bare = !text.ends_with(char::is_alphabetic);
        match parse_size::Config::new().with_binary().parse_size(text) {
            Ok(1..LEAST_BARE_NUMBER) if is_bare => {
                Err(MemoryError(format!("{text} needs a unit, as in {text}M or {text}G")))
            }
            Ok(bytes @ 1..) => Ok(Self::of(bytes)),
            _ => Err(MemoryError("give a size above 0 with a unit, such as 512M or 1.5G".into())),
        }
    }
}

impl fmt::Display for Memory {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const UNITS: [&str; 7] = ["bytes", "KB", "MB", "GB", "TB", "PB", "EB"];
        let bytes = self.bytes();
        let power = bytes.checked_ilog(1024).unwrap_or(0);
        let size = bytes as f64 / 1024f64.powi(power as i32);
        let size = if size < 100.0 { (size * 10.0).round() / 10.0 } else { size.round() };
        write!(f, "{size} {}", UNITS[power as usize])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_are_read_in_powers_of_1024_and_shown_for_people() {
        for text in ["512M", "512m", "512MB", "512 MiB", " 512mib ", "0.5G", "536870912"] {
            assert_eq!(text.parse(), Ok(Memory::of(512 << 20)), "{text}");
        }
        let shown = [0, 900, 1536, 512 << 20, 15_247_133_900].map(|it| Memory::of(it).to_string());
        assert_eq!(shown, ["0 bytes", "900 bytes", "1.5 KB", "512 MB", "14.2 GB"]);
    }

    #[test]
    fn what_is_no_size_gets_a_hint() {
        let error = |text: &str| text.parse::<Memory>().unwrap_err().to_string();
        assert_eq!(error("512"), "512 needs a unit, as in 512M or 512G");
        for text in ["0", "0M", "", "-1G", "lots", "1,5G", "50%"] {
            assert!(error(text).contains("such as 512M"), "{text}");
        }
    }

    #[test]
    #[cfg(any(target_os = "linux", target_os = "macos", windows))]
    fn the_default_is_what_some_machine_has() {
        assert!((16 << 20..1 << 50).contains(&Memory::default().bytes()));
    }
}
