//! Imports from code.golf. `site` turns the site's source into tasks, and `export` turns a player's export into
//! submissions. The site calls a task a hole.

pub(crate) mod export;
mod files;
mod holes;
mod lists;
pub(crate) mod replies;
pub(crate) mod site;
