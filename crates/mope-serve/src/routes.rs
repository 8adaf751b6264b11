//! The paths, and the headers on every answer.

use std::sync::Arc;

use axum::extract::{DefaultBodyLimit, Request, State};
use axum::http::{HeaderName, HeaderValue, Method, StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use serde_json::json;

use crate::estimate::estimate;
use crate::origin::{Caller, Guard};
use crate::problem::Problem;
use crate::{Config, MAX_BODY};

const HTML: &str = "text/html; charset=utf-8";
const CSS: &str = "text/css; charset=utf-8";
const SCRIPT: &str = "text/javascript; charset=utf-8";

/// The files are plain JavaScript, so building the server needs only Cargo. The npm package copies
/// `demo/` and `ui/`, and has a `backend.js` of its own.
const FILES: [(&str, &str, &str); 8] = [
    ("/", HTML, include_str!("../assets/demo/index.html")),
    ("/demo.css", CSS, include_str!("../assets/demo/demo.css")),
    ("/demo.js", SCRIPT, include_str!("../assets/demo/demo.js")),
    ("/ui/meter.js", SCRIPT, include_str!("../assets/ui/meter.js")),
    ("/ui/view.js", SCRIPT, include_str!("../assets/ui/view.js")),
    ("/ui/style.js", SCRIPT, include_str!("../assets/ui/style.js")),
    ("/backend.js", SCRIPT, include_str!("../assets/backend.js")),
    ("/openapi.json", "application/json", include_str!("../assets/openapi.json")),
];

const ALWAYS: [(HeaderName, &str); 3] = [
    (header::CACHE_CONTROL, "no-store"),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (
        header::CONTENT_SECURITY_POLICY,
        "default-src 'self'; img-src data:; form-action 'none'; frame-ancestors 'none'",
    ),
];

pub(crate) fn router(config: Arc<Config>, origins: Guard) -> Router {
    let health = json!({ "status": "ok", "model": config.screen.meter().id() });
    let mut router = Router::new()
        .route("/v1/estimate", post(estimate).options(preflight))
        .route("/healthz", get(async move || Json(health)));
    for (path, kind, text) in FILES {
        router = router.route(path, get(async move || ([(header::CONTENT_TYPE, kind)], text)));
    }
    router
        .fallback(async || {
            Problem::new(StatusCode::NOT_FOUND, "there is no such path; see /openapi.json")
        })
        .method_not_allowed_fallback(async |method: Method| {
            let other = if method == Method::GET { "POST" } else { "the one in the Allow header" };
            let cause = format!("this path does not take that method; use {other}");
            Problem::new(StatusCode::METHOD_NOT_ALLOWED, cause)
        })
        .layer(DefaultBodyLimit::max(MAX_BODY))
        .layer(middleware::from_fn_with_state(Arc::new(origins), guard))
        .with_state(config)
}

async fn preflight() -> impl IntoResponse {
    let headers = [
        (header::ACCESS_CONTROL_ALLOW_METHODS, "POST"),
        (header::ACCESS_CONTROL_ALLOW_HEADERS, "content-type"),
        (header::ACCESS_CONTROL_MAX_AGE, "600"),
    ];
    (StatusCode::NO_CONTENT, headers)
}

/// Turns away other sites' pages, and adds the headers that every answer carries.
async fn guard(State(origins): State<Arc<Guard>>, request: Request, next: Next) -> Response {
    let mut response = match origins.caller(request.headers()) {
        Caller::Own => next.run(request).await,
        Caller::Allowed(origin) => {
            let headers = [
                (header::ACCESS_CONTROL_ALLOW_ORIGIN, origin),
                (header::VARY, HeaderValue::from_static("origin")),
            ];
            (headers, next.run(request).await).into_response()
        }
        Caller::Foreign => {
            let cause = "this origin is not allowed; name it with mope serve --allow-origin";
            Problem::new(StatusCode::FORBIDDEN, cause).into_response()
        }
    };
    for (name, value) in ALWAYS {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}
