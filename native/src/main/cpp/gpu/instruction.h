// What a block executes. io.fabrictwin.hardware.gpu.Instruction writes it, and says what each field means.
#pragma once

#include <cstdint>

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

struct KernelArguments {
  // `length` for each block, padded with kEnd.
  const Instruction* instructions;
  int length;
  Node node;
};

}  // namespace twin::gpu
