//! The seeded random number generator that the case generators use.

pub(crate) use golf_model::random::SeededRng;
