#include "nic/accesses.h"

#include <numeric>

#include "nic/elements.h"

namespace twin {
namespace {

// Long accesses go in blocks, which fit the bounce buffer and keep the watchdog informed.
constexpr uint64_t kBlock = 256 * kPeriod;
// A sum's partial results stay in the first-level cache, unless each load is a call to the GPU's driver.
constexpr uint64_t kSumElements = 1024;
constexpr uint64_t kGpuSumElements = kBlock / sizeof(float);

}  // namespace

Accesses::Accesses(const Program& program, const Memory& memory, Watch& watch)
    : program_(program), memory_(memory), watch_(watch), bounce_(kBlock), totals_(kGpuSumElements) {}

const char* Accesses::load(Place place, size_t bytes) {
  if (place.arena() != kGpu) return memory_.at(place);
  memory_.gpu().copy(bounce_.data(), bytes, memory_.at(place), bytes, bytes, 1);
  return bounce_.data();
}

void Accesses::store(Place place, size_t bytes) {
  if (place.arena() == kGpu) memory_.gpu().copy(memory_.at(place), bytes, bounce_.data(), bytes, bytes, 1);
}

void Accesses::fill(const Instruction& fill) {
  for (uint64_t done = 0, bytes; done < fill.bytes; done += bytes) {
    bytes = fill.target.run(done, std::min(fill.bytes - done, kBlock));
    Place place = fill.target.at(done);
    const uint8_t* pattern = pattern_at(program_.patterns.data(), fill, place.bits - fill.target.first.bits);
    char* out = stage(place);
    for (size_t at = 0; at < bytes; at += kPeriod) std::memcpy(out + at, pattern, std::min(kPeriod, bytes - at));
    store(place, bytes);
    watch_.tick();
  }
}

void Accesses::check(const Instruction& check, int64_t lane, CheckTotals& totals) {
  for (uint64_t done = 0, bytes; done < check.bytes; done += bytes) {
    bytes = check.source.run(done, std::min(check.bytes - done, kBlock));
    Place place = check.source.at(done);
    auto found = reinterpret_cast<const uint8_t*>(load(place, bytes));
    watch_.tick();
    if (check.index == kNone) {
      loaded_ =
          std::accumulate(found, found + bytes, uint8_t{0}, [](uint8_t a, uint8_t b) -> uint8_t { return a ^ b; });
      continue;
    }
    totals.checked_bytes += bytes;
    totals.checked_elements += bytes / bytes_of(check.dtype);
    const uint8_t* expected = pattern_at(program_.patterns.data(), check, place.bits - check.source.first.bits);
    for (size_t at = 0; at < bytes; at += kPeriod) {
      size_t length = std::min(kPeriod, bytes - at);
      if (std::memcmp(found + at, expected, length) == 0) continue;
      const Mismatch mismatch = compare(found + at, expected, length, check.dtype, check.value);
      if (totals.wrong_bytes == 0) {
        totals.wrong_place = place.bits + at + mismatch.first;
        totals.wrong_lane = lane;
        totals.wrong_op = check.op;
      }
      totals.wrong_bytes += mismatch.bytes;
      totals.wrong_elements += mismatch.elements;
    }
  }
}

void Accesses::copy(const Instruction& copy) {
  for (int leg = 0; leg < copy.legs; leg++) copy_leg(copy, leg);
}

void Accesses::copy_leg(const Instruction& copy, int leg) {
  const Range &source = copy.source, &target = copy.target;
  const bool on_gpu = source.first.arena() == kGpu || target.first.arena() == kGpu;
  // The driver copies rows of one length in a single call.
  const bool alike = source.row == 0 || target.row == 0 || source.row == target.row;
  for (uint64_t done = 0, bytes; done < copy.bytes; done += bytes) {
    const uint64_t row = source.run(done, target.run(done, copy.bytes - done));
    bytes = on_gpu && alike ? copy.bytes : row;
    char *to = memory_.at(target.at(done, leg)), *from = memory_.at(source.at(done, leg));
    if (on_gpu) {
      memory_.gpu().copy(to, target.row ? target.stride : row, from, source.row ? source.stride : row, row, bytes / row);
    } else {
      std::memmove(to, from, bytes);
    }
    watch_.tick();
  }
}

void Accesses::sum(const Instruction& sum) {
  switch (sum.dtype) {
    case Dtype::kBf16: return sum_as<Bf16>(sum);
    case Dtype::kFp16: return sum_as<Fp16>(sum);
    case Dtype::kFp32: return sum_as<Fp32>(sum);
    case Dtype::kFp8: return sum_as<Fp8>(sum);
  }
}

template <typename Element>
void Accesses::sum_as(const Instruction& sum) {
  typename Element::Bits bits;
  const uint64_t most = (sum.target.first.arena() == kGpu ? kGpuSumElements : kSumElements) * sizeof bits;
  float* totals = totals_.data();
  for (uint64_t done = 0, bytes; done < sum.bytes; done += bytes) {
    bytes = std::min(most, sum.bytes - done);
    const size_t count = bytes / sizeof bits;
    std::fill_n(totals, count, 0.0F);
    for (int leg = 0; leg < sum.legs + sum.has(Instruction::kAddend); leg++) {
      const char* in = load(leg < sum.legs ? sum.source.at(done, leg) : sum.addend + done, bytes);
      for (size_t i = 0; i < count; i++) {
        std::memcpy(&bits, in + i * sizeof bits, sizeof bits);
        totals[i] += Element::decode(bits);
      }
    }
    char* out = stage(sum.target.at(done));
    for (size_t i = 0; i < count; i++) {
      bits = Element::encode(totals[i]);
      std::memcpy(out + i * sizeof bits, &bits, sizeof bits);
    }
    store(sum.target.at(done), bytes);
    watch_.tick();
  }
}

}  // namespace twin
