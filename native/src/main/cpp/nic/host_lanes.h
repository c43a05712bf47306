#pragma once

#include <chrono>

#include "nic/accesses.h"
#include "nic/lanes.h"

namespace twin {

// Runs a rank's lanes in turns on the calling thread, as a proxy thread serves its rings. It allocates nothing in a run.
class HostLanes final : public Lanes {
 public:
  HostLanes(const Program& program, const Memory& memory, SendQueues& queues, Watch& watch);

  void begin(Pass pass) override;
  bool ready() override { return true; }
  void go() override;
  bool step(bool& moved) override;
  bool settle() override { return true; }
  uint64_t doorbells() override;
  void add_marks(RankReport& report) override { report.marks.insert(report.marks.end(), marks_.begin(), marks_.end()); }
  void finish(RankReport& report) override;

  // The barrier between runs is the host's wherever the lanes are.
  void begin_barrier();

 private:
  using Clock = std::chrono::steady_clock;

  struct Lane {
    const Code* code;
    int64_t number;
    size_t next = 0;
    // Set while the lane is in a compute or a join: when it may leave.
    std::optional<uint64_t> until = {};

    bool done() const { return next == code->size(); }
  };

  bool execute(Lane& lane, const Instruction& step);
  uint64_t flag_of(const Instruction& wait, int leg) const;
  // The first of a wait's legs that does not pass, or their number.
  int awaited_leg(const Lane& lane, const Instruction& wait) const;
  uint64_t nanoseconds() const { return std::chrono::nanoseconds(Clock::now() - start_).count(); }

  const Program& program_;
  const Memory& memory_;
  SendQueues& queues_;
  Watch& watch_;
  Accesses accesses_;
  std::vector<Lane> lanes_;
  std::vector<uint64_t> arrivals_;
  std::vector<int64_t> marks_;
  Clock::time_point start_;
  bool auditing_ = false;
  uint64_t barriers_ = 0;
  CheckTotals checks_{};
};

}  // namespace twin
