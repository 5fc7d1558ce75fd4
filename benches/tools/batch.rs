//! Prints the seconds that parsing and evaluating the FENs of standard input take, and their sum.
//! `python_speed.py` compares with it.

use std::{error::Error, io, time::Instant};

use kibitzer::{Evaluation, Position, eval::Evaluator};

fn main() -> Result<(), Box<dyn Error>> {
    let (text, evaluation) = (io::read_to_string(io::stdin())?, Evaluation::default());
    let fens: Vec<&str> = text.lines().collect();
    let (start, mut evaluator, mut sum) = (Instant::now(), evaluation.evaluator(), 0);
    for fen in fens {
        sum += i64::from(evaluator.centipawns(&fen.parse::<Position>()?));
    }
    println!("{} {sum}", start.elapsed().as_secs_f64());
    Ok(())
}
