// Addresses that mean the same on every rank, for the host and for kernels.
#pragma once

#include <cstddef>
#include <cstdint>

#if defined(__CUDACC__) || defined(__HIPCC__)
#define TWIN_ANYWHERE __host__ __device__
#else
#define TWIN_ANYWHERE
#endif

namespace twin {

constexpr int64_t kNone = -1;

// A rank keeps all its memory of one kind in one allocation. kControl is in host memory, and holds the flags of lanes
// on the host. kSignals is in GPU memory, and holds those of kernels.
enum Arena { kHost, kGpu, kControl, kSignals, kArenas };

struct Place {
  static constexpr int kOffsetBits = 42;

  uint64_t bits;

  TWIN_ANYWHERE int rank() const { return region() / kArenas; }
  TWIN_ANYWHERE Arena arena() const { return static_cast<Arena>(region() % kArenas); }
  // The rank and the arena as one index.
  TWIN_ANYWHERE uint32_t region() const { return bits >> kOffsetBits; }
  TWIN_ANYWHERE uint64_t offset() const { return bits & ((1ULL << kOffsetBits) - 1); }
  TWIN_ANYWHERE Place operator+(uint64_t bytes) const { return {bits + bytes}; }

  static Place of(int rank, Arena arena, uint64_t offset) {
    return {(static_cast<uint64_t>(rank) * kArenas + arena) << kOffsetBits | offset};
  }
};

// Rows of bytes, or with `row` 0 one unbroken run.
struct Range {
  Place first;
  // Added to `first` for each further leg. It may change the rank too.
  int64_t step;
  uint64_t row;
  uint64_t stride;

  // `packed` is a position among the range's bytes, as if its rows had no gaps.
  TWIN_ANYWHERE Place at(uint64_t packed, int leg = 0) const {
    return first + leg * step + (__builtin_expect(row == 0, 1) ? packed : packed / row * stride + packed % row);
  }

  // How many bytes follow without a gap, up to `most`.
  TWIN_ANYWHERE uint64_t run(uint64_t packed, uint64_t most) const {
    return __builtin_expect(row == 0, 1) || row - packed % row > most ? most : row - packed % row;
  }
};

}  // namespace twin
