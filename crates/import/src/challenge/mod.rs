//! Imports a challenge post, or a bare list of cases, as a task.
//!
//! The reader knows a small grammar of layouts and types. It is sure only when one layout explains every line of the
//! cases, and one type explains every value in a column. Anything else adds a doubt to its best reading, and the
//! user is asked about that reading.
//!
//! 1. `question` turns the post into numbered lines of prose and code.
//! 2. `section` selects the lines that hold the cases.
//! 3. `layout` splits those lines into inputs and outputs, as text.
//! 4. `arguments` and `column` parse the text into values, with the help of `literal`.
//! 5. `reading` joins those steps, and `kind` and `inputless` take the kind of task from the prose.
//! 6. `task` adds the files to the import's plan.

mod arguments;
mod column;
mod inputless;
mod kind;
mod layout;
mod line;
mod literal;
pub(crate) mod question;
pub(crate) mod reading;
mod section;
pub(crate) mod task;

#[cfg(test)]
mod tests;
