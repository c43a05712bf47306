#pragma once

#include "nic/host_lanes.h"

namespace twin {

// Takes one rank through a measurement, on the calling thread, which never calls the JVM meanwhile.
class Executor {
 public:
  Executor(const Program& program, const Memory& memory, Device& device, Watch& watch);

  // Runs the plan, untimed and then timed. The first run is an audit: it also checks bytes on their way, and spoils
  // buffers as they are freed. `spins` is how many idle passes go by between two yields of the core.
  RankReport measure(int spins, int warm_ups, int repeats);
  // Serves peers that have yet to finish, until the watch is stopped.
  void linger();

 private:
  struct Stopped {};

  // Returns the run's doorbells.
  uint64_t run(Lanes::Pass pass);
  void complete(Lanes::Pass pass);
  void barrier();
  void require_live_paths();
  template <typename Step>
  void drive(Step step);

  const Program& program_;
  Watch& watch_;
  int spins_ = 0;
  Flags flags_;
  SendQueues queues_;
  HostLanes host_;
  std::unique_ptr<Lanes> kernels_;
  Lanes& lanes_;
};

}  // namespace twin
