//! An analysis board in the terminal. Type a move, `undo` or `flip`.

use std::io::{self, BufRead, Write};

use kibitzer::{Analyst, Color, Engine, History, Settings, report::BoardReport};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    run(io::stdin().lock(), io::stdout())
}

fn run(input: impl BufRead, mut out: impl Write) -> Result<(), Box<dyn std::error::Error>> {
    let analyst = Analyst::new(Engine::new(), Settings::default())?;
    let (mut game, mut bottom) = (History::default(), Color::White);
    writeln!(out, "{}", BoardReport::new(&analyst, game.clone())?.to_text(bottom))?;
    for line in input.lines() {
        match line?.trim() {
            "undo" => _ = game.undo(),
            "flip" => bottom = !bottom,
            moves => {
                if let Err(error) = game.play_texts(moves.split_whitespace()) {
                    writeln!(out, "{error}")?;
                }
            }
        }
        writeln!(out, "{}", BoardReport::new(&analyst, game.clone())?.to_text(bottom))?;
    }
    Ok(())
}

#[test]
fn it_warns_of_the_scholars_mate() {
    let mut out = Vec::new();
    run(&b"e4 e5 Bc4 Nc6 Qh5\nNf6\nundo\nKe6\n"[..], &mut out).unwrap();
    let out = String::from_utf8(out).unwrap();
    assert_eq!(out.matches("Threatens mate by Qxf7#.").count(), 3, "{out}");
    assert!(out.contains("3... Nf6??: blunder. Allows mate by Qxf7#."), "{out}");
    assert!(out.contains("Ke6 is not a legal move"), "{out}");
}
