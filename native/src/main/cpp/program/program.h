// One rank's part of a plan, as io.fabrictwin.hardware.program.RankProgram writes it. Both back ends execute it.
#pragma once

#include <algorithm>
#include <array>
#include <vector>

#include "bridge/entry.h"
#include "program/layout.h"

namespace twin {

// The start of the control arena: what empty writes read and write.
constexpr size_t kScratchSource = 0;
constexpr size_t kScratchTarget = 64;

using Code = std::vector<Instruction>;

struct Program {
  explicit Program(Request& request) {
    head = request.records<ProgramHead>().at(0);
    rank = head.rank;
    const size_t flag_bytes = kFlagsStart + 2 * head.flags * sizeof(uint64_t);
    arena_bytes = {static_cast<size_t>(head.host_bytes), static_cast<size_t>(head.gpu_bytes), flag_bytes,
                   head.in_kernels ? flag_bytes : 0};
    neighbours = request.words();
    links = request.records<LinkSpec>();
    queues = request.records<QueueSpec>();
    routes = request.records<Route>();
    for (int64_t left = request.word(); left > 0; left--) {
      const std::vector<uint8_t> period = request.bytes();
      for (int copy = 0; copy < 2; copy++) patterns.insert(patterns.end(), period.begin(), period.end());
    }
    for (Code* part : {&prepare, &verify, &restore, &release, &barrier}) *part = request.records<Instruction>();
    teams = request.words();
    for (size_t lane = 0; lane < teams.size(); lane++) lanes.push_back(request.records<Instruction>());
  }

  ProgramHead head;
  int rank;
  std::array<size_t, kArenas> arena_bytes;
  // The ranks whose memory this one maps, in order.
  std::vector<int64_t> neighbours;
  std::vector<LinkSpec> links;
  std::vector<QueueSpec> queues;
  std::vector<Route> routes;
  // Each is there twice over, so that a whole period can be read from any phase.
  std::vector<uint8_t> patterns;
  // Fills the buffers; checks them after a run; fills the changed ones again; rings for what a run left unrung.
  Code prepare, verify, restore, release;
  // Between runs. It is always the host's.
  Code barrier;
  // For each lane, the first of the lanes that it meets at a join.
  std::vector<int64_t> teams;
  std::vector<Code> lanes;
};

// What a fill stores, or a check expects, at `distance` bytes from its first place.
TWIN_ANYWHERE inline const uint8_t* pattern_at(const uint8_t* patterns, const Instruction& op, uint64_t distance) {
  return patterns + op.index * 2 * kPeriod + (op.phase + distance) % kPeriod;
}

// Whether a wait passes on this value of its flag.
TWIN_ANYWHERE inline bool passes(const Instruction& wait, uint64_t flag, uint64_t total) {
  const uint64_t mask = ~0ULL >> (64 - wait.bytes);
  return wait.has(Instruction::kExact) ? (flag & mask) == (total & mask) : (flag & mask) >= (total & mask);
}

}  // namespace twin
