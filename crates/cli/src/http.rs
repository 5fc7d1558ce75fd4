//! The program's one HTTP client. Nothing else reaches the network.

use std::{env, io, sync::Arc, time::Duration};

use anyhow::{Result, ensure};
use ureq::{
    Agent,
    http::Uri,
    tls::{Certificate, TlsConfig},
};

use crate::outcome::warn;

pub const USER_AGENT: &str = concat!("Kibitzer/", env!("CARGO_PKG_VERSION"));

/// The seconds to wait before each further try at one address.
pub const PAUSES: [u64; 3] = [1, 2, 4];

/// Checks the value of `--from`.
pub fn url(text: &str) -> Result<String, &'static str> {
    let is_http = |uri: Uri| matches!(uri.scheme_str(), Some("http" | "https"));
    text.parse().is_ok_and(is_http).then(|| text.into()).ok_or("expected http://… or https://…")
}

/// A client that lets a server stay silent for so long. It trusts the system's certificates, or those
/// of `SSL_CERT_FILE` and `SSL_CERT_DIR`.
pub fn agent(seconds: u16) -> Result<Agent> {
    let store = rustls_native_certs::load_native_certs();
    store.errors.iter().for_each(warn);
    let roots = store.certs.iter().map(|der| Certificate::from_der(der).to_owned());
    let timeout = Some(Duration::from_secs(seconds.into()));
    #[expect(deprecated, reason = "it is not post-quantum, but all that is fetched is public")]
    let cryptography = Arc::new(rustls::crypto::ring::default_provider());
    let tls = TlsConfig::builder().root_certs(roots.into());
    let settings = Agent::config_builder()
        .tls_config(tls.unversioned_rustls_crypto_provider(cryptography).build())
        .user_agent(USER_AGENT)
        .timeout_resolve(timeout)
        .timeout_connect(timeout)
        .timeout_recv_response(timeout)
        .timeout_per_read(timeout)
        .build();
    // ureq passes over a proxy that it cannot parse, and would connect directly.
    for name in ["all_proxy", "https_proxy", "http_proxy"] {
        let is_set = |name: &String| env::var_os(name).is_some_and(|it| !it.is_empty());
        if let Some(name) = [name.into(), name.to_uppercase()].into_iter().find(is_set) {
            ensure!(settings.proxy().is_some(), "{name} is not the address of a proxy");
        }
    }
    Ok(settings.new_agent())
}

/// Whether the server was busy or the connection broke. One that never answers is not tried again.
pub fn may_pass(error: &anyhow::Error) -> bool {
    use io::ErrorKind::{ConnectionAborted, ConnectionReset, UnexpectedEof};
    match error.downcast_ref() {
        Some(ureq::Error::StatusCode(status)) => matches!(status, 408 | 429 | 500 | 502..=504),
        Some(ureq::Error::Io(error)) => {
            matches!(error.kind(), ConnectionAborted | ConnectionReset | UnexpectedEof)
        }
        _ => false,
    }
}
