// The way forward, the loss and the slopes of each example: the twin of `head.rs` and `loss.rs`.

constexpr float ONE = 127, SKIP_GAIN = 9600.0F / 8128.0F;
constexpr float PRODUCT = 1.0F / 128, SUM = 1.0F / 64, SQUARE = 1.0F / (1 << 19);

// What the sums over a task need of an example. The slopes are zero unless it is kept.
struct alignas(16) Notes {
    float first_slopes[HIDDEN], second_slopes[SECOND], hidden[SECOND], activated[SECOND];
    float slope, one, loss;
    int flips[2];
};

EXPORTED(bucket_by_square, u8[64])
__device__ Rows student_rows[2 * BATCH];
alignas(128) __device__ u8 inputs[BATCH * WIDTH];
// For each column of each view, what it is multiplied by, or zero where it is clipped.
alignas(128) __device__ u8 partners[2 * BATCH * WIDTH];
alignas(128) __device__ float first_sums[BATCH][HIDDEN];
__device__ Notes notes[BATCH];
__device__ bool is_kept[BATCH];

KERNEL(list_rows) {
    const Board board = examples[id / 2].board;
    const int side = int(id % 2), flip = board.flip(side);
    const int start = FEATURES * bucket_by_square[board.king(side) ^ 56 * side];
    Rows &rows = student_rows[id];
    int count = 0;
    for (u64 left = board.occupied(); left != 0; left &= left - 1) {
        const int square = lowest(left);
        rows.pieces[count++] = start + 64 * (board.piece_at(square) ^ side) + (square ^ flip);
    }
    rows.piece_count = count;
    rows.relation_count = list_marks(board, side, rows.relations);
    notes[id / 2].flips[side] = flip;
}

KERNEL(sum_rows) {
    const u32 view = id / (WIDTH / 16), column = id % (WIDTH / 16) * 8;
    Sums sums{};
    sums.add<WIDTH>(student_rows[view], rounded_pieces + column, rounded_marks + column);
    Pack<u8, 8> products, of_low, of_high;
    for (int lane = 0; lane < 8; lane++) {
        const int low = sums.clipped(0, lane, 127), high = sums.clipped(1, lane, 127);
        products.at[lane] = low * high >> 7;
        of_low.at[lane] = low > 0 && low < 127 ? high : 0;
        of_high.at[lane] = high > 0 && high < 127 ? low : 0;
    }
    store(inputs + 8 * id, products);
    store(partners + view * WIDTH + column, of_low);
    store(partners + view * WIDTH + WIDTH / 2 + column, of_high);
}

KERNEL(run_first) {
    const u32 example = id / HIDDEN, output = id % HIDDEN, stack = stack_of[example];
    const int sum = dot<WIDTH, HIDDEN>(inputs + example * WIDTH, rounded_first[stack], int(output));
    first_sums[example][output] = rounded_stacks[stack][FIRST_BIAS + output] + float(sum);
}

INLINE float expectation(float centipawns) {
    const float small = -centipawns / CENTIPAWNS_PER_LOGIT / 256;
    float power = 1 + (small + small * small / 2);
    for (int turn = 0; turn < 8; turn++) {
        power *= power;
    }
    return 1 / (1 + power);
}

// Notes the loss, and returns its slope, or zero for an example that is skipped.
INLINE float measure(u32 id, float centipawns) {
    const float label = float(examples[id].centipawns), score = expectation(label);
    const float target = score + RESULT_WEIGHT * (float(examples[id].result) / 2 - score);
    const float expected = expectation(centipawns), error = expected - target;
    float slope = 2 * error * expected * (1 - expected);
    if (LOPSIDED_WEIGHT > 0) {
        const float flat = expectation(centipawns / FLATTER), aim = expectation(label / FLATTER);
        slope += LOPSIDED_WEIGHT * 2 / FLATTER * (flat - aim) * flat * (1 - flat);
    }
    notes[id].loss = error * error;
    const float least = SKIP_BELOW / 2, chance = float(Random{__float_as_uint(slope)}.fraction());
    is_kept[id] = fabsf(slope) >= least * chance;
    return is_kept[id] ? copysignf(fmaxf(fabsf(slope), least), slope) : 0;
}

INLINE float activate(float x) {
    return floorf(within(x, 0.0F, ONE));
}

INLINE float if_unclipped(float x, float slope) {
    return x > 0 && x < ONE ? slope : 0;
}

// What the pieces add straight to the output, twice over.
INLINE float direct(u32 id, const float *psqt) {
    const Rows &ours = student_rows[2 * id], &theirs = student_rows[2 * id + 1];
    float sum = 0;
    for (int at = 0; at < ours.piece_count; at++) {
        sum += psqt[ours.pieces[at] % FEATURES] - psqt[theirs.pieces[at] % FEATURES];
    }
    return sum;
}

KERNEL(run_head) {
    const float *stack = rounded_stacks[stack_of[id]];
    const auto first = load<HIDDEN>(first_sums[id]);
    Pack<float, SECOND> hidden{}, second, activated, hidden_slopes{};
    for (int at = 0; at < ACTIVE; at++) {
        hidden.at[at] = activate(first.at[at] * first.at[at] * SQUARE);
        hidden.at[ACTIVE + at] = activate(first.at[at] * SUM);
    }
    // These sums are of whole numbers, and exact in any order.
    float output = stack[LAST_BIAS];
#pragma unroll 2
    for (int at = 0; at < SECOND; at++) {
        const auto row = load<SECOND>(stack + SECOND_WEIGHTS + at * SECOND);
        second.at[at] = stack[SECOND_BIAS + at];
        for (int input = 0; input < SECOND; input++) {
            second.at[at] = fmaf(hidden.at[input], row.at[input], second.at[at]);
        }
        activated.at[at] = activate(second.at[at] * SUM);
        output += activated.at[at] * stack[LAST + at];
    }
    output = output + first.at[ACTIVE] * SKIP_GAIN + direct(id, stack + PSQT) / 2;
    const float slope = measure(id, output * CENTIPAWNS_PER_OUTPUT);
    store(notes[id].hidden, hidden);
    store(notes[id].activated, activated);

#pragma unroll 2
    for (int at = 0; at < SECOND; at++) {
        const auto row = load<SECOND>(stack + SECOND_WEIGHTS + at * SECOND);
        second.at[at] = shorten(if_unclipped(second.at[at] * SUM, slope * SUM * stack[LAST + at]));
        for (int input = 0; input < SECOND; input++) {
            hidden_slopes.at[input] = fmaf(second.at[at], row.at[input], hidden_slopes.at[input]);
        }
    }
    Pack<float, HIDDEN> first_slopes;
    for (int at = 0; at < ACTIVE; at++) {
        const float sum = first.at[at];
        first_slopes.at[at] =
            shorten(if_unclipped(sum * sum * SQUARE, hidden_slopes.at[at] * 2 * SQUARE * sum) +
                    if_unclipped(sum * SUM, hidden_slopes.at[ACTIVE + at] * SUM));
    }
    first_slopes.at[ACTIVE] = shorten(slope * SKIP_GAIN);
    store(notes[id].first_slopes, first_slopes);
    store(notes[id].second_slopes, second);
    notes[id].slope = slope;
    notes[id].one = 1;
}
