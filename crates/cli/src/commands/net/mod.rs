//! `kibitzer net`: networks' files, and the folder of those that are known by name.

mod fetch;
mod fit;

use std::{
    fs::{self, File},
    io::{self, Read, Write},
    path::{Path, PathBuf},
    time::Duration,
};

use anyhow::{Context, ensure};
use indicatif::HumanBytes;
use kibitzer::networks::{Folder, Name};
use kibitzer::nnue::{Backend, Compression, Layout, Loader, Network};
use kibitzer::train::{
    calibrate,
    data::{DataSet, Split},
};

use crate::{
    flags::network_file,
    outcome::{Outcome, warn, with_causes},
    output::{self, OverwriteFlag, is_standard_stream},
};

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: Action,

    /// The network's layout, for a file that does not say, such as bullet-128 or flat773-2048,crelu
    #[arg(long, value_name = "NAME", global = true)]
    layout: Option<Layout>,

    /// The SIMD back end: auto, scalar, avx2, neon and so on. All give the same results
    #[arg(long, value_name = "NAME", default_value = "auto", global = true)]
    simd: Backend,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Download one of Stockfish's networks, for --net NAME
    Fetch(fetch::Args),

    /// Take the networks out of an installed Stockfish, for --net NAME
    Import {
        /// Stockfish 14 or later: its path, or a name in PATH
        program: PathBuf,

        /// How long it may take
        #[arg(long, value_name = "SECONDS", default_value_t = 120)]
        timeout: u64,
    },

    /// Show the networks that --net knows by name
    List,

    /// Describe a network and what one evaluation costs
    Info {
        /// The network, or - for standard input
        #[arg(value_parser = network_file())]
        file: PathBuf,
    },

    /// Write a network back: the same bytes, unless a flag changes them
    Export {
        /// The network, or - for standard input
        #[arg(value_name = "IN", value_parser = network_file())]
        input: PathBuf,

        /// Where to write it, or - for standard output
        #[arg(value_name = "OUT")]
        output: PathBuf,

        /// Replace the description
        #[arg(long, value_name = "TEXT")]
        description: Option<String>,

        /// How to store the transformer [default: as in IN]
        #[arg(long, value_name = "FORM")]
        compression: Option<Form>,

        /// Move each piece weight by up to N if LEB128 then needs one byte for it, not two
        #[arg(long, value_name = "N")]
        squeeze: Option<u8>,

        #[command(flatten)]
        existing: OverwriteFlag,
    },

    /// Fit the curve that puts a network's scores on Lichess's scale
    Fit(fit::Args),

    /// Fit a network's win/draw/loss model. Without a curve, 100 centipawns then win half their games
    Calibrate {
        /// The network
        #[arg(value_name = "IN", value_parser = network_file())]
        input: PathBuf,

        /// Where to write it with the new model
        #[arg(value_name = "OUT")]
        output: PathBuf,

        /// Its own games, from `kibitzer data --net IN --played --random-moves 0 --nodes N --label-nodes N`
        #[arg(value_name = "DATA", required = true)]
        data: Vec<PathBuf>,

        #[command(flatten)]
        existing: OverwriteFlag,
    },
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Form {
    Raw,
    Leb128,
}

impl Args {
    pub fn run(self) -> anyhow::Result<Outcome> {
        let loader = Loader::new().with_backend(self.simd);
        let loader = self.layout.map_or(loader, |layout| loader.with_layout(layout));
        match self.action {
            Action::Fetch(args) => {
                let folder = Folder::user()?;
                return list(&folder, &[args.run(&folder)?]);
            }
            Action::Import { program, timeout } => {
                let folder = Folder::user()?;
                let names = folder.import(&program, Duration::from_secs(timeout));
                return list(&folder, &names.with_context(|| program.display().to_string())?);
            }
            Action::List => {
                let folder = Folder::user()?;
                let (names, place) = (folder.list()?, folder.path().display());
                if names.is_empty() {
                    warn(format_args!("{place} holds no networks: run `kibitzer net fetch`"));
                }
                return list(&folder, &names);
            }
            Action::Info { file } => {
                let (network, id) =
                    loader.from_reader_with_id(open(&file)?).with_context(|| name(&file))?;
                io::stdout().write_all(network.summary(id).as_bytes())?;
            }
            Action::Export { input, output, description, compression, squeeze, existing } => {
                // A file may replace the input, as that is read first. A stream would add to it.
                let mut output =
                    existing.open(&output, is_standard_stream(&output).then_some(&input))?;
                let mut network =
                    loader.from_reader(open(&input)?).with_context(|| name(&input))?;
                if let Some(reach) = squeeze {
                    let mut weights = network.to_builder();
                    weights.squeeze(reach);
                    network = weights.build();
                }
                let mut export = network.export();
                if let Some(description) = description {
                    export = export.with_description(description);
                }
                export = match compression {
                    Some(Form::Raw) => export.with_compression(Compression::Raw),
                    Some(Form::Leb128) => export.with_compression(Compression::Leb128),
                    None => export,
                };
                export.write(&mut output)?;
                output.finish()?;
            }
            Action::Fit(args) => args.run(&loader)?,
            Action::Calibrate { input, output, data, existing } => {
                let in_folders = data.iter().flat_map(fs::read_dir).flatten().flatten();
                let is_data = |path: &PathBuf| path.extension().is_some_and(|it| it != "nnue");
                let in_folders: Vec<_> = in_folders.map(|it| it.path()).filter(is_data).collect();
                let mut output = existing.open(&output, data.iter().chain(&in_folders))?;
                let network = loader.from_reader(open(&input)?).with_context(|| name(&input))?;
                let calibrated = calibrated(&network, &DataSet::open(data)?)?;
                calibrated.export().write(&mut output)?;
                output.finish()?;
                writeln!(
                    io::stdout(),
                    "{}",
                    calibrated.calibration().expect("it has just been fitted")
                )?;
            }
        }
        Ok(Outcome::Done)
    }
}

/// Prints a line for each sound network: its name, its size and its file.
fn list(folder: &Folder, names: &[Name]) -> anyhow::Result<Outcome> {
    let mut outcome = Outcome::Done;
    for name in names {
        match folder.find(name) {
            Ok(path) => {
                let size = HumanBytes(path.metadata()?.len()).to_string();
                writeln!(io::stdout(), "{name:15} {size:>10}  {}", path.display())?;
            }
            Err(error) => {
                warn(with_causes(&error));
                outcome = Outcome::Incomplete;
            }
        }
    }
    Ok(outcome)
}

fn calibrated(network: &Network, data: &DataSet) -> anyhow::Result<Network> {
    const RECORDS: usize = 1_000_000;
    ensure!(network.layout().quantisation().is_none(), "a flat network's file cannot hold a model");
    let records =
        [data.sample(Split::Training, RECORDS)?, data.sample(Split::Validation, RECORDS)?];
    let mut weights = network.to_builder();
    weights.set_calibration(calibrate(&network.scale(), &records.concat())?);
    Ok(weights.build())
}

fn name(input: &Path) -> String {
    output::describe(input, "standard input")
}

fn open(path: &Path) -> anyhow::Result<Box<dyn Read>> {
    if is_standard_stream(path) {
        return Ok(Box::new(io::stdin()));
    }
    Ok(Box::new(File::open(path).with_context(|| name(path))?))
}
