// Bitboards, as in `kibitzer-board`. Side 0 is to move, and moves up the board.

enum : u8 { PAWN, KNIGHT, BISHOP, ROOK, QUEEN, KING };

constexpr u64 FILE_A = 0x0101010101010101;
constexpr u64 FILE_H = FILE_A << 7;
constexpr u64 BACK_RANKS = 0xFF000000000000FF;

INLINE int lowest(u64 squares) {
    return __ffsll(static_cast<long long>(squares)) - 1;
}

INLINE u64 forward(int side, u64 squares) {
    return side == 0 ? squares << 8 : squares >> 8;
}

INLINE u64 beside(u64 squares) {
    return (squares & ~FILE_H) << 1 | (squares & ~FILE_A) >> 1;
}

INLINE u64 pawn_attacks(int side, u64 pawns) {
    return beside(forward(side, pawns));
}

INLINE u64 knight_attacks(u64 knights) {
    const u64 one = beside(knights);
    const u64 two = (knights & ~(FILE_H | FILE_H >> 1)) << 2 | (knights & ~(3 * FILE_A)) >> 2;
    return one << 16 | one >> 16 | two << 8 | two >> 8;
}

INLINE u64 king_attacks(u64 king) {
    const u64 rank = king | beside(king);
    return beside(king) | rank << 8 | rank >> 8;
}

// Both ways along a line. A step up cannot land on `not_up`, nor one down on `not_down`.
INLINE u64 slide(u64 from, u64 occupied, int shift, u64 not_up, u64 not_down) {
    u64 up = from, free_up = ~(occupied | not_up);
    u64 down = from, free_down = ~(occupied | not_down);
    for (int far = shift; far <= 4 * shift; far *= 2) {
        up |= free_up & up << far;
        free_up &= free_up << far;
        down |= free_down & down >> far;
        free_down &= free_down >> far;
    }
    return (up << shift & ~not_up) | (down >> shift & ~not_down);
}

INLINE u64 diagonal_attacks(u64 from, u64 occupied) {
    return slide(from, occupied, 9, FILE_A, FILE_H) | slide(from, occupied, 7, FILE_H, FILE_A);
}

INLINE u64 straight_attacks(u64 from, u64 occupied) {
    return slide(from, occupied, 1, FILE_A, FILE_H) | slide(from, occupied, 8, 0, 0);
}

INLINE u64 attacks(int side, int role, u64 from, u64 occupied) {
    u64 found = role == PAWN ? pawn_attacks(side, from) : 0;
    found |= role == KNIGHT ? knight_attacks(from) : 0;
    found |= role == BISHOP || role == QUEEN ? diagonal_attacks(from, occupied) : 0;
    found |= role == ROOK || role == QUEEN ? straight_attacks(from, occupied) : 0;
    return found | (role == KING ? king_attacks(from) : 0);
}

struct alignas(16) Board {
    u64 roles[6], sides[2];

    __device__ u64 occupied() const {
        return sides[0] | sides[1];
    }

    // A choice, as an index would move the board out of the registers.
    __device__ u64 side(int side) const {
        return side == 0 ? sides[0] : sides[1];
    }

    __device__ u64 of(int side, int role) const {
        return this->side(side) & roles[role];
    }

    // Twice the role plus the side, or 12 for an empty square.
    __device__ int piece_at(int square) const {
        int piece = (occupied() >> square & 1) != 0 ? int(sides[1] >> square & 1) : 12;
        for (int role = KNIGHT; role <= KING; role++) {
            piece += 2 * role * int(roles[role] >> square & 1);
        }
        return piece;
    }

    // Puts a piece on an empty square, or takes it off.
    __device__ void toggle(int piece, int square) {
        for (int role = PAWN; role <= KING; role++) {
            roles[role] ^= u64(piece / 2 == role) << square;
        }
        for (int side = 0; side < 2; side++) {
            sides[side] ^= u64(piece % 2 == side) << square;
        }
    }

    __device__ int king(int side) const {
        return lowest(of(side, KING));
    }

    // What makes a side's squares its own, with its king on files e to h.
    __device__ int flip(int side) const {
        return 56 * side ^ (king(side) % 8 < 4 ? 7 : 0);
    }

    __device__ int stack() const {
        return (__popcll(occupied()) - 1) / 4;
    }
};

// What one side attacks.
struct Reach {
    u64 by_role[6], all = 0;

    __device__ Reach(const Board &board, int side) {
#pragma unroll
        for (int role = PAWN; role <= KING; role++) {
            all |= by_role[role] = attacks(side, role, board.of(side, role), board.occupied());
        }
    }
};

INLINE int worth(int role) {
    return 100 * (0x095331 >> 4 * role & 15);
}
