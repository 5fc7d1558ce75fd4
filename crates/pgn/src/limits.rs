//! The sizes beyond which a game is refused, set well above real use.

/// The bytes of one game, and of one line.
pub const GAME_BYTES: usize = 4 << 20;
/// The bytes of one comment.
pub const COMMENT_BYTES: usize = 1 << 20;
/// The bytes of one tag.
pub const TAG_BYTES: usize = 16 << 10;
/// The tags of one game, apart from those that writing and annotating it add.
pub const TAGS: usize = 1000;
/// The plies of the main line. The 75-move rule ends every game before that.
pub const PLIES: usize = 20_000;
/// The moves and variations of one game, in all.
pub const MOVES_AND_VARIATIONS: usize = 100_000;
/// How deep variations nest.
pub const VARIATION_DEPTH: usize = kibitzer_board::Variation::MAX_DEPTH;
