#pragma once

#include "nic/device.h"
#include "nic/flags.h"

namespace twin {

// The transfer of up to `most` of a WQE's bytes from `done` on, as far as they have no gap.
Post post_of(const Instruction& wqe, uint64_t done, uint64_t most);

// The model's send queues, in front of a device. See io.fabrictwin.model.protocol.PostingRules.
//
// One thread runs all of a rank's lanes, so reserving a slot and taking its turn are one step. A WQE then waits here
// until it is rung, unless the device defers for itself, and until the device has room. A strided or very long WQE
// becomes several posts. WQEs complete in order, whatever the device does.
class SendQueues final : private Listener {
 public:
  SendQueues(const Program& program, Device& device, Flags& flags);

  // False if the queue is full.
  bool post(const Instruction& wqe);
  void ring(size_t queue);
  bool drained(size_t queue) const;
  bool all_drained() const;
  // The link of some WQE that was rung and has not completed, or kNone.
  int64_t awaited_link();
  // Polls the device and hands it what is waiting. Returns whether anything happened.
  bool progress();

  uint64_t unrung(size_t queue) const { return queues_[queue].reserved - queues_[queue].rung; }
  uint64_t posted(size_t queue) const { return queues_[queue].reserved; }
  uint64_t completed(size_t queue) const { return queues_[queue].completed; }
  uint64_t doorbells(size_t queue) const { return queues_[queue].doorbells; }

 private:
  struct Slot {
    const Instruction* wqe = nullptr;
    uint64_t in_flight = 0;
  };

  struct Queue {
    QueueSpec spec;
    // The WQEs from `completed` to `reserved`, as a ring whose size is a power of two.
    std::vector<Slot> ring;
    uint64_t reserved = 0, rung = 0, issued = 0, completed = 0, doorbells = 0;
    // How much of the next WQE the device already has.
    uint64_t issued_bytes = 0;
    // Posts that the device has.
    uint64_t in_flight = 0;
    uint32_t sequence = 0;
    // The link of the last post, if the device is holding back its doorbell.
    int64_t withheld = kNone;
    bool backlogged = false;

    int32_t place(uint64_t index) const { return index & (ring.size() - 1); }
    Slot& slot(uint64_t index) { return ring[place(index)]; }
  };

  void completed(const Receipt& receipt) override;
  void arrived(uint32_t immediate) override { flags_.arrived(immediate); }

  void pump(size_t index);
  bool issue_next(size_t index);
  bool needs_fence(const Queue& queue, const Instruction& wqe) const;
  bool release_doorbell(size_t index);

  Device& device_;
  const Device::Traits traits_;
  Flags& flags_;
  std::vector<Queue> queues_;
  // The queues that the device refused, or that wait at a fence.
  std::vector<size_t> backlog_, retrying_;
};

}  // namespace twin
