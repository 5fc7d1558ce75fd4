//! Playing one game.

use std::{
    error::Error,
    time::{Instant, SystemTime},
};

use kibitzer_board::{Color, History, Move};
use kibitzer_eval::{AnalyserError, Clock, Limits, Score, StopHandle};

use crate::{
    Conditions, Control, Fault, GameRecord, MatchError, Opening, PlayedMove, Player, Termination,
    adjudication::leader, control::RunningClock, player::PlayerSearcher,
};

/// One job's searchers, which play one game at a time.
pub(crate) struct GameRunner<'a> {
    /// The candidate, then its opponent.
    players: [PlayerSearcher<'a>; 2],
    referee: Option<PlayerSearcher<'a>>,
    controls: [Control; 2],
    conditions: &'a Conditions,
    stop: &'a StopHandle,
}

/// A game in progress. Its clocks are indexed by colour.
struct Game {
    candidate: Color,
    history: History,
    played: Vec<PlayedMove>,
    lines: Vec<Vec<Move>>,
    clocks: [Option<RunningClock>; 2],
}

struct Verdict {
    winner: Option<Color>,
    termination: Termination,
    final_score: Option<Score>,
}

impl<'a> GameRunner<'a> {
    pub fn new(
        players: &'a [Player; 2],
        controls: [Control; 2],
        conditions: &'a Conditions,
        stop: &'a StopHandle,
    ) -> Self {
        let referee = conditions
            .adjudication
            .referee
            .as_ref()
            .map(|referee| PlayerSearcher::new(&referee.player));
        Self {
            players: players.each_ref().map(PlayerSearcher::new),
            referee,
            controls,
            conditions,
            stop,
        }
    }

    /// Plays a game; `None` if the match was stopped meanwhile, which may have cut searches short.
    pub fn play(
        &mut self,
        opening: &Opening,
        candidate: Color,
    ) -> Result<Option<GameRecord>, MatchError> {
        self.players.iter_mut().chain(&mut self.referee).try_for_each(PlayerSearcher::open)?;
        let clock =
            |color| self.controls[usize::from(color != candidate)].clock.map(RunningClock::new);
        let mut game = Game {
            candidate,
            history: opening.history(),
            played: Vec::new(),
            lines: Vec::new(),
            clocks: Color::ALL.map(clock),
        };

        let mut verdict = Color::ALL.into_iter().find_map(|color| {
            let error = self.players[game.player(color)].call(|searcher| searcher.reset()).err()?;
            Some(Verdict::failure(color, &error))
        });
        while !self.stop.is_stopped() {
            if let Some(Verdict { winner, termination, final_score }) = verdict {
                let Game { history, played, lines, .. } = game;
                return Ok(Some(GameRecord {
                    candidate,
                    history,
                    played,
                    winner,
                    termination,
                    final_score,
                    lines,
                    date: self.conditions.details.date.then(today),
                }));
            }
            verdict = match self.judge(&game)? {
                None => self.take_turn(&mut game).err(),
                over => over,
            };
        }
        Ok(None)
    }

    fn take_turn(&mut self, game: &mut Game) -> Result<(), Verdict> {
        let turn = game.history.position().turn();
        let player = game.player(turn);
        let control = self.controls[player];
        let mut limits = control.limits().with_stop(self.stop);
        limits.clock = game.clock();

        let started = Instant::now();
        let answer = self.players[player].call(|searcher| searcher.search(&game.history, &limits));
        let elapsed = started.elapsed();

        let clock = &mut game.clocks[turn.index()];
        let overrun = clock.map(|clock| elapsed.saturating_sub(clock.remaining));
        let result =
            match (answer, overrun.filter(|&overrun| overrun > self.conditions.time_margin)) {
                (Ok(result), None) => result,
                (Ok(_), Some(overrun)) => {
                    let detail = format!("out of time by {:.1} ms", overrun.as_secs_f64() * 1000.0);
                    return Err(Verdict::out_of_time(game, &detail));
                }
                (Err(error @ AnalyserError::TimedOut(_)), Some(_)) => {
                    return Err(Verdict::out_of_time(game, &format!("out of time, {error}")));
                }
                (Err(error), _) => return Err(Verdict::failure(turn, &error)),
            };

        let mv = result
            .best_move()
            .ok_or_else(|| Verdict::forfeit(turn, Fault::IllegalMove, "no move"))?;
        // A history would also take a null move.
        if !game.history.position().legal_moves().contains(&mv) || game.history.play(mv).is_err() {
            return Err(Verdict::failure(turn, &AnalyserError::IllegalMove(mv.to_string())));
        }
        if let Some(clock) = clock {
            clock.press(elapsed);
        }
        game.played.push(PlayedMove {
            mv,
            score: result.score(),
            depth: result.depth,
            nodes: result.nodes,
            elapsed: control.is_timed().then_some(elapsed),
            remaining: clock.map(|clock| clock.remaining),
        });
        if self.conditions.details.pv {
            game.lines.push(result.best.pv);
        }
        Ok(())
    }

    /// The verdict, if the game is over.
    fn judge(&mut self, game: &Game) -> Result<Option<Verdict>, MatchError> {
        if let Some(ending) = game.history.ending() {
            let winner = ending.winner();
            let score = winner.map_or(Score::DRAW, |winner| Score::Mating(0).for_white(winner));
            return Ok(Some(Verdict {
                winner,
                termination: Termination::Rules(ending),
                final_score: Some(score),
            }));
        }
        let position = game.history.position();
        let final_score = game.played.last().map(|last| last.score.for_white(!position.turn()));
        if let Some(winner) = self.conditions.adjudication.by_tables(position)? {
            return Ok(Some(Verdict { winner, termination: Termination::Tables, final_score }));
        }
        if let Some(winner) = self.conditions.adjudication.by_scores(position, &game.played) {
            return Ok(Some(Verdict { winner, termination: Termination::Scores, final_score }));
        }
        if self
            .conditions
            .adjudication
            .max_plies
            .is_none_or(|plies| game.played.len() < plies as usize)
        {
            return Ok(None);
        }
        let (Some(searcher), Some(referee)) =
            (&mut self.referee, &self.conditions.adjudication.referee)
        else {
            return Ok(Some(Verdict {
                winner: None,
                termination: Termination::MaxPlies,
                final_score,
            }));
        };
        let score =
            referee_score(searcher, &game.history, &referee.control.limits().with_stop(self.stop))?;
        let winner = leader(score, referee.margin);
        Ok(Some(Verdict { winner, termination: Termination::Referee, final_score: Some(score) }))
    }
}

/// As a PGN tag has it.
fn today() -> String {
    humantime::format_rfc3339(SystemTime::now()).to_string()[..10].replace('-', ".")
}

/// The referee's score for White. A referee that fails is started again, once.
fn referee_score(
    searcher: &mut PlayerSearcher<'_>,
    history: &History,
    limits: &Limits,
) -> Result<Score, MatchError> {
    let ask = |searcher: &mut PlayerSearcher<'_>| {
        searcher.call(|it| it.reset().and_then(|()| it.search(history, limits)))
    };
    let position = history.position();
    let result = ask(searcher).or_else(|_| {
        searcher.open()?;
        ask(searcher).map_err(|source| MatchError::Referee { fen: position.to_string(), source })
    })?;
    Ok(result.score().for_white(position.turn()))
}

impl Game {
    fn player(&self, color: Color) -> usize {
        usize::from(color != self.candidate)
    }

    /// The clock as the side to move is told it. An opponent that has none shows the mover's.
    fn clock(&self) -> Option<Clock> {
        let own = self.clocks[self.history.position().turn().index()]?;
        let both = self.clocks.map(|clock| clock.unwrap_or(own));
        let mut clock = Clock::default();
        clock.remaining = both.map(|clock| clock.remaining);
        clock.increment = both.map(|clock| clock.control.increment);
        clock.moves_to_go = own.moves_to_go();
        Some(clock)
    }
}

impl Verdict {
    /// The detail may quote an engine, so it is cut to one line of bounded length.
    fn forfeit(loser: Color, fault: Fault, detail: &str) -> Self {
        let detail =
            detail.chars().take(1000).map(|c| if c.is_control() { ' ' } else { c }).collect();
        Self {
            winner: Some(!loser),
            termination: Termination::Forfeit { fault, detail },
            final_score: None,
        }
    }

    /// A draw if the other side has too little to mate by any moves (FIDE Laws, 6.9).
    fn out_of_time(game: &Game, detail: &str) -> Self {
        let position = game.history.position();
        let late = position.turn();
        if !position.pieces().cannot_mate(!late) {
            return Self::forfeit(late, Fault::Time, detail);
        }
        let detail = format!("{detail}, against insufficient material");
        Self { winner: None, ..Self::forfeit(late, Fault::Time, &detail) }
    }

    fn failure(loser: Color, error: &AnalyserError) -> Self {
        let fault = match error {
            AnalyserError::TimedOut(_) => Fault::Hang,
            AnalyserError::IllegalMove(_) => Fault::IllegalMove,
            _ => Fault::Failure,
        };
        let causes = std::iter::successors(Some(error as &dyn Error), |&error| error.source());
        Self::forfeit(loser, fault, &causes.map(ToString::to_string).collect::<Vec<_>>().join(": "))
    }
}
