// The entries of libtwin-cuda.so and libtwin-hip.so, which GpuEngine and NcclEngine call.
#include "gpu/device.h"
#include "gpu/nccl_rank.h"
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
  std::vector<StreamCode> streams = streams_of(program, false);
  number_marks(streams);
  for (const StreamCode& stream : streams) {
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

namespace {

// A process has one. It is never destroyed, since the library's clean-up could wait for peers that are gone.
NcclRank* nccl_rank = nullptr;

std::string release_of(const std::string& file) {
  const NcclApi api(file);
  int code = 0;
  api.check(api.get_version(&code), "give its version");
  return std::to_string(code / 10000) + "." + std::to_string(code / 100 % 100) + "." + std::to_string(code % 100);
}

}  // namespace

TWIN_ENTRY(nccl_version, request, reply) { reply.text(release_of(request.text())); }

TWIN_ENTRY(nccl_open, request, reply) {
  const std::string file = request.text();
  Device().select("", request.word());
  nccl_rank = new NcclRank(file);
  reply.text(release_of(file));
}

TWIN_ENTRY(nccl_make_id, request, reply) { nccl_rank->make_id(reply); }
TWIN_ENTRY(nccl_join, request, reply) { nccl_rank->join(request); }
TWIN_ENTRY(nccl_load, request, reply) { nccl_rank->load(request); }
TWIN_ENTRY(nccl_check, request, reply) { nccl_rank->check(reply); }
TWIN_ENTRY(nccl_time, request, reply) { reply.word(nccl_rank->time(request.word()).count()); }
TWIN_ENTRY(nccl_unload, request, reply) { nccl_rank->unload(); }

twin::Gpu* twin_gpu() {
  prepare_runtime(false);
  static Device device;
  return &device;
}
