// The specialised kernel, for lanes that all do the same: a barrier, then any of a sum, a barrier, a gather and a
// barrier. It decodes nothing and finds its operands in its argument, which saves about a microsecond.
#pragma once

#include <optional>

#include "gpu/accesses.h"
#include "gpu/flags.h"

namespace twin::gpu {

constexpr int kMaxBarrierRanks = 8;

// A store to one flag of every rank, then a wait for every rank's. Each block has a row of kMaxBarrierRanks flags.
struct Barrier {
  int32_t notified_word;
  int32_t awaited_word;
  // 0 if the lanes have no such barrier.
  uint32_t value;
  uint16_t releases;
  uint16_t wait_index;
};

// A range that the blocks divide among them in order, reading it on every rank and writing on their own.
struct Shares {
  int32_t source;
  int32_t target;
  // Of each block; 0 if the lanes have no such access. The first `longer` blocks take one more.
  int32_t packs;
  int32_t longer;
};

struct BarrierArguments {
  char* data[kMaxBarrierRanks];
  uint64_t* flags[kMaxBarrierRanks];
  Barrier opening;
  Shares sum;
  Barrier middle;
  Shares gather;
  Barrier closing;
  int32_t gather_step;
  int32_t rank;
  // The first block's, or null.
  uint64_t* mark;
  // Only for a wait that lasts.
  const LaneArguments* lane;
};

// A block is at least a warp, which on a GPU has a thread for every rank.
template <int kRanks, class Work>
__device__ void on_ranks(Work work) {
#pragma unroll
  for (int first = 0; first < kRanks; first += kWarp) {
    if (first + static_cast<int>(threadIdx.x) < kRanks) work(first + threadIdx.x);
  }
}

// Returns whether the block goes on.
template <int kRanks>
__device__ bool meet(const BarrierArguments& code, const Barrier& barrier) {
  const int first = blockIdx.x * kMaxBarrierRanks;
  bool passed = true;
  on_ranks<kRanks>([&](int rank) {
    if (barrier.releases) release_fence();
    store_relaxed(code.flags[rank] + (barrier.notified_word + first), barrier.value);
  });
  on_ranks<kRanks>([&](int rank) {
    if (!passed) return;
    uint64_t* flag = code.flags[code.rank] + (barrier.awaited_word + first + rank);
#pragma unroll 1
    for (unsigned polls = 1; poll(flag) < barrier.value; polls++) {
      relax();
      if (__builtin_expect(polls < kPollsBetweenChecks, 1)) continue;
      passed = spin(code.lane->rank, [&] { return poll(flag) >= barrier.value; });
      if (!passed) give_up(*code.lane, code.lane->of_block()[barrier.wait_index], poll(flag));
      break;
    }
    acquire_polled();
  });
  return __syncthreads_and(passed);
}

// Gives `work` the index of each of this thread's packs, and that pack of every rank.
template <int kRanks, class Work>
__device__ void on_packs(const BarrierArguments& code, const Shares& shares, Work work) {
  const int block = blockIdx.x;
  const int first = block * shares.packs + (block < shares.longer ? block : shares.longer);
  const int end = first + shares.packs + (block < shares.longer);
#pragma unroll 1
  for (int index = first + threadIdx.x; index < end; index += blockDim.x) {
    // One offset for all ranks: with an address for each, eight ranks spill registers.
    const int offset = shares.source + index * static_cast<int>(kPackBytes);
    Pack held[kRanks];
#pragma unroll
    for (int rank = 0; rank < kRanks; rank++) assign(held[rank], *reinterpret_cast<const Pack*>(code.data[rank] + offset));
    work(index, held);
  }
}

template <class Format, int kRanks>
TWIN_KERNEL void run_barriers(TWIN_IN_PLACE const BarrierArguments code) {
  char* own = code.data[code.rank];
  if (!meet<kRanks>(code, code.opening)) return;
  if (code.sum.packs > 0) {
    on_packs<kRanks>(code, code.sum, [&](int index, const Pack(&held)[kRanks]) {
      Values<Format> sum{};
#pragma unroll
      for (int rank = 0; rank < kRanks; rank++) sum.add(held[rank]);
      reinterpret_cast<Pack*>(own + code.sum.target)[index] = sum.rounded();
    });
  }
  if (code.middle.value > 0) {
    __syncthreads();
    if (!meet<kRanks>(code, code.middle)) return;
  }
  if (code.gather.packs > 0) {
    on_packs<kRanks>(code, code.gather, [&](int index, const Pack(&held)[kRanks]) {
#pragma unroll
      for (int rank = 0; rank < kRanks; rank++) {
        reinterpret_cast<Pack*>(own + (code.gather.target + rank * code.gather_step))[index] = held[rank];
      }
    });
  }
  if (code.closing.value > 0) {
    __syncthreads();
    if (!meet<kRanks>(code, code.closing)) return;
  }
  if (code.mark) mark(code.mark + blockIdx.x);
}

using BarrierKernel = void (*)(BarrierArguments);

template <class Format>
BarrierKernel barrier_kernel_for(int ranks) {
  return ranks == 2   ? run_barriers<Format, 2>
         : ranks == 4 ? run_barriers<Format, 4>
         : ranks == 6 ? run_barriers<Format, 6>
         : ranks == 8 ? run_barriers<Format, 8>
                      : nullptr;
}

// Null where there is none.
inline BarrierKernel barrier_kernel_for(std::optional<Dtype> dtype, int ranks) {
  return dtype == Dtype::kBf16   ? barrier_kernel_for<Bf16>(ranks)
         : dtype == Dtype::kFp16 ? barrier_kernel_for<Fp16>(ranks)
         : dtype == Dtype::kFp32 ? barrier_kernel_for<Fp32>(ranks)
                                 : nullptr;
}

}  // namespace twin::gpu
