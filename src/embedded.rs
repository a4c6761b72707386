//! The built-in course, which is compiled into the binary.

use golf_model::node::EmbeddedCourse;
use include_dir::include_dir;

pub(crate) static COURSE: EmbeddedCourse = EmbeddedCourse {
    tasks: include_dir!("$CARGO_MANIFEST_DIR/tasks"),
    golfed: include_dir!("$CARGO_MANIFEST_DIR/golfed"),
    references: golf_reference::ALL,
};
