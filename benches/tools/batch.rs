//! Prints the seconds that parsing and labelling the FENs of standard input take, and the sum of
//! the labels: static values, or with `batch DEPTH` the scores of searches that share nothing.
//! `python_speed.py` and `commands.sh` compare with it.

use std::{env, error::Error, io, time::Instant};

use kibitzer::{Engine, Evaluation, Limits, Position, eval::Evaluator};

fn main() -> Result<(), Box<dyn Error>> {
    let limits = env::args().nth(1).map(|depth| depth.parse().map(Limits::depth)).transpose()?;
    let (text, evaluation) = (io::read_to_string(io::stdin())?, Evaluation::default());
    let (fens, mut engine) = (Vec::from_iter(text.lines()), Engine::new());
    let (start, mut evaluator, mut sum) = (Instant::now(), evaluation.evaluator(), 0);
    for fen in fens {
        let position: Position = fen.parse()?;
        sum += i64::from(match &limits {
            None => evaluator.centipawns(&position),
            Some(limits) => {
                engine.clear();
                engine.search(position, limits).score().clamped(10_000)
            }
        });
    }
    println!("{} {sum}", start.elapsed().as_secs_f64());
    Ok(())
}
