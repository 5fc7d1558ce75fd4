//! Draws the table of `benches/reviews.sh`, from standard input, as SVG.

use std::{collections::BTreeMap, error::Error, io};

use kibitzer_chart::{Panel, Series, svg};

fn main() -> Result<(), Box<dyn Error>> {
    let (table, mut series) = (io::read_to_string(io::stdin())?, BTreeMap::<_, Vec<_>>::new());
    for row in table.lines().skip(1) {
        let [name, _nodes, seconds, error, loss_error, ..] =
            row.split('\t').collect::<Vec<_>>()[..]
        else {
            return Err(format!("too few columns: {row}").into());
        };
        let errors: [f64; 2] = [error.parse()?, loss_error.parse()?];
        series.entry(name).or_default().push((seconds.parse::<f64>()?.log10(), errors));
    }
    let panels = [(0, "Error, points of Win%"), (1, "Loss error")].map(|(column, title)| {
        let lines = series.iter().map(|(&name, points)| {
            Series::new(name, points.iter().map(|(x, errors)| (*x, errors[column])))
        });
        let ticks = [10.0_f64, 30.0, 100.0, 300.0, 1000.0].map(|at| (at.log10(), at.to_string()));
        Panel::new(title, "CPU seconds for 150 games", lines).with_x_ticks(ticks)
    });
    print!("{}", svg(&[panels])?);
    Ok(())
}
