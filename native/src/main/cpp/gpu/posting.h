// How a block posts: into a proxy's descriptor ring, or into a send queue whose doorbell it rings itself.
// The steps are those of io.fabrictwin.model.protocol.PostingRules. One thread of the block takes them.
#pragma once

#include "gpu/context.h"

namespace twin::gpu {

__device__ inline void write_descriptor(const KernelQueue& queue, uint64_t slot, const Instruction& op) {
  uint64_t* descriptor = queue.ring + (slot & (queue.slots - 1)) * kDescriptorWords;
  const uint64_t valid = (slot & queue.slots) == 0;
  uint64_t words[kDescriptorWords];
  __builtin_memcpy(words, __builtin_assume_aligned(&op, alignof(Instruction)), sizeof words);
#pragma unroll
  for (int i = 0; i < kDescriptorWords; i += 2) store_pair(descriptor + i, words[i] << 1 | valid, words[i + 1] << 1 | valid);
}

// An RDMA write or read in EFA's format, which rdma-core's providers/efa/efa_io_defs.h describes.
__device__ inline void write_efa_wqe(const KernelQueue& queue, uint64_t slot, const Instruction& op) {
  constexpr uint64_t kRead = 1, kWrite = 2, kHasImmediate = 1 << 4, kMetaDescriptor = 1 << 7;
  constexpr uint64_t kFirstAndLast = 3 << 2, kWantsCompletion = 1 << 4;
  constexpr uint64_t kOneBuffer = 1;
  const bool get = op.kind == Instruction::kGet;
  const Range& local = get ? op.target : op.source;
  const Range& remote = get ? op.source : op.target;
  const uint64_t index = slot & (queue.slots - 1);
  const uint64_t phase = (slot & queue.slots) != 0;
  const uint64_t operation = kMetaDescriptor | (get ? kRead : kWrite) | (op.signal == kNone ? 0 : kHasImmediate);
  const uint64_t handle = op.addend.bits & 0xffff;
  const uint64_t queue_pair = op.addend.bits >> kEfaQueuePairShift & 0xffff;
  uint64_t* wqe = queue.ring + index * (queue.wqe_bytes / sizeof(uint64_t));
  store_pair(wqe,
             index | operation << 16 | (phase | kFirstAndLast | kWantsCompletion) << 24 | queue_pair << 32 |
                 kOneBuffer << 48,
             op.value | handle << 32);
  store_pair(wqe + 2, op.addend.bits >> kEfaQueueKeyShift, 0);
  store_pair(wqe + 4, op.bytes | static_cast<uint64_t>(remote.step) << 32, remote.first.bits);
  store_pair(wqe + 6, op.bytes | static_cast<uint64_t>(local.step) << 32, local.first.bits);
  for (uint32_t word = 8; word < queue.wqe_bytes / sizeof(uint64_t); word += 2) store_pair(wqe + word, 0, 0);
}

// A flush may ring out of turn, and an older count must never follow a newer one into the doorbell.
__device__ inline void ring_up_to(KernelQueue& queue, uint64_t end) {
  if (queue.shared) {
    while (!exchange_if(&queue.doorbell_lock, 0, 1)) relax();
    full_fence();
  }
  if (end > load_relaxed(&queue.rung)) {
    store_doorbell(queue.doorbell, end);
    full_fence();
    store_relaxed(&queue.rung, end);
    add_relaxed(&queue.doorbells, 1);
  }
  if (queue.shared) {
    release_fence();
    store_relaxed(&queue.doorbell_lock, 0);
  }
}

// The host's count is across PCIe, so the last one seen is tried first.
__device__ inline bool has_room(KernelQueue& cursors, const KernelQueue& queue, uint64_t slot) {
  if (slot < queue.completed_seen + queue.depth) return true;
  const uint64_t completed = poll(queue.completed);
  raise_to(&cursors.completed_seen, completed);
  return slot < completed + queue.depth;
}

__device__ inline bool post(const RankContext& rank, const Instruction& op) {
  KernelQueue& cursors = rank.queues[op.index];
  // One trip to memory, beside the atomic's. A stale cursor in this copy is only too low.
  const KernelQueue queue = cursors;
  const uint64_t slot = add_relaxed(&cursors.reserved, 1);
  const auto batch_has_room = [&] {
    if (queue.max_batch == 0 || slot + 1 - queue.rung <= queue.max_batch) return true;
    if (slot + 1 - poll(&cursors.rung) <= queue.max_batch) return true;
    if (poll(&cursors.turn) == slot) ring_up_to(cursors, slot);
    return false;
  };
  if (!spin(rank, batch_has_room) || !spin(rank, [&] { return has_room(cursors, queue, slot); })) return false;
  if (!queue.doorbell) {
    // The proxy may post as soon as it sees the descriptor, so the lane's writes go first.
    if (!op.has(Instruction::kRelaxed)) release_fence();
    write_descriptor(queue, slot, op);
    return true;
  }
  queue.wqe_bytes ? write_efa_wqe(queue, slot, op) : write_descriptor(queue, slot, op);
  release_fence();
  if (!spin(rank, [&] { return !queue.shared || poll(&cursors.turn) == slot; })) return false;
  acquire_polled();
  const uint64_t staged = slot + 1 - load_relaxed(&cursors.rung);
  if (!op.has(Instruction::kDefer) || (queue.max_batch > 0 && staged >= queue.max_batch) ||
      (op.has(Instruction::kChained) && staged >= queue.depth)) {
    ring_up_to(cursors, slot + 1);
  }
  store_relaxed(&cursors.turn, slot + 1);
  return true;
}

// Under a proxy it waits for the descriptors queued so far; otherwise for the WQEs that have been rung.
__device__ inline bool drain(const RankContext& rank, KernelQueue& queue) {
  const uint64_t queued = load_relaxed(&queue.reserved);
  const bool drained = spin(rank, [&] {
    const uint64_t awaited = queue.doorbell ? poll(&queue.rung) : queued;
    return poll(queue.completed) >= awaited;
  });
  acquire_polled();
  return drained;
}

// Executes a put, get, ring or drain. Returns whether the block goes on.
__device__ inline bool use_queue(const LaneArguments& lane, const Instruction& op) {
  bool passed = true;
  if (threadIdx.x == 0) {
    KernelQueue& queue = lane.rank.queues[op.index];
    if (op.kind == Instruction::kRing) {
      if (queue.doorbell) ring_up_to(queue, poll(&queue.turn));
    } else {
      passed = op.kind == Instruction::kDrain ? drain(lane.rank, queue) : post(lane.rank, op);
    }
    if (!passed) give_up(lane, op, 0);
  }
  return __syncthreads_and(passed);
}

}  // namespace twin::gpu
