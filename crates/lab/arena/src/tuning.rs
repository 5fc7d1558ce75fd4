//! Seeking the best values of a player's options, by SPSA.

use std::{collections::BTreeMap, fmt, ops::ControlFlow};

use kibitzer_eval::AnalyserError;
use kibitzer_sprt::spsa::{Parameter, Spsa};

use crate::{
    Book, Conditions, Contest, Control, Journal, Match, MatchError, Opening, Pair, Player,
    RandomMover, Stage, tournament::refuse_same_names,
};

/// A plot needs no more points than this.
const MOST_POINTS: u64 = 500;

type MakePlayer<'a> = dyn Fn(&[(String, String)]) -> Result<Player, AnalyserError> + 'a;

/// Rounds of short matches between two settings of one player. See [`spsa`](kibitzer_sprt::spsa).
pub struct Tuning<'a> {
    make_player: Box<MakePlayer<'a>>,
    spsa: Spsa,
    /// Its book serves all the rounds, and its length is that of one.
    stage: Stage,
    conditions: Conditions,
    settings: BTreeMap<String, String>,
}

/// The values so far, and their course. `Display` writes them as parameters to go on from.
#[derive(Clone, Debug, PartialEq)]
pub struct Tuned {
    spsa: Spsa,
    course: Vec<(u64, Vec<f64>)>,
}

impl<'a> Tuning<'a> {
    /// `make_player` gives the player with these options set, by name and value. Each round plays
    /// `pairs` pairs from the next openings of the book, which starts over when it runs out.
    ///
    /// # Errors
    ///
    /// If two parameters share a name, the player refuses their least or greatest values, or a round
    /// would have no end.
    pub fn new(
        make_player: impl Fn(&[(String, String)]) -> Result<Player, AnalyserError> + 'a,
        spsa: Spsa,
        book: Book,
        control: Control,
        pairs: u64,
        conditions: Conditions,
    ) -> Result<Self, MatchError> {
        refuse_same_names(spsa.parameters().iter().map(|it| &it.name))?;
        let (mut settings, stage) = (conditions.settings(), Stage::fixed(book, control, pairs));
        settings.extend([
            (
                "the list of parameters".to_owned(),
                Vec::from_iter(spsa.parameters().iter().map(Parameter::to_string)).join("; "),
            ),
            ("the length".to_owned(), format!("{} rounds of {pairs} pairs", spsa.progress().1)),
            ("the seed".to_owned(), spsa.seed().to_string()),
            ("the book".to_owned(), stage.book.fingerprint()),
            ("the control".to_owned(), control.to_string()),
        ]);
        let mut tuning =
            Self { make_player: Box::new(make_player), spsa, stage, conditions, settings };
        let [low, high] = tuning.extremes()?;
        tuning.settings.insert("the player".to_owned(), low.fingerprint());
        tuning.round(0, [low, high], tuning.stage.book.clone())?;
        Ok(tuning)
    }

    /// Plays the rounds as [`Match::run_observed`] does, and gives the values as far as it got. The
    /// observer sees each pair with the values from before its round.
    ///
    /// # Errors
    ///
    /// Those of a match, or if the player refuses a value.
    pub fn run(
        &self,
        mut journal: Option<&mut Journal>,
        mut observer: impl FnMut(&Match, &Pair, &Tuned) -> ControlFlow<()>,
    ) -> Result<Tuned, MatchError> {
        let mut tuned = Tuned { spsa: self.spsa.clone(), course: Vec::new() };
        tuned.note();
        let pairs = self.stage.max_pairs.unwrap_or(1) as usize;
        let mut openings = (0..)
            .map_while(|_| self.stage.book.openings().next().map(|_| self.stage.book.openings()))
            .flatten();
        let mut flow = ControlFlow::Continue(());
        while let Some([first, second]) = tuned.spsa.trial().filter(|_| flow.is_continue()) {
            let number = tuned.spsa.progress().0 as usize;
            let book = Book::new(Vec::<Opening>::from_iter(openings.by_ref().take(pairs)));
            let book = book.map_err(|_| MatchError::BookTooSmall {
                stage: 1,
                pairs: pairs as u64,
                openings: 0,
            })?;
            // A round that the journal holds needs no engine to be started.
            let is_saved = journal.as_ref().is_some_and(|it| it.indices(number).count() == pairs);
            let players =
                if is_saved { stand_ins() } else { [self.player(&first)?, self.player(&second)?] };
            let contest = self.round(number, players, book)?;
            let standings = contest.run_observed(journal.as_deref_mut(), |pair, _| {
                flow = observer(&contest, pair, &tuned);
                flow
            })?;
            if let Some(standing) = standings.first().filter(|it| it.conclusion.is_some()) {
                tuned.spsa.record(standing.total.wins as i64 - standing.total.losses as i64);
                tuned.note();
            }
        }
        Ok(tuned)
    }

    fn player(&self, values: &[f64]) -> Result<Player, MatchError> {
        let options = self
            .spsa
            .parameters()
            .iter()
            .zip(values)
            .map(|(it, value)| (it.name.clone(), value.to_string()));
        (self.make_player)(&Vec::from_iter(options))
            .map_err(|source| MatchError::Start { name: "the engine".into(), source })
    }

    fn extremes(&self) -> Result<[Player; 2], MatchError> {
        let (low, high): (Vec<_>, Vec<_>) =
            self.spsa.parameters().iter().map(|it| (it.min, it.max)).unzip();
        Ok([self.player(&low)?, self.player(&high)?])
    }

    fn round(
        &self,
        number: usize,
        [first, second]: [Player; 2],
        book: Book,
    ) -> Result<Match, MatchError> {
        let players = [first.with_name("Plus"), second.with_name("Minus")];
        let mut contest = Match::new(players, [Stage { book, ..self.stage.clone() }])?;
        contest.part = Some(("Round", number));
        contest.with_conditions(self.conditions.clone())
    }
}

/// For a round whose games are only presented.
fn stand_ins() -> [Player; 2] {
    [0, 1].map(|_| Player::new(RandomMover::default()))
}

/// The steps depend on the number of rounds, so only the jobs may change on resuming.
impl Contest for Tuning<'_> {
    fn settings(&self) -> BTreeMap<String, String> {
        self.settings.clone()
    }

    fn try_players(&self) -> Result<(), MatchError> {
        self.round(0, self.extremes()?, self.stage.book.clone())?.try_players()
    }

    fn pgn(&self, pair: &Pair) -> Option<String> {
        Some(self.round(pair.stage, stand_ins(), self.stage.book.clone()).ok()?.pgn(pair))
    }
}

impl fmt::Debug for Tuning<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Tuning").field(&self.settings).finish()
    }
}

impl Tuned {
    /// The run, with its values and its progress.
    pub fn spsa(&self) -> &Spsa {
        &self.spsa
    }

    /// A chart of each parameter over the rounds.
    ///
    /// # Errors
    ///
    /// If it cannot be drawn.
    #[cfg(feature = "svg")]
    pub fn to_svg(&self) -> Result<String, kibitzer_chart::DrawError> {
        use kibitzer_chart::{Panel, Series};
        let panels = self.spsa.parameters().iter().enumerate().map(|(index, parameter)| {
            let points = self.course.iter().map(|(round, values)| (*round as f64, values[index]));
            Panel::new(&parameter.name, "Round", [Series::new(&parameter.name, points)])
        });
        kibitzer_chart::svg(&Vec::from_iter(Vec::from_iter(panels).chunks(2)))
    }

    fn note(&mut self) {
        let (played, rounds) = self.spsa.progress();
        if played.is_multiple_of(rounds.div_ceil(MOST_POINTS)) || played == rounds {
            self.course.push((played, self.spsa.parameters().iter().map(|it| it.value).collect()));
        }
    }
}

impl fmt::Display for Tuned {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.spsa.parameters().iter().try_for_each(|it| writeln!(f, "{it}"))
    }
}
