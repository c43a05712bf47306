#pragma once

#include "nic/lanes.h"
#include "nic/proxy.h"

namespace twin {

// Runs a rank's lanes as blocks on its GPU, while the calling thread is their proxy.
class KernelLanes final : public Lanes {
 public:
  KernelLanes(const Program& program, const Memory& memory, Device& device, SendQueues& queues, Flags& flags);

  void begin(Pass pass) override;
  bool ready() override;
  void go() override { __atomic_store_n(&kernels_->mailbox().go, 1, __ATOMIC_RELEASE); }
  bool step(bool& moved) override;
  bool settle() override;
  uint64_t doorbells() override;
  void add_marks(RankReport& report) override { report.add_marks(kernels_->marks(), kernels_->started_at()); }
  void finish(RankReport& report) override;

 private:
  // A copy, whose puts the proxy may give a device's own addresses.
  Program program_;
  SendQueues& queues_;
  Flags& flags_;
  Proxy proxy_;
  std::vector<std::shared_ptr<char>> arenas_;
  // Last, so that kernels end before their memory goes.
  std::unique_ptr<RankKernels> kernels_;
  uint64_t beat_ = 0;
  bool relaying_ = false;
};

}  // namespace twin
