// The kernel that runs any plan: each block executes one lane, from one join to the next.
#pragma once

#include <optional>
#include <type_traits>

#include "gpu/checks.h"
#include "gpu/flags.h"
#include "gpu/posting.h"
#include "gpu/rmsnorm.h"

namespace twin::gpu {

// Instructions fetched at once. A whole small collective fits, so a block pays for one trip to memory.
constexpr int kBatch = 16;

// Stands for the formats of a kernel whose sums have several.
struct AnyFormat;

template <class Format, bool kFused>
__device__ void reduce(const LaneArguments& lane, const Instruction& op) {
  if constexpr (std::is_same_v<Format, AnyFormat>) {
    op.dtype == Dtype::kBf16   ? reduce<Bf16, kFused>(lane, op)
    : op.dtype == Dtype::kFp16 ? reduce<Fp16, kFused>(lane, op)
    : op.dtype == Dtype::kFp32 ? reduce<Fp32, kFused>(lane, op)
                               : reduce<E4m3, false>(lane, op);
  } else if constexpr (kFused) {
    op.epilogue == Epilogue::kNone ? sum<Format>(lane, op) : reduce_and_normalise<Format>(lane, op);
  } else {
    sum<Format>(lane, op);
  }
}

// Returns whether the block goes on.
template <class Format, bool kFused>
__device__ bool execute(const LaneArguments& lane, const Instruction& op) {
  switch (op.kind) {
    case Instruction::kEnd:
    case Instruction::kJoin:
      return false;
    case Instruction::kPut:
    case Instruction::kGet:
    case Instruction::kRing:
    case Instruction::kDrain:
      return use_queue(lane, op);
    case Instruction::kNotify:
      notify(lane, op);
      // A store of one thread must not be overtaken by another's, in the next instruction.
      break;
    case Instruction::kWait:
      return wait(lane, op);
    case Instruction::kCompute:
      return pause(lane, op);
    case Instruction::kMark:
      mark(lane.rank.marks + op.index);
      return true;
    case Instruction::kFence:
      if (threadIdx.x == 0) full_fence();
      break;
    case Instruction::kFill:
      fill(lane, op);
      break;
    case Instruction::kCheck:
      check(lane, op);
      break;
    case Instruction::kCopy:
      copy(lane, op);
      break;
    case Instruction::kSum:
      reduce<Format, kFused>(lane, op);
      break;
  }
  __syncthreads();
  return true;
}

// A kernel that is built for one format has less code to fetch.
template <class Format, bool kFused>
TWIN_KERNEL void interpret(TWIN_IN_PLACE const LaneArguments lane) {
  __shared__ Instruction batch[kBatch];
  // These loads and the first batch's are all in flight at once.
  const uint64_t aborted = lane.rank.state->aborted;
  char* const arena = lane.rank.arenas[threadIdx.x < lane.rank.regions ? threadIdx.x : 0];
  uint64_t next_beat = 0;
  for (int first = 0; first < lane.length; first += kBatch) {
    const int count = lane.length - first < kBatch ? lane.length - first : kBatch;
    if (first > 0) {
      __syncthreads();
      if (threadIdx.x == 0 && now_ns() > next_beat) {
        if (next_beat > 0) beat(lane.rank);
        next_beat = now_ns() + kMailboxPeriodNs;
      }
    }
    copy_units<Pack, 2>(reinterpret_cast<Pack*>(batch), reinterpret_cast<const Pack*>(lane.of_block() + first),
                        count * sizeof(Instruction) / kPackBytes, threadIdx.x, blockDim.x);
#pragma unroll 1
    for (unsigned i = threadIdx.x; first == 0 && i < lane.rank.regions; i += blockDim.x) {
      arena_table()[i] = i == threadIdx.x ? arena : lane.rank.arenas[i];
    }
    // After a hang, the kernels still to come must not release the lanes that wait.
    if (!__syncthreads_and(!aborted)) return;
#pragma unroll 1
    for (int i = 0; i < count; i++) {
      if (!execute<Format, kFused>(lane, batch[i])) return;
    }
  }
}

using Interpreter = void (*)(LaneArguments);

// `dtype` is empty where the sums have several.
inline Interpreter interpreter_for(std::optional<Dtype> dtype, bool fused) {
  if (dtype == Dtype::kBf16) return fused ? interpret<Bf16, true> : interpret<Bf16, false>;
  if (dtype == Dtype::kFp16) return fused ? interpret<Fp16, true> : interpret<Fp16, false>;
  if (dtype == Dtype::kFp32) return fused ? interpret<Fp32, true> : interpret<Fp32, false>;
  return interpret<AnyFormat, true>;
}

}  // namespace twin::gpu
