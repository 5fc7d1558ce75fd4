//! Writing a game as it is read, with no tree between.

use std::borrow::Cow;

use kibitzer_board::{Board, Isa, Move, Nag, PgnWriter, Position};

use crate::tree::Sink;

/// What may follow a move, in the order in which a game writes it.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Part {
    Nags,
    Comments,
    Variations,
}

/// The boards before and after a line's last move, and the plies of the game up to there.
#[derive(Clone, Copy)]
struct Place {
    before: Board,
    after: Board,
    ply: u64,
}

/// Gives up on a pass, and on parts in another order, which only a tree can sort.
pub(crate) struct Export<'a> {
    writer: PgnWriter<'a>,
    place: Place,
    /// Those of the lines that this one branches off.
    parents: Vec<Place>,
    part: Part,
    is_whole: bool,
}

impl<'a> Export<'a> {
    pub fn new(writer: PgnWriter<'a>, start: Position) -> Self {
        let ply = 2 * (u64::from(start.fullmove_number()) - 1) + start.turn() as u64;
        let place = Place { before: *start.board(), after: *start.board(), ply };
        Self { writer, place, parents: Vec::new(), part: Part::Comments, is_whole: true }
    }

    /// Whether the game is whole.
    pub fn finish(self) -> bool {
        self.writer.finish();
        self.is_whole
    }

    fn enter(&mut self, part: Part) {
        self.is_whole &= self.part <= part;
        self.part = part;
    }
}

impl Sink for Export<'_> {
    #[inline(always)]
    fn play(&mut self, isa: impl Isa, mv: Move) {
        let Place { after: before, ply, .. } = self.place;
        let role = before.pieces().role_at(mv.from()).filter(|_| mv != Move::NULL);
        let Some(role) = role else { return self.is_whole = false };
        self.place =
            Place { before, after: before.play_unchecked_with(isa, role, mv), ply: ply + 1 };
        let number = (ply / 2 + 1).try_into().unwrap_or(u32::MAX);
        self.writer.play(number, &before, mv, &self.place.after);
        self.part = Part::Nags;
    }

    fn nag(&mut self, nag: Nag) {
        self.enter(Part::Nags);
        self.writer.nag(nag);
    }

    #[inline]
    fn comment<'t>(&mut self, text: impl FnOnce() -> Cow<'t, str>) {
        self.enter(Part::Comments);
        self.writer.comment(&text());
    }

    fn open(&mut self) {
        self.parents.push(self.place);
        (self.place.after, self.place.ply) = (self.place.before, self.place.ply.saturating_sub(1));
        self.part = Part::Comments;
        self.writer.open();
    }

    fn close(&mut self) {
        self.place = self.parents.pop().expect("a variation is open");
        self.part = Part::Variations;
        self.writer.close();
    }

    #[inline(always)]
    fn goes_on(&mut self, _: &Board) -> bool {
        self.is_whole
    }
}
