// This back end's side of bridge/gpu.h.
#pragma once

#include <strings.h>
#include <unistd.h>

#include "gpu/rank_kernels.h"

namespace twin::gpu {

class Device final : public Gpu {
 public:
  // In lower case, as Linux spells it.
  static std::string pci_address(int device) {
    char address[32] = {};
    TWIN_CHECK(GPU(DeviceGetPCIBusId)(address, sizeof address, device));
    for (char& letter : address) letter = std::tolower(letter);
    return address;
  }

  int select(const std::string& address, int index) override {
    const int devices = count_devices();
    int chosen = index % devices;
    for (int device = 0; device < devices; device++) {
      if (strcasecmp(pci_address(device).c_str(), address.c_str()) == 0) chosen = device;
    }
    TWIN_CHECK(GPU(SetDevice)(chosen));
    return chosen;
  }

  void describe(int device, Reply& reply) override {
    DeviceProperties properties;
    TWIN_CHECK(GPU(GetDeviceProperties)(&properties, device));
    reply.text(pci_address(device));
    reply.text(properties.name);
    reply.word(properties.totalGlobalMem);
  }

  std::shared_ptr<char> allocate(size_t bytes, bool coherent) override {
    return {static_cast<char*>(gpu::allocate(whole_pages(bytes), coherent).release()), Destroyer<GPU(Free)>()};
  }

  std::shared_ptr<char> map_host(void* first, size_t bytes) override {
    const size_t page = sysconf(_SC_PAGESIZE);
    const size_t lead = reinterpret_cast<uintptr_t>(first) % page;
    char* start = static_cast<char*>(first) - lead;
    const size_t length = (lead + bytes + page - 1) / page * page;
    // Two doorbells may share a page, which can be registered only once.
    std::shared_ptr<char> pages = mapped_[start].lock();
    if (!pages) {
      // Only the kernel knows whether this is memory or a device's registers.
      if (GPU(HostRegister)(start, length, GPU(HostRegisterMapped)) != GPU(Success)) {
        static_cast<void>(GPU(GetLastError)());
        TWIN_CHECK(GPU(HostRegister)(start, length, GPU(HostRegisterMapped) | GPU(HostRegisterIoMemory)));
      }
      mapped_[start] = pages = {start, Destroyer<GPU(HostUnregister)>()};
    }
    void* on_gpu = nullptr;
    TWIN_CHECK(GPU(HostGetDevicePointer)(&on_gpu, start, 0));
    return {pages, static_cast<char*>(on_gpu) + lead};
  }

  void copy(void* target, size_t target_stride, const void* source, size_t source_stride, size_t row_bytes,
            size_t rows) override {
    if (rows == 1) {
      TWIN_CHECK(GPU(Memcpy)(target, source, row_bytes, GPU(MemcpyDefault)));
    } else {
      TWIN_CHECK(GPU(Memcpy2D)(target, target_stride, source, source_stride, row_bytes, rows, GPU(MemcpyDefault)));
    }
    // A copy into device memory may return before it has landed.
    TWIN_CHECK(GPU(DeviceSynchronize)());
  }

  int export_dmabuf(void* memory, size_t bytes) override { return gpu::export_dmabuf(memory, whole_pages(bytes)); }

  std::vector<uint8_t> export_ipc(void* memory) override {
    GPU(IpcMemHandle_t) handle;
    TWIN_CHECK(GPU(IpcGetMemHandle)(&handle, memory));
    const auto first = reinterpret_cast<const uint8_t*>(&handle);
    return {first, first + sizeof handle};
  }

  std::shared_ptr<char> open_ipc(const std::vector<uint8_t>& bytes) override {
    GPU(IpcMemHandle_t) handle;
    std::memcpy(&handle, bytes.data(), std::min(bytes.size(), sizeof handle));
    void* memory = nullptr;
    TWIN_CHECK(GPU(IpcOpenMemHandle)(&memory, handle, GPU(IpcMemLazyEnablePeerAccess)));
    return {static_cast<char*>(memory), Destroyer<GPU(IpcCloseMemHandle)>()};
  }

  std::unique_ptr<RankKernels> load(const Program& program, const KernelSetup& setup) override {
    return std::make_unique<Graphs>(program, setup);
  }

 private:
  // A dma-buf is made of whole pages, and an IPC handle names a whole allocation.
  static size_t whole_pages(size_t bytes) {
    constexpr size_t kPageBytes = 2 << 20;
    return (std::max<size_t>(bytes, 1) + kPageBytes - 1) / kPageBytes * kPageBytes;
  }

  std::map<char*, std::weak_ptr<char>> mapped_;
};

}  // namespace twin::gpu
