// Moving the weights: the twin of `descend` in `adam.rs` and `row_descent.rs`.

// A span is what has one mean square: a bucket's row, or a slice of a mark's.
constexpr int SPANS = OWN_ROWS + SLICES * MARK_ROWS;

__device__ float lane_squares[SPANS][16], span_rates[SPANS];

struct Span {
    u32 row, start, length;

    __device__ explicit Span(u32 number) {
        const u32 mark = number - OWN_ROWS;
        row = number < OWN_ROWS ? number : OWN_ROWS + mark % MARK_ROWS;
        start = number < OWN_ROWS ? 0 : mark / MARK_ROWS * SLICE;
        length = number < OWN_ROWS ? WIDTH : SLICE;
    }
};

// The mean and the square follow the value at a distance of `length`.
INLINE void adam(float *value, int length, float slope, Pace pace) {
    float &mean = value[length], &square = value[2 * length];
    mean = MEAN_DECAY * mean + (1 - MEAN_DECAY) * slope + 1e-30F;
    square = SQUARE_DECAY * square + (1 - SQUARE_DECAY) * slope * slope + 1e-30F;
    const float change = pace.rate * mean / sqrtf(square * step.square_gain);
    *value = within(*value * pace.keep - change, -pace.limit, pace.limit);
}

KERNEL(descend_stacks) {
    const u32 stack = id / DENSE, at = id % DENSE;
    const float slope = sum_of_stack(stack, [&](u32 number) { return task_slopes[number][at]; });
    const Place place{int(at)};
    adam(&weights.stacks[stack][place.value], place.length, slope, step.parts[place.part]);
}

KERNEL(descend_shared) {
    const u32 row = id / WIDTH, column = id % WIDTH;
    const u32 first = row < FEATURES ? row : 128 * KING, count = row < FEATURES ? 1 : 64;
    u32 sum = 0;
    for (u32 feature = first; feature < first + count && shared_row(feature) == row; feature++) {
        for (u32 bucket = 0; bucket < BUCKETS; bucket++) {
            sum += row_slopes[(bucket * FEATURES + feature) * WIDTH + spot(column)];
        }
    }
    const float slope = float(int(sum)) / column_gains[column];
    adam(&weights.shared[0][id], (FEATURES + 1) * WIDTH, slope, step.shared);
}

KERNEL(square_lanes) {
    const Span span(id / 16);
    float sum = 0;
    for (u32 column = span.start + id % 16; column < span.start + span.length; column += 16) {
        const float slope = float(row_slopes[span.row * WIDTH + spot(column)]);
        sum += slope * slope;
    }
    lane_squares[id / 16][id % 16] = sum;
}

KERNEL(rate_spans) {
    const Span span(id);
    float sum = 0;
    for (const float lane : lane_squares[id]) {
        sum += lane;
    }
    float &square = id < OWN_ROWS ? weights.own_squares[id]
                                  : weights.mark_squares[span.start / SLICE][span.row - OWN_ROWS];
    const float latest = is_seen[span.row] ? sum / float(span.length) : 1;
    square = SQUARE_DECAY * square + (1 - SQUARE_DECAY) * latest;
    const float size = square * step.square_gain + FEW_VIEWS * TYPICAL_SLOPE * TYPICAL_SLOPE;
    span_rates[id] = (id < OWN_ROWS ? step.own : step.marks).rate / sqrtf(size);
}

KERNEL(descend_rows) {
    const u32 row = id / WIDTH, column = id % WIDTH;
    if (!is_seen[row]) {
        return;
    }
    const bool is_own = row < OWN_ROWS;
    const Pace pace = is_own ? step.own : step.marks;
    const float rate = span_rates[is_own ? row : row + column / SLICE * MARK_ROWS];
    float &weight =
        is_own ? weights.own[id] : weights.marks[column / SLICE][row - OWN_ROWS][column % SLICE];
    const float slope = float(row_slopes[row * WIDTH + spot(column)]);
    weight = within(weight * pace.keep - rate * slope, -pace.limit, pace.limit);
}
