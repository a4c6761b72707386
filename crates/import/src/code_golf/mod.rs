//! code.golf: the site's source to tasks, and a player's export to submissions.

pub(crate) mod export;
mod holes;
mod lists;
mod place;
pub(crate) mod site;
