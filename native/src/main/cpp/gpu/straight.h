// The kernel for lanes that all do the same: a barrier, then any of a sum, a barrier, a gather and a barrier.
// It decodes nothing and finds its operands in its argument, which saves about a microsecond on the interpreter.
#pragma once

#include "gpu/accesses.h"
#include "gpu/flags.h"

namespace twin::gpu {

// Returns whether the block goes on.
template <int kRanks>
__device__ bool meet(const KernelArguments& arguments, const Barrier& barrier) {
  const Node& node = arguments.node;
  const int first = blockIdx.x * kMaxRanks;
  bool passed = true;
  on_legs(kRanks, [&](int leg) {
    if (barrier.releases) release_fence();
    store_relaxed(node.control[leg] + (barrier.notified_word + first), barrier.value);
  });
  on_legs(kRanks, [&](int leg) {
    uint64_t* flag = node.control[arguments.straight.rank] + (barrier.awaited_word + first + leg);
#pragma unroll 1
    for (unsigned polls = 1; poll(flag) < barrier.value; polls++) {
      if (polls == kPollsBetweenChecks) {
        // The lane's own instruction knows when to give up, and how to say so.
        passed &= wait_for_leg(node, instructions_of_block(arguments)[barrier.wait_index], leg);
        break;
      }
    }
    acquire_polled();
  });
  return __syncthreads_and(passed);
}

// Gives `work` the index of each of this thread's packs.
template <class Work>
__device__ void on_packs(const Shares& shares, Work work) {
  const int block = blockIdx.x;
  const int first = block * shares.packs + (block < shares.longer ? block : shares.longer);
  const int end = first + shares.packs + (block < shares.longer);
#pragma unroll 1
  for (int index = first + threadIdx.x; index < end; index += blockDim.x) work(index);
}

template <int kRanks>
__device__ void load_from_all(const Node& node, int offset, Pack (&held)[kRanks]) {
#pragma unroll
  for (int rank = 0; rank < kRanks; rank++) held[rank] = *reinterpret_cast<const Pack*>(node.data[rank] + offset);
}

template <class Format, int kRanks>
TWIN_KERNEL void run_straight(TWIN_IN_PLACE const KernelArguments arguments) {
  const Node& node = arguments.node;
  const Straight& code = arguments.straight;
  uint8_t* own = node.data[code.rank];
  if (!meet<kRanks>(arguments, code.opening)) return;
  if (code.sum.packs > 0) {
    on_packs(code.sum, [&](int index) {
      Pack held[kRanks];
      load_from_all(node, code.sum.source + index * kPackBytes, held);
      Values<Format> sum{};
#pragma unroll
      for (int rank = 0; rank < kRanks; rank++) sum.add(held[rank]);
      reinterpret_cast<Pack*>(own + code.sum.target)[index] = sum.rounded();
    });
  }
  if (code.middle.value > 0) {
    __syncthreads();
    if (!meet<kRanks>(arguments, code.middle)) return;
  }
  if (code.gather.packs > 0) {
    on_packs(code.gather, [&](int index) {
      Pack held[kRanks];
      load_from_all(node, code.gather.source + index * kPackBytes, held);
#pragma unroll
      for (int rank = 0; rank < kRanks; rank++) {
        reinterpret_cast<Pack*>(own + (code.gather.target + rank * code.gather_step))[index] = held[rank];
      }
    });
  }
  if (code.closing.value > 0) {
    __syncthreads();
    if (!meet<kRanks>(arguments, code.closing)) return;
  }
  if (threadIdx.x == 0 && code.stamp_word > 0) {
    node.control[code.rank][code.stamp_word + blockIdx.x * code.stamp_step] = now_ns();
  }
}

}  // namespace twin::gpu
