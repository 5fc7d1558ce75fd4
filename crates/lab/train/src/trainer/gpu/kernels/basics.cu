// What all kernels share. The host puts its constants in front of this file.
//
// No thread waits for another or shares memory with it, but through sums of whole numbers. So the
// kernels give the same result as plain loops, which is how tests run them without a GPU.

using u8 = unsigned char;
using i8 = signed char;
using u16 = unsigned short;
using i16 = short;
using u32 = unsigned;
using u64 = unsigned long long;

#ifdef __CUDACC__
#define FOR_EACH_THREAD if (u32 id = blockIdx.x * blockDim.x + threadIdx.x; id < threads)
#else
#define FOR_EACH_THREAD for (u32 id = 0; id < threads; id++)
#endif

#define INLINE static __device__ __forceinline__

// A kernel, whose body follows. It runs once for each `id`.
#define KERNEL(name)                                                                               \
    INLINE void name##_thread(u32 id);                                                             \
    extern "C" __global__ void name(u32 threads) {                                                 \
        FOR_EACH_THREAD {                                                                          \
            name##_thread(id);                                                                     \
        }                                                                                          \
    }                                                                                              \
    INLINE void name##_thread(u32 id)

// Memory that the host finds by its name.
#define EXPORTED(name, ...)                                                                        \
    using name##_type = __VA_ARGS__;                                                               \
    extern "C" {                                                                                   \
    alignas(128) __device__ name##_type name;                                                      \
    __device__ u64 name##_bytes = sizeof(name##_type);                                             \
    }

// Values that are loaded and stored together.
template <class T, int N> struct alignas(sizeof(T) * N < 16 ? sizeof(T) * N : 16) Pack {
    T at[N];
};

template <int N, class T> INLINE Pack<T, N> load(const T *from) {
    return *reinterpret_cast<const Pack<T, N> *>(from);
}

template <int N, class T> INLINE void store(T *to, const Pack<T, N> &values) {
    *reinterpret_cast<Pack<T, N> *>(to) = values;
}

template <class T> INLINE T within(T x, T low, T high) {
    x = x > low ? x : low;
    return x < high ? x : high;
}

INLINE int nearest(float x) {
    return __float2int_rn(x);
}

INLINE float shorten(float x) {
    return __uint_as_float(__float_as_uint(x) & ~0xFFU);
}

// As `kibitzer_eval::Random`.
struct Random {
    u64 state;

    __device__ u64 bits() {
        u64 x = state += 0x9e3779b97f4a7c15;
        x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9;
        x = (x ^ x >> 27) * 0x94d049bb133111eb;
        return x ^ x >> 31;
    }

    __device__ int below(int bound) {
        return int(__umul64hi(bits(), bound));
    }

    __device__ double fraction() {
        return double(bits() >> 11) / double(1ULL << 53);
    }
};

// As `adam::Pace`.
struct Pace {
    float rate, keep, limit;
};

struct Step {
    // The place of the batch's first example in the run.
    u64 first;
    u32 examples;
    float square_gain;
    // Those of a stack's seven parts, and those of the first layer.
    Pace parts[7], shared, own, marks;
};

EXPORTED(step, Step)
