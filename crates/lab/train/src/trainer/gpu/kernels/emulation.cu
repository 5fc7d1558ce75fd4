// What CUDA provides, for an ordinary compiler. Only tests use it.

#include <cmath>
#include <cstring>

#define __device__
#define __global__
#define __forceinline__ inline
#define __popcll __builtin_popcountll
#define __ffsll __builtin_ffsll
#define __ldg *

template <class To, class From> static To same_bits(From from) {
    To to;
    std::memcpy(&to, &from, sizeof to);
    return to;
}

#define __float_as_uint same_bits<unsigned, float>
#define __uint_as_float same_bits<float, unsigned>

static int __float2int_rn(float x) {
    return int(std::lrint(x));
}

static unsigned long long __umul64hi(unsigned long long a, unsigned long long b) {
    return __uint128_t(a) * b >> 64;
}

static unsigned __byte_perm(unsigned low, unsigned high, unsigned places) {
    const unsigned long long bytes = low | static_cast<unsigned long long>(high) << 32;
    unsigned result = 0;
    for (int at = 0; at < 4; at++) {
        result |= unsigned(bytes >> (places >> 4 * at & 7) * 8 & 0xFF) << 8 * at;
    }
    return result;
}

static int byte(int word, int at) {
    return static_cast<signed char>(word >> 8 * at);
}

static int __dp4a(int a, int b, int sum) {
    return sum + byte(a, 0) * byte(b, 0) + byte(a, 1) * byte(b, 1) + byte(a, 2) * byte(b, 2) +
           byte(a, 3) * byte(b, 3);
}

static int __dp2a_lo(int a, int b, int sum) {
    return sum + short(a) * byte(b, 0) + (a >> 16) * byte(b, 1);
}

template <class T> static T atomicAdd(T *sum, T more) {
    const T before = *sum;
    *sum += more;
    return before;
}
