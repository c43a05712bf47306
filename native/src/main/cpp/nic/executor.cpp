#include "nic/executor.h"

#include <sched.h>

#include <thread>

#include "nic/kernel_lanes.h"

namespace twin {

Executor::Executor(const Program& program, const Memory& memory, Device& device, Watch& watch)
    : program_(program),
      watch_(watch),
      flags_(program, memory),
      queues_(program, device, flags_),
      host_(program, memory, queues_, watch),
      kernels_(program.head.in_kernels ? std::make_unique<KernelLanes>(program, memory, device, queues_, flags_) : nullptr),
      lanes_(kernels_ ? *kernels_ : host_) {}

RankReport Executor::measure(int spins, int warm_ups, int repeats) {
  spins_ = spins;
  RankReport report;
  try {
    complete(RankKernels::kPrepare);
    for (int index = -warm_ups; index < repeats; index++) {
      const bool audits = index == -warm_ups;
      report.doorbells = run(audits ? RankKernels::kAudit : RankKernels::kTimed);
      if (index >= 0) lanes_.add_marks(report);
      complete(audits ? RankKernels::kVerifyAudit : RankKernels::kVerify);
      if (index + 1 < repeats) complete(RankKernels::kRestore);
    }
  } catch (const Stopped&) {
    report.finished = false;
  }
  lanes_.finish(report);
  if (!report.finished) require_live_paths();
  return report;
}

// A NIC may retry for longer than the timeout. What it was given and never completed is no hang of the plan's.
void Executor::require_live_paths() {
  const int64_t link = queues_.awaited_link();
  if (link == kNone) return;
  throw std::runtime_error("a transfer with rank " + std::to_string(program_.links[link].peer) +
                           " did not complete within the timeout. Check the path with `twin doctor`, or raise --timeout");
}

void Executor::linger() {
  while (!watch_.stopped()) {
    if (!queues_.progress()) std::this_thread::sleep_for(std::chrono::microseconds(200));
  }
}

// Calls `step` and polls in turn. The step sets `moved` if it did anything, and returns whether it is finished.
template <typename Step>
void Executor::drive(Step step) {
  for (int idle = 0;;) {
    bool moved = false;
    if (step(moved)) return watch_.tick();
    if (watch_.stopped()) throw Stopped();
    if (queues_.progress() || moved) {
      watch_.tick();
      idle = 0;
    } else if (idle < spins_) {
      idle++;
    } else {
      // Not on every pass: the target of plain writes always looks idle, and a software provider needs its polls.
      sched_yield();
      idle = 0;
    }
  }
}

uint64_t Executor::run(Lanes::Pass pass) {
  // A signal of the last run that nobody waited for may still lie in another NIC's completion queue.
  while (queues_.progress()) watch_.tick();
  flags_.reset();
  const uint64_t before = lanes_.doorbells();
  lanes_.begin(pass);
  drive([&](bool&) { return lanes_.ready(); });
  barrier();
  lanes_.go();
  drive([&](bool& moved) { return lanes_.step(moved); });
  const uint64_t doorbells = lanes_.doorbells() - before;
  barrier();
  // WQEs that nothing rang go out only now, when they can no longer rescue a stuck peer.
  if (program_.head.defers) {
    complete(RankKernels::kRelease);
    drive([&](bool&) { return queues_.all_drained(); });
    barrier();
  }
  drive([&](bool&) { return lanes_.settle(); });
  return doorbells;
}

void Executor::complete(Lanes::Pass pass) {
  lanes_.begin(pass);
  drive([&](bool& moved) { return lanes_.step(moved); });
}

void Executor::barrier() {
  host_.begin_barrier();
  drive([&](bool& moved) { return host_.step(moved); });
}

}  // namespace twin
