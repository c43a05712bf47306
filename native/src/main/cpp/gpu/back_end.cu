// The entries of libtwin-cuda.so and libtwin-hip.so, which io.fabrictwin.hardware.gpu.GpuEngine calls.
#include "gpu/device.h"
#include "gpu/node.h"

using namespace twin::gpu;

TWIN_ENTRY(gpu_devices, request, reply) {
  // This process may go on to run every rank of a node.
  prepare_runtime(true);
  const int count = count_devices();
  reply.word(count);
  for (int device = 0; device < count; device++) Device().describe(device, reply);
}

// Whether the specialised kernel can run all of a program's kernels that signal, and there is one. It needs no GPU.
TWIN_ENTRY(gpu_specialises, request, reply) {
  const twin::Program program(request);
  bool any = false, all = true;
  for (const StreamCode& stream : streams_of(program, false)) {
    for (const KernelCode& kernel : stream) {
      if (!kernel.signals()) continue;
      any = true;
      all &= BarrierMatch(kernel, program.rank).kernel() != nullptr;
    }
  }
  reply.word(any && all);
}

TWIN_ENTRY(gpu_measure, request, reply) {
  const std::chrono::nanoseconds timeout(request.word()), warm_up(request.word());
  const int runs = request.word();
  Node(request, timeout).measure(warm_up, runs, reply);
}

twin::Gpu* twin_gpu() {
  prepare_runtime(false);
  static Device device;
  return &device;
}
