// The instructions that move data. All of a block's threads take part, in 16-byte packs wherever alignment allows.
#pragma once

#include "gpu/formats.h"
#include "gpu/instruction.h"

namespace twin::gpu {

template <class T>
__device__ T* address(const Node& node, const Place& place, int leg = 0) {
  return reinterpret_cast<T*>(node.data[place.rank + leg * place.rank_step] + (place.offset + leg * place.offset_step));
}

__device__ inline bool in_packs(const Instruction& op) {
  return (op.bytes | op.source.offset | op.source.offset_step | op.target.offset | op.target.offset_step |
          op.addend.offset) % kPackBytes == 0;
}

// As Patterns.word in Java: finite and of moderate size in every format.
__device__ inline uint32_t pattern(uint32_t seed, uint32_t word) {
  uint32_t hash = seed + word * 0x9e3779b1u;
  hash = (hash ^ hash >> 15) * 0x85ebca6bu;
  return ((hash ^ hash >> 13) & 0x83ff83ffu) | 0x3c003c00u;
}

__device__ inline void write(const Node& node, const Instruction& op) {
  const uint32_t poison = op.opcode == Opcode::kPoison ? ~0u : 0;
  const uint32_t seed = op.value;
  const int bytes = op.bytes;
  const int offset = op.target.offset;
  uint8_t* target = address<uint8_t>(node, op.target);
  if (in_packs(op)) {
#pragma unroll 1
    for (int at = threadIdx.x * kPackBytes; at < bytes; at += blockDim.x * kPackBytes) {
      Pack pack;
      for (int i = 0; i < kPackBytes / 4; i++) pack.words[i] = pattern(seed, (offset + at) / 4 + i) | poison;
      *reinterpret_cast<Pack*>(target + at) = pack;
    }
  } else {
#pragma unroll 1
    for (int at = threadIdx.x; at < bytes; at += blockDim.x) {
      target[at] = (pattern(seed, (offset + at) / 4) | poison) >> (offset + at) % 4 * 8;
    }
  }
}

__device__ inline void read(const Node& node, const Instruction& op) {
  [[maybe_unused]] __shared__ uint32_t sink;
  const int packs = in_packs(op) ? op.bytes / kPackBytes : 0;
  uint32_t digest = 0;
#pragma unroll 2
  for (int i = threadIdx.x; i < packs; i += blockDim.x) {
    const Pack pack = address<Pack>(node, op.source)[i];
    for (uint32_t word : pack.words) digest ^= word;
  }
#pragma unroll 1
  for (int i = packs * kPackBytes + threadIdx.x; i < op.bytes; i += blockDim.x) {
    digest ^= address<uint8_t>(node, op.source)[i];
  }
  // Loads whose values go nowhere would be compiled away.
  *static_cast<volatile uint32_t*>(&sink) = digest;
}

// The threads are divided among the legs, so that every link is busy at once.
template <class Unit, int kInFlight>
__device__ void copy(const Node& node, const Instruction& op) {
  const int units = op.bytes / sizeof(Unit);
  const int legs = op.legs;
  const int group = blockDim.x > op.legs ? blockDim.x / legs : 1;
#pragma unroll 1
  for (int leg = threadIdx.x / group; leg < legs; leg += blockDim.x) {
    const Unit* source = address<Unit>(node, op.source, leg);
    Unit* target = address<Unit>(node, op.target, leg);
#pragma unroll 1
    for (int first = threadIdx.x % group; first < units; first += kInFlight * group) {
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
}

// Adds one pack of every leg, in the legs' order. Legs go in groups of 8, 4, 2 and 1, each in flight at once.
template <int kGroup = kMaxRanks, class Format>
__device__ void add_legs(const Node& node, const Instruction& op, int index, Values<Format>& sum) {
  if (op.legs & kGroup) {
    const int first = op.legs & ~(2 * kGroup - 1);
    Pack held[kGroup];
#pragma unroll
    for (int i = 0; i < kGroup; i++) held[i] = address<Pack>(node, op.source, first + i)[index];
#pragma unroll
    for (int i = 0; i < kGroup; i++) sum.add(held[i]);
  }
  if constexpr (kGroup > 1) add_legs<kGroup / 2>(node, op, index, sum);
}

template <class Format>
__device__ void reduce_packs(const Node& node, const Instruction& op) {
#pragma unroll 1
  for (int index = threadIdx.x; index < op.bytes / kPackBytes; index += blockDim.x) {
    Values<Format> sum{};
    add_legs(node, op, index, sum);
    if (op.modifiers & kAddend) sum.add(address<Pack>(node, op.addend)[index]);
    address<Pack>(node, op.target)[index] = sum.rounded();
  }
}

template <class Format>
__device__ void reduce_elements(const Node& node, const Instruction& op) {
  using Bits = typename Format::Bits;
#pragma unroll 1
  for (int index = threadIdx.x; index < op.bytes / static_cast<int>(sizeof(Bits)); index += blockDim.x) {
    float sum = 0;
#pragma unroll 1
    for (int leg = 0; leg < op.legs; leg++) sum += Format::decode(address<Bits>(node, op.source, leg)[index]);
    if (op.modifiers & kAddend) sum += Format::decode(address<Bits>(node, op.addend)[index]);
    address<Bits>(node, op.target)[index] = Format::encode(sum);
  }
}

}  // namespace twin::gpu
