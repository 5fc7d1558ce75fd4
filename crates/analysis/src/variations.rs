//! Analysing the variations of a game.

use std::collections::HashMap;

use kibitzer_board::{Game, History, Move, Node};

use crate::{
    AnalysisError, Analyst, GameAnalysis, PositionAnalysis, Request,
    moves::{last_plies, played},
    session::Session,
};

/// From this value of the halfmove clock on, a search may run into the fifty-move rule.
const LATE_CLOCK: u32 = 60;

/// Successive positions of one variation that no earlier line has.
struct Stretch {
    /// From the game's start to the last of them.
    moves: Vec<Move>,
    positions: usize,
}

/// Where a position is analysed: in which stretch, or else in the main line, and as its which position.
type Place = (Option<usize>, usize);

impl Analyst<'_> {
    /// Analyses every move that is not in the main line, whose analysis is given. A position that
    /// transposes is searched once, unless a repetition or the fifty-move rule is near.
    ///
    /// The result has the position after each such move, in the order of [`Game::walk`]. Its
    /// [`is_book`](PositionAnalysis::is_book) and [`doubts_mate`](PositionAnalysis::doubts_mate)
    /// speak of the move that led there. A time for each game is given to each variation.
    ///
    /// # Errors
    ///
    /// If the engine fails.
    ///
    /// # Panics
    ///
    /// If `main_line` lacks positions of the game.
    pub fn analyse_variations(
        &self,
        game: &Game,
        main_line: &GameAnalysis,
    ) -> Result<GameAnalysis, AnalysisError> {
        let (stretches, places) = plan(game);
        let (start, request) = (History::new(*game.start()), Request::new());
        let found = Session::new(self, &start, &start, &request, &self.stop)?.pass(
            &stretches,
            |_, stretch| {
                let whole = played(game.start(), &stretch.moves);
                let end = last_plies(&whole, stretch.positions - 1);
                Session::new(self, &whole, &end, &request, &self.stop)?.within_task().analyse()
            },
        )?;

        let at =
            |(stretch, index): Place| &stretch.map_or(main_line, |it| &found[it]).positions[index];
        let mut positions = Vec::new();
        game.walk(|node| {
            if !node.path.is_empty() {
                let (before, after) =
                    (node.parent.map_or((None, 0), |it| places[it]), places[node.number]);
                positions.push(PositionAnalysis {
                    is_book: kibitzer_book::is_known_move(node.before(), node.mv),
                    doubts_mate: after == (before.0, before.1 + 1) && at(before).doubts_mate,
                    ..at(after).clone()
                });
            }
        });
        let searched: usize = stretches.iter().map(|stretch| stretch.positions).sum();
        (searched..positions.len()).for_each(|_| (self.on_progress)());
        Ok(GameAnalysis::new(
            positions,
            found.iter().map(|it| it.nodes).fold(0, u64::saturating_add),
        ))
    }
}

/// The stretches, and the place of the position after each move of the walk.
fn plan(game: &Game) -> (Vec<Stretch>, Vec<Place>) {
    let mut known = HashMap::from([(game.start().key(), (None, 0))]);
    // For each move, whether any position has stood twice since the last capture or pawn move.
    let mut has_repeated = Vec::<bool>::new();
    game.walk(|node| {
        let goes_on = node.history.position().halfmove_clock() > 0;
        let earlier = goes_on && node.parent.is_some_and(|it| has_repeated[it]);
        has_repeated.push(earlier || node.history.occurrences() > 1);
    });
    let key = |node: &Node<'_>| {
        let position = node.history.position();
        (!has_repeated[node.number] && position.halfmove_clock() < LATE_CLOCK)
            .then(|| position.key())
    };
    game.walk(|node| {
        if let Some(key) = key(&node).filter(|_| node.path.is_empty()) {
            known.entry(key).or_insert((None, node.index + 1));
        }
    });

    let (mut stretches, mut places) = (Vec::<Stretch>::new(), Vec::<Place>::new());
    // For each move, the stretch that it has made longer.
    let mut lengthened = Vec::<Option<usize>>::new();
    game.walk(|node| {
        let old = match node.path {
            [] => Some((None, node.index + 1)),
            _ => key(&node).and_then(|key| known.get(&key).copied()),
        };
        let place = old.unwrap_or_else(|| {
            let open = node.parent.filter(|_| node.index > 0).and_then(|it| lengthened[it]);
            let number = open.unwrap_or_else(|| {
                let moves = node.history.moves();
                stretches.push(Stretch { moves: moves[..moves.len() - 1].to_vec(), positions: 0 });
                stretches.len() - 1
            });
            stretches[number].moves.push(node.mv);
            stretches[number].positions += 1;
            let place = (Some(number), stretches[number].positions - 1);
            known.extend(key(&node).map(|key| (key, place)));
            place
        });
        places.push(place);
        lengthened.push(place.0.filter(|_| old.is_none()));
    });
    (stretches, places)
}
