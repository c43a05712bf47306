// The instructions that signal, wait and tell the time. One thread serves each leg, and every spin is bounded.
#pragma once

#include "gpu/instruction.h"
#include "vendor.h"

namespace twin::gpu {

// A wait that passes sooner never reads the clock or the abort word.
constexpr unsigned kPollsBetweenChecks = 64;

__device__ inline uint64_t* control_word(const Node& node, const Place& place, int leg = 0) {
  return node.control[place.rank + leg * place.rank_step] + (place.offset + leg * place.offset_step);
}

// A block is at least a warp, which on a GPU has a thread for every leg.
template <class Work>
__device__ void on_legs(int legs, Work work) {
#pragma unroll
  for (int first = 0; first < kMaxRanks; first += kWarp) {
    if (first + static_cast<int>(threadIdx.x) < legs) work(first + threadIdx.x);
  }
}

// The block met after its last access, so one thread's release publishes the writes of all.
__device__ inline void notify(const Node& node, const Instruction& op) {
  on_legs(op.legs, [&](int leg) {
    if (op.modifiers & kRelease) release_fence();
    if (op.modifiers & kStore) {
      store_relaxed(control_word(node, op.target, leg), op.value);
    } else {
      add_relaxed(control_word(node, op.target, leg), op.value);
    }
  });
}

// Leaves the lane's first failed wait for the host to explain, and stops every other spin.
__device__ inline void give_up(const Node& node, const Instruction& op, int leg) {
  uint64_t* report = control_word(node, op.target);
  if (poll(report) == 0) store_relaxed(report, (op.tag + 1ull) * kMaxRanks + leg);
#pragma unroll 1
  for (uint64_t* control : node.control) {
    if (control) store_relaxed(control + kAbortWord, 1);
  }
}

// Returns false if it gave up.
__device__ inline bool wait_for_leg(const Node& node, const Instruction& op, int leg) {
  const uint64_t total = op.value;
  const bool exact = op.modifiers & kExact;
  uint64_t* flag = control_word(node, op.source, leg);
  uint64_t deadline = 0;
#pragma unroll 1
  for (unsigned polls = 1;; polls++) {
    const uint64_t seen = poll(flag);
    if (exact ? seen == total : seen >= total) return true;
    if (polls % kPollsBetweenChecks != 0) continue;
    if (deadline == 0) deadline = now_ns() + op.patience_ns;
    if (now_ns() > deadline || poll(node.control[op.source.rank] + kAbortWord)) {
      give_up(node, op, leg);
      return false;
    }
  }
}

// Returns whether the block goes on.
__device__ inline bool wait(const Node& node, const Instruction& op) {
  bool passed = true;
  on_legs(op.legs, [&](int leg) {
    passed &= wait_for_leg(node, op, leg);
    acquire_polled();
  });
  return __syncthreads_and(passed);
}

__device__ inline void pause(const Node& node, const Instruction& op) {
  if (threadIdx.x != 0) return;
  const uint64_t end = now_ns() + op.value;
  for (unsigned polls = 1; now_ns() < end; polls++) {
    if (polls % kPollsBetweenChecks == 0 && poll(node.control[op.source.rank] + kAbortWord)) return;
  }
}

__device__ inline void stamp(const Node& node, const Instruction& op) {
  if (threadIdx.x == 0) *control_word(node, op.target) = now_ns();
}

}  // namespace twin::gpu
