// What a block executes. io.fabrictwin.hardware.gpu.Instruction writes it, and says what each field means.
#pragma once

#include <cstdint>

#include "vendor.h"

namespace twin::gpu {

constexpr int kMaxRanks = 8;
// The word of a rank's control memory that is set once any wait has given up.
constexpr int kAbortWord = 0;

enum class Opcode : uint8_t { kEnd, kWrite, kPoison, kRead, kCopy, kReduce, kNotify, kWait, kPause, kStamp };

enum class Epilogue : uint8_t { kNone, kRmsNorm, kRmsNormFp8, kRmsNormFp8Fnuz };

enum Modifier : uint8_t { kRelease = 1, kStore = 2, kExact = 4, kAddend = 8 };

// Leg i lies on rank + i * rank_step, at offset + i * offset_step.
struct Place {
  int32_t offset;
  int32_t offset_step;
  int16_t rank;
  int16_t rank_step;
};

struct alignas(16) Instruction {
  Opcode opcode;
  uint8_t modifiers;
  uint8_t legs;
  Epilogue epilogue;
  int32_t bytes;
  Place source;
  Place target;
  Place addend;
  int32_t tag;
  uint64_t value;
  uint64_t patience_ns;
};

static_assert(sizeof(Instruction) == 64);

// Every rank's memory, mapped on every GPU.
struct alignas(16) Node {
  uint8_t* data[kMaxRanks];
  uint64_t* control[kMaxRanks];
};

// A store to one flag of every rank, then a wait for every rank's. Each block has a row of kMaxRanks flags.
struct Barrier {
  int32_t notified_word;
  int32_t awaited_word;
  // 0 if the lanes have no such barrier.
  uint32_t value;
  uint16_t releases;
  uint16_t wait_index;
};

// A range that the blocks divide among them in order, reading it on every rank and writing on their own.
struct Shares {
  int32_t source;
  int32_t target;
  // Of each block; 0 if the lanes have no such access. The first `longer` blocks take one more.
  int32_t packs;
  int32_t longer;
};

// All the lanes of a straight kernel at once. io.fabrictwin.hardware.gpu.Straight writes it.
struct Straight {
  Barrier opening;
  Shares sum;
  Barrier middle;
  Shares gather;
  Barrier closing;
  int32_t gather_step;
  int32_t stamp_word;
  int32_t stamp_step;
  int32_t rank;
};

static_assert(sizeof(Straight) == 96);

struct KernelArguments {
  Node node;
  Straight straight;
  // `length` for each block, padded with kEnd.
  const Instruction* instructions;
  int length;
};

__device__ inline const Instruction* instructions_of_block(const KernelArguments& arguments) {
  return arguments.instructions + static_cast<size_t>(blockIdx.x) * arguments.length;
}

}  // namespace twin::gpu
