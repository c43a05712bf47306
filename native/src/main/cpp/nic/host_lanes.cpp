#include "nic/host_lanes.h"

namespace twin {
namespace {

// A lane's turn ends after this many instructions, so that the others and the device are served.
constexpr int kTurn = 32;

}  // namespace

HostLanes::HostLanes(const Program& program, const Memory& memory, SendQueues& queues, Watch& watch)
    : program_(program),
      memory_(memory),
      queues_(queues),
      watch_(watch),
      accesses_(program, memory, watch),
      arrivals_(program.lanes.size()),
      marks_(program.head.marks) {
  lanes_.reserve(program.lanes.size() + 1);
}

void HostLanes::begin(Pass pass) {
  auditing_ = pass == RankKernels::kAudit || pass == RankKernels::kVerifyAudit;
  switch (pass) {
    case RankKernels::kPrepare: lanes_ = {{&program_.prepare, kNone}}; break;
    case RankKernels::kVerifyAudit:
    case RankKernels::kVerify: lanes_ = {{&program_.verify, kNone}}; break;
    case RankKernels::kRestore: lanes_ = {{&program_.restore, kNone}}; break;
    case RankKernels::kRelease: lanes_ = {{&program_.release, kNone}}; break;
    default: std::fill(arrivals_.begin(), arrivals_.end(), 0);
  }
}

void HostLanes::begin_barrier() {
  barriers_++;
  lanes_ = {{&program_.barrier, kNone}};
}

void HostLanes::go() {
  lanes_.clear();
  for (const Code& code : program_.lanes) lanes_.push_back({&code, static_cast<int64_t>(lanes_.size())});
  start_ = Clock::now();
}

bool HostLanes::step(bool& moved) {
  bool finished = true;
  for (Lane& lane : lanes_) {
    for (int steps = 0; steps < kTurn && !lane.done() && execute(lane, (*lane.code)[lane.next]); steps++) {
      lane.next++;
      moved = true;
    }
    finished &= lane.done();
  }
  return finished;
}

uint64_t HostLanes::doorbells() {
  uint64_t rings = 0;
  for (size_t i = 0; i < program_.queues.size(); i++) rings += program_.queues[i].ring == kNoRing ? 0 : queues_.doorbells(i);
  return rings;
}

void HostLanes::finish(RankReport& report) {
  report.checks = checks_;
  for (const Lane& lane : lanes_) {
    if (lane.done() || lane.number == kNone) continue;
    const Instruction& step = (*lane.code)[lane.next];
    const bool waits = step.kind == Instruction::kWait;
    const int64_t value = waits ? flag_of(step, awaited_leg(lane, step) % step.legs) : 0;
    report.stuck.push_back({lane.number, step.op, step.kind, value});
  }
  for (size_t queue = 0; queue < program_.queues.size(); queue++) report.unrung.push_back(queues_.unrung(queue));
}

// A NIC's atomics are not atomic with a processor's, so they have a word of their own.
uint64_t HostLanes::flag_of(const Instruction& wait, int leg) const {
  const auto load = [&](Place place) { return __atomic_load_n(reinterpret_cast<uint64_t*>(memory_.at(place)), __ATOMIC_ACQUIRE); };
  return load(wait.source.at(0, leg)) + (wait.has(Instruction::kAddend) ? load(wait.addend + leg * wait.addend_step) : 0);
}

int HostLanes::awaited_leg(const Lane& lane, const Instruction& wait) const {
  const uint64_t total = lane.code == &program_.barrier ? barriers_ : wait.value;
  int leg = 0;
  while (leg < wait.legs && passes(wait, flag_of(wait, leg), total)) leg++;
  return leg;
}

// False if the lane must wait and try again. Every flag is ordered here, which a relaxed one may be too.
bool HostLanes::execute(Lane& lane, const Instruction& step) {
  if (step.has(Instruction::kAuditOnly) && !auditing_) return true;
  switch (step.kind) {
    case Instruction::kEnd: break;
    case Instruction::kPut:
    case Instruction::kGet: return queues_.post(step);
    case Instruction::kRing: queues_.ring(step.index); break;
    case Instruction::kDrain: return queues_.drained(step.index);
    case Instruction::kNotify:
      for (int leg = 0; leg < step.legs; leg++) {
        auto word = reinterpret_cast<uint64_t*>(memory_.at(step.target.at(0, leg)));
        if (step.has(Instruction::kStore)) {
          __atomic_store_n(word, step.value, __ATOMIC_RELEASE);
        } else {
          __atomic_fetch_add(word, step.value, __ATOMIC_RELEASE);
        }
      }
      break;
    case Instruction::kWait: return awaited_leg(lane, step) == step.legs;
    case Instruction::kFence: __atomic_thread_fence(__ATOMIC_SEQ_CST); break;
    case Instruction::kCheck: accesses_.check(step, lane.number, checks_); break;
    case Instruction::kFill: accesses_.fill(step); break;
    case Instruction::kCopy: accesses_.copy(step); break;
    case Instruction::kSum: accesses_.sum(step); break;
    case Instruction::kCompute:
      if (!lane.until) lane.until = nanoseconds() + step.value;
      // A lane that computes is busy, not stuck.
      watch_.tick();
      if (nanoseconds() < *lane.until) return false;
      lane.until.reset();
      break;
    case Instruction::kJoin:
      if (!lane.until) lane.until = (arrivals_[step.index]++ / step.value + 1) * step.value;
      if (arrivals_[step.index] < *lane.until) return false;
      lane.until.reset();
      break;
    case Instruction::kMark: marks_[step.index] = nanoseconds(); break;
  }
  return true;
}

}  // namespace twin
