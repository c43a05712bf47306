// The interpreter: each block executes one lane of the plan, from one join to the next.
#pragma once

#include "gpu/accesses.h"
#include "gpu/flags.h"
#include "gpu/rmsnorm.h"

namespace twin::gpu {

// Instructions fetched at once. A whole collective fits, so a block pays for one trip to memory.
constexpr int kBatch = 16;

__device__ inline void fetch(Instruction* into, const Instruction* from, int count) {
#pragma unroll 1
  for (int i = threadIdx.x; i < count * static_cast<int>(sizeof(Instruction) / kPackBytes); i += blockDim.x) {
    reinterpret_cast<Pack*>(into)[i] = reinterpret_cast<const Pack*>(from)[i];
  }
}

// Returns whether the block goes on.
template <class Format, bool kFused>
__device__ bool execute(const Node& node, const Instruction& op) {
  switch (op.opcode) {
    case Opcode::kEnd:
      return false;
    case Opcode::kNotify:
      notify(node, op);
      return true;
    case Opcode::kWait:
      return wait(node, op);
    case Opcode::kStamp:
      stamp(node, op);
      return true;
    case Opcode::kPause:
      pause(node, op);
      break;
    case Opcode::kWrite:
    case Opcode::kPoison:
      write(node, op);
      break;
    case Opcode::kRead:
      read(node, op);
      break;
    case Opcode::kCopy:
      in_packs(op) ? copy<Pack, 4>(node, op) : copy<uint8_t, 1>(node, op);
      break;
    case Opcode::kReduce:
      if (kFused && op.epilogue != Epilogue::kNone) {
        reduce_and_normalise<Format>(node, op);
      } else {
        in_packs(op) ? reduce_packs<Format>(node, op) : reduce_elements<Format>(node, op);
      }
      break;
  }
  __syncthreads();
  return true;
}

template <class Format, bool kFused>
TWIN_KERNEL void run_lanes(TWIN_IN_PLACE const KernelArguments arguments) {
  __shared__ Instruction batch[kBatch];
  const Instruction* lane = instructions_of_block(arguments);
  for (int first = 0; first < arguments.length; first += kBatch) {
    const int count = arguments.length - first < kBatch ? arguments.length - first : kBatch;
    if (first > 0) __syncthreads();
    fetch(batch, lane + first, count);
    __syncthreads();
#pragma unroll 1
    for (int i = 0; i < count; i++) {
      if (!execute<Format, kFused>(arguments.node, batch[i])) return;
    }
  }
}

}  // namespace twin::gpu
