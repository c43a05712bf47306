// All ranks of one node in this process, with no NIC. Where GPUs are fewer than ranks, ranks share them as streams.
#pragma once

#include <deque>

#include "gpu/rank_kernels.h"

namespace twin::gpu {

class Node {
 public:
  // Reads each rank's device and program.
  Node(Request& request, std::chrono::nanoseconds timeout) : timeout_(timeout) {
    std::map<int, int> blocks;
    for (int64_t left = request.word(); left > 0; left--) {
      const int device = request.word();
      Request program = request.nested();
      blocks[device] += std::max<size_t>(ranks_.emplace_back(device, program).program.lanes.size(), 1);
    }
    KernelSetup setup{0, std::vector<char*>((ranks_.back().program.rank + 1) * kArenas), {}, 0};
    for (Rank& rank : ranks_) {
      TWIN_CHECK(GPU(SetDevice)(rank.device));
      for (auto [peer, count] : blocks) enable_peer(rank.device, peer);
      for (Arena arena : {kGpu, kSignals}) {
        memory_.push_back(allocate(rank.program.arena_bytes[arena], arena == kSignals));
        setup.arenas[rank.program.rank * kArenas + arena] = static_cast<char*>(memory_.back().get());
      }
    }
    for (Rank& rank : ranks_) {
      TWIN_CHECK(GPU(SetDevice)(rank.device));
      setup.resident_blocks = blocks[rank.device];
      rank.kernels = std::make_unique<Graphs>(rank.program, setup);
    }
  }

  ~Node() { abort(); }

  // An audit, untimed runs for `warm_up`, and then the timed ones. Writes each rank's report.
  void measure(std::chrono::nanoseconds warm_up, int runs, Reply& reply) {
    bool finished = pass(RankKernels::kPrepare) && pass(RankKernels::kAudit) && pass(RankKernels::kVerifyAudit);
    const Clock::time_point warm = Clock::now() + warm_up;
    for (bool timed = false; finished && runs > 0; timed = Clock::now() > warm) {
      finished = pass(RankKernels::kRestore) && pass(RankKernels::kTimed);
      if (!timed || !finished) continue;
      note_marks();
      finished = pass(RankKernels::kVerify);
      runs--;
    }
    for (Rank& rank : ranks_) {
      rank.report.finished = finished;
      rank.kernels->report(rank.report);
      rank.report.write(reply);
    }
  }

 private:
  using Clock = std::chrono::steady_clock;

  struct Rank {
    Rank(int device, Request& request) : device(device), program(request) {}

    int device;
    Program program;
    std::unique_ptr<RankKernels> kernels;
    RankReport report;
  };

  static void enable_peer(int device, int peer) {
    if (peer == device) return;
    GPU(Error_t) result = GPU(DeviceEnablePeerAccess)(peer, 0);
    static_cast<void>(GPU(GetLastError)());
    if (result != GPU(Success) && result != GPU(ErrorPeerAccessAlreadyEnabled)) {
      throw std::runtime_error("GPU " + std::to_string(device) + " cannot map GPU " + std::to_string(peer) + " (" +
                               GPU(GetErrorString)(result) + "); make only GPUs with peer access visible");
    }
  }

  // Returns false if it hung.
  bool pass(RankKernels::Pass pass) {
    // Launching every rank's graph can take the driver this long, and no fill or check waits for anything.
    constexpr std::chrono::seconds kToLaunch(10), kToSweep(600);
    const bool run = pass == RankKernels::kAudit || pass == RankKernels::kTimed;
    for (Rank& rank : ranks_) rank.kernels->launch(pass);
    if (run) {
      const auto ready = [](RankKernels& kernels) {
        return __atomic_load_n(&kernels.mailbox().ready, __ATOMIC_ACQUIRE) || !kernels.running();
      };
      if (!await(ready, kToLaunch)) {
        throw std::runtime_error("the ranks' kernels did not all run at once; use GPUs that nothing else is using, or fewer ranks");
      }
      for (Rank& rank : ranks_) __atomic_store_n(&rank.kernels->mailbox().go, 1, __ATOMIC_RELEASE);
    }
    const auto ended = [](RankKernels& kernels) { return !kernels.running(); };
    if (await(ended, run ? timeout_ : kToSweep)) return true;
    abort();
    await(ended, kToSweep);
    return false;
  }

  // Returns false once no rank has made progress for `patience`.
  template <class Test>
  bool await(Test test, std::chrono::nanoseconds patience) {
    uint64_t beats = 0;
    for (Clock::time_point heard = Clock::now(); Clock::now() - heard < patience;) {
      if (std::all_of(ranks_.begin(), ranks_.end(), [&](Rank& rank) { return test(*rank.kernels); })) return true;
      std::this_thread::sleep_for(kIdlePoll);
      uint64_t latest = 0;
      for (Rank& rank : ranks_) latest += __atomic_load_n(&rank.kernels->mailbox().beat, __ATOMIC_RELAXED);
      if (std::exchange(beats, latest) != latest) heard = Clock::now();
    }
    return false;
  }

  void abort() {
    for (Rank& rank : ranks_) __atomic_store_n(&rank.kernels->mailbox().abort, 1, __ATOMIC_RELEASE);
  }

  // Ranks on one GPU share its clock, and count from when the last of them left the gate.
  void note_marks() {
    std::map<int, uint64_t> start;
    for (Rank& rank : ranks_) start[rank.device] = std::max(start[rank.device], rank.kernels->started_at());
    for (Rank& rank : ranks_) rank.report.add_marks(rank.kernels->marks(), start[rank.device]);
  }

  const std::chrono::nanoseconds timeout_;
  // Before the ranks, so that their kernels end first.
  std::vector<DeviceMemory> memory_;
  std::deque<Rank> ranks_;
};

}  // namespace twin::gpu
