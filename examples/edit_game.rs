//! Edits a game's tree and notes, and stores it compactly.

use std::{error::Error, time::Duration};

use kibitzer_book::Opening;
use kibitzer_pgn::{
    Reader,
    board::{Eval, Game, Nag, Variation},
};

const PGN: &str =
    "1. e4 e5 (1... c5 2. Nf3 d6) (1... a5) 2. Qh5 { [%clk 0:02:58] } Ke7 3. Qxe5# 1-0";

fn main() -> Result<(), Box<dyn Error>> {
    let mut game = Reader::new(PGN.as_bytes()).next().ok_or("no game")??;
    println!("White had {:?} after move 2.", game.main_line.notes(2).and_then(|it| it.clock()));

    // Moves count from 0, so 2... Ke7 is number 3.
    let before = game.history().positions()[3];
    let mut better = Variation::new(before);
    better.play(before.parse_san("Nc6")?)?.set_eval(Some(Eval::Centipawns(-30)));
    let mut line = game.edit();
    line.add_alternative(3, better)?;
    let notes = line.notes_mut(3).ok_or("no such move")?;
    notes.nags.push(Nag::BLUNDER);
    notes.set_elapsed(Some(Duration::from_secs(1)));
    line.remove_alternative(1, 1);
    print!("{game}");

    // The Sicilian becomes the main line, and ends after 2. Nf3.
    game.edit().promote(1, 0)?;
    game.edit().cut(3);
    game.result = Default::default();
    if let Some(opening) = Opening::of_game(&game) {
        game.tags.extend([("ECO", opening.eco()), ("Opening", opening.name())]);
    }
    let packed = game.to_packed();
    print!("In {} bytes:\n\n{}", packed.len(), Game::from_packed(&packed)?);
    Ok(())
}

#[test]
fn runs() {
    main().unwrap();
}
