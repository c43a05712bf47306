// What every block knows of its rank, and how it waits. Every spin ends when the host aborts the run.
#pragma once

#include "vendor.h"
// After the vendor's, which defines the qualifiers of device code.
#include "bridge/gpu.h"

namespace twin::gpu {

// The most ranks in one load/store domain.
constexpr int kMaxDomain = 72;
// A wait that passes sooner never reads the clock.
constexpr unsigned kPollsBetweenChecks = 64;
// The mailbox is across PCIe, so a block touches it no more often than this.
constexpr uint64_t kMailboxPeriodNs = 1'000'000;

// In GPU memory, and cleared before each pass. The marks and then a StuckLane for each lane follow it.
struct PassState {
  uint64_t aborted;
  uint64_t at_gate;
  uint64_t started_at;
};

struct RankContext {
  char* const* arenas;
  uint32_t first_region;
  uint32_t regions;
  const uint8_t* patterns;
  PassState* state;
  uint64_t* marks;
  StuckLane* stuck;
  CheckTotals* checks;
  KernelQueue* queues;
  Mailbox* mailbox;
};

struct LaneArguments {
  RankContext rank;
  // `length` for each block, padded with kEnd.
  const Instruction* instructions;
  // Each block's lane, or kNone outside a run.
  const int64_t* lanes;
  int length;

  __device__ const Instruction* of_block() const { return instructions + static_cast<size_t>(blockIdx.x) * length; }
};

// The block's copy of RankContext::arenas.
__device__ inline char** arena_table() {
  __shared__ char* table[kMaxDomain * kArenas];
  return table;
}

template <class T>
__device__ T* address(const LaneArguments& lane, Place place) {
  return reinterpret_cast<T*>(arena_table()[place.region() - lane.rank.first_region] + place.offset());
}

// Tells the host's watchdog that a lane is making progress.
__device__ inline void beat(const RankContext& rank) { store_relaxed(&rank.mailbox->beat, now_ns()); }

// Polls until `passed` holds, or returns false once the run is aborted.
template <class Test>
__device__ bool spin(const RankContext& rank, Test passed) {
  uint64_t next_look = 0;
  bool slow = false;
#pragma unroll 1
  for (unsigned polls = 1; !passed(); polls++) {
    relax();
    if (polls % kPollsBetweenChecks != 0) continue;
    if (load_relaxed(&rank.state->aborted)) return false;
    if (next_look == 0) next_look = now_ns() + kMailboxPeriodNs;
    if (now_ns() < next_look) continue;
    slow = true;
    next_look = 0;
    if (load_relaxed(&rank.mailbox->abort)) store_relaxed(&rank.state->aborted, 1);
  }
  if (slow) beat(rank);
  return true;
}

// Leaves the instruction at which the lane gave up, for the host to explain.
__device__ inline void give_up(const LaneArguments& lane, const Instruction& op, uint64_t value) {
  const int64_t number = lane.lanes[blockIdx.x];
  if (number == kNone) return;
  StuckLane& stuck = lane.rank.stuck[number];
  if (exchange_if(reinterpret_cast<uint64_t*>(&stuck.kind), Instruction::kEnd, op.kind)) {
    stuck.lane = number;
    stuck.op = op.op;
    stuck.value = value;
  }
}

}  // namespace twin::gpu
