#include "nic/accesses.h"

#include <numeric>

#include "nic/elements.h"

namespace twin {
namespace {

// Long accesses go in blocks, which fit the bounce buffer and keep the watchdog informed.
constexpr uint64_t kBlock = 256 * kPeriod;
// A sum's partial results stay in the first-level cache.
constexpr size_t kSumElements = 1024;

}  // namespace

Accesses::Accesses(const Program& program, const Memory& memory, Watch& watch)
    : program_(program), memory_(memory), watch_(watch), bounce_(kBlock) {
  size_t most = 0;
  for (const Code& lane : program.lanes) {
    for (const Instruction& step : lane) most = std::max<size_t>(most, step.kind == Instruction::kSum ? step.value : 0);
  }
  operands_.resize(most);
}

const char* Accesses::load(Place place, size_t bytes) {
  if (place.arena() != kGpu) return memory_.at(place);
  gpu_call(memory_.gpu().copy(bounce_.data(), bytes, memory_.at(place), bytes, bytes, 1));
  return bounce_.data();
}

void Accesses::store(Place place, size_t bytes) {
  if (place.arena() == kGpu) gpu_call(memory_.gpu().copy(memory_.at(place), bytes, bounce_.data(), bytes, bytes, 1));
}

void Accesses::move(Place target, Place source, size_t bytes) {
  if (target.arena() == kGpu || source.arena() == kGpu) {
    gpu_call(memory_.gpu().copy(memory_.at(target), bytes, memory_.at(source), bytes, bytes, 1));
  } else {
    std::memmove(memory_.at(target), memory_.at(source), bytes);
  }
}

const uint8_t* Accesses::pattern_at(const Instruction& step, const Range& range, Place place) const {
  return &program_.patterns[step.index][(step.offset + place.bits - range.first.bits) % kPeriod];
}

void Accesses::fill(const Instruction& fill) {
  const Range& target = fill.target;
  for (uint64_t done = 0, bytes; done < target.bytes(); done += bytes) {
    bytes = std::min(target.run(done), kBlock);
    Place place = target.at(done);
    const uint8_t* pattern = pattern_at(fill, target, place);
    char* out = stage(place);
    for (size_t at = 0; at < bytes; at += kPeriod) std::memcpy(out + at, pattern, std::min(kPeriod, bytes - at));
    store(place, bytes);
    watch_.tick();
  }
}

Mismatch Accesses::check(const Instruction& check) {
  Mismatch mismatch;
  for (uint64_t done = 0, bytes; done < check.source.bytes(); done += bytes) {
    bytes = std::min(check.source.run(done), kBlock);
    Place place = check.source.at(done);
    auto found = reinterpret_cast<const uint8_t*>(load(place, bytes));
    watch_.tick();
    if (check.index == kNone) {
      loaded_ =
          std::accumulate(found, found + bytes, uint8_t{0}, [](uint8_t a, uint8_t b) -> uint8_t { return a ^ b; });
      continue;
    }
    const uint8_t* expected = pattern_at(check, check.source, place);
    for (size_t at = 0; at < bytes; at += kPeriod) {
      size_t length = std::min(kPeriod, bytes - at);
      if (std::memcmp(found + at, expected, length) == 0) continue;
      for (size_t i = 0; i < length; i++) {
        if (found[at + i] != expected[i] && mismatch.bytes++ == 0) mismatch.first = place + (at + i);
      }
    }
  }
  return mismatch;
}

void Accesses::copy(const Instruction& copy) {
  const Range &source = copy.source, &target = copy.target;
  bool on_gpu = source.first.arena() == kGpu || target.first.arena() == kGpu;
  uint64_t row = std::min(source.row_bytes, target.row_bytes);
  if (on_gpu && (source.rows == 1 || target.rows == 1 || source.row_bytes == target.row_bytes)) {
    gpu_call(memory_.gpu().copy(memory_.at(target.first), target.rows == 1 ? row : target.stride,
                                memory_.at(source.first), source.rows == 1 ? row : source.stride, row,
                                source.bytes() / row));
    return;
  }
  for (uint64_t done = 0, bytes; done < source.bytes(); done += bytes) {
    bytes = std::min(source.run(done), target.run(done));
    move(target.at(done), source.at(done), bytes);
    watch_.tick();
  }
}

void Accesses::sum(const Instruction& sum) {
  switch (static_cast<Dtype>(sum.index)) {
    case kBf16: return sum_as<Bf16>(sum);
    case kFp16: return sum_as<Fp16>(sum);
    case kFp32: return sum_as<Fp32>(sum);
    case kFp8: return sum_as<Fp8>(sum);
  }
}

template <typename Element>
void Accesses::sum_as(const Instruction& sum) {
  constexpr size_t kSize = sizeof(typename Element::Bits);
  const Instruction* first = &sum - sum.value;
  for (uint64_t done = 0, run; done < sum.target.bytes(); done += run) {
    run = sum.target.run(done);
    for (const Instruction* operand = first; operand != &sum; operand++) run = std::min(run, operand->source.run(done));
    size_t whole = run / kSize * kSize;
    if (!sum_on_gpu(sum, done, whole, kSize)) {
      for (size_t at = 0; at < whole; at += kSumElements * kSize) {
        sum_block<Element>(sum, done + at, std::min(kSumElements * kSize, whole - at));
        watch_.tick();
      }
    }
    // Bytes that make no whole element come from the first operand.
    if (whole < run) move(sum.target.at(done + whole), first->source.at(done + whole), run - whole);
  }
}

bool Accesses::sum_on_gpu(const Instruction& sum, uint64_t packed, size_t bytes, size_t element_bytes) {
  auto suits = [&](Place place) { return place.arena() == kGpu && place.offset() % element_bytes == 0; };
  if (bytes == 0 || !suits(sum.target.at(packed))) return false;
  for (size_t i = 0; i < sum.value; i++) {
    Place place = (&sum - sum.value + i)->source.at(packed);
    if (!suits(place)) return false;
    operands_[i] = memory_.at(place);
  }
  gpu_call(memory_.gpu().sum(memory_.at(sum.target.at(packed)), operands_.data(), sum.value, bytes / element_bytes,
                             sum.index));
  return true;
}

template <typename Element>
void Accesses::sum_block(const Instruction& sum, uint64_t packed, size_t bytes) {
  typename Element::Bits bits;
  size_t count = bytes / sizeof bits;
  float totals[kSumElements];
  std::fill_n(totals, count, 0.0F);
  for (const Instruction* operand = &sum - sum.value; operand != &sum; operand++) {
    const char* in = load(operand->source.at(packed), bytes);
    for (size_t i = 0; i < count; i++) {
      std::memcpy(&bits, in + i * sizeof bits, sizeof bits);
      totals[i] += Element::decode(bits);
    }
  }
  Place target = sum.target.at(packed);
  char* out = stage(target);
  for (size_t i = 0; i < count; i++) {
    bits = Element::encode(totals[i]);
    std::memcpy(out + i * sizeof bits, &bits, sizeof bits);
  }
  store(target, bytes);
}

}  // namespace twin
