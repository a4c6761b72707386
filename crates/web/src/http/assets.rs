//! Serves the scripts and the style sheets, which are compiled into the binary.

use axum::extract::Path;
use axum::http::{StatusCode, header};
use axum::response::IntoResponse;
use include_dir::{Dir, include_dir};

use super::{ApiError, ApiResult};
use golf_app::report::html::STYLE;

static ASSETS: Dir = include_dir!("$CARGO_MANIFEST_DIR/assets");

pub(super) async fn serve(Path(path): Path<String>) -> ApiResult<impl IntoResponse> {
    let contents = match &*path {
        "reports.css" => Some(STYLE.as_bytes()),
        _ => ASSETS.get_file(&path).map(|file| file.contents()),
    };
    let content_type = match path.rsplit('.').next() {
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "text/javascript; charset=utf-8",
    };
    let missing = || ApiError::new(StatusCode::NOT_FOUND, "there is no such file");
    Ok((
        [(header::CONTENT_TYPE, content_type)],
        contents.ok_or_else(missing)?,
    ))
}
