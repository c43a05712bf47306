#pragma once

#include <deque>

#include "nic/memory.h"

namespace twin {

// Immediate data is a route's index, or, with this bit, a route and a sequence number.
constexpr uint32_t kSequenced = 1U << 31;
constexpr int kSequenceBits = 10;
constexpr uint32_t kSequences = 1U << kSequenceBits;

// Raises a rank's signals and counters as completions arrive: in host memory, or through the relay for kernels.
//
// Where the plan promises order and the fabric keeps none, every write carries a sequence number, and a signal counts
// only once all earlier writes of its stream have landed. aws-ofi-nccl's proxy does likewise.
class Flags {
 public:
  Flags(const Program& program, const Memory& memory)
      : program_(program), words_(reinterpret_cast<uint64_t*>(memory.own(kControl) + kFlagsStart)) {
    for (const Route& route : program.routes) streams_.resize(std::max<size_t>(streams_.size(), route.stream + 1));
  }

  void count(int64_t counter) { raise({kNone, counter, false, 0}); }

  void arrived(uint32_t immediate) {
    if (!(immediate & kSequenced)) return raise(program_.routes.at(immediate));
    const Route& route = program_.routes.at((immediate & ~kSequenced) >> kSequenceBits);
    Stream& stream = streams_[route.stream];
    stream.early[immediate % kSequences] = &route;
    while (const Route* next = stream.early[stream.next]) {
      if (next->flag != kNone) raise(*next);
      stream.early[stream.next] = nullptr;
      stream.next = (stream.next + 1) % kSequences;
    }
  }

  // The barrier's flags and the sequence numbers run on.
  void reset() {
    std::fill_n(words_, program_.head.plan_flags, 0);
    std::fill_n(words_ + program_.head.flags, program_.head.plan_flags, 0);
  }

  // From now on the plan's flags go to a relay that has just started.
  void start_relaying(Mailbox& mailbox) {
    mailbox_ = &mailbox;
    relayed_ = 0;
  }

  // Tells the relay to end once it has all before. Signals that come later were awaited by nobody.
  void stop_relaying() { unrelayed_.push_back({kNone, FlagEvent::kLastFlag, false, 0}); }

  // Hands on what the mailbox had no room for. Returns whether all is handed on.
  bool relay() {
    while (!unrelayed_.empty() && mailbox_ && send(unrelayed_.front())) unrelayed_.pop_front();
    if (!mailbox_) unrelayed_.clear();
    return unrelayed_.empty();
  }

 private:
  struct Stream {
    uint32_t next = 0;
    std::array<const Route*, kSequences> early{};
  };

  void raise(const Route& signal) {
    if (program_.head.in_kernels && signal.flag < program_.head.plan_flags) {
      if (mailbox_ && (!unrelayed_.empty() || !send(signal))) unrelayed_.push_back(signal);
    } else if (signal.stores) {
      __atomic_store_n(words_ + signal.flag, signal.value, __ATOMIC_RELEASE);
    } else {
      __atomic_fetch_add(words_ + signal.flag, 1, __ATOMIC_RELEASE);
    }
  }

  bool send(const Route& signal) {
    if (relayed_ - __atomic_load_n(&mailbox_->applied, __ATOMIC_ACQUIRE) == Mailbox::kEvents) return false;
    FlagEvent& event = mailbox_->events[relayed_++ % Mailbox::kEvents];
    event.value = signal.value;
    __atomic_store_n(&event.header, relayed_ << FlagEvent::kNumberShift | signal.flag << 1 | signal.stores, __ATOMIC_RELEASE);
    if (signal.flag == FlagEvent::kLastFlag) mailbox_ = nullptr;
    return true;
  }

  const Program& program_;
  uint64_t* words_;
  std::vector<Stream> streams_;
  Mailbox* mailbox_ = nullptr;
  uint64_t relayed_ = 0;
  std::deque<Route> unrelayed_;
};

}  // namespace twin
