#include "nic/kernel_lanes.h"

#include <thread>
#include <utility>

namespace twin {

KernelLanes::KernelLanes(const Program& program, const Memory& memory, Device& device, SendQueues& queues, Flags& flags)
    : program_(program), queues_(queues), flags_(flags), proxy_(program_, memory.gpu(), device, queues, flags) {
  std::vector<int64_t> ranks = program.neighbours;
  ranks.push_back(program.rank);
  const auto [first, last] = std::minmax_element(ranks.begin(), ranks.end());
  // The relay is one more block.
  KernelSetup setup{static_cast<int>(*first), std::vector<char*>((*last - *first + 1) * kArenas), proxy_.kernel_queues(),
                    static_cast<int>(program.lanes.size()) + 1};
  for (int64_t rank : ranks) {
    for (Arena arena : {kHost, kGpu, kControl, kSignals}) {
      if (arena == kControl && rank != program.rank) continue;
      arenas_.push_back(memory.for_kernels(rank, arena));
      setup.arenas[(rank - *first) * kArenas + arena] = arenas_.back().get();
    }
  }
  kernels_ = memory.gpu().load(program_, setup);
}

void KernelLanes::begin(Pass pass) {
  kernels_->launch(pass);
  if ((pass == RankKernels::kAudit || pass == RankKernels::kTimed) && !program_.links.empty()) {
    kernels_->start_relay();
    flags_.start_relaying(kernels_->mailbox());
    relaying_ = true;
  }
}

bool KernelLanes::ready() {
  return __atomic_load_n(&kernels_->mailbox().ready, __ATOMIC_ACQUIRE) || !kernels_->running();
}

bool KernelLanes::step(bool& moved) {
  const uint64_t beat = __atomic_load_n(&kernels_->mailbox().beat, __ATOMIC_RELAXED);
  moved |= proxy_.progress();
  moved |= std::exchange(beat_, beat) != beat;
  flags_.relay();
  return !kernels_->running();
}

bool KernelLanes::settle() {
  if (std::exchange(relaying_, false)) flags_.stop_relaying();
  if (!flags_.relay()) return false;
  kernels_->await_relay();
  return true;
}

// Blocks count the doorbells that they ring, and the send queues those of the proxy.
uint64_t KernelLanes::doorbells() {
  const std::vector<KernelQueue> queues = kernels_->queues();
  uint64_t rings = 0;
  for (size_t i = 0; i < queues.size(); i++) {
    rings += program_.queues[i].ring == kProxyRing ? queues_.doorbells(i) : queues[i].doorbells;
  }
  return rings;
}

void KernelLanes::finish(RankReport& report) {
  __atomic_store_n(&kernels_->mailbox().abort, 1, __ATOMIC_RELEASE);
  while (kernels_->running()) std::this_thread::sleep_for(std::chrono::milliseconds(1));
  kernels_->report(report);
  for (const KernelQueue& queue : kernels_->queues()) report.unrung.push_back(queue.doorbell ? queue.turn - queue.rung : 0);
}

}  // namespace twin
