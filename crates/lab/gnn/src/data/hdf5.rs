//! Samples as HDF5 files of graphs, which PyTorch Geometric can batch as they are.

use std::{error, fs, io, path::Path};

use hdf5_pure::{AttrValue, File, FileBuilder};
use kibitzer_board::{Position, Square};
use kibitzer_text::Lines;

use super::{Sample, four_fields, stored_sample};
use crate::{Error, Graph, Scaling, files};

const VERSION: i64 = 1;
const INVENTORY: &str = "inventory.txt";
/// About 20 MB, as a file is built in memory.
const POSITIONS_PER_FILE: usize = 2000;

type Problem = Box<dyn error::Error>;

pub fn write(folder: &Path, samples: &[Sample], scaling: Scaling) -> Result<(), Error> {
    Error::within(folder, || Ok(fs::create_dir(folder)?))?;
    let mut inventory = format!("Total positions: {}\n", samples.len());
    for (number, samples) in samples.chunks(POSITIONS_PER_FILE).enumerate() {
        let name = format!("graphs-{number:05}.h5");
        files::replace(&folder.join(&name), &encode(samples, scaling).map_err(Error::malformed)?)?;
        inventory += &format!("{} {name}\n", samples.len());
    }
    files::replace(&folder.join(INVENTORY), inventory.as_bytes())
}

fn encode(samples: &[Sample], scaling: Scaling) -> Result<Vec<u8>, hdf5_pure::Error> {
    let mut file = FileBuilder::new();
    file.set_attr("kibitzer_version", AttrValue::I64(VERSION));
    file.set_attr("scaling", AttrValue::String(scaling.to_string()));
    for (index, sample) in samples.iter().enumerate() {
        let graph = Graph::new(&sample.position);
        let nodes = Square::ALL.map(|square| graph.node(square));
        let ends = graph.edges().map(|edge| edge.from).chain(graph.edges().map(|edge| edge.to));
        let ends: Vec<i64> = ends.map(|square| square.index() as i64).collect();
        let flags: Vec<f32> = graph.edges().flat_map(|edge| edge.kind.features()).collect();
        let (edges, y) = (ends.len() as u64 / 2, scaling.target(sample.centipawns.into()));
        let mut group = file.create_group(&format!("data_{index}"));
        group.create_dataset("x").with_f32_data(nodes.as_flattened()).with_shape(&[64, 19]);
        group.create_dataset("edge_index").with_i64_data(&ends).with_shape(&[2, edges]);
        group.create_dataset("edge_attr").with_f32_data(&flags).with_shape(&[edges, 5]);
        group.create_dataset("y").with_f32_data(&[y]).with_shape(&[1]);
        let fen = four_fields(&sample.position);
        group.create_dataset("fen").with_vlen_strings(&[&fen]).with_shape(&[]);
        file.add_group(group.finish());
    }
    file.finish()
}

/// Reads the files that the folder's inventory lists.
pub fn read(folder: &Path, mut add: impl FnMut(Sample)) -> Result<(), Error> {
    let inventory = folder.join(INVENTORY);
    for (count, name) in Error::within(&inventory, || read_inventory(&inventory))? {
        let path = folder.join(name);
        Error::within(&path, || read_file(&path, count, &mut add).map_err(Error::malformed))?;
    }
    Ok(())
}

fn read_inventory(path: &Path) -> Result<Vec<(usize, String)>, Error> {
    let mut lines = Lines::new(fs::File::open(path)?).map(|line| line.map_err(io::Error::from));
    let heading = lines.next().transpose()?.map(|line| line.text).unwrap_or_default();
    let total = heading.split_whitespace().find_map(|word| word.parse::<usize>().ok());
    let mut files = Vec::new();
    for line in lines {
        let line = line?;
        let entry = line.text.trim().split_once(char::is_whitespace);
        match entry.and_then(|(count, name)| Some((count.parse().ok()?, name.trim().to_owned()))) {
            Some(entry) => files.push(entry),
            None if line.text.trim().is_empty() => {}
            None => {
                return Err(Error::Malformed(format!(
                    "line {}: not a count and a file",
                    line.number
                )));
            }
        }
    }
    let listed = files.iter().fold(0, |sum: usize, (count, _)| sum.saturating_add(*count));
    match total == Some(listed) {
        true => Ok(files),
        false => Err(Error::Malformed(format!("line 1: not the files' total, which is {listed}"))),
    }
}

/// The graphs follow from the FENs, so only those and the targets are read.
fn read_file(path: &Path, count: usize, add: &mut impl FnMut(Sample)) -> Result<(), Problem> {
    let file = File::open(path)?;
    let attributes = file.root().attrs()?;
    if attributes.get("kibitzer_version").is_some_and(|it| it.as_i64() != Some(VERSION)) {
        return Err(format!("the format is not version {VERSION}").into());
    }
    let scaling: Scaling = match attributes.get("scaling") {
        Some(name) => name.as_str().unwrap_or_default().parse()?,
        None => Scaling::Log,
    };
    let groups = file.root().groups()?.len();
    if groups != count {
        return Err(format!("it has {groups} positions, and the inventory says {count}").into());
    }
    for index in 0..count {
        let name = format!("data_{index}");
        add(read_group(&file, &name, scaling).map_err(|error| format!("{name}: {error}"))?);
    }
    Ok(())
}

fn read_group(file: &File, name: &str, scaling: Scaling) -> Result<Sample, Problem> {
    let group = file.group(name)?;
    let (fens, targets) = (group.dataset("fen")?.read_string()?, group.dataset("y")?.read_f32()?);
    match (&fens[..], &targets[..]) {
        (_, &[y]) if y.abs() > 1.05 * scaling.target((-Sample::MATE).into()) => Err(format!(
            "y is {y}, beyond a mate in {scaling} scaling; the file's attribute `scaling` can name another"
        ).into()),
        ([fen], &[y]) if y.is_finite() => {
            Ok(stored_sample(fen.parse::<Position>()?, scaling.centipawns(y).round() as i16))
        }
        _ => Err("fen is not one text, or y is not one number".into()),
    }
}
