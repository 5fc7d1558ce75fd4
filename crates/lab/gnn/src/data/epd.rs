//! Samples as EPD lines with a centipawn evaluation.

use std::{error, fs::File, io, path::Path};

use kibitzer_board::Epd;
use kibitzer_text::Lines;

use super::{Sample, four_fields, stored_sample};
use crate::{Error, files};

pub fn write(path: &Path, samples: &[Sample]) -> Result<(), Error> {
    let line = |it: &Sample| format!("{} ce {};\n", four_fields(&it.position), it.centipawns);
    files::replace(path, samples.iter().map(line).collect::<String>().as_bytes())
}

pub fn read(path: &Path, mut add: impl FnMut(Sample)) -> Result<(), Error> {
    Error::within(path, || {
        for line in Lines::new(File::open(path)?) {
            let line = line.map_err(io::Error::from)?;
            let text = line.text.trim();
            if !text.is_empty() && !text.starts_with('#') {
                let located = |error| Error::Malformed(format!("line {}: {error}", line.number));
                add(parse(text).map_err(located)?);
            }
        }
        Ok(())
    })
}

fn parse(text: &str) -> Result<Sample, Box<dyn error::Error>> {
    let epd: Epd = text.parse()?;
    let Some([score]) = epd.operands("ce") else { return Err("no score, such as ce 25;".into()) };
    if !text.ends_with(';') {
        return Err("no semicolon at the end, so the line may be cut short".into());
    }
    let centipawns =
        score.parse().map_err(|_| format!("{score:?} is not a score in centipawns"))?;
    Ok(stored_sample(epd.position()?, centipawns))
}
