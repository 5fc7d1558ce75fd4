// The twin of `variation.rs` in `kibitzer-data`.

struct Editor {
    Board board;
    Random random;

    // -1 if there is no square.
    __device__ int pick(u64 squares) {
        for (int skipped = random.below(__popcll(squares)); skipped > 0; skipped--) {
            squares &= squares - 1;
        }
        return lowest(squares);
    }

    __device__ void edit() {
        const int side = random.below(2), kind = random.below(100);
        const u64 pawns = board.of(side, PAWN), king = board.of(side, KING);
        const u64 men = board.side(side) & ~king;
        const int from = pick(kind < 32 ? men : kind < 60 ? pawns : kind < 70 ? king : men ^ pawns);
        if (from < 0) {
            return;
        }
        if (kind < 24) {
            trade_evenly(board.piece_at(from), from);
        } else if (kind < 32) {
            trade_unevenly(board.piece_at(from), from);
        } else {
            shift(board.piece_at(from), from);
        }
    }

    __device__ void trade_evenly(int piece, int ours) {
        u64 alike = 0;
        for (int role = PAWN; role < KING; role++) {
            alike |= worth(role) == worth(piece / 2) ? board.roles[role] : 0;
        }
        if (const int theirs = pick(alike & board.side(1 - piece % 2)); theirs >= 0) {
            board.toggle(piece, ours);
            board.toggle(board.piece_at(theirs), theirs);
        }
    }

    __device__ void trade_unevenly(int piece, int ours) {
        int owed = worth(piece / 2);
        board.toggle(piece, ours);
        for (int turn = 0; turn < 3 && owed > 100 * random.below(3); turn++) {
            const int theirs = pick(board.side(1 - piece % 2) & ~board.roles[KING]);
            if (theirs < 0) {
                return;
            }
            if (const int taken = board.piece_at(theirs); worth(taken / 2) <= owed + 200) {
                owed -= worth(taken / 2);
                board.toggle(taken, theirs);
            }
        }
    }

    __device__ void shift(int piece, int from) {
        const int us = piece % 2, role = piece / 2;
        const u64 here = 1ULL << from, occupied = board.occupied();
        u64 reach = attacks(us, role, here, occupied);
        if (role == PAWN) {
            const u64 aside = random.below(4) == 0 ? beside(here) : 0;
            reach = (here << 8 | here >> 8 | aside) & ~BACK_RANKS;
        }
        const int to = pick(reach & ~(occupied | pawn_attacks(1 - us, board.of(1 - us, PAWN))));
        if (to < 0) {
            return;
        }
        const u64 attackers = attackers_of(1ULL << to) & ~here;
        const bool is_guarded = role <= BISHOP && (attackers & board.side(us)) != 0;
        if (is_guarded || (attackers & board.side(1 - us)) == 0) {
            board.toggle(piece, from);
            board.toggle(piece, to);
        }
    }

    __device__ u64 attackers_of(u64 square) const {
        const auto &roles = board.roles;
        return (pawn_attacks(1, square) & board.of(0, PAWN)) |
               (pawn_attacks(0, square) & board.of(1, PAWN)) |
               (knight_attacks(square) & roles[KNIGHT]) | (king_attacks(square) & roles[KING]) |
               (diagonal_attacks(square, board.occupied()) & (roles[BISHOP] | roles[QUEEN])) |
               (straight_attacks(square, board.occupied()) & (roles[ROOK] | roles[QUEEN]));
    }
};

INLINE bool is_quiet(const Board &board, int us) {
    const Reach ours(board, us), theirs(board, 1 - us);
    const auto &roles = board.roles;
    const u64 majors = roles[ROOK] | roles[QUEEN];
    const u64 won = (ours.all & (roles[KING] | ~theirs.all)) | (ours.by_role[PAWN] & ~roles[PAWN]) |
                    ((ours.by_role[KNIGHT] | ours.by_role[BISHOP]) & majors) |
                    (ours.by_role[ROOK] & roles[QUEEN]);
    const u64 promotions = forward(us, board.of(us, PAWN)) & BACK_RANKS & ~board.occupied();
    return (won & board.side(1 - us)) == 0 && (promotions & ~theirs.all) == 0 &&
           (theirs.all & board.of(us, KING)) == 0;
}

INLINE u64 turned(u64 squares) {
    const u32 low = squares, high = squares >> 32;
    return u64(__byte_perm(low, 0, 0x0123)) << 32 | __byte_perm(high, 0, 0x0123);
}

struct Example {
    Board board;
    int centipawns, result;
    // If so, it awaits the teacher's label.
    bool is_varied;
};

INLINE void vary(Example &example, Random random) {
    for (int attempt = 0; attempt < ATTEMPTS && !example.is_varied; attempt++) {
        Editor editor{example.board, random};
        for (int left = FEWEST_EDITS + editor.random.below(EDIT_COUNTS); left > 0; left--) {
            editor.edit();
        }
        const int turn = editor.random.below(2);
        random = editor.random;
        if (!is_quiet(editor.board, turn)) {
            continue;
        }
        example.is_varied = true;
        example.board = editor.board;
        if (turn == 1) {
            for (u64 &squares : example.board.roles) {
                squares = turned(squares);
            }
            example.board.sides[0] = turned(editor.board.sides[1]);
            example.board.sides[1] = turned(editor.board.sides[0]);
            example.result = 2 - example.result;
        }
    }
}
