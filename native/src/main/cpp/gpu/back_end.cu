// The entries of libtwin-cuda.so and libtwin-hip.so. io.fabrictwin.hardware.gpu.Session calls them.
#include "bridge/entry.h"
#include "gpu/nic_memory.h"
#include "gpu/session.h"

namespace twin::gpu {
namespace {

StreamCode read_stream(Request& request) {
  StreamCode stream{static_cast<int>(request.word()), {}, {}};
  stream.kernels.resize(request.word());
  for (KernelCode& code : stream.kernels) {
    const auto dtype = static_cast<Dtype>(request.word());
    const bool fused = request.word() != 0;
    code.kernel = kernel_for(dtype, fused, request.word());
    const std::vector<uint8_t> straight = request.bytes();
    std::copy_n(straight.begin(), std::min(straight.size(), sizeof(Straight)),
                reinterpret_cast<uint8_t*>(&code.straight));
    code.blocks = request.word();
    code.length = request.word();
    code.useful_threads = request.word();
  }
  stream.instructions = request.words();
  return stream;
}

Session* read_session(Request& request) { return reinterpret_cast<Session*>(request.word()); }

}  // namespace
}  // namespace twin::gpu

using namespace twin::gpu;

TWIN_ENTRY(gpu_devices, request, reply) {
  const int count = count_devices();
  reply.word(count);
  for (int device = 0; device < count; device++) {
    DeviceProperties properties;
    TWIN_CHECK(GPU(GetDeviceProperties)(&properties, device));
    char address[twin::kPciAddressBytes];
    if (const char* failure = nic_memory::pci_address(device, address)) throw std::runtime_error(failure);
    reply.text(address);
    reply.text(properties.name);
    reply.word(properties.totalGlobalMem);
  }
}

TWIN_ENTRY(gpu_open, request, reply) {
  const std::vector<int64_t> devices = request.words();
  const size_t data_bytes = request.word();
  const size_t control_words = request.word();
  std::vector<StreamCode> code(request.word());
  for (StreamCode& stream : code) stream = read_stream(request);
  auto session = new Session({devices.begin(), devices.end()}, data_bytes, control_words, code);
  reply.word(reinterpret_cast<int64_t>(session));
  reply.word(session->threads());
}

TWIN_ENTRY(gpu_replay, request, reply) { read_session(request)->replay(); }

TWIN_ENTRY(gpu_control, request, reply) {
  const Session* session = read_session(request);
  reply.words(session->control(request.word()));
}

TWIN_ENTRY(gpu_data, request, reply) {
  const Session* session = read_session(request);
  const int rank = request.word();
  const size_t offset = request.word();
  const std::vector<uint8_t> bytes = session->data(rank, offset, request.word());
  reply.bytes(bytes.data(), bytes.size());
}

TWIN_ENTRY(gpu_close, request, reply) { delete read_session(request); }

const twin::GpuMemory* twin_gpu_memory() {
  namespace memory = nic_memory;
  static const twin::GpuMemory table{memory::count,      memory::pci_address, memory::select,   memory::allocate,
                                     memory::release,    memory::copy,        memory::sum,      memory::export_dmabuf,
                                     memory::export_ipc, memory::open_ipc,    memory::close_ipc};
  return &table;
}
