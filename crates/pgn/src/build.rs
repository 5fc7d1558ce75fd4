//! From a framed game to a legal [`Game`].

use kibitzer_board::{Game, Move, MoveError, Portable, Position, San, Variation};

use crate::{
    Fault, GameError, Language,
    frame::{Frame, Item, Source},
    header,
    tree::{Sink, Tree},
    word::Readings,
};

/// The game, or its first error. The frame stops at an error of its own, so any other is earlier.
pub(crate) fn build(frame: &Frame, language: Language) -> Result<Game, GameError> {
    let error = |source: &Source, fault| frame.error_at(source.line, &source.text, fault);
    let tags = frame.tags.iter().map(|(name, value)| (name.as_str(), value.text.as_str()));
    let start =
        header::start(tags.clone()).map_err(|(tag, fault)| error(&frame.tags[tag].1, fault))?;
    let main_line = play(frame, start, language).map_err(|(source, fault)| match fault {
        Fault::Unreadable => {
            error(source, Fault::OtherLanguage(likely_language(frame, start, source)))
        }
        other => error(source, other),
    })?;
    let result = header::result(tags.clone(), frame.outcome.unwrap_or_default());
    frame
        .error
        .clone()
        .map_or_else(|| Ok(Game { tags: header::distinct_tags(tags), main_line, result }), Err)
}

/// The first language in which the whole game makes sense, or else this one move.
fn likely_language(frame: &Frame, start: Position, mv: &Source) -> Language {
    let fitting = || Language::all().filter(|&language| Readings::of(&mv.text, language).any());
    let whole = fitting().find(|&language| play(frame, start, language).is_ok());
    whole.or_else(|| fitting().next()).unwrap_or_default()
}

fn play(frame: &Frame, start: Position, language: Language) -> Result<Variation, (&Source, Fault)> {
    let readings = |source: &Source| Readings::of(&source.text, language);
    // Once a piece is typed as `nf3`, `bxc6` may be a bishop's move as well as a pawn's.
    let ignores_case = frame
        .movetext
        .iter()
        .any(|item| matches!(item, Item::Move(it) if readings(it).exact.is_none()));
    // The moves from a set-up are often numbered from 1, or its FEN is.
    let mut numbering =
        (start.board() == Position::start().board() && start.game_ply() == 0).then_some(0);
    let mut tree = Tree::new(start, 0);
    for item in &frame.movetext {
        match item {
            Item::Number(number, source) => {
                let own = tree.position().fullmove_number();
                let expected = own.wrapping_add(*numbering.get_or_insert(number.wrapping_sub(own)));
                if *number != expected {
                    return Err((source, Fault::MoveNumber { expected }));
                }
            }
            Item::Move(source) => {
                let mv = find_move(tree.position(), &readings(source), ignores_case);
                tree.play(Portable, mv.map_err(|fault| (source, fault))?);
            }
            Item::Nag(nag) => tree.nag(*nag),
            Item::Comment(text) => tree.comment(|| text.clone()),
            Item::Open(_) if tree.can_open() => tree.open(),
            Item::Open(source) => return Err((source, Fault::MisplacedVariation)),
            Item::Close => tree.close(),
        }
    }
    Ok(tree.finish())
}

fn find_move(position: &Position, readings: &Readings, ignores_case: bool) -> Result<Move, Fault> {
    let exact = readings.exact.map(|san| legal_move(position, san));
    if let (Some(Ok(mv)), false) = (&exact, ignores_case) {
        return Ok(*mv);
    }
    let recased = readings.recased.into_iter().flatten().map(|san| legal_move(position, san));
    let outcomes: Vec<_> = exact.into_iter().chain(recased).collect();
    let mut legal = outcomes.iter().flatten();
    match legal.next() {
        _ if outcomes.contains(&Err(Fault::AmbiguousMove)) => Err(Fault::AmbiguousMove),
        Some(first) if legal.all(|other| other == first) => Ok(*first),
        Some(_) => Err(Fault::AmbiguousMove),
        None if outcomes.is_empty() => Err(Fault::Unreadable),
        None => Err(Fault::IllegalMove),
    }
}

pub(crate) fn legal_move(position: &Position, san: San) -> Result<Move, Fault> {
    // Castling in UCI form is the one move that is not also SAN.
    san.to_move(position).or_else(|error| match error {
        MoveError::Ambiguous(_) => Err(Fault::AmbiguousMove),
        _ => position
            .parse_uci(san.to_string().trim_end_matches(['+', '#']))
            .map_err(|_| Fault::IllegalMove),
    })
}
