#pragma once

#include "nic/memory.h"
#include "nic/watch.h"

namespace twin {

// Bytes that differed from the reference.
struct Mismatch {
  uint64_t bytes = 0;
  Place first{0};
};

// A lane's direct accesses, to host or GPU memory. None of them allocates.
class Accesses {
 public:
  Accesses(const Program& program, const Memory& memory, Watch& watch);

  void fill(const Instruction& fill);
  // With no pattern it only loads the bytes.
  Mismatch check(const Instruction& check);
  void copy(const Instruction& copy);
  // Its operands are the instructions just before it.
  void sum(const Instruction& sum);

 private:
  template <typename Element>
  void sum_as(const Instruction& sum);
  template <typename Element>
  void sum_block(const Instruction& sum, uint64_t packed, size_t bytes);
  bool sum_on_gpu(const Instruction& sum, uint64_t packed, size_t bytes, size_t element_bytes);

  const uint8_t* pattern_at(const Instruction& step, const Range& range, Place place) const;
  void move(Place target, Place source, size_t bytes);
  // The bytes themselves, or a copy in `bounce_` if they are on a GPU.
  const char* load(Place place, size_t bytes);
  // Where to write bytes that store() then puts in their place.
  char* stage(Place place) { return place.arena() == kGpu ? bounce_.data() : memory_.at(place); }
  void store(Place place, size_t bytes);

  const Program& program_;
  const Memory& memory_;
  Watch& watch_;
  std::vector<char> bounce_;
  std::vector<const void*> operands_;
  volatile uint8_t loaded_ = 0;
};

}  // namespace twin
