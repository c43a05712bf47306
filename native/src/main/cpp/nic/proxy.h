#pragma once

#include "nic/send_queues.h"

namespace twin {

// The host's side of the queues that blocks post to.
//
// A descriptor ring is served as GIN's proxy serves one: each pass takes at most one descriptor from it, and frees its
// slots in order as their transfers complete. Where the plan has blocks ring a doorbell that this device cannot give
// them, a word in host memory stands in for it. Where they post to the device itself, only completions are left to do.
class Proxy {
 public:
  // Gives the puts and gets of the device's own queues their addresses and keys, in `program`.
  Proxy(Program& program, Gpu& gpu, Device& device, SendQueues& queues, Flags& flags);

  const std::vector<KernelQueue>& kernel_queues() const { return kernel_queues_; }
  // Returns whether anything happened.
  bool progress();

 private:
  // In pinned memory, before a ring's descriptors.
  struct alignas(128) Cursors {
    uint64_t completed;
    alignas(64) uint32_t doorbell;
  };

  struct Slot {
    // A put whose signal is an atomic of its own has two.
    std::array<Instruction, 2> wqes;
    int count = 0, posted = 0;
    // How many of the send queue's WQEs must complete to free it.
    uint64_t end = 0;
    // In the device's own queue.
    bool completed = false;
  };

  struct Ring {
    size_t queue;
    QueueSpec spec;
    Cursors* cursors;
    const uint64_t* descriptors;
    GpuQueue* direct;
    std::vector<Slot> slots;
    uint64_t taken = 0, freed = 0;

    Slot& slot(uint64_t index) { return slots[index & (slots.size() - 1)]; }
  };

  void address(Program& program, const Ring& ring);
  bool read_descriptor(Ring& ring, Slot& slot);
  bool take(Ring& ring);
  bool free_slots(Ring& ring);

  SendQueues& queues_;
  Flags& flags_;
  std::unique_ptr<char, void (*)(void*)> block_;
  std::vector<std::shared_ptr<char>> mapped_;
  std::vector<Ring> rings_;
  std::vector<KernelQueue> kernel_queues_;
};

}  // namespace twin
