//! `kibitzer net fetch`: downloading a network.

use std::{path::PathBuf, thread, time::Duration};

use anyhow::{Result, anyhow};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use kibitzer::networks::{Error, Folder, Name};
use ureq::Agent;

use crate::{
    http::{self, PAUSES},
    outcome::{warn, with_causes},
};

#[derive(clap::Args)]
#[command(after_help = "The labels are sf12, sf14, sf14.1, sf15.1, sf16, sf17-big, sf17-small, \
    sf18-big and sf19; sf14 only has the layout of 14, and sf17-big is 17.1's. \
    Then give --net NAME: the built-in network stays the default.")]
pub struct Args {
    /// A label, or any nn-….nnue that Stockfish has published
    #[arg(default_value_t)]
    name: Name,

    /// Use this mirror, not Stockfish's addresses: a folder's URL, or the file's. May be repeated
    #[arg(long, value_name = "URL", value_parser = http::url)]
    from: Vec<String>,

    /// How long a server may stay silent
    #[arg(long, value_name = "SECONDS", default_value_t = 30, value_parser = clap::value_parser!(u16).range(1..))]
    timeout: u16,
}

impl Args {
    /// Returns the network's name once it is in the folder.
    pub fn run(self, folder: &Folder) -> Result<Name> {
        if folder.find(&self.name).is_ok() {
            return Ok(self.name);
        }
        let agent = http::agent(self.timeout)?;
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

fn may_pass(error: &anyhow::Error) -> bool {
    http::may_pass(error) || matches!(error.downcast_ref(), Some(Error::Read(_)))
}
