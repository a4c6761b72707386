//! The contest's templates.

pub(super) mod attempts;
pub(super) mod pages;
pub(super) mod results;

use jiff::Timestamp;
use maud::{Markup, html};

/// A time in UTC, which a page's script shows in the reader's own time zone.
pub(super) fn time(time: Timestamp) -> Markup {
    html! { time datetime=(format!("{time:.0}")) { (time.strftime("%Y-%m-%d %H:%M:%S UTC")) } }
}
