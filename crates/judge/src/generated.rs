//! Stores generated cases: in the cache between runs, and in a temporary file during one, so that memory use stays
//! flat.

use std::fs::File;
use std::ops::Range;
use std::os::unix::fs::FileExt;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use anyhow::{Context, Result};

use super::parallel_search::ParallelSearch;
use golf_model::shared::{Shared, lock};
use golf_runner::RunContext;
use golf_runner::cache::{self, CacheKey};

/// Cases are made and cached this many at a time.
const BATCH: u64 = 25;

/// A case's input, its answer and the name of its group.
pub(crate) type Parts = [Vec<u8>; 3];

/// Where each case of a batch is in the file.
type Places = Shared<Vec<Range<u64>>>;

#[derive(Default)]
pub(crate) struct Generated {
    file: Shared<File>,
    length: AtomicU64,
    next_batch: AtomicU64,

    batches: Mutex<Vec<Arc<Places>>>,
}

impl Generated {
    /// Makes or fetches the first `count` cases. Threads that call this at once share the work.
    pub(crate) fn fill(
        &self,
        host: &RunContext,
        key: &CacheKey,
        count: u64,
        make: &(dyn Fn(u64) -> Result<Parts> + Sync),
    ) -> Result<()> {
        let cache = &host.cache;
        let total = count.div_ceil(BATCH);
        let fill = |batch: u64| {
            let indexes = batch * BATCH..count.min((batch + 1) * BATCH);
            self.batch(batch).get(|| {
                let key = key.clone().with_fields(&indexes);
                if let Some(packed) = cache.get(&key) {
                    return self.append(&packed);
                }
                let cases = indexes.map(make).collect::<Result<Vec<_>>>()?;
                let packed = cache::pack(cases.iter().flatten().map(Vec::as_slice));
                cache.put(&key, &packed);
                self.append(&packed)
            })
        };
        ParallelSearch::over(self.next_batch.load(Relaxed)..total).run(
            &host.pool,
            &(),
            |(), _| {
                let batch = self.next_batch.fetch_add(1, Relaxed);
                Ok((batch >= total || fill(batch).is_err()).then_some(()))
            },
        )?;
        // This waits for the batches that other threads took, and returns the earliest error.
        (0..total).try_for_each(|batch| fill(batch).map(drop))
    }

    fn batch(&self, batch: u64) -> Arc<Places> {
        let mut batches = lock(&self.batches);
        let length = batches.len().max(batch as usize + 1);
        batches.resize_with(length, Arc::default);
        batches[batch as usize].clone()
    }

    fn file(&self) -> Result<Arc<File>> {
        self.file
            .get(|| tempfile::tempfile().context("cannot store generated cases; set TMPDIR"))
    }

    fn append(&self, packed: &[u8]) -> Result<Vec<Range<u64>>> {
        let mut end = self.length.fetch_add(packed.len() as u64, Relaxed);
        self.file()?
            .write_all_at(packed, end)
            .context("cannot store generated cases")?;
        let place = |parts: [&[u8]; 3]| {
            let start = end;
            end += parts
                .iter()
                .map(|part| (size_of::<u64>() + part.len()) as u64)
                .sum::<u64>();
            start..end
        };
        Ok(cache::unpack(packed).map(place).collect())
    }

    /// `None` if it has not been made.
    pub(crate) fn case(&self, index: u64) -> Result<Option<Parts>> {
        if index / BATCH >= lock(&self.batches).len() as u64 {
            return Ok(None);
        }
        let places = self
            .batch(index / BATCH)
            .get(|| anyhow::bail!("a case was read while it was being made"))?;
        let place = &places[(index % BATCH) as usize];
        let mut packed = vec![0; (place.end - place.start) as usize];
        self.file()?.read_exact_at(&mut packed, place.start)?;
        Ok(cache::unpack(&packed)
            .next()
            .map(|parts| parts.map(Vec::from)))
    }
}
