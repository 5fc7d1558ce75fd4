//! Our games for programs that read with pgn-reader.

use std::{
    mem,
    ops::ControlFlow::{self, Break, Continue},
};

use kibitzer_board::{Game, Nag, Outcome, Portable};
use pgn_reader::{RawComment, RawTag, SanPlus, Skip, Visitor};

use crate::{
    Fault, GameError,
    build::legal_move,
    header,
    tree::{Sink, Tree},
};

/// A [`Visitor`] that builds [`Game`]s. pgn-reader does not tell lines, so errors are on line 0.
///
/// ```
/// use kibitzer_pgn::{GameBuilder, pgn_reader::Reader};
///
/// let mut reader = Reader::new(&b"1. e4 { best by test } (1. d4) e5 1-0"[..]);
/// let game = reader.read_game(&mut GameBuilder::default())?.unwrap()?;
/// assert_eq!(game.moves().len(), 2);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct GameBuilder {
    games: u64,
}

/// A game that a [`GameBuilder`] is in the middle of.
#[derive(Debug)]
pub struct VisitedMoves {
    tags: Vec<(String, String)>,
    tree: Tree,
    comment: Vec<u8>,
    outcome: Outcome,
}

type Flow<T = ()> = ControlFlow<Result<Game, GameError>, T>;

impl GameBuilder {
    fn fail<T>(&self, token: &str, fault: Fault) -> Flow<T> {
        Break(Err(GameError::new(self.games, 0, token, fault)))
    }
}

fn pairs(tags: &[(String, String)]) -> impl Iterator<Item = (&str, &str)> + Clone {
    tags.iter().map(|(name, value)| (name.as_str(), value.as_str()))
}

impl Visitor for GameBuilder {
    type Tags = Vec<(String, String)>;
    type Movetext = VisitedMoves;
    type Output = Result<Game, GameError>;

    fn begin_tags(&mut self) -> Flow<Self::Tags> {
        self.games += 1;
        Continue(Vec::new())
    }

    fn tag(&mut self, tags: &mut Self::Tags, name: &[u8], value: RawTag<'_>) -> Flow {
        tags.push((String::from_utf8_lossy(name).into(), value.decode_utf8_lossy().into()));
        Continue(())
    }

    fn begin_movetext(&mut self, tags: Self::Tags) -> Flow<VisitedMoves> {
        let tree = match header::start(pairs(&tags)) {
            Ok(start) => Tree::new(start, 0),
            Err((index, fault)) => return self.fail(&tags[index].1, fault),
        };
        Continue(VisitedMoves { tags, tree, comment: Vec::new(), outcome: Outcome::Unknown })
    }

    fn san(&mut self, moves: &mut VisitedMoves, san: SanPlus) -> Flow {
        let text = san.san.to_string();
        let parsed = text.parse().map_err(|_| Fault::Unreadable);
        match parsed.and_then(|san| legal_move(moves.tree.position(), san)) {
            Ok(mv) => moves.tree.play(Portable, mv),
            Err(fault) => return self.fail(&text, fault),
        }
        Continue(())
    }

    fn nag(&mut self, moves: &mut VisitedMoves, nag: pgn_reader::Nag) -> Flow {
        moves.tree.nag(Nag(nag.0));
        Continue(())
    }

    fn partial_comment(&mut self, moves: &mut VisitedMoves, part: RawComment<'_>) -> Flow {
        moves.comment.extend(part.0);
        Continue(())
    }

    fn comment(&mut self, moves: &mut VisitedMoves, last_part: RawComment<'_>) -> Flow {
        self.partial_comment(moves, last_part)?;
        let bytes = mem::take(&mut moves.comment);
        moves.tree.comment(|| String::from_utf8_lossy(&bytes).trim().replace("\r\n", "\n").into());
        Continue(())
    }

    fn begin_variation(&mut self, moves: &mut VisitedMoves) -> Flow<Skip> {
        if !moves.tree.can_open() {
            return self.fail("(", Fault::MisplacedVariation);
        }
        moves.tree.open();
        Continue(Skip(false))
    }

    fn end_variation(&mut self, moves: &mut VisitedMoves) -> Flow {
        moves.tree.close();
        Continue(())
    }

    fn outcome(&mut self, moves: &mut VisitedMoves, outcome: pgn_reader::Outcome) -> Flow {
        moves.outcome = outcome.to_string().parse().unwrap_or_default();
        Continue(())
    }

    fn end_game(&mut self, moves: VisitedMoves) -> Self::Output {
        let result = header::result(pairs(&moves.tags), moves.outcome);
        Ok(Game {
            preface: Vec::new(),
            tags: header::distinct_tags(pairs(&moves.tags)),
            main_line: moves.tree.finish(),
            result,
        })
    }
}
