//! `kibitzer net fetch`: the only code that reaches the network.

use std::{env, io, path::PathBuf, sync::Arc, thread, time::Duration};

use anyhow::{Result, anyhow, ensure};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use kibitzer::networks::{Error, Folder, Name};
use ureq::{
    Agent,
    http::Uri,
    tls::{Certificate, TlsConfig},
};

use crate::outcome::{warn, with_causes};

/// The seconds to wait before each further try at one address.
const PAUSES: [u64; 3] = [1, 2, 4];

#[derive(clap::Args)]
#[command(after_help = "The labels are sf12, sf14, sf14.1, sf15.1, sf16, sf17-big, sf17-small, \
    sf18-big and sf19; sf14 only has the layout of 14, and sf17-big is 17.1's. \
    Then give --net NAME: the built-in network stays the default.")]
pub struct Args {
    /// A label, or any nn-….nnue that Stockfish has published
    #[arg(default_value_t)]
    name: Name,

    /// Use this mirror, not Stockfish's addresses: a folder's URL, or the file's. May be repeated
    #[arg(long, value_name = "URL", value_parser = url)]
    from: Vec<String>,

    /// How long a server may stay silent
    #[arg(long, value_name = "SECONDS", default_value_t = 30, value_parser = clap::value_parser!(u16).range(1..))]
    timeout: u16,
}

fn url(text: &str) -> Result<String, &'static str> {
    let is_http = |uri: Uri| matches!(uri.scheme_str(), Some("http" | "https"));
    text.parse().is_ok_and(is_http).then(|| text.into()).ok_or("expected http://… or https://…")
}

impl Args {
    /// Returns the network's name once it is in the folder.
    pub fn run(self, folder: &Folder) -> Result<Name> {
        if folder.find(&self.name).is_ok() {
            return Ok(self.name);
        }
        let agent = self.agent()?;
        for address in self.addresses() {
            match self.download_patiently(&agent, &address, folder) {
                Ok(_) => return Ok(self.name),
                // No other address would help.
                Err(error) if matches!(error.downcast_ref(), Some(Error::File { .. })) => {
                    return Err(error);
                }
                Err(error) => warn(format_args!("{address}: {}", with_causes(&*error))),
            }
        }
        Err(anyhow!(
            "cannot fetch {}. If this machine is offline, copy {} into {}, name a mirror with \
             --from, or run `kibitzer net import PROGRAM` on an installed Stockfish",
            self.name,
            self.name.file_name(),
            folder.path().display()
        ))
    }

    fn addresses(&self) -> Vec<String> {
        let in_mirror = |url: &String| match url.contains(".nnue") {
            true => url.clone(),
            false => format!("{}/{}", url.trim_end_matches('/'), self.name.file_name()),
        };
        match self.from.is_empty() {
            true => self.name.addresses().into(),
            false => self.from.iter().map(in_mirror).collect(),
        }
    }

    /// It trusts the system's certificates, or those of `SSL_CERT_FILE` and `SSL_CERT_DIR`.
    fn agent(&self) -> Result<Agent> {
        let store = rustls_native_certs::load_native_certs();
        store.errors.iter().for_each(warn);
        let roots = store.certs.iter().map(|der| Certificate::from_der(der).to_owned());
        let timeout = Some(Duration::from_secs(self.timeout.into()));
        #[expect(
            deprecated,
            reason = "it is not post-quantum, but the file is public and has a hash"
        )]
        let cryptography = Arc::new(rustls::crypto::ring::default_provider());
        let tls = TlsConfig::builder().root_certs(roots.into());
        let settings = Agent::config_builder()
            .tls_config(tls.unversioned_rustls_crypto_provider(cryptography).build())
            .user_agent(concat!("Kibitzer/", env!("CARGO_PKG_VERSION")))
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

    fn download_patiently(&self, agent: &Agent, address: &str, folder: &Folder) -> Result<PathBuf> {
        for seconds in PAUSES {
            match self.download(agent, address, folder) {
                Err(error) if may_pass(&error) => {
                    let why = with_causes(&*error);
                    warn(format_args!("{address}: {why}; trying again in {seconds} s"));
                    thread::sleep(Duration::from_secs(seconds));
                }
                outcome => return outcome,
            }
        }
        self.download(agent, address, folder)
    }

    fn download(&self, agent: &Agent, address: &str, folder: &Folder) -> Result<PathBuf> {
        let body = agent.get(address).call()?.into_body();
        let (bar, template) = match body.content_length() {
            Some(bytes) => {
                (ProgressBar::new(bytes), "{wide_bar} {bytes}/{total_bytes}, {eta} left")
            }
            None => (ProgressBar::no_length(), "{spinner} {bytes}"),
        };
        let bar = bar.with_style(ProgressStyle::with_template(template)?);
        let bar = bar.with_finish(ProgressFinish::AndClear);
        Ok(folder.store(&self.name, bar.wrap_read(body.into_reader()))?)
    }
}

/// Whether the server was busy or the connection broke. One that never answers is not tried again.
fn may_pass(error: &anyhow::Error) -> bool {
    use io::ErrorKind::{ConnectionAborted, ConnectionReset, UnexpectedEof};
    match error.downcast_ref() {
        Some(ureq::Error::StatusCode(status)) => matches!(status, 408 | 429 | 500 | 502..=504),
        Some(ureq::Error::Io(error)) => {
            matches!(error.kind(), ConnectionAborted | ConnectionReset | UnexpectedEof)
        }
        _ => matches!(error.downcast_ref(), Some(Error::Read(_))),
    }
}
