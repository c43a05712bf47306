#pragma once

#include "nic/memory.h"
#include "nic/watch.h"

namespace twin {

// The direct accesses of a lane on the host, to host or GPU memory. None of them allocates.
class Accesses {
 public:
  Accesses(const Program& program, const Memory& memory, Watch& watch);

  void fill(const Instruction& fill);
  // With no pattern it only loads the bytes.
  void check(const Instruction& check, int64_t lane, CheckTotals& totals);
  void copy(const Instruction& copy);
  void sum(const Instruction& sum);

 private:
  template <typename Element>
  void sum_as(const Instruction& sum);
  void copy_leg(const Instruction& copy, int leg);
  // The bytes themselves, or a copy in `bounce_` if they are on a GPU.
  const char* load(Place place, size_t bytes);
  // Where to write bytes that store() then puts in their place.
  char* stage(Place place) { return place.arena() == kGpu ? bounce_.data() : memory_.at(place); }
  void store(Place place, size_t bytes);

  const Program& program_;
  const Memory& memory_;
  Watch& watch_;
  std::vector<char> bounce_;
  std::vector<float> totals_;
  volatile uint8_t loaded_ = 0;
};

}  // namespace twin
