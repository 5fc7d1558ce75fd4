//! Turns the files in `data/` into tables, so that nothing is parsed or played at run time.

use std::{collections::BTreeMap, env, error::Error, fs, path::PathBuf};

use kibitzer_board::Position;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> Result<()> {
    println!("cargo::rerun-if-changed=data");
    let folder = PathBuf::from(env::var_os("OUT_DIR").ok_or("OUT_DIR is not set")?);
    let constants = fs::read_to_string("data/random64.txt")?;
    let constants: String = constants.lines().map(|digits| format!("0x{digits},")).collect();
    fs::write(folder.join("random64.rs"), format!("[{constants}]"))?;
    let tables = opening_tables(&fs::read_to_string("data/openings.tsv")?)?;
    Ok(fs::write(folder.join("openings.rs"), tables)?)
}

fn opening_tables(tsv: &str) -> Result<String> {
    let start = Position::start();
    let mut rows_by_key = BTreeMap::from([(start.key(), None)]);
    let (mut titles, mut lines, mut fewest_pieces) = (Vec::new(), Vec::new(), 32);
    for (row, text) in tsv.lines().skip(1).enumerate() {
        let [eco, name, line] = text.split('\t').collect::<Vec<_>>()[..] else {
            return Err(format!("{text:?} does not have three columns").into());
        };
        let mut position = start;
        for san in line.split(' ').filter(|word| !word.ends_with('.')) {
            let mv = position.parse_san(san).map_err(|error| format!("{line}: {error}"))?;
            position = position.play(mv)?;
            rows_by_key.entry(position.key()).or_insert(None);
        }
        if let Some(Some(_)) = rows_by_key.insert(position.key(), Some(row)) {
            return Err(format!("{line} ends in a position that already has a name").into());
        }
        fewest_pieces = fewest_pieces.min(position.pieces().occupied().count());
        titles.push(format!("{eco} {name}"));
        lines.push(line.to_owned());
    }
    let (keys, rows): (Vec<_>, Vec<_>) = rows_by_key.into_iter().unzip();
    Ok(format!(
        "const COUNT: u16 = {};\nconst FEWEST_PIECES: u32 = {fewest_pieces};\n\
         static KEYS: &[u64] = &{keys:?};\nstatic ROWS: &[Option<u16>] = &{rows:?};\n\
         static TITLES: Column = {};\nstatic LINES: Column = {};\n",
        titles.len(),
        column(&titles),
        column(&lines),
    ))
}

fn column(cells: &[String]) -> String {
    let mut bounds = vec![0];
    for cell in cells {
        bounds.push(bounds[bounds.len() - 1] + cell.len());
    }
    format!("Column {{ text: {:?}, bounds: &{bounds:?} }}", cells.concat())
}
