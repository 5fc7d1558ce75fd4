// The rows of a view, and their sums. Both the teacher and the student use them.

// At least the marks, or the threats and pawn pairs, of any position.
constexpr int MOST_RELATIONS = 768;

struct alignas(16) Rows {
    u16 pieces[32], relations[MOST_RELATIONS];
    int piece_count, relation_count;
};

// Eight columns of each half of an accumulator.
struct Sums {
    int halves[2][8];

    // The tables start at the first of the columns.
    template <int COLUMNS>
    __device__ void add(const Rows &rows, const i16 *pieces, const i8 *relations) {
        const int piece_count = rows.piece_count, relation_count = rows.relation_count;
#pragma unroll 4
        for (int at = 0; at < piece_count; at++) {
            add_wide<COLUMNS>(pieces + rows.pieces[at] * COLUMNS);
        }
#pragma unroll 4
        for (int at = 0; at < relation_count; at++) {
            const i8 *row = relations + rows.relations[at] * COLUMNS;
            for (int half = 0; half < 2; half++) {
                const auto words = load<2>(reinterpret_cast<const int *>(row + half * COLUMNS / 2));
                for (int lane = 0; lane < 8; lane++) {
                    int &sum = halves[half][lane];
                    sum = __dp4a(words.at[lane / 4], 1 << lane % 4 * 8, sum);
                }
            }
        }
    }

    // An even lane's upper bits hold rubbish, which `clipped` drops.
    template <int COLUMNS> __device__ void add_wide(const i16 *row) {
        for (int half = 0; half < 2; half++) {
            const auto words = load<4>(reinterpret_cast<const u32 *>(row + half * COLUMNS / 2));
            for (int lane = 0; lane < 8; lane++) {
                halves[half][lane] =
                    int(halves[half][lane] + (words.at[lane / 2] >> lane % 2 * 16));
            }
        }
    }

    __device__ int clipped(int half, int lane, int top) const {
        return within<int>(i16(halves[half][lane]), 0, top);
    }
};

// One output of a first dense layer. Its weights come sixteen at a time for each output in turn.
template <int INPUTS, int OUTPUTS> INLINE int dot(const u8 *inputs, const i8 *weights, int output) {
    int sum = 0;
#pragma unroll 8
    for (int at = 0; at < INPUTS; at += 16) {
        const auto x = load<4>(reinterpret_cast<const int *>(inputs + at));
        const auto w = load<4>(reinterpret_cast<const int *>(weights + at * OUTPUTS + 16 * output));
        for (int word = 0; word < 4; word++) {
            sum = __dp4a(x.at[word], w.at[word], sum);
        }
    }
    return sum;
}
