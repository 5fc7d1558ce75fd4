// The weights, in the order of `Weights::state_mut`, and their rounded copies.

constexpr int HIDDEN = 16, ACTIVE = HIDDEN - 1, SECOND = 32;
constexpr int FEATURES = 768, BUCKETS = 8, OWN_ROWS = BUCKETS * FEATURES;
constexpr int ROWS = OWN_ROWS + MARK_ROWS, SLICES = WIDTH / SLICE;

// Where each part of a stack starts.
constexpr int FIRST_BIAS = HIDDEN * WIDTH;
constexpr int SECOND_WEIGHTS = FIRST_BIAS + HIDDEN, SECOND_BIAS = SECOND_WEIGHTS + SECOND * SECOND;
constexpr int LAST = SECOND_BIAS + SECOND, LAST_BIAS = LAST + SECOND, PSQT = LAST_BIAS + 1;
constexpr int DENSE = PSQT + FEATURES;

struct Weights {
    // For each part its values, then its means, then its squares.
    float stacks[STACKS][3 * DENSE];
    float shared[3][(FEATURES + 1) * WIDTH];
    float column_squares[WIDTH];
    float own_squares[OWN_ROWS];
    float own[OWN_ROWS * WIDTH];
    float marks[SLICES][MARK_ROWS][SLICE];
    float mark_squares[SLICES][MARK_ROWS];
};

EXPORTED(weights, Weights)

alignas(128) __device__ float rounded_stacks[STACKS][(DENSE + 3) / 4 * 4];
alignas(128) __device__ i8 rounded_first[STACKS][HIDDEN * WIDTH];
alignas(128) __device__ i16 rounded_pieces[OWN_ROWS * WIDTH];
alignas(128) __device__ i8 rounded_marks[MARK_ROWS * WIDTH];

// Where a stack keeps one of its `DENSE` weights.
struct Place {
    int part = 0, value = 0, length = 0;

    __device__ explicit Place(int weight) {
        const int starts[] = {0,    FIRST_BIAS, SECOND_WEIGHTS, SECOND_BIAS,
                              LAST, LAST_BIAS,  PSQT,           DENSE};
        for (int at = 0; at < 7; at++) {
            if (weight >= starts[at]) {
                part = at;
                value = 2 * starts[at] + weight;
                length = starts[at + 1] - starts[at];
            }
        }
    }
};

INLINE u32 shared_row(u32 feature) {
    return feature / 64 == 2 * KING ? FEATURES : feature;
}

KERNEL(round_stacks) {
    const int stack = int(id / DENSE), at = int(id % DENSE);
    const int rounded = nearest(weights.stacks[stack][Place(at).value]);
    rounded_stacks[stack][at] = float(rounded);
    if (const int input = at % WIDTH; at < FIRST_BIAS) {
        rounded_first[stack][(input / 16 * HIDDEN + at / WIDTH) * 16 + input % 16] = i8(rounded);
    }
}

KERNEL(round_rows) {
    const u32 row = id / WIDTH, column = id % WIDTH;
    if (row < OWN_ROWS) {
        const float shared = weights.shared[0][shared_row(row % FEATURES) * WIDTH + column];
        rounded_pieces[id] = i16(nearest(weights.own[id] + shared));
    } else {
        const float weight = weights.marks[column / SLICE][row - OWN_ROWS][column % SLICE];
        rounded_marks[id - OWN_ROWS * WIDTH] = i8(nearest(weight));
    }
}
