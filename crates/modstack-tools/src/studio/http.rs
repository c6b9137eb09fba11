//! Who may ask, and how answers are sent.

use std::io::{self, Read};
use std::net::{Ipv4Addr, SocketAddr, TcpListener};
use std::sync::Arc;

use oxhttp::Server;
use oxhttp::model::{Body, HeaderValue, Method, Request, Response, StatusCode, header};

use serde_json::Value;

use super::assets;
use crate::output::{BadInput, Outcome};

const REQUEST_BYTES: usize = 1 << 20;
const CONNECTIONS: usize = 128;

pub(crate) trait Answers: Send + Sync {
    /// `None` if there is no such question.
    fn answer(&self, question: &str, body: &[u8]) -> Outcome<Option<Value>>;
}

/// Starts answering, on threads of its own.
pub(crate) fn serve(answers: Arc<dyn Answers>, port: u16) -> io::Result<SocketAddr> {
    // The server cannot say which port it was given, so a free one is found first.
    let address = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?.local_addr()?;
    Server::new(move |request| respond(&*answers, address.port(), request))
        .bind(address)
        .with_max_concurrent_connections(CONNECTIONS)
        .spawn()?;
    Ok(address)
}

fn respond(answers: &dyn Answers, port: u16, request: &mut Request<Body>) -> Response<Body> {
    if !is_from_our_page(request, port) {
        return plain(StatusCode::FORBIDDEN, &format!("open the studio at http://127.0.0.1:{port}/"));
    }
    let path = request.uri().path().to_owned();
    let found = match (request.method(), path.strip_prefix("/api/")) {
        (&Method::GET, None) => {
            assets::find(&path).map(|(media_type, text)| response(StatusCode::OK, media_type, text))
        }
        (&Method::POST, Some(question)) => answer(answers, question, request.body_mut()),
        _ => None,
    };
    found.unwrap_or_else(|| plain(StatusCode::NOT_FOUND, "not found"))
}

/// `Host` keeps out a site whose name was pointed at this machine, and `Origin` a site that calls it by address.
fn is_from_our_page(request: &Request<Body>, port: u16) -> bool {
    let Some(host) = request.headers().get(header::HOST).and_then(|host| host.to_str().ok()) else {
        return false;
    };
    let (name, host_port) = host.split_once(':').unwrap_or((host, "80"));
    let own_origin = format!("http://{host}");
    matches!(name, "127.0.0.1" | "localhost")
        && host_port == port.to_string()
        && request.headers().get_all(header::ORIGIN).iter().all(|origin| *origin == own_origin)
}

fn answer(answers: &dyn Answers, question: &str, body: &mut Body) -> Option<Response<Body>> {
    let mut bytes = Vec::new();
    Some(match body.take(REQUEST_BYTES as u64 + 1).read_to_end(&mut bytes) {
        Err(error) => plain(StatusCode::BAD_REQUEST, &error.to_string()),
        Ok(length) if length > REQUEST_BYTES => {
            plain(StatusCode::PAYLOAD_TOO_LARGE, &format!("a request may hold {REQUEST_BYTES} bytes"))
        }
        Ok(_) => match answers.answer(question, &bytes).transpose()? {
            Ok(value) => response(StatusCode::OK, "application/json", value.to_string()),
            Err(BadInput(text)) => plain(StatusCode::UNPROCESSABLE_ENTITY, &text),
        },
    })
}

fn plain(status: StatusCode, text: &str) -> Response<Body> {
    response(status, "text/plain; charset=utf-8", text.to_owned())
}

fn response(status: StatusCode, media_type: &'static str, body: impl Into<Body>) -> Response<Body> {
    let mut response = Response::new(body.into());
    *response.status_mut() = status;
    let headers = [
        (header::CONTENT_TYPE, media_type),
        (header::CONTENT_SECURITY_POLICY, "default-src 'self'; base-uri 'none'; frame-ancestors 'none'"),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::CACHE_CONTROL, "no-store"),
    ];
    response.headers_mut().extend(headers.map(|(name, value)| (name, HeaderValue::from_static(value))));
    response
}
