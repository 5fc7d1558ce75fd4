use std::{
    fs::File,
    io::{self, Read, Write},
    path::{Path, PathBuf},
};

use anyhow::{Context, ensure};
use kibitzer::nnue::{Backend, Compression, Layout, Loader, Network, NetworkId};
use kibitzer::train::{
    calibrate,
    data::{DataSet, Split},
};

use crate::{
    outcome::Outcome,
    output::{self, is_standard_stream, refuse_to_overwrite},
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
    /// Describe a network and what one evaluation costs
    Info {
        /// The network, or - for standard input
        file: PathBuf,
    },

    /// Write a network back: the same bytes, unless a flag changes them
    Export {
        /// The network, or - for standard input
        #[arg(value_name = "IN")]
        input: PathBuf,

        /// Where to write it, or - for standard output. A file is replaced whole or not at all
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
    },

    /// Fit a network's win/draw/loss model, so that 100 centipawns win half their games
    Calibrate {
        /// The network
        #[arg(value_name = "IN")]
        input: PathBuf,

        /// Where to write it with the new model. A file is replaced whole or not at all
        #[arg(value_name = "OUT")]
        output: PathBuf,

        /// Its own games, from `kibitzer data --net IN --played --random-moves 0 --nodes N --label-nodes N`
        #[arg(value_name = "DATA", required = true)]
        data: Vec<PathBuf>,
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
            Action::Info { file } => {
                let (network, id) =
                    loader.from_reader_with_id(open(&file)?).with_context(|| name(&file))?;
                describe(&network, id, &mut io::stdout().lock())?;
            }
            Action::Export { input, output, description, compression, squeeze } => {
                let mut network =
                    loader.from_reader(open(&input)?).with_context(|| name(&input))?;
                if let Some(reach) = squeeze {
                    network = squeezed(&network, reach);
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
                if is_standard_stream(&output) {
                    refuse_to_overwrite(&output, [&*input])?;
                    export.write(io::stdout().lock()).context("standard output")?;
                } else {
                    export.save(&output).with_context(|| output.display().to_string())?;
                }
            }
            Action::Calibrate { input, output, data } => {
                refuse_to_overwrite(&output, data.iter().map(PathBuf::as_path))?;
                let network = loader.from_reader(open(&input)?).with_context(|| name(&input))?;
                let calibrated = calibrated(&network, &DataSet::open(data)?)?;
                calibrated.export().save(&output).with_context(|| output.display().to_string())?;
                writeln!(io::stdout(), "{}", scale(&calibrated))?;
            }
        }
        Ok(Outcome::Done)
    }
}

fn squeezed(network: &Network, reach: u8) -> Network {
    let mut weights = network.to_builder();
    for weight in weights.piece_weights_mut() {
        let in_one_byte = (*weight).clamp(-64, 63);
        if weight.abs_diff(in_one_byte) <= reach.into() {
            *weight = in_one_byte;
        }
    }
    weights.build()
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

fn scale(network: &Network) -> String {
    match (network.release(), network.calibration()) {
        (Some(release), _) => format!("Stockfish {release}"),
        (None, Some(calibration)) => calibration.to_string(),
        (None, None) => "centipawns".into(),
    }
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

fn describe(network: &Network, id: NetworkId, out: &mut impl Write) -> io::Result<()> {
    let (layout, cost) = (network.layout(), network.layout().cost());
    let features = [
        (layout.piece_features(), "piece"),
        (layout.threat_features(), "threat"),
        (layout.pair_features(), "pawn-pair"),
    ];
    let features = features.iter().filter(|(count, _)| *count > 0);
    let features: Vec<_> = features.map(|(count, kind)| format!("{count} {kind}")).collect();
    let layers: Vec<_> = layout.layers().iter().map(|(from, to)| format!("{from}->{to}")).collect();
    let active = layout.most_active_features();
    let rows = [
        ("layout", layout.to_string()),
        // Quoted and escaped: these bytes come from the file, and go to a terminal.
        ("description", format!("{:?}", String::from_utf8_lossy(network.description()))),
        ("name", id.file_name()),
        ("sha256", id.sha256()),
        ("file size", format!("{} bytes", grouped(id.size()))),
        ("parameters", grouped(layout.parameters())),
        ("features", features.join(", ")),
        ("accumulators", format!("{} x {}", layout.perspectives(), layout.width())),
        ("layers", format!("{} x ({})", layout.stacks(), layers.join(", "))),
        ("scale", scale(network)),
        ("back end", network.backend().to_string()),
        ("dense", format!("{} operations", grouped(cost.dense))),
        ("sparse", format!("{} operations, with {active} active features", grouped(cost.sparse))),
        (
            "incremental",
            format!(
                "{} operations, with 4 changed features ({} for each further one)",
                grouped(cost.incremental),
                grouped(cost.per_feature)
            ),
        ),
    ];
    rows.iter().try_for_each(|(label, value)| writeln!(out, "{label:13} {value}"))
}

fn grouped(number: u64) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}
