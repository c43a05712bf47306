// All that differs on NVIDIA GPUs. hip/vendor.h has the same names.
#pragma once

#include <cuda.h>
#include <cuda_fp16.h>
#include <cuda_runtime.h>
#include <dlfcn.h>

#include <cstdint>
#include <cstdlib>
#include <cuda/atomic>
#include <stdexcept>
#include <string>

// Names a runtime function, type or constant that both vendors spell alike.
#define GPU(name) cuda##name
// 64 registers a thread, so that an SM holds 1,024 threads of any of our kernels.
#define TWIN_KERNEL __global__ __launch_bounds__(twin::gpu::kMaxThreads, 2)
// Lets a kernel index its argument without first copying it for each thread.
#define TWIN_IN_PLACE __grid_constant__
#define TWIN_OUT_OF_LINE __noinline__

namespace twin::gpu {

constexpr const char* kVendor = "NVIDIA";
constexpr int kMaxThreads = 512;
constexpr int kWarp = 32;
using DeviceProperties = cudaDeviceProp;

// Our kernels wait for each other. Lazy loading, or two streams on one hardware queue, would make one kernel wait for
// the other's end. A GPU has too few queues to give that many to each of several processes.
inline void prepare_runtime(bool many_ranks) {
  setenv("CUDA_MODULE_LOADING", "EAGER", 1);
  if (many_ranks) setenv("CUDA_DEVICE_MAX_CONNECTIONS", "32", 1);
}

inline bool clock_is_known(int) { return true; }

inline cudaError_t allocate_coherent(void** memory, size_t bytes) { return cudaMalloc(memory, bytes); }

inline cudaError_t allocate_pinned(void** memory, size_t bytes) {
  return cudaHostAlloc(memory, bytes, cudaHostAllocMapped | cudaHostAllocPortable);
}

inline cudaError_t free_pinned(void* memory) { return cudaFreeHost(memory); }

inline cudaError_t upload_graph(cudaGraphExec_t graph, cudaStream_t stream) { return cudaGraphUpload(graph, stream); }

// It needs the open kernel module, release 515 or later.
inline int export_dmabuf(void* memory, size_t bytes) {
  // Linking the driver would stop this library from loading on a host without one.
  static void* driver = dlopen("libcuda.so.1", RTLD_NOW);
  auto get_handle = reinterpret_cast<decltype(&cuMemGetHandleForAddressRange)>(
      driver ? dlsym(driver, "cuMemGetHandleForAddressRange") : nullptr);
  int descriptor = -1;
  CUresult result = get_handle ? get_handle(&descriptor, reinterpret_cast<CUdeviceptr>(memory), bytes,
                                            CU_MEM_RANGE_HANDLE_TYPE_DMA_BUF_FD, 0)
                               : CUDA_ERROR_NOT_FOUND;
  return result == CUDA_SUCCESS ? descriptor : -1;
}

template <class Arguments>
void launch(void (*kernel)(Arguments), int blocks, int threads, cudaStream_t stream, Arguments arguments) {
  kernel<<<blocks, threads, 0, stream>>>(arguments);
}

using Flag = cuda::atomic_ref<uint64_t, cuda::thread_scope_system>;

// A poll and the `acquire_polled` after it are one acquire. Here an acquiring load is cheap, and a fence is not.
__device__ inline uint64_t poll(uint64_t* flag) { return Flag(*flag).load(cuda::memory_order_acquire); }

__device__ inline void acquire_polled() {}

__device__ inline void store_relaxed(uint64_t* flag, uint64_t value) {
  Flag(*flag).store(value, cuda::memory_order_relaxed);
}

__device__ inline uint64_t load_relaxed(uint64_t* flag) { return Flag(*flag).load(cuda::memory_order_relaxed); }

// Gives the value before.
__device__ inline uint64_t add_relaxed(uint64_t* flag, uint64_t value) {
  return Flag(*flag).fetch_add(value, cuda::memory_order_relaxed);
}

// These two are for the GPU's own memory.
__device__ inline void raise_to(uint64_t* word, uint64_t value) {
  atomicMax(reinterpret_cast<unsigned long long*>(word), value);
}

__device__ inline bool exchange_if(uint64_t* word, uint64_t expected, uint64_t value) {
  return atomicCAS(reinterpret_cast<unsigned long long*>(word), expected, value) == expected;
}

// Sixteen bytes across PCIe, in one store.
__device__ inline void store_pair(uint64_t* pair, uint64_t first, uint64_t second) {
  asm volatile("st.volatile.v2.u64 [%0], {%1, %2};" ::"l"(pair), "l"(first), "l"(second) : "memory");
}

__device__ inline void store_doorbell(uint32_t* doorbell, uint32_t count) {
  asm volatile("st.mmio.relaxed.sys.global.u32 [%0], %1;" ::"l"(__cvta_generic_to_global(doorbell)), "r"(count) : "memory");
}

template <class Pack>
__device__ void assign(Pack& to, const Pack& from) {
  to = from;
}

// Between two polls.
__device__ inline void relax() {}

__device__ inline void full_fence() { cuda::atomic_thread_fence(cuda::memory_order_acq_rel, cuda::thread_scope_system); }

__device__ inline void release_fence() {
  cuda::atomic_thread_fence(cuda::memory_order_release, cuda::thread_scope_system);
}

__device__ inline uint64_t now_ns() {
  uint64_t now;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
  return now;
}

__device__ inline float shuffle_xor(float value, int mask) { return __shfl_xor_sync(0xffffffff, value, mask); }

__device__ inline float from_fp16(uint16_t bits) { return __half2float(__ushort_as_half(bits)); }

__device__ inline uint16_t to_fp16(float value) { return __half_as_ushort(__float2half_rn(value)); }

}  // namespace twin::gpu
