//! Random games for property tests.

use kibitzer_board::{Epd, Game, History, Move, Nag, Outcome, Position, Variation};
use proptest::{collection::vec, prelude::*, sample::select, test_runner::RngSeed};

pub fn config(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    }
}

fn starts() -> impl Strategy<Value = Position> {
    let lines = include_str!("perft.epd").lines();
    select(lines.map(|line| line.parse::<Epd>().unwrap().position().unwrap()).collect::<Vec<_>>())
}

/// A legal move or a null move.
fn pick(position: &Position, choice: usize) -> Option<Move> {
    let mut moves = position.legal_moves();
    moves.extend(position.pass().map(|_| Move::NULL));
    moves.get(choice % moves.len().max(1)).copied()
}

pub fn positions() -> impl Strategy<Value = Vec<Position>> {
    (starts(), vec(any::<usize>(), 0..120)).prop_map(|(start, choices)| {
        let mut history = History::new(start);
        for choice in choices {
            let Some(mv) = pick(history.position(), choice) else { break };
            history.play(mv).unwrap();
        }
        history.positions().to_vec()
    })
}

/// Games with tags, notes and nested variations.
pub fn trees() -> impl Strategy<Value = Game> {
    let results = [Outcome::WhiteWins, Outcome::BlackWins, Outcome::Draw, Outcome::Unknown];
    let parts =
        (starts(), vec(any::<u8>(), 0..200), "[a-c é\n{}\"]{0,9}", select(results.to_vec()));
    parts.prop_map(|(start, choices, text, result)| Game {
        preface: Vec::new(),
        tags: [(&*text, "x"), ("Event", &*text)].into_iter().collect(),
        main_line: grow(start, &mut choices.into_iter(), &text),
        result,
    })
}

fn grow(start: Position, choices: &mut impl Iterator<Item = u8>, text: &str) -> Variation {
    let mut line = Variation::new(start);
    while let Some(choice) = choices.next().filter(|&choice| choice < 240) {
        let (before, index) = (*line.history().position(), line.history().moves().len());
        let Some(mv) = pick(&before, choice.into()) else { break };
        let notes = line.play(mv).unwrap();
        match choice % 23 {
            0 => notes.nags.push(Nag(choice)),
            1 => notes.comments.push(text.into()),
            2 => line.introduction.push(text.into()),
            3 | 4 => (2..choice % 23).for_each(|_| {
                line.add_alternative(index, grow(before, choices, text)).unwrap();
            }),
            _ => {}
        }
    }
    line
}
