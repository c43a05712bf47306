// What io.fabrictwin.hardware.rank.VerbsFacts asks of a device, outside any run.
#include <sys/mman.h>

#include "verbs/port.h"

namespace twin {

// Why libionic cannot be used, if so; whether it has RCCL's options; then a port's pipelines, or 0, and its MTU.
TWIN_ENTRY(verbs_probe, request, reply) {
  Ionic ionic;
  Owned<ibv_context> context = open_context(request.text());
  ibv_port_attr port{};
  if (int error = ibv_query_port(context.get(), request.word(), &port)) {
    throw std::runtime_error(std::string("cannot query a port: ") + strerror(error));
  }
  reply.text(ionic.problem());
  reply.word(ionic.has_rccl_options());
  reply.word(ionic.pipelines(context.get()));
  reply.word(128 << port.active_mtu);
}

// The size asked for, the largest power of two up to it that registers, and the size that a run would use.
TWIN_ENTRY(verbs_regions, request, reply) {
  Owned<ibv_context> context = open_context(request.text());
  size_t most = request.word(), bytes = most;
  ibv_device_attr device{};
  Owned<ibv_pd> domain(ibv_query_device(context.get(), &device) == 0 ? ibv_alloc_pd(context.get()) : nullptr);
  void* first = domain ? mmap(nullptr, most, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) : MAP_FAILED;
  if (first == MAP_FAILED) throw std::runtime_error(std::string("cannot prepare to register: ") + strerror(errno));
  // As for an arena, since a driver's limit may be one of pages.
  madvise(first, most, MADV_HUGEPAGE);
  while (bytes > 0 && !Owned<ibv_mr>(ibv_reg_mr(domain.get(), first, bytes, IBV_ACCESS_LOCAL_WRITE))) bytes /= 2;
  munmap(first, most);
  for (size_t size : {most, bytes, region_bytes_of(device)}) reply.word(size);
}

}  // namespace twin
