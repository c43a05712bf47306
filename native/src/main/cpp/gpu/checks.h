// The instructions that store the reference's patterns, and compare memory with them.
#pragma once

#include "gpu/accesses.h"

namespace twin::gpu {

__device__ inline void fill(const LaneArguments& lane, const Instruction& op) {
#pragma unroll 1
  for (uint64_t done = 0, run; done < op.bytes; done += run) {
    run = op.target.run(done, op.bytes - done);
    const Place place = op.target.at(done);
    uint8_t* target = address<uint8_t>(lane, place);
    const uint8_t* pattern = pattern_at(lane.rank.patterns, op, place.bits - op.target.first.bits);
    const uint64_t packed = is_packed(target) && is_packed(pattern) ? run / kPackBytes * kPackBytes : 0;
    uint32_t phase = threadIdx.x * kPackBytes % uint32_t{kPeriod};
#pragma unroll 1
    for (uint64_t at = threadIdx.x * kPackBytes; at < packed; at += blockDim.x * kPackBytes) {
      *reinterpret_cast<Pack*>(target + at) = *reinterpret_cast<const Pack*>(pattern + phase);
      phase = (phase + blockDim.x * kPackBytes) % uint32_t{kPeriod};
    }
#pragma unroll 1
    for (uint64_t at = packed + threadIdx.x; at < run; at += blockDim.x) target[at] = pattern[at % kPeriod];
  }
}

// The slow path, for up to a pack of bytes that are not the reference's.
TWIN_OUT_OF_LINE __device__ inline void count_wrong(CheckTotals* totals, const Instruction& op, int64_t lane,
                                                    Place place, Pack found, const uint8_t* expected, int bytes) {
  const Mismatch mismatch = compare(reinterpret_cast<const uint8_t*>(&found), expected, bytes, op.dtype, op.value);
  const auto add = [](int64_t& total, uint64_t more) { return add_relaxed(reinterpret_cast<uint64_t*>(&total), more); };
  add(totals->rounded_elements, mismatch.rounded);
  if (mismatch.bytes == 0) return;
  add(totals->wrong_elements, mismatch.elements);
  if (add(totals->wrong_bytes, mismatch.bytes) == 0) {
    totals->wrong_place = place.bits + mismatch.first;
    totals->wrong_lane = lane;
    totals->wrong_op = op.op;
  }
}

__device__ inline void count_checked(const RankContext& rank, const Instruction& op) {
  if (threadIdx.x != 0 || op.index == kNone) return;
  add_relaxed(reinterpret_cast<uint64_t*>(&rank.checks->checked_bytes), op.bytes);
  add_relaxed(reinterpret_cast<uint64_t*>(&rank.checks->checked_elements), op.bytes / bytes_of(op.dtype));
}

__device__ inline Pack load_pack(const uint8_t* first, int bytes) {
  if (bytes == kPackBytes && is_packed(first)) return *reinterpret_cast<const Pack*>(first);
  Pack pack{};
#pragma unroll
  for (int i = 0; i < kPackBytes; i++) {
    if (i < bytes) pack.words[i / 4] |= uint32_t{first[i]} << i % 4 * 8;
  }
  return pack;
}

// With no pattern it only loads the bytes.
__device__ inline void check(const LaneArguments& lane, const Instruction& op) {
  [[maybe_unused]] __shared__ uint32_t sink;
#pragma unroll 1
  for (uint64_t done = 0, run; done < op.bytes; done += run) {
    run = op.source.run(done, op.bytes - done);
    const Place place = op.source.at(done);
    const uint8_t* source = address<uint8_t>(lane, place);
#pragma unroll 1
    for (uint64_t at = threadIdx.x * kPackBytes; at < run; at += blockDim.x * kPackBytes) {
      const int bytes = run - at < kPackBytes ? run - at : kPackBytes;
      const Pack found = load_pack(source + at, bytes);
      if (op.index == kNone) {
        // Loads whose values go nowhere would be compiled away.
        *static_cast<volatile uint32_t*>(&sink) = found.words[0] ^ found.words[1] ^ found.words[2] ^ found.words[3];
        continue;
      }
      const uint8_t* expected = pattern_at(lane.rank.patterns, op, place.bits + at - op.source.first.bits);
      if (found != load_pack(expected, bytes)) {
        count_wrong(lane.rank.checks, op, lane.lanes[blockIdx.x], place + at, found, expected, bytes);
      }
    }
  }
  count_checked(lane.rank, op);
}

}  // namespace twin::gpu
