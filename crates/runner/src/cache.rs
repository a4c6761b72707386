//! A content-addressed cache of builds, generated cases and verdicts. A lost entry costs only time, so I/O errors are
//! ignored.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, LazyLock};
use std::time::{Duration, SystemTime};

use etcetera::BaseStrategy;
use serde::Serialize;
use serde::de::DeserializeOwned;

const DEFAULT_LIMIT_MIB: u64 = 512;
/// The disk space that the smallest file takes.
const BLOCK_SIZE: u64 = 4096;
/// A hit updates an entry's modification time at most this often, so that most reads write nothing.
const TOUCH_INTERVAL: Duration = Duration::from_secs(3600);

/// The size and modification time of this executable. They are part of every key, so that an entry is never used by
/// another build of the judge.
static PROGRAM_IDENTITY: LazyLock<Option<(u64, SystemTime)>> = LazyLock::new(|| {
    let metadata = std::env::current_exe().ok()?.metadata().ok()?;
    Some((metadata.len(), metadata.modified().ok()?))
});

/// A hash of everything that an entry depends on, including the judge's own executable.
#[derive(Clone)]
pub struct CacheKey(blake3::Hasher);

impl CacheKey {
    /// Starts a key for one kind of entry, such as `"build"`.
    pub fn new(kind: &str) -> CacheKey {
        CacheKey(blake3::Hasher::new())
            .with_fields(*PROGRAM_IDENTITY)
            .with(kind)
    }

    /// Adds `part` with its length, so that different lists of parts never give the same key.
    pub fn with(mut self, part: impl AsRef<[u8]>) -> CacheKey {
        let part = part.as_ref();
        self.0
            .update(&(part.len() as u64).to_le_bytes())
            .update(part);
        self
    }

    /// Adds the `Debug` form of `value`, so that a field that is added to its type later cannot be forgotten.
    pub fn with_fields(self, value: impl std::fmt::Debug) -> CacheKey {
        self.with(format!("{value:?}"))
    }

    /// The hash in hexadecimal, which is also the entry's file name.
    pub fn hex(&self) -> String {
        self.0.finalize().to_string()
    }

    fn checksum(&self, contents: &[u8]) -> blake3::Hash {
        self.clone().with(contents).0.finalize()
    }
}

/// A handle to the cache. The default one is turned off: it finds nothing and stores nothing.
#[derive(Clone, Default)]
pub struct Cache {
    store: Option<Arc<Store>>,
    is_read_only: bool,
}

struct Store {
    entries: PathBuf,
    limit: u64,
    written_since_pruning: AtomicU64,
}

impl Cache {
    /// The cache's folder: `GOLF_CACHE_DIR`, or else `golf` in the user's cache folder.
    pub fn folder() -> Option<PathBuf> {
        match std::env::var_os("GOLF_CACHE_DIR").filter(|folder| !folder.is_empty()) {
            Some(folder) => std::path::absolute(folder).ok(),
            None => Some(
                etcetera::choose_base_strategy()
                    .ok()?
                    .cache_dir()
                    .join("golf"),
            ),
        }
    }

    /// The cache in `folder`. It is turned off if the folder cannot be created.
    pub fn open(folder: &Path) -> Cache {
        let mebibytes = std::env::var("GOLF_CACHE_LIMIT")
            .ok()
            .and_then(|limit| limit.parse().ok());
        let store = Store {
            entries: folder.join("entries"),
            limit: mebibytes
                .unwrap_or(DEFAULT_LIMIT_MIB)
                .saturating_mul(1 << 20),
            written_since_pruning: AtomicU64::new(0),
        };
        let mut private = fs::DirBuilder::new();
        std::os::unix::fs::DirBuilderExt::mode(private.recursive(true), 0o700);
        let is_usable = PROGRAM_IDENTITY.is_some() && private.create(&store.entries).is_ok();
        Cache {
            store: is_usable.then(|| Arc::new(store)),
            is_read_only: false,
        }
    }

    /// Whether this handle has a folder behind it.
    pub fn is_enabled(&self) -> bool {
        self.store.is_some()
    }

    /// A handle to the same entries that stores nothing.
    pub fn read_only(&self) -> Cache {
        Cache {
            store: self.store.clone(),
            is_read_only: true,
        }
    }

    /// Reads an entry. An entry with a wrong checksum counts as missing.
    pub fn get(&self, key: &CacheKey) -> Option<Vec<u8>> {
        let path = self.store.as_ref()?.entries.join(key.hex());
        let mut contents = fs::read(&path).ok()?;
        let checksum = contents.split_off(contents.len().checked_sub(blake3::OUT_LEN)?);
        let modified = path.metadata().ok()?.modified().ok()?;
        if modified.elapsed().is_ok_and(|age| age > TOUCH_INTERVAL) {
            let _ = File::open(&path).and_then(|file| file.set_modified(SystemTime::now()));
        }
        (key.checksum(&contents) == checksum[..]).then_some(contents)
    }

    /// Writes an entry atomically, so that several judges can share the cache without a lock.
    pub fn put(&self, key: &CacheKey, contents: &[u8]) {
        let Some(store) = self.store.as_ref().filter(|_| !self.is_read_only) else {
            return;
        };
        let entries = &store.entries;
        let write = || -> io::Result<()> {
            let mut file = tempfile::NamedTempFile::new_in(entries)?;
            file.write_all(contents)?;
            file.write_all(key.checksum(contents).as_bytes())?;
            file.persist(entries.join(key.hex()))?;
            Ok(())
        };
        let size = (contents.len() as u64).max(BLOCK_SIZE);
        if size <= store.limit
            && write().is_ok()
            && store.written_since_pruning.fetch_add(size, Relaxed) > store.limit / 8
        {
            store.prune();
        }
    }

    /// Reads an entry that [`Cache::put_json`] wrote.
    pub fn get_json<T: DeserializeOwned>(&self, key: &CacheKey) -> Option<T> {
        serde_json::from_slice(&self.get(key)?).ok()
    }

    /// Writes `value` as JSON.
    pub fn put_json(&self, key: &CacheKey, value: &impl Serialize) {
        if let Ok(contents) = serde_json::to_vec(value) {
            self.put(key, &contents);
        }
    }
}

impl Store {
    /// Removes the least recently used entries until the rest fit in the limit.
    fn prune(&self) {
        self.written_since_pruning.store(0, Relaxed);
        let describe = |entry: fs::DirEntry| {
            let metadata = entry.metadata().ok()?;
            let name = entry.file_name();
            let is_cache_file =
                name.len() == 2 * blake3::OUT_LEN || name.as_encoded_bytes().starts_with(b".tmp");
            is_cache_file.then_some((
                metadata.modified().ok()?,
                metadata.len().max(BLOCK_SIZE),
                entry.path(),
            ))
        };
        let entries = self.entries.read_dir().into_iter().flatten().flatten();
        let mut files: Vec<_> = entries.filter_map(describe).collect();
        files.sort();
        let mut kept = 0;
        for (_, size, path) in files.iter().rev() {
            kept += size;
            if kept > self.limit {
                let _ = fs::remove_file(path);
            }
        }
    }
}

impl Drop for Store {
    fn drop(&mut self) {
        if self.written_since_pruning.load(Relaxed) > 0 {
            self.prune();
        }
    }
}

/// Joins byte strings into one entry, each after its length.
pub fn pack<'a>(parts: impl IntoIterator<Item = &'a [u8]>) -> Vec<u8> {
    let mut packed = Vec::new();
    for part in parts {
        packed.extend((part.len() as u64).to_le_bytes());
        packed.extend(part);
    }
    packed
}

/// Splits what [`pack`] joined, and yields the parts in groups of `N`.
pub fn unpack<const N: usize>(mut packed: &[u8]) -> impl Iterator<Item = [&[u8]; N]> {
    std::iter::from_fn(move || {
        let mut parts = [&packed[..0]; N];
        for part in &mut parts {
            let (length, rest) = packed.split_first_chunk()?;
            (*part, packed) = rest.split_at_checked(u64::from_le_bytes(*length) as usize)?;
        }
        Some(parts)
    })
}
