//! Answers to requests that cannot be served.

use axum::Json;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use mope_request::Error;
use serde_json::json;

/// A status with its cause. No cause quotes the request.
pub(crate) struct Problem {
    status: StatusCode,
    cause: String,
}

impl Problem {
    pub fn new(status: StatusCode, cause: impl Into<String>) -> Self {
        Self { status, cause: cause.into() }
    }

    /// An error met at this index of a batch.
    pub fn in_batch(index: usize, error: Error) -> Self {
        match error {
            Error::Syntax { .. } | Error::BatchTooLong(_) => error.into(),
            _ => Self::new(StatusCode::BAD_REQUEST, format!("at index {index}: {error}")),
        }
    }
}

impl From<Error> for Problem {
    fn from(error: Error) -> Self {
        let status = match error {
            Error::BatchTooLong(_) => StatusCode::PAYLOAD_TOO_LARGE,
            _ => StatusCode::BAD_REQUEST,
        };
        Self::new(status, error.to_string())
    }
}

impl IntoResponse for Problem {
    fn into_response(self) -> Response {
        (self.status, Json(json!({ "error": self.cause }))).into_response()
    }
}
