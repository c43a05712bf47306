#pragma once

#include "nic/memory.h"

namespace twin {

// Immediate data is a flag's index, or, with this bit, a route and a sequence number.
constexpr uint32_t kSequenced = 1U << 31;
constexpr int kSequenceBits = 10;
constexpr uint32_t kSequences = 1U << kSequenceBits;

// A rank's signals and counters.
//
// A NIC's atomics are not atomic with a CPU's, so a flag is the sum of three words: one for neighbours, one for the NIC
// and one that only this thread writes.
//
// Where the plan promises order and the fabric keeps none, every write carries a sequence number, and a signal counts
// only once all earlier writes of its stream have landed. aws-ofi-nccl's proxy does likewise.
class Flags {
 public:
  Flags(const Program& program, const Memory& memory)
      : program_(program),
        shared_(reinterpret_cast<uint64_t*>(memory.own(kControl) + kFlagsStart)),
        local_(program.flags) {
    for (const Route& route : program.routes) streams_.resize(std::max<size_t>(streams_.size(), route.stream + 1));
  }

  // Offsets in the control arena.
  static uint64_t neighbours_word(int64_t flag) { return kFlagsStart + 2 * flag * sizeof(uint64_t); }
  static uint64_t nic_word(int64_t flag) { return neighbours_word(flag) + sizeof(uint64_t); }

  uint64_t value(int64_t flag) const {
    return local_[flag] + __atomic_load_n(&shared_[2 * flag], __ATOMIC_ACQUIRE) +
           __atomic_load_n(&shared_[2 * flag + 1], __ATOMIC_ACQUIRE);
  }

  void add(int64_t flag) { local_[flag]++; }

  void arrived(uint32_t immediate) {
    if (!(immediate & kSequenced)) {
      local_.at(immediate)++;
      return;
    }
    const Route& route = program_.routes.at((immediate & ~kSequenced) >> kSequenceBits);
    Stream& stream = streams_[route.stream];
    stream.early[immediate % kSequences] = &route;
    while (const Route* next = stream.early[stream.next]) {
      if (next->flag != kNone) add(next->flag);
      stream.early[stream.next] = nullptr;
      stream.next = (stream.next + 1) % kSequences;
    }
  }

  // The barrier's flags and the sequence numbers run on.
  void reset() {
    std::fill_n(local_.begin(), program_.plan_flags, 0);
    std::fill_n(shared_, 2 * program_.plan_flags, 0);
  }

 private:
  struct Stream {
    uint32_t next = 0;
    std::array<const Route*, kSequences> early{};
  };

  const Program& program_;
  uint64_t* shared_;
  std::vector<uint64_t> local_;
  std::vector<Stream> streams_;
};

}  // namespace twin
