// The instructions that signal, wait and tell the time, and the two small kernels around a run.
#pragma once

#include "gpu/context.h"

namespace twin::gpu {

// The block met after its last access, so one thread's release publishes the writes of all.
__device__ inline void notify(const LaneArguments& lane, const Instruction& op) {
#pragma unroll 1
  for (int leg = threadIdx.x; leg < op.legs; leg += blockDim.x) {
    uint64_t* flag = address<uint64_t>(lane, op.target.first + leg * op.target.step);
    if (!op.has(Instruction::kRelaxed)) release_fence();
    if (op.has(Instruction::kStore)) {
      store_relaxed(flag, op.value);
    } else {
      add_relaxed(flag, op.value);
    }
  }
}

// One thread serves each leg. Returns whether the block goes on.
__device__ inline bool wait(const LaneArguments& lane, const Instruction& op) {
  const bool relaxed = op.has(Instruction::kRelaxed);
  bool passed = true;
#pragma unroll 1
  for (int leg = threadIdx.x; passed && leg < op.legs; leg += blockDim.x) {
    uint64_t* flag = address<uint64_t>(lane, op.source.first + leg * op.source.step);
    uint64_t* by_nic = op.has(Instruction::kAddend) ? address<uint64_t>(lane, op.addend + leg * op.addend_step) : nullptr;
    uint64_t seen = 0;
    passed = spin(lane.rank, [&] {
      seen = relaxed ? load_relaxed(flag) : poll(flag);
      if (by_nic) seen += relaxed ? load_relaxed(by_nic) : poll(by_nic);
      return passes(op, seen, op.value);
    });
    if (!passed) give_up(lane, op, seen);
    if (!relaxed) acquire_polled();
  }
  return __syncthreads_and(passed);
}

// Returns whether the block goes on.
__device__ inline bool pause(const LaneArguments& lane, const Instruction& op) {
  bool passed = true;
  if (threadIdx.x == 0) {
    const uint64_t end = now_ns() + op.value;
    // In parts that are long enough to beat, since a lane that computes is busy and not stuck.
    for (uint64_t part = now_ns(); passed && part < end;) {
      part = part + 4 * kMailboxPeriodNs < end ? part + 4 * kMailboxPeriodNs : end;
      passed = spin(lane.rank, [&] { return now_ns() >= part; });
      if (part < end) beat(lane.rank);
    }
  }
  return __syncthreads_and(passed);
}

__device__ inline void mark(uint64_t* word) {
  if (threadIdx.x == 0) *word = now_ns();
}

struct GateArguments {
  RankContext rank;
  uint64_t streams;
};

// Holds a stream until the host has met the other ranks, so that no launch is timed.
TWIN_KERNEL void gate(GateArguments arguments) {
  const RankContext& rank = arguments.rank;
  if (add_relaxed(&rank.state->at_gate, 1) + 1 == arguments.streams) store_relaxed(&rank.mailbox->ready, 1);
  spin(rank, [&] { return poll(&rank.mailbox->go) != 0; });
  raise_to(&rank.state->started_at, now_ns());
}

struct RelayArguments {
  Mailbox* mailbox;
  uint64_t* flags;
};

// A host thread cannot add to GPU memory. This block does it for the signals and counters that completions bring.
TWIN_KERNEL void relay(RelayArguments arguments) {
  Mailbox& mailbox = *arguments.mailbox;
  for (uint64_t number = 1;; number++) {
    FlagEvent& event = mailbox.events[(number - 1) % Mailbox::kEvents];
    uint64_t header;
    for (unsigned polls = 1; (header = poll(&event.header)) >> FlagEvent::kNumberShift != (number & 0xffffffff); polls++) {
      relax();
      if (polls % kPollsBetweenChecks == 0 && load_relaxed(&mailbox.abort)) return;
    }
    acquire_polled();
    const uint32_t flag = static_cast<uint32_t>(header) >> 1;
    if (flag == FlagEvent::kLastFlag) return;
    const uint64_t value = header & 1 ? load_relaxed(&event.value) : 1;
    release_fence();
    if (header & 1) {
      store_relaxed(arguments.flags + flag, value);
    } else {
      add_relaxed(arguments.flags + flag, value);
    }
    if (number % (Mailbox::kEvents / 4) == 0) store_relaxed(&mailbox.applied, number);
  }
}

}  // namespace twin::gpu
