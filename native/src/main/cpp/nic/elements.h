// Conversions between fp32 and the element types of reductions. All round to nearest, ties to even.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>

namespace twin {

template <typename To, typename From>
To bits_as(From from) {
  static_assert(sizeof(To) == sizeof(From));
  To to;
  std::memcpy(&to, &from, sizeof to);
  return to;
}

// An fp32's bits with the lowest `dropped` rounded away.
inline uint32_t round_off(uint32_t bits, int dropped) {
  return (bits + (1U << (dropped - 1)) - 1 + (bits >> dropped & 1)) >> dropped;
}

struct Fp32 {
  using Bits = float;
  static float decode(Bits bits) { return bits; }
  static Bits encode(float value) { return value; }
};

struct Bf16 {
  using Bits = uint16_t;
  static float decode(Bits bits) { return bits_as<float>(uint32_t{bits} << 16); }
  static Bits encode(float value) { return round_off(bits_as<uint32_t>(value), 16); }
};

// A float with fewer exponent bits than fp32. What is too large for it becomes the code `kTop`.
template <typename Storage, int kMantissa, int kBias, uint32_t kTop, bool kTopIsInfinity>
struct Narrow {
  using Bits = Storage;
  static constexpr uint32_t kSign = 1U << (8 * sizeof(Bits) - 1);
  static constexpr uint32_t kRebias = (127 - kBias) << kMantissa;
  static constexpr float kSubnormalsInOne = 1 << (kBias - 1 + kMantissa);

  static float decode(Bits bits) {
    uint32_t code = bits & (kSign - 1);
    float size = code >> kMantissa ? bits_as<float>((code + kRebias) << (23 - kMantissa)) : code / kSubnormalsInOne;
    if (kTopIsInfinity && code >= kTop) size = INFINITY;
    return bits & kSign ? -size : size;
  }

  static Bits encode(float value) {
    float size = std::fabs(value);
    float subnormals = size * kSubnormalsInOne;
    uint32_t code = subnormals < (1 << kMantissa) ? static_cast<uint32_t>(std::nearbyint(subnormals))
                                                  : round_off(bits_as<uint32_t>(size), 23 - kMantissa) - kRebias;
    return std::min(code, kTop) | (std::signbit(value) ? kSign : 0);
  }
};

using Fp16 = Narrow<uint16_t, 10, 15, 0x7C00, true>;
// OCP E4M3, which saturates at 448.
using Fp8 = Narrow<uint8_t, 3, 7, 0x7E, false>;

}  // namespace twin
