//! From a framed game to a legal [`Game`].

use kibitzer_board::{Game, Move, MoveError, Portable, Position, San, Variation};

use crate::{
    Fault, GameError, Language, Remedy, Slip,
    frame::{Frame, Item, Part, Tag, culprit},
    header,
    limits::COMMENT_BYTES,
    tree::{Sink, Tree},
    word::Readings,
};

/// The game and its slips, or why it cannot be read at all.
pub(crate) fn build(frame: Frame, language: Language) -> Result<(Game, Vec<Slip>), GameError> {
    let refuse = |error| GameError { game_text: frame.text().into(), ..error };
    let error = |line, token: &str, fault| GameError::new(frame.number, line, token, fault);
    let tags = frame.tags.iter().map(Tag::pair);
    let start = header::start(tags.clone()).map_err(|(index, fault)| {
        refuse(error(frame.tags[index].line, &frame.tags[index].value, fault))
    })?;
    if let Some(error) = &frame.error {
        return Err(refuse(error.clone()));
    }

    let (main_line, mut slips) = Player::new(&frame, start, language).play();
    if let Some(Slip { error, remedy: Remedy::RestAsComment }) = slips.last_mut() {
        let is_foreign = suggest_language(&frame, start, error);
        if is_foreign || main_line.history().moves().is_empty() {
            return Err(refuse(error.clone()));
        }
    }
    // A part of such a game could become a comment that is too long to be read again.
    if let Some(slip) = slips.first().filter(|_| frame.text_bytes() > COMMENT_BYTES / 2) {
        return Err(refuse(slip.error.clone()));
    }

    let (at_end, end_line) = frame.outcome.unwrap_or_default();
    let result = header::result(tags.clone(), at_end);
    if header::is_overruled(at_end, result) {
        let error = error(end_line, at_end.as_str(), Fault::ResultAgainstTag);
        slips.push(Slip { error, remedy: Remedy::LeftOut });
    }
    if header::is_against_mate(result, main_line.history().position().board()) {
        let line =
            frame.tags.iter().rfind(|tag| tag.name == "Result").map_or(end_line, |tag| tag.line);
        let error = error(line, result.as_str(), Fault::ResultAgainstMate);
        slips.push(Slip { error, remedy: Remedy::Kept });
    }
    let tags = header::distinct_tags(tags);
    Ok((Game { preface: frame.preface, tags, main_line, result }, slips))
}

/// Names the language in which an unreadable move makes sense, and says whether the whole main line
/// does. Such a game is better left as it is, to be read again in that language.
fn suggest_language(frame: &Frame, start: Position, error: &mut GameError) -> bool {
    let is_move = |&language: &Language| Readings::of(&error.token, language).any();
    let fitting: Vec<_> = Language::all().filter(is_move).collect();
    if error.fault != Fault::Unreadable || fitting.is_empty() {
        return false;
    }
    let whole = fitting.iter().find(|&&language| {
        let (_, slips) = Player::new(frame, start, language).play();
        slips.iter().all(|slip| slip.remedy != Remedy::RestAsComment)
    });
    error.fault = Fault::OtherLanguage(*whole.unwrap_or(&fitting[0]));
    whole.is_some()
}

/// Plays the items of a frame.
struct Player<'a> {
    frame: &'a Frame,
    language: Language,
    /// Once a piece is typed as `nf3`, `bxc6` may be a bishop's move as well as a pawn's.
    ignores_case: bool,
    /// What the written move numbers add to the positions' own, once that is known.
    numbering: Option<u32>,
    tree: Tree,
    slips: Vec<Slip>,
}

impl<'a> Player<'a> {
    fn new(frame: &'a Frame, start: Position, language: Language) -> Self {
        let is_recased = |item: &Item| {
            let readings = (item.part == Part::Move).then(|| Readings::of(&item.text, language));
            readings.is_some_and(|readings| readings.exact.is_none() && readings.any())
        };
        let ignores_case = frame.movetext.iter().any(is_recased);
        // The moves from a set-up are often numbered from 1, or its FEN is.
        let is_usual = start.board() == Position::start().board() && start.game_ply() == 0;
        let (numbering, tree) = (is_usual.then_some(0), Tree::new(start, 0));
        Self { frame, language, ignores_case, numbering, tree, slips: Vec::new() }
    }

    fn play(mut self) -> (Variation, Vec<Slip>) {
        let items = &self.frame.movetext[..];
        if let Err((index, fault)) = self.line(items) {
            self.note(&items[index], fault, Remedy::RestAsComment);
            let is_numbered = index > 0 && matches!(items[index - 1].part, Part::Number(_));
            self.keep_as_comments(&items[index - usize::from(is_numbered)..]);
        }
        (self.tree.finish(), self.slips)
    }

    /// Plays a line with its variations, up to the index of an item that is wrong.
    fn line(&mut self, items: &[Item]) -> Result<(), (usize, Fault)> {
        let mut index = 0;
        while index < items.len() {
            index += self.item(&items[index..]).map_err(|fault| (index, fault))?;
        }
        Ok(())
    }

    /// Plays the first item or variation, and says how many items that was.
    fn item(&mut self, items: &[Item]) -> Result<usize, Fault> {
        let item = &items[0];
        match &item.part {
            Part::Number(number) => {
                let own = self.tree.position().fullmove_number();
                let expected =
                    own.wrapping_add(*self.numbering.get_or_insert(number.wrapping_sub(own)));
                if *number != expected {
                    return Err(Fault::MoveNumber { expected });
                }
            }
            Part::Move => {
                let readings = Readings::of(&item.text, self.language);
                let mv = find_move(self.tree.position(), &readings, self.ignores_case)?;
                self.tree.play(Portable, mv);
            }
            Part::Nag(nag) => self.tree.nag(*nag),
            Part::Comment => self.tree.comment(|| item.text.as_str().into()),
            Part::Open => {
                let length = variation_length(items).ok_or(Fault::Unclosed)?;
                self.variation(&items[..length]);
                return Ok(length);
            }
            Part::Mark => {}
            Part::Close | Part::Unopened => self.note(item, Fault::Unopened, Remedy::LeftOut),
            Part::Bad(fault) => return Err(fault.clone()),
        }
        Ok(1)
    }

    /// `items` has both brackets.
    fn variation(&mut self, items: &[Item]) {
        let (mut wrong, slips) = ((0, Fault::MisplacedVariation), self.slips.len());
        if self.tree.can_open() {
            self.tree.open();
            let Err((index, fault)) = self.line(&items[1..items.len() - 1]) else {
                return self.tree.close();
            };
            self.tree.abandon();
            self.slips.truncate(slips);
            wrong = (index + 1, fault);
        }
        self.note(&items[wrong.0], wrong.1, Remedy::VariationAsComment);
        self.keep_as_comments(items);
    }

    fn note(&mut self, item: &Item, fault: Fault, remedy: Remedy) {
        let error = GameError::new(self.frame.number, item.line, culprit(&item.text), fault);
        self.slips.push(Slip { error, remedy });
    }

    /// Comments cannot nest, so those among the items stay comments of their own.
    fn keep_as_comments(&mut self, items: &[Item]) {
        for run in items.chunk_by(|a, b| a.part != Part::Comment && b.part != Part::Comment) {
            let mut text = run[0].text.clone();
            for (before, item) in run.iter().zip(&run[1..]) {
                let is_suffix = before.part == Part::Move && item.text.starts_with(['!', '?', '.']);
                let is_joined = is_suffix || before.part == Part::Open || item.part == Part::Close;
                text.extend([if is_joined { "" } else { " " }, &item.text]);
            }
            self.tree.comment(|| text.into());
        }
    }
}

/// How many items there are up to the bracket that closes the first.
fn variation_length(items: &[Item]) -> Option<usize> {
    let mut depth = 0;
    let last = items.iter().position(|item| {
        depth += i32::from(item.part == Part::Open) - i32::from(item.part == Part::Close);
        depth == 0
    });
    last.map(|index| index + 1)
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
