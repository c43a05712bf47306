#include "nic/executor.h"

#include <sched.h>

#include <thread>

namespace twin {
namespace {

// A lane's turn ends after this many instructions, so that the others and the device are served.
constexpr int kTurn = 32;

}  // namespace

Executor::Executor(const Program& program, const Memory& memory, Device& device, Watch& watch, int spins)
    : program_(program),
      memory_(memory),
      watch_(watch),
      spins_(spins),
      flags_(program, memory),
      queues_(program, device, flags_),
      accesses_(program, memory, watch),
      arrivals_(program.joins),
      marks_(program.marks) {
  for (const Code& code : program.lanes) lanes_.push_back({&code, static_cast<int64_t>(lanes_.size()), code.size()});
}

void Executor::measure(int warm_ups, int repeats, Reply& report) {
  std::vector<int64_t> samples;
  samples.reserve(repeats * marks_.size());
  bool finished = true;
  try {
    run_alone(program_.prepare);
    for (int run = -warm_ups; run < repeats; run++) {
      auditing_ = run == -warm_ups;
      run_once();
      run_alone(program_.verify);
      if (run + 1 < repeats) run_alone(program_.restore);
      if (run >= 0) samples.insert(samples.end(), marks_.begin(), marks_.end());
    }
  } catch (const Stopped&) {
    finished = false;
  }
  report.word(finished);
  report.words(samples);
  report_state(report);
}

void Executor::linger() {
  while (!watch_.stopped()) {
    if (!queues_.progress()) std::this_thread::sleep_for(std::chrono::microseconds(200));
  }
}

void Executor::report_state(Reply& report) const {
  report.word(doorbells_);
  report.word(peak_allocated_);
  report.word(checked_bytes_);
  report.word(wrong_.bytes);
  report.word(wrong_.first.bits);
  report.word(wrong_lane_);
  report.word(wrong_op_);
  report.word(std::count_if(lanes_.begin(), lanes_.end(), [](const Lane& lane) { return !lane.done(); }));
  for (const Lane& lane : lanes_) {
    if (lane.done()) continue;
    const Instruction& step = (*lane.code)[lane.next];
    report.word(lane.number);
    report.word(step.op);
    report.word(step.kind);
    report.word(step.kind == Instruction::kWait ? flags_.value(step.signal) : 0);
  }
  report.word(program_.queues.size());
  for (size_t queue = 0; queue < program_.queues.size(); queue++) report.word(queues_.unrung(queue));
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

void Executor::run_once() {
  // A signal of the last run that nobody waited for may still lie in another NIC's completion queue.
  while (queues_.progress()) watch_.tick();
  flags_.reset();
  std::fill(arrivals_.begin(), arrivals_.end(), 0);
  allocated_ = 0;
  barrier();

  for (Lane& lane : lanes_) lane.next = 0;
  uint64_t doorbells_before = queues_.doorbells();
  start_ = Clock::now();
  drive([&](bool& moved) {
    bool finished = true;
    for (Lane& lane : lanes_) {
      moved |= advance(lane);
      finished &= lane.done();
    }
    return finished;
  });
  doorbells_ = queues_.doorbells() - doorbells_before;

  barrier();
  // WQEs that nothing rang go out only now, when they can no longer rescue a stuck peer.
  if (program_.defers) {
    queues_.ring_all();
    drive([&](bool&) { return queues_.all_drained(); });
    barrier();
  }
}

void Executor::barrier() {
  barriers_++;
  run_alone(program_.barrier);
}

void Executor::run_alone(const Code& code) {
  Lane lane{&code, kNone};
  drive([&](bool& moved) {
    moved = advance(lane);
    return lane.done();
  });
}

bool Executor::advance(Lane& lane) {
  int steps = 0;
  while (steps < kTurn && !lane.done() && execute(lane, (*lane.code)[lane.next])) {
    lane.next++;
    steps++;
  }
  return steps > 0;
}

// False if the lane must wait and try again.
bool Executor::execute(Lane& lane, const Instruction& step) {
  if (step.has(Instruction::kAuditOnly) && !auditing_) return true;
  switch (step.kind) {
    case Instruction::kPut:
    case Instruction::kGet: return queues_.post(step);
    case Instruction::kRing: queues_.ring(step.index); break;
    case Instruction::kDrain: return queues_.drained(step.index);
    case Instruction::kNotify: {
      auto word = reinterpret_cast<uint64_t*>(memory_.at(step.target.first + Flags::neighbours_word(step.signal)));
      if (step.has(Instruction::kStore)) {
        __atomic_store_n(word, step.value, __ATOMIC_RELEASE);
      } else {
        __atomic_fetch_add(word, step.value, __ATOMIC_RELEASE);
      }
      break;
    }
    case Instruction::kWait: {
      uint64_t total = lane.code == &program_.barrier ? barriers_ : step.value;
      uint64_t value = flags_.value(step.signal);
      return step.has(Instruction::kExact) ? value == total : value >= total;
    }
    case Instruction::kCheck: check(lane, step); break;
    case Instruction::kFill: accesses_.fill(step); break;
    case Instruction::kCopy: accesses_.copy(step); break;
    case Instruction::kOperand: break;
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
    case Instruction::kAccount:
      allocated_ += static_cast<int64_t>(step.value);
      peak_allocated_ = std::max(peak_allocated_, allocated_);
      break;
    case Instruction::kMark: marks_[step.index] = nanoseconds(); break;
  }
  return true;
}

void Executor::check(const Lane& lane, const Instruction& step) {
  Mismatch mismatch = accesses_.check(step);
  if (step.index != kNone) checked_bytes_ += step.source.bytes();
  if (mismatch.bytes > 0 && wrong_.bytes == 0) {
    wrong_.first = mismatch.first;
    wrong_lane_ = lane.number;
    wrong_op_ = step.op;
  }
  wrong_.bytes += mismatch.bytes;
}

}  // namespace twin
