// The instructions that move data. All of a block's threads take part, in 16-byte packs wherever alignment allows.
#pragma once

#include "gpu/context.h"
#include "gpu/formats.h"

namespace twin::gpu {

__device__ inline bool is_packed(const void* first) { return reinterpret_cast<uintptr_t>(first) % kPackBytes == 0; }

// `member` is this thread's place among the `group` that share the units.
template <class Unit, int kInFlight>
__device__ void copy_units(Unit* target, const Unit* source, uint64_t units, unsigned member, unsigned group) {
#pragma unroll 1
  for (uint64_t first = member; first < units; first += kInFlight * group) {
    Unit held[kInFlight] = {};
#pragma unroll
    for (int i = 0; i < kInFlight; i++) {
      if (first + i * group < units) held[i] = source[first + i * group];
    }
#pragma unroll
    for (int i = 0; i < kInFlight; i++) {
      if (first + i * group < units) target[first + i * group] = held[i];
    }
  }
}

// The threads are divided among the legs, so that every link is busy at once.
__device__ inline void copy(const LaneArguments& lane, const Instruction& op) {
  const unsigned legs = op.legs;
  const unsigned group = blockDim.x > legs ? blockDim.x / legs : 1;
  const unsigned member = threadIdx.x % group;
#pragma unroll 1
  for (unsigned leg = threadIdx.x / group; leg < legs; leg += blockDim.x) {
#pragma unroll 1
    for (uint64_t done = 0, run; done < op.bytes; done += run) {
      run = op.source.run(done, op.target.run(done, op.bytes - done));
      const uint8_t* source = address<uint8_t>(lane, op.source.at(done, leg));
      uint8_t* target = address<uint8_t>(lane, op.target.at(done, leg));
      const uint64_t packs = is_packed(source) && is_packed(target) ? run / kPackBytes : 0;
      copy_units<Pack, 4>(reinterpret_cast<Pack*>(target), reinterpret_cast<const Pack*>(source), packs, member, group);
      const uint64_t packed = packs * kPackBytes;
      copy_units<uint8_t, 1>(target + packed, source + packed, run - packed, member, group);
    }
  }
}

// Adds one pack of each leg from `first` on, in their order. Legs go in groups of 8, 4, 2 and 1, each in flight at once.
template <int kGroup = 8, class Format>
__device__ void add_legs(const LaneArguments& lane, const Instruction& op, uint64_t index, Values<Format>& sum,
                         int first = 0) {
#pragma unroll 1
  for (; op.legs - first >= kGroup; first += kGroup) {
    Pack held[kGroup];
#pragma unroll
    for (int i = 0; i < kGroup; i++) {
      held[i] = address<Pack>(lane, op.source.first + (first + i) * op.source.step)[index];
    }
#pragma unroll
    for (int i = 0; i < kGroup; i++) sum.add(held[i]);
  }
  if constexpr (kGroup > 1) add_legs<kGroup / 2>(lane, op, index, sum, first);
}

// Byte by byte, since an element may lie anywhere.
template <class Format>
__device__ float load_element(const LaneArguments& lane, Place place) {
  uint32_t bits = 0;
  for (unsigned i = 0; i < sizeof(typename Format::Bits); i++) bits |= uint32_t{address<uint8_t>(lane, place)[i]} << 8 * i;
  return Format::decode(bits);
}

template <class Format>
__device__ void sum(const LaneArguments& lane, const Instruction& op) {
  constexpr unsigned kSize = sizeof(typename Format::Bits);
  const bool aligned = (op.source.first.bits | op.source.step | op.target.first.bits | op.addend.bits) % kPackBytes == 0;
  const uint64_t packs = aligned ? op.bytes / kPackBytes : 0;
#pragma unroll 1
  for (uint64_t index = threadIdx.x; index < packs; index += blockDim.x) {
    Values<Format> total{};
    add_legs(lane, op, index, total);
    if (op.has(Instruction::kAddend)) total.add(address<Pack>(lane, op.addend)[index]);
    address<Pack>(lane, op.target.first)[index] = total.rounded();
  }
#pragma unroll 1
  for (uint64_t at = packs * kPackBytes + threadIdx.x * kSize; at < op.bytes; at += blockDim.x * kSize) {
    float total = 0;
#pragma unroll 1
    for (int leg = 0; leg < op.legs; leg++) total += load_element<Format>(lane, op.source.first + leg * op.source.step + at);
    if (op.has(Instruction::kAddend)) total += load_element<Format>(lane, op.addend + at);
    const uint32_t bits = Format::encode(total);
    for (unsigned i = 0; i < kSize; i++) address<uint8_t>(lane, op.target.first + at)[i] = bits >> 8 * i;
  }
}

}  // namespace twin::gpu
