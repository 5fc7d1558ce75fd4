//! Asking one site: a request at a time, with patience, and never at another host.

use std::{thread, time::Duration};

use anyhow::{Context, Result, bail, ensure};
use ureq::{Agent, Body, http::Uri};

use crate::{
    http::{self, PAUSES, USER_AGENT},
    outcome::{warn, with_causes},
};

const SILENT_SECONDS: u16 = 30;
const MOST_REDIRECTS: usize = 5;

/// A failure after which it is worth asking again.
#[derive(Debug, thiserror::Error)]
pub enum Setback {
    #[error("the reply was cut short")]
    Cut,
    /// With the seconds to wait.
    #[error("the site asks for fewer requests")]
    TooManyRequests(u64),
}

pub struct Client {
    agent: Agent,
    user_agent: String,
    /// Without a closing slash.
    pub address: String,
}

impl Client {
    pub fn new(address: &str, contact: Option<&str>) -> Result<Self> {
        Ok(Self {
            agent: http::agent(SILENT_SECONDS)?,
            user_agent: contact.map_or(USER_AGENT.into(), |it| format!("{USER_AGENT} ({it})")),
            address: address.trim_end_matches('/').into(),
        })
    }

    /// The address may come from a reply: it is refused unless it is the site's.
    pub fn get(&self, address: &str, accept: &str) -> Result<Body> {
        let mut address = address.to_owned();
        for _ in 0..=MOST_REDIRECTS {
            let request = self.agent.get(self.on_this_site(&address)?);
            let request = request.header("Accept", accept).header("User-Agent", &self.user_agent);
            let reply =
                request.config().max_redirects(0).http_status_as_error(false).build().call()?;
            let header = |name| reply.headers().get(name).and_then(|it| it.to_str().ok());
            match (reply.status().as_u16(), header("Location")) {
                (200, _) => return Ok(reply.into_body()),
                (300..400, Some(next)) => address = next.into(),
                (429, _) => bail!(Setback::TooManyRequests(seconds_asked(header("Retry-After")))),
                (status, _) => bail!(ureq::Error::StatusCode(status)),
            }
        }
        bail!(ureq::Error::TooManyRedirects)
    }

    fn on_this_site(&self, address: &str) -> Result<Uri> {
        let elsewhere = || format!("the reply leads to {address:?}, which is not on this site");
        let site = self.address.parse::<Uri>()?.into_parts();
        let mut parts = address.parse::<Uri>().with_context(elsewhere)?.into_parts();
        let is_path = address.starts_with('/') && !address.starts_with("//");
        ensure!(
            is_path || (&parts.scheme, &parts.authority) == (&site.scheme, &site.authority),
            elsewhere()
        );
        (parts.scheme, parts.authority) = (site.scheme, site.authority);
        Ok(Uri::from_parts(parts)?)
    }
}

/// Lichess names no time, and wants a full minute.
fn seconds_asked(retry_after: Option<&str>) -> u64 {
    retry_after.and_then(|it| it.parse().ok()).unwrap_or(60).clamp(1, 600)
}

/// Tries a few times while the failure is one that may pass.
pub fn patiently<T>(mut attempt: impl FnMut() -> Result<T>) -> Result<T> {
    for pause in PAUSES {
        let error = match attempt() {
            Err(error) if error.is::<Setback>() || http::may_pass(&error) => error,
            outcome => return outcome,
        };
        let seconds = match error.downcast_ref() {
            Some(&Setback::TooManyRequests(seconds)) => seconds,
            _ => pause,
        };
        warn(format_args!("{}; trying again in {seconds} s", with_causes(&*error)));
        thread::sleep(Duration::from_secs(seconds));
    }
    attempt()
}

#[cfg(test)]
mod tests {
    use super::seconds_asked;

    #[test]
    fn a_busy_site_gets_a_minute_unless_it_names_a_time() {
        let asked = [None, Some("soon"), Some("0"), Some("5"), Some("86400")];
        assert_eq!(asked.map(seconds_asked), [60, 60, 1, 5, 600]);
    }
}
