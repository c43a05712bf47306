// One rank's part of a plan, as io.fabrictwin.hardware.program.RankProgram writes it.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

#include "bridge/entry.h"

namespace twin {

constexpr int64_t kNone = -1;

// A rank keeps all its buffers of one kind in one allocation, so that each NIC registers three at most.
enum Arena { kHost, kGpu, kControl, kArenas };

// The control arena: what empty writes read and write, then two words for each flag.
constexpr size_t kScratchSource = 0;
constexpr size_t kScratchTarget = 64;
constexpr size_t kFlagsStart = 128;

// Every pattern repeats after this many bytes: 8 times a prime, so that a slip by a power of two shows.
constexpr size_t kPeriod = 8 * 509;

struct Place {
  uint64_t bits;

  int rank() const { return bits >> 44; }
  Arena arena() const { return static_cast<Arena>(bits >> 42 & 3); }
  uint64_t offset() const { return bits & ((1ULL << 42) - 1); }
  Place operator+(uint64_t bytes) const { return {bits + bytes}; }
};

struct Range {
  Place first;
  uint64_t row_bytes;
  uint64_t rows;
  uint64_t stride;

  uint64_t bytes() const { return row_bytes * rows; }

  // Both take a position among the range's bytes, as if its rows were packed.
  Place at(uint64_t packed) const {
    return rows <= 1 ? first + packed : first + (packed / row_bytes * stride + packed % row_bytes);
  }
  uint64_t run(uint64_t packed) const { return row_bytes - (rows <= 1 ? packed : packed % row_bytes); }
};

// Instruction.java says which fields each kind uses.
struct Instruction {
  enum Kind : int64_t {
    kPut,
    kGet,
    kRing,
    kDrain,
    kNotify,
    kWait,
    kCheck,
    kFill,
    kCopy,
    kOperand,
    kSum,
    kCompute,
    kAccount,
    kJoin,
    kMark
  };
  enum Option : int64_t {
    kDefer = 1,
    kFence = 2,
    kAtomic = 4,
    kExact = 8,
    kStore = 16,
    kAuditOnly = 32,
    kChained = 64
  };

  Kind kind;
  int64_t options;
  int64_t op;
  Range source;
  Range target;
  uint64_t offset;
  uint64_t value;
  int64_t index;
  int64_t link;
  int64_t signal;
  int64_t counter;

  bool has(Option option) const { return options & option; }
};

using Code = std::vector<Instruction>;

struct QueueSpec {
  int64_t depth;
  // Where lanes share the queue, the most WQEs between doorbells. Otherwise 0, since the model has chosen them already.
  int64_t max_batch;
  int64_t wqes;
  int64_t sequenced;
};

// One end of a connection to a peer.
struct LinkSpec {
  int64_t peer;
  int64_t nic;
  int64_t endpoint;
  int64_t sends;
  int64_t depth;
  // The pipeline that a policy chose, or kNone.
  int64_t pipeline;
  int64_t creation_order;
  // Whether RCCL's IB-CAST backend would make it.
  int64_t ib_cast;
};

// What a sequenced write's immediate data stands for.
struct Route {
  int64_t stream;
  int64_t flag;
};

struct Program {
  explicit Program(Request& request) {
    rank = request.word();
    arena_bytes[kHost] = request.word();
    arena_bytes[kGpu] = request.word();
    shares_memory = request.word();
    plan_flags = request.word();
    flags = request.word();
    arena_bytes[kControl] = kFlagsStart + 2 * flags * sizeof(uint64_t);
    marks = request.word();
    joins = request.word();
    defers = request.word();
    neighbours = request.words();
    links = request.records<LinkSpec>();
    queues = request.records<QueueSpec>();
    routes = request.records<Route>();
    patterns.resize(request.word());
    for (auto& pattern : patterns) {
      // Twice over, so that a whole period can be read from any phase.
      std::vector<uint8_t> period = request.bytes();
      pattern = period;
      pattern.insert(pattern.end(), period.begin(), period.end());
    }
    for (Code* part : {&prepare, &verify, &restore, &barrier}) *part = request.records<Instruction>();
    lanes.resize(request.word());
    for (Code& lane : lanes) lane = request.records<Instruction>();
  }

  int rank;
  std::array<size_t, kArenas> arena_bytes;
  // Whether ranks of this node reach into this one's buffers.
  bool shares_memory;
  // The barrier's flags follow the plan's.
  size_t plan_flags;
  size_t flags;
  size_t marks;
  size_t joins;
  // Whether any rank may end with WQEs unrung.
  bool defers;
  // The ranks whose memory this one maps.
  std::vector<int64_t> neighbours;
  std::vector<LinkSpec> links;
  std::vector<QueueSpec> queues;
  std::vector<Route> routes;
  std::vector<std::vector<uint8_t>> patterns;
  Code prepare, verify, restore, barrier;
  std::vector<Code> lanes;
};

}  // namespace twin
