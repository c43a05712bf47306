#pragma once

#include <memory>
#include <string>

#include "bridge/gpu_memory.h"
#include "nic/program.h"

namespace twin {

// A rank's arenas, and those of the ranks in its node that it touches directly.
//
// Shared host memory is a memfd, which neighbours open through /proc, so a killed rank leaves no file behind.
class Memory {
 public:
  // `gpu_library` is empty where no buffer is on a GPU. If no GPU has `pci_address`, `gpu_index` picks one.
  Memory(const Program& program, const std::string& gpu_library, const std::string& pci_address, int gpu_index);

  void describe(Reply& card) const;
  // Reads what a neighbour's describe() wrote, and maps its arenas.
  void meet(int rank, Request& card);

  char* at(Place place) const { return arenas_[place.rank()][place.arena()].get() + place.offset(); }
  char* own(Arena arena) const { return arenas_[program_.rank][arena].get(); }
  size_t bytes(Arena arena) const { return program_.arena_bytes[arena]; }

  const GpuMemory& gpu() const { return *gpu_; }
  int gpu_device() const { return gpu_device_; }
  // The GPU arena as a dma-buf, or -1 where the driver exports none.
  int dmabuf() const { return descriptors_[kGpu] ? *descriptors_[kGpu] : -1; }

 private:
  void allocate_host(Arena arena, bool shared);
  void allocate_gpu(const std::string& library, const std::string& pci_address, int index);

  const Program& program_;
  const GpuMemory* gpu_ = nullptr;
  int gpu_device_ = 0;
  std::vector<std::array<std::shared_ptr<char>, kArenas>> arenas_;
  std::array<std::shared_ptr<int>, kArenas> descriptors_;
};

// Throws a GpuMemory function's failure.
inline void gpu_call(const char* failure) {
  if (failure) throw std::runtime_error(std::string("GPU: ") + failure);
}

}  // namespace twin
