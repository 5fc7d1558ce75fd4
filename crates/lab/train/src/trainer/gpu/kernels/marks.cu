// The twin of `features/marks` in `kibitzer-nnue`.

constexpr int KINDS = 10;

// By set and content, both relative to the view: the row that a1 would have.
EXPORTED(mark_starts, u32[32][16])

INLINE u64 fill(int side, u64 squares) {
    for (int shift = 8; shift <= 32; shift *= 2) {
        squares |= side == 0 ? squares << shift : squares >> shift;
    }
    return squares;
}

INLINE Pack<u64, KINDS> marks_of(const Board &board, int us, const Reach &ours,
                                 const Reach &theirs) {
    const u64 occupied = board.occupied(), kings = board.roles[KING];
    const u64 men = occupied & ~kings, safe = ~occupied & ~theirs.all;
    const u64 king = board.of(1 - us, KING);
    const u64 diagonal = diagonal_attacks(king, occupied),
              straight = straight_attacks(king, occupied);

    const u64 pawns = board.of(us, PAWN), their_pawns = board.of(1 - us, PAWN);
    const u64 minors = board.of(us, KNIGHT) | board.of(us, BISHOP);
    const u64 files = fill(0, pawns) | fill(1, pawns);
    const u64 their_way = fill(1 - us, forward(1 - us, their_pawns)), contested = beside(their_way);
    const u64 passed = pawns & ~(their_way | contested);
    return {{
        ours.by_role[PAWN] & men,
        ours.by_role[KNIGHT] & (men | (safe & knight_attacks(king))),
        ours.by_role[BISHOP] & (men | (safe & diagonal)),
        ours.by_role[ROOK] & (men | (safe & straight)),
        ours.by_role[QUEEN] & (men | (safe & (diagonal | straight))),
        (ours.by_role[KING] & men) | (ours.all & theirs.by_role[KING] & ~occupied),
        (board.of(us, ROOK) | kings | their_pawns) & ~files,
        (pawns & ~beside(files)) | (minors & ~contested),
        passed | (forward(us, passed) & (occupied | theirs.all)),
        (pawns & beside(pawns)) | (forward(us, pawns) & board.side(1 - us)),
    }};
}

// Returns how many there are.
INLINE int list_marks(const Board &board, int view, u16 *rows) {
    const Reach reaches[] = {{board, 0}, {board, 1}};
    const int flip = board.flip(view) ^ 7;
    int count = 0;
#pragma unroll
    for (int side = 0; side < 2; side++) {
        const auto marks = marks_of(board, side, reaches[side], reaches[1 - side]);
#pragma unroll
        for (int kind = 0; kind < KINDS; kind++) {
            for (u64 left = marks.at[kind]; left != 0; left &= left - 1) {
                const int square = lowest(left), content = board.piece_at(square) ^ view;
                rows[count++] = mark_starts[(2 * kind + side) ^ view][content] + (square ^ flip);
            }
        }
    }
    return count;
}
