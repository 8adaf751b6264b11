//! `POST /v1/estimate`.

use std::sync::Arc;
use std::time::Instant;

use axum::body::Bytes;
use axum::extract::{self, FromRequest, State};
use axum::http::{HeaderValue, StatusCode, header};
use axum::response::IntoResponse;
use mope_request::Request;
use mope_screen::BreachedError;

use crate::problem::Problem;
use crate::{Config, MAX_BATCH, MAX_BODY};

/// A body up to this size is rated in microseconds, less than handing it to another thread costs.
const SMALL_BODY: usize = 1024;

pub(crate) async fn estimate(
    State(config): State<Arc<Config>>,
    request: extract::Request,
) -> Result<impl IntoResponse, Problem> {
    let body = receive(request, &config).await?;
    let deadline = Instant::now() + config.timeout;
    let json = if body.len() <= SMALL_BODY && !config.screen.has_breached() {
        answer(&body, &config, deadline)
    } else {
        tokio::task::spawn_blocking(move || answer(&body, &config, deadline))
            .await
            .map_err(|_| Problem::new(StatusCode::INTERNAL_SERVER_ERROR, "the rating failed"))?
    }?;
    Ok(([(header::CONTENT_TYPE, HeaderValue::from_static("application/json"))], json))
}

async fn receive(request: extract::Request, config: &Config) -> Result<Bytes, Problem> {
    let (status, cause) =
        match tokio::time::timeout(config.timeout, Bytes::from_request(request, &())).await {
            Ok(Ok(body)) => return Ok(body),
            Ok(Err(rejection)) if rejection.status() == StatusCode::PAYLOAD_TOO_LARGE => {
                let cause = format!("the body is over {MAX_BODY} bytes; send smaller batches");
                (rejection.status(), cause)
            }
            Ok(Err(_)) => (StatusCode::BAD_REQUEST, "the body is cut short or malformed".into()),
            Err(_) => {
                let cause = format!("the body did not arrive within {:?}", config.timeout);
                (StatusCode::REQUEST_TIMEOUT, cause)
            }
        };
    Err(Problem::new(status, cause))
}

fn answer(body: &[u8], config: &Config, deadline: Instant) -> Result<Vec<u8>, Problem> {
    let body = str::from_utf8(body)
        .map_err(|_| Problem::new(StatusCode::BAD_REQUEST, "the body must be JSON in UTF-8"))?;
    // Windows tools save JSON with a byte-order mark.
    let body = body.trim_start_matches('\u{FEFF}');
    let mut json = Vec::with_capacity(1024);
    if !body.trim_start().starts_with('[') {
        let request = Request::from_json(body)?;
        append(rate(&request, config)?, &mut json)?;
        return Ok(json);
    }
    let batch = Request::batch_from_json(body, MAX_BATCH)
        .map_err(|(index, error)| Problem::in_batch(index, error))?;
    json.push(b'[');
    for (index, request) in batch.iter().enumerate() {
        if Instant::now() > deadline {
            let cause = format!("the batch took over {:?}; send smaller ones", config.timeout);
            return Err(Problem::new(StatusCode::SERVICE_UNAVAILABLE, cause));
        }
        if index > 0 {
            json.push(b',');
        }
        append(rate(request, config).map_err(|error| Problem::in_batch(index, error))?, &mut json)?;
    }
    json.push(b']');
    Ok(json)
}

/// An estimate, unless a list could not be read.
type Screened = Result<mope::Estimate, BreachedError>;

/// Rates a password under the server's policy, which the request's own rules can only tighten.
fn rate(request: &Request<'_>, config: &Config) -> Result<Screened, mope_request::Error> {
    request.with_options(|options| config.screen.estimate(&request.password, options))
}

fn append(screened: Screened, json: &mut Vec<u8>) -> Result<(), Problem> {
    let estimate = screened.map_err(|error| {
        // The whole message would tell a client the server's paths.
        let cause = format!("the server could not read its lists: {}", error.cause());
        Problem::new(StatusCode::INTERNAL_SERVER_ERROR, cause)
    })?;
    serde_json::to_writer(json, &estimate).expect("an estimate is JSON, and a Vec takes it");
    Ok(())
}
