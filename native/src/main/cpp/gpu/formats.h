// Element formats. All arithmetic is in fp32, and every conversion rounds to nearest even.
#pragma once

#include "vendor.h"

namespace twin::gpu {

struct Bf16 {
  using Bits = uint16_t;
  __device__ static float decode(Bits bits) { return __uint_as_float(static_cast<uint32_t>(bits) << 16); }
  __device__ static Bits encode(float value) {
    uint32_t bits = __float_as_uint(value);
    return value != value ? 0x7fc0 : (bits + 0x7fff + (bits >> 16 & 1)) >> 16;
  }
};

struct Fp16 {
  using Bits = uint16_t;
  __device__ static float decode(Bits bits) { return from_fp16(bits); }
  __device__ static Bits encode(float value) { return to_fp16(value); }
};

struct Fp32 {
  using Bits = uint32_t;
  __device__ static float decode(Bits bits) { return __uint_as_float(bits); }
  __device__ static Bits encode(float value) { return __float_as_uint(value); }
};

// E4M3 in software, since each GPU converts to at most one of its two formats.
struct Fp8 {
  bool fnuz;

  __device__ float largest() const { return fnuz ? 240.0f : 448.0f; }

  __device__ uint8_t encode(float value) const {
    const uint32_t bias = fnuz ? 8 : 7;
    const float magnitude = fminf(fabsf(value), largest());
    const float subnormal_steps = magnitude * (4u << bias);
    const uint32_t bits = __float_as_uint(magnitude);
    const uint32_t code = subnormal_steps < 8 ? static_cast<uint32_t>(rintf(subnormal_steps))
                                              : ((bits + 0x7ffff + (bits >> 20 & 1)) >> 20) - ((127 - bias) << 3);
    // FNUZ has no negative zero: that code is its NaN.
    return fnuz && code == 0 ? 0 : code | (__float_as_uint(value) >> 24 & 0x80);
  }
};

// OCP's E4M3, as a format of sums.
struct E4m3 {
  using Bits = uint8_t;
  __device__ static float decode(Bits bits) {
    const uint32_t code = bits & 0x7f;
    const float magnitude = code < 8 ? code / 512.0f : __uint_as_float((code + (120 << 3)) << 20);
    return bits & 0x80 ? -magnitude : magnitude;
  }
  __device__ static Bits encode(float value) { return Fp8{false}.encode(value); }
};

constexpr int kPackBytes = 16;

// Elements that move in one access. They stay packed in 32-bit registers until they are used.
struct alignas(kPackBytes) Pack {
  uint32_t words[kPackBytes / 4];

  __device__ bool operator!=(const Pack& other) const {
    return (words[0] ^ other.words[0]) | (words[1] ^ other.words[1]) | (words[2] ^ other.words[2]) |
           (words[3] ^ other.words[3]);
  }
};

// A pack's elements in fp32.
template <class Format>
struct Values {
  static constexpr int kBits = 8 * sizeof(typename Format::Bits);
  static constexpr int kSize = 8 * kPackBytes / kBits;
  float at[kSize];

  __device__ static Values of(const Pack pack) {
    Values values;
    for (int i = 0; i < kSize; i++) values.at[i] = Format::decode(pack.words[i * kBits / 32] >> i * kBits % 32);
    return values;
  }

  __device__ Pack rounded() const {
    Pack pack{};
    for (int i = 0; i < kSize; i++) pack.words[i * kBits / 32] |= uint32_t{Format::encode(at[i])} << i * kBits % 32;
    return pack;
  }

  __device__ void add(const Pack pack) {
    const Values other = of(pack);
    for (int i = 0; i < kSize; i++) at[i] += other.at[i];
  }
};

}  // namespace twin::gpu
