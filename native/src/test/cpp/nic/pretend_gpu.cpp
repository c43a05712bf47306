// A GPU back end whose memory is the host's, so that Soft-RoCE can register it. It exports no dma-buf and sums only
// fp32.
#include <cstdlib>
#include <cstring>

#include "bridge/gpu_memory.h"

const twin::GpuMemory* twin_gpu_memory() {
  using Failure = const char*;
  static twin::GpuMemory gpu{};
  gpu.count = [](int* devices) -> Failure { return *devices = 1, nullptr; };
  gpu.pci_address = [](int, char*) -> Failure { return nullptr; };
  gpu.select = [](int) -> Failure { return nullptr; };
  gpu.allocate = [](size_t bytes, void** memory) -> Failure {
    return (*memory = malloc(bytes)) ? nullptr : "no memory";
  };
  gpu.release = [](void* memory) -> Failure { return free(memory), nullptr; };
  gpu.export_dmabuf = [](void*, size_t, int*) -> Failure { return "no dma-buf"; };
  gpu.copy = [](void* target, size_t target_stride, const void* source, size_t source_stride, size_t bytes,
                size_t rows) -> Failure {
    for (size_t row = 0; row < rows; row++) {
      memmove(static_cast<char*>(target) + row * target_stride, static_cast<const char*>(source) + row * source_stride,
              bytes);
    }
    return nullptr;
  };
  gpu.sum = [](void* target, const void* const* sources, int count, size_t elements, int) -> Failure {
    for (size_t i = 0; i < elements; i++) {
      float total = 0;
      for (int source = 0; source < count; source++) total += static_cast<const float*>(sources[source])[i];
      static_cast<float*>(target)[i] = total;
    }
    return nullptr;
  };
  return &gpu;
}
