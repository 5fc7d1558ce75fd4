// Labels the varied examples with a network of the family `T19`, as `kibitzer-nnue` evaluates it.

constexpr int THREATS = 59808, RELATIONS = THREATS + 96 * 95 / 2, PIECE_ROWS = 32 * 704;
constexpr u16 NO_ROW = 0xFFFF;

struct TeacherStack {
    int first_bias[32];
    i8 first[32 * TEACHER_WIDTH];
    int second_bias[32];
    i8 second[32][64];
    i8 last[128];
    int last_bias, padding[3];
};

// By king, piece and square; and by attacker, its square, target and its square. White sees them.
EXPORTED(teacher_piece_rows, u16[64][12][64])
EXPORTED(teacher_threat_rows, u16[12][64][12][64])
EXPORTED(teacher_bias, i16[TEACHER_WIDTH])
EXPORTED(teacher_pieces, i16[PIECE_ROWS * TEACHER_WIDTH])
EXPORTED(teacher_relations, i8[RELATIONS * TEACHER_WIDTH])
EXPORTED(teacher_psqt, int[RELATIONS + PIECE_ROWS][STACKS])
EXPORTED(teacher_stacks, TeacherStack[STACKS])
// By the material in pawns.
EXPORTED(centipawns_per_unit, float[MOST_MATERIAL + 1])

__device__ Rows teacher_rows[2 * BATCH];
__device__ int teacher_direct[2 * BATCH];
alignas(128) __device__ u8 teacher_inputs[BATCH * TEACHER_WIDTH];
alignas(128) __device__ int teacher_first[BATCH][32];

KERNEL(list_teacher_rows) {
    if (!examples[id / 2].is_varied) {
        return;
    }
    const Board board = examples[id / 2].board;
    // Threats are seen with the king on files a to d.
    const int side = int(id % 2), flip = board.flip(side) ^ 7, stack = board.stack();
    const int king = board.king(side) ^ 56 * side;
    Rows &rows = teacher_rows[id];
    int pieces = 0, relations = 0;
    u32 direct = 0;
    const auto relate = [&](int row) {
        rows.relations[relations++] = row;
        direct += teacher_psqt[row][stack];
    };
    for (u64 left = board.occupied(); left != 0; left &= left - 1) {
        const int from = lowest(left), piece = board.piece_at(from);
        const int row = teacher_piece_rows[king][piece ^ side][from ^ 56 * side];
        rows.pieces[pieces++] = row;
        direct += teacher_psqt[RELATIONS + row][stack];
        const auto &threats = teacher_threat_rows[piece ^ side][from ^ flip];
        const u64 reach = attacks(piece % 2, piece / 2, 1ULL << from, board.occupied());
        for (u64 targets = reach & board.occupied(); targets != 0; targets &= targets - 1) {
            const int to = lowest(targets), threat = threats[board.piece_at(to) ^ side][to ^ flip];
            if (threat != NO_ROW) {
                relate(threat);
            }
        }
    }
    const auto number = [&](int square) {
        return 48 * (int(board.sides[1] >> square & 1) ^ side) + (square ^ flip) - 8;
    };
    for (u64 left = board.roles[PAWN]; left != 0;) {
        const int square = lowest(left), a = number(square);
        const u64 file = FILE_A << square % 8;
        left &= left - 1;
        for (u64 others = left & (file | beside(file)); others != 0; others &= others - 1) {
            const int b = number(lowest(others));
            relate(THREATS + (a > b ? a * (a - 1) / 2 + b : b * (b - 1) / 2 + a));
        }
    }
    rows.piece_count = pieces;
    rows.relation_count = relations;
    teacher_direct[id] = int(direct);
}

KERNEL(sum_teacher_rows) {
    const u32 view = id / (TEACHER_WIDTH / 16), column = id % (TEACHER_WIDTH / 16) * 8;
    if (!examples[view / 2].is_varied) {
        return;
    }
    Sums sums{};
    sums.add_wide<TEACHER_WIDTH>(teacher_bias + column);
    sums.add<TEACHER_WIDTH>(teacher_rows[view], teacher_pieces + column,
                            teacher_relations + column);
    Pack<u8, 8> inputs;
    for (int lane = 0; lane < 8; lane++) {
        inputs.at[lane] = sums.clipped(0, lane, 255) * sums.clipped(1, lane, 255) >> 9;
    }
    store(teacher_inputs + 8 * id, inputs);
}

KERNEL(run_teacher_first) {
    const u32 example = id / 32, output = id % 32;
    if (examples[example].is_varied) {
        const TeacherStack &stack = teacher_stacks[stack_of[example]];
        const u8 *inputs = teacher_inputs + example * TEACHER_WIDTH;
        teacher_first[example][output] =
            stack.first_bias[output] + dot<TEACHER_WIDTH, 32>(inputs, stack.first, int(output));
    }
}

INLINE int rectified(int sum, int shift) {
    return within(sum >> shift, 0, 127);
}

INLINE int rectified_square(long long sum, int shift) {
    return int(within(sum * sum >> (2 * shift + 7), 0LL, 127LL));
}

KERNEL(label) {
    Example &example = examples[id];
    if (!example.is_varied) {
        return;
    }
    const TeacherStack &stack = teacher_stacks[stack_of[id]];
    const auto first = load<32>(teacher_first[id]);
    // Four bytes to a word.
    int hidden[16] = {}, last = stack.last_bias + first.at[30] - first.at[31];
    for (int at = 0; at < 32; at++) {
        const int squared = rectified_square(first.at[at], 7), linear = rectified(first.at[at], 7);
        hidden[at / 4] |= squared << at % 4 * 8;
        hidden[8 + at / 4] |= linear << at % 4 * 8;
        last += squared * stack.last[at] + linear * stack.last[32 + at];
    }
    for (int output = 0; output < 32; output++) {
        const auto weights = load<16>(reinterpret_cast<const int *>(stack.second[output]));
        int sum = stack.second_bias[output];
        for (int word = 0; word < 16; word++) {
            sum = __dp4a(hidden[word], weights.at[word], sum);
        }
        last += rectified_square(sum, 6) * stack.last[64 + output] +
                rectified(sum, 6) * stack.last[96 + output];
    }
    const int direct = (teacher_direct[2 * id] - teacher_direct[2 * id + 1]) / 2;
    const int value = direct / 16 + int(last * 9600LL / 16384) / 16;
    int material = 0;
    for (int role = PAWN; role < KING; role++) {
        material += __popcll(example.board.roles[role]) * worth(role) / 100;
    }
    const float centipawns = float(value) * centipawns_per_unit[within(material, 0, MOST_MATERIAL)];
    example.centipawns = nearest(within(centipawns, -LARGEST_LABEL, LARGEST_LABEL));
}
