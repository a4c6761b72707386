//! The HTTP plumbing that both servers share.

mod assets;
mod error;
pub(crate) mod jobs;
pub(crate) mod token;

use std::net::{SocketAddr, TcpListener};

use axum::Router;
use axum::body::Bytes;
use axum::extract::{DefaultBodyLimit, FromRequest, Request, State};
use axum::http::{HeaderMap, HeaderName, HeaderValue, StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use axum::serve::ListenerExt;
use serde::de::DeserializeOwned;

pub(crate) use error::{ApiError, ApiResult};

const SECURITY_HEADERS: [(HeaderName, &str); 4] = [
    (
        header::CONTENT_SECURITY_POLICY,
        "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src 'self'; \
         base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    ),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    // A page's URL may hold a token.
    (header::REFERRER_POLICY, "no-referrer"),
    (header::CACHE_CONTROL, "no-store"),
];

/// Adds the assets, the security headers and a limit of `max_body` bytes for a request.
pub(crate) fn with_defaults(router: Router, max_body: usize) -> Router {
    router
        .route("/assets/{*path}", get(assets::serve))
        .fallback(async || ApiError::new(StatusCode::NOT_FOUND, "there is no such page"))
        .layer(DefaultBodyLimit::max(max_body))
        .layer(middleware::from_fn_with_state(max_body, apply_defaults))
}

async fn apply_defaults(State(max_body): State<usize>, request: Request, next: Next) -> Response {
    let site = header_text(request.headers(), HeaderName::from_static("sec-fetch-site"));
    let is_cross_site = matches!(site, Some("cross-site" | "same-site"));
    // A request that declares its length is refused before any of it is read.
    let length = header_text(request.headers(), header::CONTENT_LENGTH);
    let mut response = match length.and_then(|it| it.parse::<usize>().ok()) {
        Some(length) if length > max_body => {
            let why = format!("a request may have at most {} KiB", max_body >> 10);
            ApiError::new(StatusCode::PAYLOAD_TOO_LARGE, why).into_response()
        }
        _ if is_cross_site && !request.method().is_safe() => ApiError::new(
            StatusCode::FORBIDDEN,
            "another site's page may change nothing here",
        )
        .into_response(),
        _ => next.run(request).await,
    };
    for (name, value) in SECURITY_HEADERS {
        (response.headers_mut()).insert(name, HeaderValue::from_static(value));
    }
    response
}

pub(crate) fn header_text(headers: &HeaderMap, name: HeaderName) -> Option<&str> {
    headers.get(name).map(|it| it.to_str().unwrap_or_default())
}

/// Serves until the process ends.
pub(crate) fn serve(listener: TcpListener, router: Router) -> anyhow::Result<()> {
    listener.set_nonblocking(true)?;
    tokio::runtime::Runtime::new()?.block_on(async {
        // Without this, a small event would wait for the acknowledgement of the one before it.
        let listener =
            tokio::net::TcpListener::from_std(listener)?.tap_io(|it| drop(it.set_nodelay(true)));
        let service = router.into_make_service_with_connect_info::<SocketAddr>();
        Ok(axum::serve(listener, service).await?)
    })
}

/// Runs `work` on a thread that may block.
pub(crate) async fn blocking<T: Send + 'static>(
    work: impl FnOnce() -> ApiResult<T> + Send + 'static,
) -> ApiResult<T> {
    let result = tokio::task::spawn_blocking(work).await;
    result.map_err(|error| ApiError::new(StatusCode::INTERNAL_SERVER_ERROR, error.to_string()))?
}

/// A JSON body. Unlike `axum::Json` it needs no content type, which keeps `curl` lines short, and it fails with the
/// API's own kind of error.
pub(crate) struct Payload<T>(pub T);

impl<T: DeserializeOwned, S: Send + Sync> FromRequest<S> for Payload<T> {
    type Rejection = ApiError;

    async fn from_request(request: Request, state: &S) -> ApiResult<Self> {
        let body = Bytes::from_request(request, state).await;
        let body = body.map_err(|error| ApiError::new(error.status(), error.body_text()))?;
        parse_json(&body).map(Payload)
    }
}

pub(crate) fn parse_json<T: DeserializeOwned>(body: &[u8]) -> ApiResult<T> {
    let invalid = |error| {
        ApiError::new(
            StatusCode::BAD_REQUEST,
            format!("the request is not valid: {error}"),
        )
    };
    serde_json::from_slice(body).map_err(invalid)
}
