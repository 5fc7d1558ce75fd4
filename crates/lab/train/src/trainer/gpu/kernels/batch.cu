// From records to examples in the order of their stacks, and to the tasks of `pass.rs`.

// Examples that one thread counts and places.
constexpr int RUNS = (BATCH + RUN - 1) / RUN;

EXPORTED(records, u64[BATCH][4])
__device__ Example unsorted[BATCH], examples[BATCH];
__device__ u8 unsorted_stacks[BATCH], stack_of[BATCH];
__device__ u32 run_counts[STACKS][RUNS], run_starts[STACKS][RUNS], stack_counts[STACKS];

struct Task {
    u32 stack, start, end;
};

// The spare ones are empty.
__device__ Task tasks[TASKS];

KERNEL(unpack) {
    const auto record = load<4>(records[id]);
    Example example{{}, i16(record.at[3]), u8(record.at[3] >> 16), false};
    int place = 0;
    for (u64 squares = record.at[0]; squares != 0; squares &= squares - 1, place++) {
        const int code = int((place < 16 ? record.at[1] : record.at[2]) >> place % 16 * 4 & 15);
        example.board.toggle(2 * (code % 8) + code / 8, lowest(squares));
    }
    Random random{VARIATION_KEY ^ (step.first + id)};
    if (random.fraction() < VARIED_SHARE) {
        vary(example, random);
    }
    unsorted[id] = example;
    unsorted_stacks[id] = example.board.stack();
}

KERNEL(count_runs) {
    const u32 stack = id % STACKS, run = id / STACKS;
    u32 count = 0;
    for (u32 at = run * RUN; at < (run + 1) * RUN && at < step.examples; at++) {
        count += unsorted_stacks[at] == stack;
    }
    run_counts[stack][run] = count;
}

KERNEL(count_stacks) {
    u32 total = 0;
#pragma unroll 16
    for (int run = 0; run < RUNS; run++) {
        run_starts[id][run] = total;
        total += run_counts[id][run];
    }
    stack_counts[id] = total;
}

KERNEL(place_examples) {
    const u32 stack = unsorted_stacks[id];
    u32 place = run_starts[stack][id / RUN];
    for (u32 before = 0; before < stack; before++) {
        place += stack_counts[before];
    }
    for (u32 at = id - id % RUN; at < id; at++) {
        place += unsorted_stacks[at] == stack;
    }
    examples[place] = unsorted[id];
    stack_of[place] = stack;
}

KERNEL(cut_tasks) {
    Task task{};
    for (u32 stack = 0, start = 0, number = 0; stack < STACKS; stack++) {
        const u32 end = start + stack_counts[stack];
        for (; start < end; start += TASK, number++) {
            task = number == id ? Task{stack, start, within(start + TASK, start, end)} : task;
        }
        start = end;
    }
    tasks[id] = task;
}
