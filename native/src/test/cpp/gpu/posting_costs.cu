// Times what one block spends on a descriptor, a WQE, a doorbell and a fence, with the kernels' own posting code.
// The rings are in pinned host memory, as a proxy's are. A NIC's own queue and doorbell are in its BAR, and may differ.
#include <algorithm>
#include <cstdio>
#include <vector>

#include "gpu/posting.h"
#include "gpu/runtime.h"

using namespace twin;
using namespace twin::gpu;

namespace {

constexpr int kPosts = 4096;
constexpr int kTrials = 15;

struct Rings {
  alignas(128) uint64_t entries[kPosts * kDescriptorWords];
  uint32_t doorbell;
  alignas(64) uint64_t nanoseconds;
  Mailbox mailbox;
};

struct Trial {
  RankContext rank;
  Instruction op;
  uint64_t* nanoseconds;
};

TWIN_KERNEL void repeat(TWIN_IN_PLACE const Trial trial) {
  const uint64_t start = now_ns();
  for (int i = 0; i < kPosts; i++) {
    if (trial.op.kind == Instruction::kFence) {
      // As after a block's stores to its own memory.
      store_relaxed(&trial.rank.state->started_at, i);
      full_fence();
    } else {
      post(trial.rank, trial.op);
    }
  }
  store_relaxed(trial.nanoseconds, now_ns() - start);
}

// The median over the trials, in nanoseconds for each.
double cost(Rings& rings, Instruction::Kind kind, uint16_t options, bool efa) {
  KernelQueue queue{};
  queue.ring = rings.entries;
  queue.doorbell = efa ? &rings.doorbell : nullptr;
  queue.slots = queue.depth = kPosts;
  queue.wqe_bytes = efa ? 64 : 0;
  const PassState state{};
  std::vector<double> costs;
  for (int i = 0; i < kTrials; i++) {
    const DeviceMemory queues = upload(&queue, sizeof queue), states = upload(&state, sizeof state);
    Trial trial{{}, {}, &rings.nanoseconds};
    trial.rank.queues = static_cast<KernelQueue*>(queues.get());
    trial.rank.state = static_cast<PassState*>(states.get());
    trial.rank.mailbox = &rings.mailbox;
    trial.op.kind = kind;
    trial.op.options = options;
    launch(repeat, 1, 1, nullptr, trial);
    TWIN_CHECK(GPU(DeviceSynchronize)());
    costs.push_back(static_cast<double>(rings.nanoseconds) / kPosts);
  }
  std::sort(costs.begin(), costs.end());
  return costs[kTrials / 2];
}

}  // namespace

int main() try {
  count_devices();
  const Pinned<Rings> rings = allocate_pinned<Rings>();
  const double wqe = cost(*rings, Instruction::kPut, Instruction::kDefer, true);
  std::printf("step,ns\n");
  std::printf("descriptor,%.0f\n", cost(*rings, Instruction::kPut, 0, false));
  std::printf("descriptor with no fence,%.0f\n", cost(*rings, Instruction::kPut, Instruction::kRelaxed, false));
  std::printf("wqe,%.0f\n", wqe);
  std::printf("doorbell,%.0f\n", cost(*rings, Instruction::kPut, 0, true) - wqe);
  std::printf("fence,%.0f\n", cost(*rings, Instruction::kFence, 0, false));
} catch (const std::exception& failure) {
  std::fprintf(stderr, "%s\n", failure.what());
  return 1;
}
