// Sums of floats over the examples of each task, in the order in which `head.rs` adds them.

__device__ float column_gains[WIDTH];
// A row for each view.
alignas(128) __device__ i16 view_slopes[2 * BATCH * WIDTH];
__device__ float task_slopes[TASKS][DENSE], task_squares[TASKS][WIDTH];
__device__ double task_losses[TASKS];

// Examples whose loads are all started before the first is waited for.
constexpr u32 AHEAD = 8;

KERNEL(find_gains) {
    float sum = 0;
    for (const float square : weights.column_squares) {
        sum += square;
    }
    const float size = weights.column_squares[id] + sum / WIDTH / 100 + 1e-30F;
    column_gains[id] = TYPICAL_SLOPE / sqrtf(size);
}

INLINE void split_pairs(u32 number, u32 column) {
    const Task task = tasks[number];
    float first[2][HIDDEN], sum = 0;
    for (int at = 0; at < 2 * HIDDEN; at++) {
        const u32 input = at / HIDDEN * (WIDTH / 2) + column % (WIDTH / 2);
        first[at / HIDDEN][at % HIDDEN] = rounded_stacks[task.stack][at % HIDDEN * WIDTH + input];
    }
    const float gain = column_gains[column];
#pragma unroll AHEAD
    for (u32 example = task.start; example < task.end; example++) {
        const auto slopes = load<HIDDEN>(notes[example].first_slopes);
        for (int side = 0; side < 2; side++) {
            const u32 place = (2 * example + side) * WIDTH + column;
            float slope = 0;
            for (int at = 0; at < HIDDEN; at++) {
                slope = fmaf(slopes.at[at], first[side][at], slope);
            }
            slope = slope * PRODUCT * float(__ldg(&partners[place]));
            sum += slope * slope;
            view_slopes[place] = i16(nearest(within(slope * gain, -LARGEST_SLOPE, LARGEST_SLOPE)));
        }
    }
    task_squares[number][column] = sum;
}

INLINE void sum_first(u32 number, u32 input) {
    const Task task = tasks[number];
    float sums[HIDDEN] = {};
#pragma unroll AHEAD
    for (u32 example = task.start; example < task.end; example++) {
        const auto slopes = load<HIDDEN>(notes[example].first_slopes);
        const float value = inputs[example * WIDTH + input];
        for (int at = 0; at < HIDDEN; at++) {
            sums[at] = fmaf(slopes.at[at], value, sums[at]);
        }
    }
    for (int at = 0; at < HIDDEN; at++) {
        task_slopes[number][at * WIDTH + input] = sums[at];
    }
}

// For a weight between the first layer's and the PSQT values.
INLINE void sum_products(u32 number, int weight) {
    const Task task = tasks[number];
    const Notes &any = notes[0];
    const float *slope = &any.slope, *input = &any.one;
    if (weight < SECOND_WEIGHTS) {
        slope = &any.first_slopes[weight - FIRST_BIAS];
    } else if (weight < SECOND_BIAS) {
        slope = &any.second_slopes[(weight - SECOND_WEIGHTS) / SECOND];
        input = &any.hidden[(weight - SECOND_WEIGHTS) % SECOND];
    } else if (weight < LAST) {
        slope = &any.second_slopes[weight - SECOND_BIAS];
    } else if (weight < LAST_BIAS) {
        input = &any.activated[weight - LAST];
    }
    constexpr u32 STRIDE = sizeof(Notes) / sizeof(float);
    float sum = 0;
#pragma unroll AHEAD
    for (u32 example = task.start; example < task.end; example++) {
        sum += slope[example * STRIDE] * input[example * STRIDE];
    }
    task_slopes[number][weight] = sum;
}

INLINE void sum_psqt(u32 number, u32 feature) {
    const Task task = tasks[number];
    const u32 role = feature / 128, side = feature / 64 % 2;
    float sum = 0;
#pragma unroll AHEAD
    for (u32 example = task.start; example < task.end; example++) {
        const Board &board = examples[example].board;
        const Notes &noted = notes[example];
        const u32 ours = feature % 64 ^ noted.flips[0], theirs = feature % 64 ^ noted.flips[1];
        const float half = noted.slope / 2;
        const float more = (board.roles[role] & board.sides[side]) >> ours & 1 ? half : 0;
        const float less = (board.roles[role] & board.sides[1 - side]) >> theirs & 1 ? -half : 0;
        sum = ours < theirs ? sum + more + less : sum + less + more;
    }
    task_slopes[number][PSQT + feature] = sum;
}

INLINE void sum_losses(u32 number) {
    const Task task = tasks[number];
    double sum = 0;
#pragma unroll AHEAD
    for (u32 example = task.start; example < task.end; example++) {
        sum += notes[example].loss;
    }
    task_losses[number] = sum;
}

// Each kind of sum has too few threads to fill a GPU, so they run side by side.
KERNEL(sum_tasks) {
    const u32 number = id / TASK_THREADS;
    int at = int(id % TASK_THREADS);
    static_assert(TASK_THREADS > 2 * WIDTH + FEATURES + PSQT - FIRST_BIAS);
    if (at < WIDTH) {
        split_pairs(number, at);
    } else if (at -= WIDTH; at < WIDTH) {
        sum_first(number, at);
    } else if (at -= WIDTH; at < FEATURES) {
        sum_psqt(number, at);
    } else if (at += FIRST_BIAS - FEATURES; at < PSQT) {
        sum_products(number, at);
    } else if (id % TASK_THREADS == TASK_THREADS - 1) {
        sum_losses(number);
    }
}

// The sum of `part` over the tasks of a stack.
template <class Part> INLINE auto sum_of_stack(u32 stack, Part part) {
    decltype(part(0)) sum = 0;
    for (u32 number = 0; number < TASKS; number++) {
        if (tasks[number].stack == stack) {
            sum += part(number);
        }
    }
    return sum;
}

INLINE void follow_column(u32 column, float decay) {
    float sum = 0;
    for (u32 stack = 0; stack < STACKS; stack++) {
        sum += sum_of_stack(stack, [&](u32 number) { return task_squares[number][column]; });
    }
    float &square = weights.column_squares[column];
    square = decay * square + (1 - decay) * sum / float(2 * step.examples) + 1e-30F;
}

KERNEL(start_columns) {
    follow_column(id, 0);
}

EXPORTED(recent_loss, double)

KERNEL(follow_columns_and_loss) {
    if (id < WIDTH) {
        follow_column(id, COLUMN_DECAY);
        return;
    }
    double sum = 0;
    for (u32 stack = 0; stack < STACKS; stack++) {
        sum += sum_of_stack(stack, [](u32 number) { return task_losses[number]; });
    }
    recent_loss += sum;
}
