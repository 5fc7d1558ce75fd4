//! The flags that several commands share.

use std::{fs::File, path::PathBuf, sync::Arc};

use anyhow::{Context, ensure};
use clap::builder::{PathBufValueParser, TypedValueParser};
use kibitzer::{
    Engine, Evaluation,
    endgame::Tables,
    nnue::{Backend, Layout, Loader, NetworkId},
};
use kibitzer_batch::Input;
use kibitzer_pgn::{Encoding, Language, Options};

/// The name of the evaluation that has no network.
pub const CLASSICAL: &str = "classical";

/// The default network, unless the program was built with another: see `build.rs`.
fn built_in() -> &'static [u8] {
    static OTHER: Option<&[u8]> = include!(concat!(env!("OUT_DIR"), "/embedded_network.rs"));
    OTHER.unwrap_or(kibitzer::net::BYTES)
}

/// What our own engine evaluates with.
#[derive(clap::Args, Clone, Default)]
#[command(next_help_heading = "Evaluation")]
pub struct EvaluationFlags {
    /// Evaluate with this NNUE network, not the built-in one: a file, or a name from `net list`
    #[arg(long, value_name = "FILE", value_parser = network_file())]
    pub net: Option<PathBuf>,

    /// The network's layout, for a file that does not say, such as bullet-128
    #[arg(long, value_name = "NAME", requires = "net")]
    pub layout: Option<Layout>,

    /// Evaluate with the hand-written evaluation
    #[arg(long, conflicts_with = "net")]
    pub classical: bool,

    /// The SIMD back end: auto, scalar, avx2, neon and so on. All give the same results
    #[arg(long, value_name = "NAME", default_value = "auto")]
    pub simd: Backend,

    /// Use the Syzygy tables in this folder too; up to four pieces need none. May be repeated
    #[arg(long, value_name = "FOLDER")]
    pub syzygy: Vec<PathBuf>,
}

impl EvaluationFlags {
    pub fn load(&self) -> anyhow::Result<Evaluation> {
        Ok(match &self.net {
            Some(path) => self.loader().open(path)?.into(),
            None if self.classical => Evaluation::Classical,
            None => self.loader().from_bytes(built_in()).context("the built-in network")?.into(),
        })
    }

    /// Names what [`load`](Self::load) gave.
    pub fn name(&self, loaded: &Evaluation) -> anyhow::Result<String> {
        Ok(loaded.name(self.id(loaded)?))
    }

    /// The network's id, where its file is a quicker way to it.
    pub fn id(&self, loaded: &Evaluation) -> anyhow::Result<Option<NetworkId>> {
        // A pipe cannot be read again.
        Ok(match &self.net {
            None => loaded.network().map(|_| NetworkId::of_bytes(built_in())),
            Some(path) if !path.is_file() => None,
            Some(path) => Some(File::open(path).and_then(NetworkId::of_reader).context("--net")?),
        })
    }

    pub fn loader(&self) -> Loader {
        let loader = Loader::new().with_backend(self.simd);
        self.layout.map_or(loader, |layout| loader.with_layout(layout))
    }

    pub fn engine(&self) -> anyhow::Result<Engine> {
        let mut engine = Engine::with_evaluation(self.load()?);
        engine.set_tablebase(Some(Arc::new(tables(&self.syzygy)?)));
        Ok(engine)
    }
}

/// How games are read.
#[derive(clap::Args, Clone, Copy)]
#[command(next_help_heading = "Reading games")]
pub struct ReadingFlags {
    /// The files' encoding, such as windows-1251 [default: UTF-8, Latin-1, or UTF-16 with its mark]
    #[arg(long, value_name = "NAME")]
    encoding: Option<Encoding>,

    /// The language of the piece letters, such as de, nl, fr, es or ru
    #[arg(long, value_name = "CODE", default_value_t)]
    language: Language,
}

impl ReadingFlags {
    pub fn options(self) -> Options {
        let mut options = Options::default();
        (options.encoding, options.language) = (self.encoding, self.language);
        options
    }

    pub fn input(self, files: &[PathBuf]) -> anyhow::Result<Input> {
        Ok(Input::new(files)?.with_options(self.options()))
    }
}

/// The built-in tables and those in some folders.
pub fn tables(folders: &[PathBuf]) -> anyhow::Result<Tables> {
    let mut tables = Tables::new();
    for folder in folders {
        let files = tables.add_folder(folder).context("--syzygy")?;
        ensure!(files > 0, "--syzygy: {} has no .rtbw or .rtbz file", folder.display());
    }
    Ok(tables)
}

/// A network's file, from its path or its name.
pub fn network_file() -> impl TypedValueParser<Value = PathBuf> {
    PathBufValueParser::new().try_map(kibitzer::networks::resolve)
}

/// The number of threads: as asked, or else one for each core.
pub fn jobs_or_cores(jobs: Option<u16>) -> usize {
    jobs.map_or_else(|| std::thread::available_parallelism().map_or(1, usize::from), usize::from)
}

/// A positive number, which may end in k, M or G.
pub fn count(text: &str) -> Result<u64, &'static str> {
    let count = kibitzer_text::count(text).ok();
    count.filter(|&count| count > 0).ok_or("expected a positive whole number, such as 5000 or 20M")
}

pub fn name_and_value(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) = text.split_once('=').ok_or("expected NAME=VALUE")?;
    Ok((name.trim().into(), value.trim().into()))
}
