#pragma once

#include <memory>
#include <string>

#include "bridge/gpu.h"

namespace twin {

// A rank's arenas, and those of the ranks in its node that it touches directly.
//
// Shared host memory is a memfd, which neighbours open through /proc, so a killed rank leaves no file behind.
class Memory {
 public:
  // `gpu_library` is empty where the rank has no GPU. If no GPU has `pci_address`, `gpu_index` picks one.
  Memory(const Program& program, const std::string& gpu_library, const std::string& pci_address, int gpu_index);

  void describe(Reply& card) const;
  // Reads what a neighbour's describe() wrote, and maps its arenas.
  void meet(int rank, Request& card);

  char* at(Place place) const { return arenas_[place.rank()][place.arena()].first.get() + place.offset(); }
  // Null if the rank has no such arena, or if its NICs have no business there.
  char* own(Arena arena) const {
    return arena == kSignals && !program_.head.nic_signals ? nullptr : arenas_[program_.rank][arena].first.get();
  }
  size_t bytes(Arena arena) const { return program_.arena_bytes[arena]; }
  static bool on_gpu(Arena arena) { return arena == kGpu || arena == kSignals; }

  // Writes what io.fabrictwin.hardware.gpu.GpuInfo reads.
  void describe_gpu(Reply& reply) const;
  Gpu& gpu() const { return *gpu_; }
  int gpu_device() const { return gpu_device_; }
  // An arena on the GPU as a dma-buf, or -1 where the driver exports none.
  int dmabuf(Arena arena) const { return descriptors_[arena] ? *descriptors_[arena] : -1; }
  // The address at which kernels find an arena; null if there is none. Host memory is pinned for them.
  std::shared_ptr<char> for_kernels(int rank, Arena arena) const;

 private:
  struct Mapping {
    std::shared_ptr<char> first;
    size_t bytes = 0;
  };

  void allocate_host(Arena arena, bool shared);
  void allocate_gpu(Arena arena);

  const Program& program_;
  Gpu* gpu_ = nullptr;
  int gpu_device_ = 0;
  std::vector<std::array<Mapping, kArenas>> arenas_;
  std::array<std::shared_ptr<int>, kArenas> descriptors_;
};

}  // namespace twin
