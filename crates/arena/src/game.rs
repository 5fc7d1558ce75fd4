//! Playing one game.

use std::{
    error::Error,
    time::{Duration, Instant},
};

use kibitzer_board::{Color, History};
use kibitzer_eval::{AnalyserError, Clock, Limits, Score, StopHandle};

use crate::{
    Adjudication, Control, Fault, GameRecord, MatchError, Opening, PlayedMove, Player, Termination,
    adjudication::leader, control::RunningClock, player::Seat,
};

/// One job's searchers, which play one game at a time.
pub(crate) struct Table<'a> {
    /// The candidate, then its opponent.
    seats: [Seat<'a>; 2],
    referee: Option<Seat<'a>>,
    controls: [Control; 2],
    adjudication: &'a Adjudication,
    time_margin: Duration,
    stop: &'a StopHandle,
}

/// A game in progress. Its clocks are indexed by colour.
struct Game {
    candidate: Color,
    history: History,
    played: Vec<PlayedMove>,
    clocks: [Option<RunningClock>; 2],
}

struct Verdict {
    winner: Option<Color>,
    termination: Termination,
    final_score: Option<Score>,
}

impl<'a> Table<'a> {
    pub fn new(
        players: &'a [Player; 2],
        controls: [Control; 2],
        adjudication: &'a Adjudication,
        time_margin: Duration,
        stop: &'a StopHandle,
    ) -> Self {
        let referee = adjudication.referee.as_ref().map(|referee| Seat::new(&referee.player));
        Self {
            seats: players.each_ref().map(Seat::new),
            referee,
            controls,
            adjudication,
            time_margin,
            stop,
        }
    }

    /// Plays a game; `None` if the match was stopped meanwhile, which may have cut searches short.
    pub fn play(
        &mut self,
        opening: &Opening,
        candidate: Color,
    ) -> Result<Option<GameRecord>, MatchError> {
        self.seats.iter_mut().chain(&mut self.referee).try_for_each(Seat::fill)?;
        let clock =
            |color| self.controls[usize::from(color != candidate)].clock.map(RunningClock::new);
        let mut game = Game {
            candidate,
            history: opening.history(),
            played: Vec::new(),
            clocks: Color::ALL.map(clock),
        };

        let mut verdict = Color::ALL.into_iter().find_map(|color| {
            let error = self.seats[game.player(color)].ask(|searcher| searcher.reset()).err()?;
            Some(Verdict::failure(color, &error))
        });
        while !self.stop.is_stopped() {
            if let Some(Verdict { winner, termination, final_score }) = verdict {
                let Game { history, played, .. } = game;
                return Ok(Some(GameRecord {
                    candidate,
                    history,
                    played,
                    winner,
                    termination,
                    final_score,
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
        let answer = self.seats[player].ask(|searcher| searcher.search(&game.history, &limits));
        let elapsed = started.elapsed();

        let clock = &mut game.clocks[turn.index()];
        let overrun = clock.map(|clock| elapsed.saturating_sub(clock.remaining));
        let result = match (answer, overrun.filter(|&overrun| overrun > self.time_margin)) {
            (Ok(result), None) => result,
            (Ok(_), Some(overrun)) => {
                let detail = format!("out of time by {:.1} ms", overrun.as_secs_f64() * 1000.0);
                return Err(Verdict::forfeit(turn, Fault::Time, &detail));
            }
            (Err(error @ AnalyserError::TimedOut(_)), Some(_)) => {
                return Err(Verdict::forfeit(turn, Fault::Time, &format!("out of time, {error}")));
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
        if let Some(winner) = self.adjudication.by_scores(position, &game.played) {
            return Ok(Some(Verdict { winner, termination: Termination::Scores, final_score }));
        }
        if self.adjudication.max_plies.is_none_or(|plies| game.played.len() < plies as usize) {
            return Ok(None);
        }
        let (Some(seat), Some(referee)) = (&mut self.referee, &self.adjudication.referee) else {
            return Ok(Some(Verdict {
                winner: None,
                termination: Termination::MaxPlies,
                final_score,
            }));
        };
        let score = consult(seat, &game.history, &referee.control.limits().with_stop(self.stop))?;
        let winner = leader(score, referee.margin);
        Ok(Some(Verdict { winner, termination: Termination::Referee, final_score: Some(score) }))
    }
}

/// The referee's score for White. A referee that fails is started again, once.
fn consult(seat: &mut Seat<'_>, history: &History, limits: &Limits) -> Result<Score, MatchError> {
    let ask = |seat: &mut Seat<'_>| {
        seat.ask(|searcher| searcher.reset().and_then(|()| searcher.search(history, limits)))
    };
    let position = history.position();
    let result = ask(seat).or_else(|_| {
        seat.fill()?;
        ask(seat).map_err(|source| MatchError::Referee { fen: position.to_string(), source })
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
    /// The detail may quote an engine, so it is cut to one short line.
    fn forfeit(loser: Color, fault: Fault, detail: &str) -> Self {
        let detail =
            detail.chars().take(300).map(|c| if c.is_control() { ' ' } else { c }).collect();
        Self {
            winner: Some(!loser),
            termination: Termination::Forfeit { fault, detail },
            final_score: None,
        }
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
