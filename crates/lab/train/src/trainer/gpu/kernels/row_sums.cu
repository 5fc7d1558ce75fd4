// The gradient of each row of the first layer: the sum of the slopes of the views that have it.
//
// The views are sorted by row, a block at a time so that their slopes stay in the cache. These are
// sums of whole numbers, so the order that the threads happen to give does not matter.

constexpr int MOST_MEMBERS = BLOCK * (32 + MOST_RELATIONS);
// The most views that one group of threads sums.
constexpr int CHUNK = 64;

struct Chunk {
    u32 row, start, end;
};

// At first how many views have the row, and then where the next one goes.
__device__ u32 cursors[BLOCKS][ROWS];
__device__ u16 members[BLOCKS][MOST_MEMBERS];
__device__ Chunk chunks[BLOCKS][ROWS + MOST_MEMBERS / CHUNK];
__device__ u32 member_counts[BLOCKS], chunk_counts[BLOCKS];
__device__ bool is_seen[ROWS];
__device__ int row_slopes[ROWS * WIDTH];

// Where a row of `row_slopes` keeps a column, so that neighbouring threads add to neighbours.
INLINE u32 spot(u32 column) {
    return column % 8 * (WIDTH / 8) + column / 8;
}

// A view's rows are shared among `LISTERS` threads.
template <class Visit> INLINE void visit_rows(u32 id, Visit visit) {
    const u32 view = id / LISTERS;
    if (!is_kept[view / 2]) {
        return;
    }
    const Rows &rows = student_rows[view];
    for (int at = int(id % LISTERS); at < rows.piece_count + rows.relation_count; at += LISTERS) {
        const int mark = at - rows.piece_count;
        visit(view,
              cursors[view / BLOCK][mark < 0 ? rows.pieces[at] : OWN_ROWS + rows.relations[mark]]);
    }
}

KERNEL(clear_rows) {
    row_slopes[id] = 0;
    if (id < BLOCKS * ROWS) {
        cursors[id / ROWS][id % ROWS] = 0;
        is_seen[id % ROWS] = false;
        member_counts[id / ROWS] = chunk_counts[id / ROWS] = 0;
    }
}

KERNEL(count_members) {
    visit_rows(id, [](u32 /*view*/, u32 &count) { atomicAdd(&count, 1U); });
}

KERNEL(cut_chunks) {
    const u32 block = id / ROWS, row = id % ROWS, count = cursors[block][row];
    if (count == 0) {
        return;
    }
    is_seen[row] = true;
    const u32 first = cursors[block][row] = atomicAdd(&member_counts[block], count);
    Chunk *chunk = &chunks[block][atomicAdd(&chunk_counts[block], (count + CHUNK - 1) / CHUNK)];
    for (u32 start = first; start < first + count; start += CHUNK) {
        *chunk++ = {row, start, within(start + CHUNK, start, first + count)};
    }
}

KERNEL(place_members) {
    visit_rows(id, [](u32 view, u32 &cursor) {
        members[view / BLOCK][atomicAdd(&cursor, 1U)] = view % BLOCK;
    });
}

KERNEL(sum_chunks) {
    const u32 column = id % (WIDTH / 8) * 8, group = id / (WIDTH / 8), block = group / GROUPS;
    const i16 *slopes = view_slopes + block * BLOCK * WIDTH + column;
    for (u32 number = group % GROUPS; number < chunk_counts[block]; number += GROUPS) {
        const Chunk chunk = chunks[block][number];
        int sums[8] = {};
#pragma unroll 8
        for (u32 at = chunk.start; at < chunk.end; at++) {
            const auto words =
                load<4>(reinterpret_cast<const int *>(slopes + members[block][at] * WIDTH));
            for (int lane = 0; lane < 8; lane++) {
                sums[lane] = __dp2a_lo(words.at[lane / 2], 1 << lane % 2 * 8, sums[lane]);
            }
        }
        for (int lane = 0; lane < 8; lane++) {
            atomicAdd(&row_slopes[chunk.row * WIDTH + spot(column + lane)], sums[lane]);
        }
    }
}
