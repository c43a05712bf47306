#pragma once

#include <chrono>

#include "nic/accesses.h"
#include "nic/send_queues.h"

namespace twin {

// Runs a rank's lanes in turns on the calling thread, as a proxy thread serves its rings. Between the barriers that
// open and close a run it allocates nothing and never calls the JVM.
class Executor {
 public:
  // `spins` is how many idle passes go by between two yields of the core.
  Executor(const Program& program, const Memory& memory, Device& device, Watch& watch, int spins);

  // Runs the plan, untimed and then timed, and writes what io.fabrictwin.hardware.nic.RankReport reads. The first run
  // is an audit: it also checks bytes on their way, and spoils buffers as they are freed.
  void measure(int warm_ups, int repeats, Reply& report);

  // Serves peers that have yet to finish, until the watch is stopped.
  void linger();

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

  struct Stopped {};

  void run_once();
  void run_alone(const Code& code);
  void barrier();
  template <typename Step>
  void drive(Step step);

  bool advance(Lane& lane);
  bool execute(Lane& lane, const Instruction& step);
  void check(const Lane& lane, const Instruction& step);
  uint64_t nanoseconds() const { return std::chrono::nanoseconds(Clock::now() - start_).count(); }
  void report_state(Reply& report) const;

  const Program& program_;
  const Memory& memory_;
  Watch& watch_;
  const int spins_;
  Flags flags_;
  SendQueues queues_;
  Accesses accesses_;

  std::vector<Lane> lanes_;
  std::vector<uint64_t> arrivals_;
  std::vector<int64_t> marks_;
  Clock::time_point start_;
  bool auditing_ = false;
  uint64_t barriers_ = 0;
  uint64_t doorbells_ = 0;
  int64_t allocated_ = 0, peak_allocated_ = 0;
  uint64_t checked_bytes_ = 0;
  Mismatch wrong_;
  int64_t wrong_lane_ = kNone, wrong_op_ = kNone;
};

}  // namespace twin
