//! Reads the state of a launcher's descendants from `/proc`. Any process may end while it is being read.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::time::Duration;

use rustix::process::Pid;

static KERNEL_LISTS_CHILDREN: LazyLock<bool> =
    LazyLock::new(|| Path::new("/proc/thread-self/children").exists());

pub(crate) fn proc_path(process: Pid, name: &str) -> PathBuf {
    format!("/proc/{}/{name}", process.as_raw_nonzero()).into()
}

fn entries(folder: PathBuf) -> impl Iterator<Item = PathBuf> {
    let entries = folder.read_dir().into_iter().flatten();
    entries.flatten().map(|entry| entry.path())
}

fn parse_pid(text: &str) -> Option<Pid> {
    Pid::from_raw(text.parse().ok()?)
}

/// The number after `key` in a file of `Key: number` lines.
fn field(file: &Path, key: &str) -> Option<u64> {
    let text = fs::read(file).ok()?;
    let text = String::from_utf8_lossy(&text);
    let value = text.lines().find_map(|line| line.strip_prefix(key))?;
    value.split_whitespace().next()?.parse().ok()
}

pub(crate) fn descendants(ancestor: Pid) -> Vec<Pid> {
    let scanned = (!*KERNEL_LISTS_CHILDREN).then(children_by_scanning);
    let (mut found, mut pending) = (Vec::new(), vec![ancestor]);
    while let Some(parent) = pending.pop() {
        let children = match &scanned {
            Some(scanned) => scanned.get(&parent).cloned().unwrap_or_default(),
            None => listed_children(parent),
        };
        found.extend(&children);
        pending.extend(children);
    }
    found
}

fn listed_children(parent: Pid) -> Vec<Pid> {
    let lists: String = entries(proc_path(parent, "task"))
        .filter_map(|thread| fs::read_to_string(thread.join("children")).ok())
        .collect();
    lists.split_whitespace().filter_map(parse_pid).collect()
}

/// Maps each process to its children, for a kernel that was built without `CONFIG_PROC_CHILDREN`.
fn children_by_scanning() -> HashMap<Pid, Vec<Pid>> {
    let mut children = HashMap::<Pid, Vec<Pid>>::new();
    for process in pids_in("/proc".into()) {
        let parent = field(&proc_path(process, "status"), "PPid:");
        if let Some(parent) = parent.and_then(|id| Pid::from_raw(id as i32)) {
            children.entry(parent).or_default().push(process);
        }
    }
    children
}

pub(crate) fn threads(process: Pid) -> impl Iterator<Item = Pid> {
    pids_in(proc_path(process, "task"))
}

fn pids_in(folder: PathBuf) -> impl Iterator<Item = Pid> {
    entries(folder).filter_map(|path| parse_pid(path.file_name()?.to_str()?))
}

/// The number of processes and threads below `ancestor`.
pub(crate) fn task_count(ancestor: Pid) -> usize {
    descendants(ancestor).into_iter().flat_map(threads).count()
}

/// The fields of a `stat` file, starting at the state. The name before them may contain spaces and parentheses.
fn stat(file: &Path) -> Option<String> {
    let text = fs::read(file).ok()?;
    let name_end = text.iter().rposition(|&byte| byte == b')')?;
    String::from_utf8(text.get(name_end + 2..)?.to_vec()).ok()
}

/// The CPU time of a process, and of the children that it has waited for.
pub(crate) fn cpu_times(process: Pid) -> Option<[Duration; 2]> {
    let stat = stat(&proc_path(process, "stat"))?;
    let mut ticks = stat
        .split(' ')
        .skip(11)
        .map_while(|field| field.parse::<u64>().ok());
    let mut user_and_system = || {
        let both = Duration::from_secs(ticks.next()? + ticks.next()?);
        Some(both / rustix::param::clock_ticks_per_second() as u32)
    };
    Some([user_and_system()?, user_and_system()?])
}

/// The state of each thread as `ps` shows it: `R` is runnable and `D` is waiting for the disk.
pub(crate) fn thread_states(process: Pid) -> Vec<u8> {
    entries(proc_path(process, "task"))
        .filter_map(|thread| stat(&thread.join("stat"))?.bytes().next())
        .collect()
}

/// How many processes the out-of-memory killer has killed since the machine started.
pub(crate) fn oom_kills() -> u64 {
    field("/proc/vmstat".as_ref(), "oom_kill ").unwrap_or(0)
}

/// Total resident bytes. Above `limit`, the slower PSS is used instead, so that shared pages count only once.
pub(crate) fn memory_in_use(processes: &[Pid], limit: u64) -> u64 {
    let total = |file: &str, key: &str| -> u64 {
        // If the main thread has ended, only the other threads' files show the memory.
        let of_process = |&process: &Pid| {
            field(&proc_path(process, file), key).or_else(|| {
                entries(proc_path(process, "task"))
                    .find_map(|thread| field(&thread.join(file), key))
            })
        };
        processes.iter().filter_map(of_process).sum::<u64>() << 10
    };
    match total("status", "VmRSS:") {
        resident if resident > limit && processes.len() > 1 => total("smaps_rollup", "Pss:"),
        resident => resident,
    }
}

/// The bytes in files that are deleted but still open, which a walk of the scratch folder would miss.
pub(crate) fn deleted_file_bytes(processes: &[Pid]) -> u64 {
    let mut seen = HashSet::new();
    processes
        .iter()
        .flat_map(|&process| entries(proc_path(process, "fd")))
        .filter_map(|link| Some((fs::metadata(&link).ok()?, link)))
        .filter(|(file, link)| file.is_file() && file.nlink() == 0 && !is_standard_input(link))
        .map(|(file, _)| file)
        .filter(|file| seen.insert((file.dev(), file.ino())))
        // Holes do not count, because Julia maps its compiled code from a large sparse file.
        .map(|file| file.len().min(file.blocks() * 512))
        .sum()
}

fn is_standard_input(link: &Path) -> bool {
    link.read_link()
        .is_ok_and(|target| target.to_string_lossy().starts_with("/memfd:"))
}
