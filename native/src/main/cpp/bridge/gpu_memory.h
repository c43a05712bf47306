// What the NIC executor needs of a GPU back end to keep its buffers in device memory.
#pragma once

#include <cstddef>
#include <cstdint>

namespace twin {

constexpr size_t kPciAddressBytes = 32;
constexpr size_t kIpcHandleBytes = 64;

// Each function has finished its work when it returns. It gives null, or the text of its failure.
struct GpuMemory {
  const char* (*count)(int* devices);
  // As in "0000:1b:00.0".
  const char* (*pci_address)(int device, char address[kPciAddressBytes]);
  // Chooses the device of this thread's later calls.
  const char* (*select)(int device);
  const char* (*allocate)(size_t bytes, void** memory);
  const char* (*release)(void* memory);
  // Either end may be in host memory.
  const char* (*copy)(void* target, size_t target_stride, const void* source, size_t source_stride, size_t row_bytes,
                      size_t rows);
  // Adds the sources in their order, in fp32. `sources` is a host array, and `dtype` is Dtype's ordinal.
  const char* (*sum)(void* target, const void* const* sources, int count, size_t elements, int dtype);
  const char* (*export_dmabuf)(void* memory, size_t bytes, int* descriptor);
  const char* (*export_ipc)(void* memory, uint8_t handle[kIpcHandleBytes]);
  const char* (*open_ipc)(const uint8_t handle[kIpcHandleBytes], void** memory);
  const char* (*close_ipc)(void* memory);
};

}  // namespace twin

extern "C" __attribute__((visibility("default"))) const twin::GpuMemory* twin_gpu_memory();
