//! Cases made by a course's own `generate` and `solve`, kept in a file so that memory stays flat.

use std::fs::File;
use std::io::Write;
use std::ops::Range;
use std::os::unix::fs::FileExt;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use anyhow::{Context, Result, anyhow, ensure};

use super::jury::{Juror, Jury, Role};
use super::{Judge, lock};
use crate::cache::{self, Key};
use crate::course::task::InputKind;
use crate::course::text;

/// Cases are made and cached this many at a time.
const BATCH: u64 = 25;

pub struct Generated {
    file: File,
    /// Where each case's input and answer are in the file.
    places: Vec<[Range<u64>; 2]>,
}

/// What `generate` gets for a case. It fits a C `int`; under the default seed it is the case's index.
pub fn case_seed(seed: u64, index: u64) -> u64 {
    seed.wrapping_mul(1_000_003).wrapping_add(index) % (1 << 31)
}

impl Generated {
    pub fn new(judge: &Judge, jury: &Arc<Jury>, seed: u64, count: u64) -> Result<Generated> {
        let key = Key::new("cases")
            .with(&*jury.digest(judge)?)
            .with_fields((seed, judge.sandbox.is_confined()));
        let store = Mutex::new((tempfile::tempfile()?, 0, Vec::new()));
        let next = AtomicU64::new(0);
        let work = || -> Result<(), (u64, anyhow::Error)> {
            let mut juror = Juror::new(judge, jury.clone());
            loop {
                let start = next.fetch_add(BATCH, Relaxed);
                if start >= count {
                    return Ok(());
                }
                let indexes = start..count.min(start + BATCH);
                let mut save = || -> Result<()> {
                    let key = key.clone().with_fields(&indexes);
                    let packed = match judge.cache.get(&key) {
                        Some(packed) => packed,
                        None => make(&mut juror, seed, indexes.clone())
                            .inspect(|packed| judge.cache.put(&key, packed))?,
                    };
                    let (file, length, places) = &mut *lock(&store);
                    for (index, (input, answer)) in
                        indexes.clone().zip(cache::unpack_pairs(&packed))
                    {
                        file.write_all(&[input, answer].concat())?;
                        let (start, middle) = (*length, *length + input.len() as u64);
                        *length = middle + answer.len() as u64;
                        places.push((index, [start..middle, middle..*length]));
                    }
                    Ok(())
                };
                save()
                    .map_err(|error| (start, error))
                    .inspect_err(|_| next.store(count, Relaxed))?;
            }
        };
        let first_error = std::thread::scope(|scope| {
            let workers: Vec<_> = (0..count.div_ceil(BATCH).min(judge.jobs as u64))
                .map(|_| scope.spawn(work))
                .collect();
            let results = workers.into_iter().map(|worker| {
                worker
                    .join()
                    .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
            });
            results
                .filter_map(Result::err)
                .min_by_key(|(start, _)| *start)
        });
        if let Some((_, error)) = first_error {
            return Err(error);
        }
        let (file, _, mut places) = store
            .into_inner()
            .map_err(|_| anyhow!("a generator's thread failed"))?;
        places.sort_by_key(|(index, _)| *index);
        let silent = count > 1 && places.iter().all(|(_, [input, _])| input.is_empty());
        ensure!(
            !silent || jury.task.spec.input == InputKind::None,
            "{} is broken: it prints nothing",
            jury.name_of(Role::Generate)
        );
        Ok(Generated {
            file,
            places: places.into_iter().map(|(_, place)| place).collect(),
        })
    }

    pub fn case(&self, index: u64) -> Result<(Vec<u8>, Vec<u8>)> {
        let read = |place: &Range<u64>| -> Result<Vec<u8>> {
            let mut bytes = vec![0; (place.end - place.start) as usize];
            self.file.read_exact_at(&mut bytes, place.start)?;
            Ok(bytes)
        };
        let [input, answer] = &self.places[index as usize];
        Ok((read(input)?, read(answer)?))
    }
}

fn make(juror: &mut Juror, seed: u64, indexes: Range<u64>) -> Result<Vec<u8>> {
    let generator = juror.jury.name_of(Role::Generate);
    let mut parts = Vec::new();
    for seed in indexes.map(|index| case_seed(seed, index)) {
        let input = juror.generate(seed)?;
        let input = juror
            .validate(input)?
            .map_err(|why| anyhow!("{generator} made an invalid input with seed {seed}: {why}"))?;
        let answer = match juror.jury.can(Role::Solve) {
            true => juror.solve(&input).with_context(|| {
                let start = text::escape_invalid(&input[..input.len().min(200)]);
                format!("on the input that {generator} made with seed {seed} ({start:?})")
            })?,
            false => Vec::new(),
        };
        parts.extend([input, answer]);
    }
    Ok(cache::pack(parts.iter().map(Vec::as_slice)))
}
