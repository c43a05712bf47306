// Cuts a rank's instructions into kernels: a stream for each team of lanes, and a kernel from one join to the next.
#pragma once

#include <map>
#include <optional>
#include <utility>

#include "gpu/barrier_kernel.h"

namespace twin::gpu {

struct KernelCode {
  std::vector<int64_t> lanes;
  std::vector<Code> blocks;

  size_t length() const {
    size_t most = 0;
    for (const Code& block : blocks) most = std::max(most, block.size());
    return most;
  }

  template <class Test>
  const Instruction* find(Test test) const {
    for (const Code& block : blocks) {
      auto found = std::find_if(block.begin(), block.end(), test);
      if (found != block.end()) return &*found;
    }
    return nullptr;
  }

  bool signals() const {
    return find([](auto& op) { return op.kind == Instruction::kNotify || op.kind == Instruction::kWait; });
  }

  // That of its sums; empty if they differ.
  std::optional<Dtype> dtype() const {
    const Instruction* sum = find([](auto& op) { return op.kind == Instruction::kSum; });
    if (sum && find([&](auto& op) { return op.kind == Instruction::kSum && op.dtype != sum->dtype; })) return std::nullopt;
    return sum ? sum->dtype : Dtype::kBf16;
  }

  // The most threads that a block can keep busy.
  uint64_t useful_threads(bool by_leg) const {
    uint64_t most = 1;
    for (const Code& block : blocks) {
      for (const Instruction& op : block) {
        const bool moves = op.kind == Instruction::kFill || op.kind == Instruction::kCheck ||
                           op.kind == Instruction::kCopy || op.kind == Instruction::kSum;
        const uint64_t packs = moves ? (op.bytes + kPackBytes - 1) / kPackBytes : 0;
        most = std::max<uint64_t>({most, op.legs, by_leg && op.kind == Instruction::kCopy ? packs * op.legs : packs});
      }
    }
    return most;
  }
};

using StreamCode = std::vector<KernelCode>;

inline std::vector<StreamCode> streams_of(const Program& program, bool audits) {
  std::map<int64_t, StreamCode> teams;
  for (size_t lane = 0; lane < program.lanes.size(); lane++) {
    StreamCode& stream = teams[program.teams[lane]];
    size_t joins = 0;
    for (const Instruction& op : program.lanes[lane]) {
      joins += op.kind == Instruction::kJoin;
      if (op.kind == Instruction::kJoin || (op.has(Instruction::kAuditOnly) && !audits)) continue;
      if (stream.size() <= joins) stream.resize(joins + 1);
      KernelCode& kernel = stream[joins];
      if (kernel.lanes.empty() || kernel.lanes.back() != static_cast<int64_t>(lane)) {
        kernel.lanes.push_back(lane);
        kernel.blocks.emplace_back();
      }
      kernel.blocks.back().push_back(op);
    }
  }
  std::vector<StreamCode> streams;
  for (auto& [team, stream] : teams) {
    stream.erase(std::remove_if(stream.begin(), stream.end(), [](auto& kernel) { return kernel.blocks.empty(); }),
                 stream.end());
    streams.push_back(std::move(stream));
  }
  if (streams.empty()) streams.emplace_back();
  return streams;
}

// Gives every mark a word of its own, since an atomic on a shared one would add to the time. Returns each word's slot.
inline std::vector<int32_t> number_marks(std::vector<StreamCode>& streams) {
  std::vector<int32_t> slots;
  for (StreamCode& stream : streams) {
    for (KernelCode& kernel : stream) {
      for (Code& block : kernel.blocks) {
        for (Instruction& op : block) {
          if (op.kind == Instruction::kMark) slots.push_back(std::exchange(op.index, slots.size()));
        }
      }
    }
  }
  return slots;
}

// Shares fills or checks of unbroken ranges among blocks, in pieces of whole periods so that each keeps its phase.
inline StreamCode spread(const Code& code, size_t blocks, bool audits) {
  constexpr uint64_t kLeastPeriods = 16;
  KernelCode kernel;
  size_t next = 0;
  for (const Instruction& whole : code) {
    if (whole.has(Instruction::kAuditOnly) && !audits) continue;
    const uint64_t most = std::max(kLeastPeriods, whole.bytes / kPeriod / blocks + 1) * kPeriod;
    for (uint64_t done = 0; done < whole.bytes; done += most, next++) {
      Instruction piece = whole;
      piece.source.first = whole.source.first + done;
      piece.target.first = whole.target.first + done;
      piece.bytes = std::min(most, whole.bytes - done);
      if (next < blocks) kernel.blocks.emplace_back();
      kernel.blocks[next % blocks].push_back(piece);
    }
  }
  kernel.lanes.assign(kernel.blocks.size(), kNone);
  return next > 0 ? StreamCode{kernel} : StreamCode{};
}

// Recognises the lanes that gpu/barrier_kernel.h can run. The match is exact, so a proof of the plan covers that kernel.
class BarrierMatch {
 public:
  BarrierMatch(const KernelCode& kernel, int rank) : blocks_(kernel.blocks), length_(kernel.length()) {
    code_.rank = rank;
    ranks_ = first(0).legs;
    const bool alike = std::all_of(blocks_.begin(), blocks_.end(), [&](auto& block) { return block.size() == length_; });
    if (!alike || rank >= ranks_ || !barrier(code_.opening)) return;
    const bool sums = shares(Instruction::kSum, code_.sum);
    const bool meets_between = barrier(code_.middle);
    const bool gathers = shares(Instruction::kCopy, code_.gather);
    code_.gather_step = gathers ? first(next_ - 1).target.step : 0;
    barrier(code_.closing);
    const bool marks = all(next_, [&](int block, auto& op) {
      return op.kind == Instruction::kMark && op.index == first(next_).index + block;
    });
    mark_ = marks ? first(next_++).index : kNone;
    // With no barrier between, a gather could read what other threads of the block have yet to sum.
    if (next_ == length_ && (meets_between || !sums || !gathers)) kernel_ = barrier_kernel_for(kernel.dtype(), ranks_);
  }

  // Null if the lanes do not match.
  BarrierKernel kernel() const { return kernel_; }
  int ranks() const { return ranks_; }
  // The word that the first lane marks as it ends, or kNone.
  int mark() const { return mark_; }
  // All but its addresses.
  const BarrierArguments& code() const { return code_; }

 private:
  static constexpr int64_t kRankStep = int64_t{kArenas} << Place::kOffsetBits;
  static constexpr uint64_t kMostOffset = 1 << 30;

  static bool lies(const Range& range, Place first, int64_t step) {
    return range.first.bits == first.bits && range.step == step && range.row == 0;
  }

  bool barrier(Barrier& barrier) {
    if (next_ + 1 >= length_) return false;
    const Instruction &notify = first(next_), &wait = first(next_ + 1);
    const Place notified = Place::of(0, kSignals, notify.target.first.offset());
    const Place awaited = Place::of(code_.rank, kSignals, wait.source.first.offset());
    constexpr uint64_t kRow = kMaxBarrierRanks * sizeof(uint64_t);
    const auto notifies = [&](size_t block, const Instruction& op) {
      return op.kind == Instruction::kNotify && op.options == notify.options && op.has(Instruction::kStore) &&
             op.legs == ranks_ && op.value == notify.value && lies(op.target, notified + block * kRow, kRankStep);
    };
    const auto waits = [&](size_t block, const Instruction& op) {
      return op.kind == Instruction::kWait && op.options == 0 && op.bytes == 64 && op.legs == ranks_ &&
             op.value == notify.value && lies(op.source, awaited + block * kRow, sizeof(uint64_t));
    };
    if (notify.value == 0 || notify.value > INT32_MAX || !all(next_, notifies) || !all(next_ + 1, waits)) return false;
    barrier = {static_cast<int32_t>(notified.offset() / sizeof(uint64_t)),
               static_cast<int32_t>(awaited.offset() / sizeof(uint64_t)), static_cast<uint32_t>(notify.value),
               !notify.has(Instruction::kRelaxed), static_cast<uint16_t>(next_ + 1)};
    next_ += 2;
    return true;
  }

  bool shares(Instruction::Kind kind, Shares& shares) {
    if (next_ == length_) return false;
    const Instruction& model = first(next_);
    uint64_t total = 0;
    for (const Code& block : blocks_) total += block[next_].bytes / kPackBytes;
    const uint64_t packs = total / blocks_.size(), longer = total % blocks_.size();
    const Place source = Place::of(0, kGpu, model.source.first.offset());
    const Place target = Place::of(code_.rank, kGpu, model.target.first.offset());
    const uint64_t reach = source.offset() | target.offset() | model.target.step * ranks_ | total * kPackBytes;
    const auto fits = [&](size_t block, const Instruction& op) {
      const uint64_t start = (block * packs + std::min<uint64_t>(block, longer)) * kPackBytes;
      return op.kind == kind && op.options == 0 && op.epilogue == Epilogue::kNone && op.legs == ranks_ &&
             op.bytes == (packs + (block < longer)) * kPackBytes && lies(op.source, source + start, kRankStep) &&
             lies(op.target, target + start, model.target.step);
    };
    if (packs == 0 || reach >= kMostOffset || (reach | model.target.step) % kPackBytes != 0 || !all(next_, fits)) return false;
    shares = {static_cast<int32_t>(source.offset()), static_cast<int32_t>(target.offset()), static_cast<int32_t>(packs),
              static_cast<int32_t>(longer)};
    next_++;
    return true;
  }

  const Instruction& first(size_t index) const { return blocks_[0][index]; }

  template <class Test>
  bool all(size_t index, Test test) const {
    for (size_t block = 0; block < blocks_.size(); block++) {
      if (index >= length_ || !test(block, blocks_[block][index])) return false;
    }
    return true;
  }

  const std::vector<Code>& blocks_;
  const size_t length_;
  // The index, in every lane, of the next instruction to recognise.
  size_t next_ = 0;
  int ranks_;
  int mark_ = kNone;
  BarrierArguments code_{};
  BarrierKernel kernel_ = nullptr;
};

}  // namespace twin::gpu
