// Device memory for the NIC transports: this back end's side of bridge/gpu_memory.h.
#pragma once

#include <algorithm>
#include <cstring>

#include "bridge/gpu_memory.h"
#include "gpu/formats.h"
#include "gpu/runtime.h"

namespace twin::gpu::nic_memory {

// A dma-buf is made of whole pages, and an IPC handle names a whole allocation.
constexpr size_t kPageBytes = 2 << 20;
constexpr int kMaxSources = 128;
constexpr size_t kMaxBlocks = 1024;

inline size_t whole_pages(size_t bytes) {
  return (std::max<size_t>(bytes, 1) + kPageBytes - 1) / kPageBytes * kPageBytes;
}

struct SumArguments {
  void* target;
  const void* sources[kMaxSources];
  int count;
  size_t elements;
};

template <class Format>
TWIN_KERNEL void sum_sources(SumArguments sum) {
  using Bits = typename Format::Bits;
  for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < sum.elements; i += gridDim.x * blockDim.x) {
    float total = 0;
    for (int source = 0; source < sum.count; source++) {
      total += Format::decode(static_cast<const Bits*>(sum.sources[source])[i]);
    }
    static_cast<Bits*>(sum.target)[i] = Format::encode(total);
  }
}

// The table's functions return the text of a failure, since exceptions must not cross libraries.
template <class Work>
const char* attempt(Work work) {
  static thread_local std::string failure;
  try {
    work();
    return nullptr;
  } catch (const std::exception& thrown) {
    failure = thrown.what();
    return failure.c_str();
  }
}

inline const char* count(int* devices) {
  return attempt([=] { *devices = count_devices(); });
}

inline const char* pci_address(int device, char* address) {
  return attempt([=] {
    TWIN_CHECK(GPU(DeviceGetPCIBusId)(address, kPciAddressBytes, device));
    // Linux spells it in lower case.
    for (char* letter = address; *letter; letter++) *letter = std::tolower(*letter);
  });
}

inline const char* select(int device) {
  return attempt([=] { TWIN_CHECK(GPU(SetDevice)(device)); });
}

inline const char* allocate(size_t bytes, void** memory) {
  return attempt([=] { TWIN_CHECK(GPU(Malloc)(memory, whole_pages(bytes))); });
}

inline const char* release(void* memory) {
  return attempt([=] { TWIN_CHECK(GPU(Free)(memory)); });
}

inline const char* copy(void* target, size_t target_stride, const void* source, size_t source_stride, size_t row_bytes,
                        size_t rows) {
  return attempt([=] {
    if (rows == 1) {
      TWIN_CHECK(GPU(Memcpy)(target, source, row_bytes, GPU(MemcpyDefault)));
    } else {
      TWIN_CHECK(GPU(Memcpy2D)(target, target_stride, source, source_stride, row_bytes, rows, GPU(MemcpyDefault)));
    }
    // A copy into device memory may return before it has landed.
    TWIN_CHECK(GPU(DeviceSynchronize)());
  });
}

inline const char* sum(void* target, const void* const* sources, int count, size_t elements, int dtype) {
  return attempt([=] {
    if (count > kMaxSources || dtype > static_cast<int>(Dtype::kFp32)) {
      throw std::runtime_error("a GPU sums up to " + std::to_string(kMaxSources) +
                               " sources of bf16, fp16 or fp32; set workload.memory to host");
    }
    SumArguments arguments{target, {}, count, elements};
    std::copy_n(sources, count, arguments.sources);
    void (*const kernels[])(SumArguments) = {sum_sources<Bf16>, sum_sources<Fp16>, sum_sources<Fp32>};
    launch(kernels[dtype], std::min(kMaxBlocks, elements / kMaxThreads + 1), kMaxThreads, nullptr, arguments);
    TWIN_CHECK(GPU(GetLastError)());
    TWIN_CHECK(GPU(DeviceSynchronize)());
  });
}

inline const char* export_dmabuf(void* memory, size_t bytes, int* descriptor) {
  return attempt([=] { *descriptor = gpu::export_dmabuf(memory, whole_pages(bytes)); });
}

static_assert(sizeof(GPU(IpcMemHandle_t)) == kIpcHandleBytes);

inline const char* export_ipc(void* memory, uint8_t* bytes) {
  return attempt([=] {
    GPU(IpcMemHandle_t) handle;
    TWIN_CHECK(GPU(IpcGetMemHandle)(&handle, memory));
    std::memcpy(bytes, &handle, sizeof handle);
  });
}

inline const char* open_ipc(const uint8_t* bytes, void** memory) {
  return attempt([=] {
    GPU(IpcMemHandle_t) handle;
    std::memcpy(&handle, bytes, sizeof handle);
    TWIN_CHECK(GPU(IpcOpenMemHandle)(memory, handle, GPU(IpcMemLazyEnablePeerAccess)));
  });
}

inline const char* close_ipc(void* memory) {
  return attempt([=] { TWIN_CHECK(GPU(IpcCloseMemHandle)(memory)); });
}

}  // namespace twin::gpu::nic_memory
