// The kernels around a library's calls: they write inputs whose results are known, check those, and stand in for compute.
#pragma once

#include "gpu/context.h"
#include "gpu/formats.h"

namespace twin::gpu {

struct DataArguments {
  HostStep step;
  char* first;
  uint64_t threads;
  uint64_t* wrong_bytes;
};

__device__ inline uint32_t mix(uint64_t seed, uint64_t member, uint64_t index) {
  uint64_t hash = (index + 1) * 0x9e3779b97f4a7c15 + (seed << 20 | member) * 0xd1b54a32d192ed03;
  hash = (hash ^ hash >> 29) * 0xbf58476d1ce4e5b9;
  return hash >> 32;
}

// The library adds in an order of its own, and rounds on the way. So only a few members add to each element, and only
// small whole numbers, which makes every partial sum exact. With `member` kNone it gives the sum.
template <class Format>
__device__ float term(const HostStep& step, uint64_t index) {
  const uint32_t most = sizeof(typename Format::Bits) == 1 ? 4 : 16;
  const uint32_t members = step.members;
  const uint32_t first = mix(step.seed, members, index) % members;
  uint32_t total = 0;
  for (uint32_t i = 0; i < most && i < members; i++) {
    const uint32_t member = (first + i) % members;
    if (step.peer == kNone || step.peer == member) total += 1 + mix(step.seed, member, index) % most;
  }
  return total;
}

// Elements that are only moved may be any bytes.
struct Bytes {
  using Bits = uint8_t;
};

template <class Format>
TWIN_KERNEL void fill_or_check(DataArguments arguments) {
  using Bits = typename Format::Bits;
  const HostStep& step = arguments.step;
  Bits* elements = reinterpret_cast<Bits*>(arguments.first);
  uint64_t wrong = 0;
  for (uint64_t i = blockIdx.x * blockDim.x + threadIdx.x; i < step.bytes / sizeof(Bits); i += arguments.threads) {
    const uint64_t index = step.input / sizeof(Bits) + i;
    Bits expected;
    if constexpr (std::is_same_v<Format, Bytes>) {
      expected = mix(step.seed, step.peer, index) % 255;
    } else {
      expected = Format::encode(term<Format>(step, index));
    }
    if (step.kind == kStepFill) {
      elements[i] = expected;
    } else if (elements[i] != expected) {
      wrong += sizeof(Bits);
    }
  }
  if (wrong > 0) add_relaxed(arguments.wrong_bytes, wrong);
}

TWIN_KERNEL void occupy(uint64_t nanoseconds) {
  for (const uint64_t end = now_ns() + nanoseconds; now_ns() < end;) relax();
}

}  // namespace twin::gpu
