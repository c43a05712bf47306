// What a rank found, whichever back end ran it. io.fabrictwin.hardware.method.RankReport reads it.
#pragma once

#include "program/program.h"

namespace twin {

TWIN_ANYWHERE inline int bytes_of(Dtype dtype) { return dtype == Dtype::kFp32 ? 4 : dtype == Dtype::kFp8 ? 1 : 2; }

// How some bytes differ from the reference's.
struct Mismatch {
  uint64_t bytes = 0;
  uint64_t elements = 0;
  // Elements that are within their tolerance, but not equal.
  uint64_t rounded = 0;
  // The first wrong byte's distance from the start.
  uint64_t first = 0;
};

// In representable values. Signs must agree, except that FNUZ rounds its least negative number to plain zero.
TWIN_ANYWHERE inline uint64_t ulps_between(uint32_t one, uint32_t other, int size) {
  const uint32_t sign = 1U << (8 * size - 1);
  if ((one & sign) == (other & sign)) return one > other ? one - other : other - one;
  return (one == 0 || other == 0) && (one | other) == (sign | 1) ? 1 : ~0ULL;
}

// Elements may lie `ulps` representable values from the reference's.
TWIN_ANYWHERE inline Mismatch compare(const uint8_t* found, const uint8_t* expected, size_t bytes, Dtype dtype,
                                      uint64_t ulps) {
  const int size = bytes_of(dtype);
  Mismatch mismatch;
  for (size_t at = 0; at < bytes; at += size) {
    uint32_t one = 0, other = 0;
    int differing = 0, first = 0;
    for (int i = size - 1; i >= 0; i--) {
      one = one << 8 | found[at + i];
      other = other << 8 | expected[at + i];
      if (found[at + i] != expected[at + i]) differing++, first = i;
    }
    if (differing == 0) continue;
    if (ulps_between(one, other, size) <= ulps) {
      mismatch.rounded++;
      continue;
    }
    if (mismatch.elements++ == 0) mismatch.first = at + first;
    mismatch.bytes += differing;
  }
  return mismatch;
}

struct RankReport {
  bool finished = true;
  // Every slot's nanoseconds, for one timed run after another.
  std::vector<int64_t> marks;
  // In one run.
  uint64_t doorbells = 0;
  // The most threads in a block; 0 on the host.
  int threads = 0;
  CheckTotals checks{};
  std::vector<StuckLane> stuck;
  // The WQEs left waiting in each send queue.
  std::vector<int64_t> unrung;

  // Takes one run's marks from a GPU's clock.
  void add_marks(const std::vector<uint64_t>& times, uint64_t start) {
    for (uint64_t time : times) marks.push_back(time > start ? time - start : 0);
  }

  void write(Reply& reply) const {
    reply.word(finished);
    reply.words(marks);
    reply.word(doorbells);
    reply.word(threads);
    reply.record(checks);
    reply.word(stuck.size());
    for (const StuckLane& lane : stuck) reply.record(lane);
    reply.words(unrung);
  }
};

}  // namespace twin
