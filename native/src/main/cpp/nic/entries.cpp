// What io.fabrictwin.hardware.rank.NativeRank calls. A process is one rank.
#include <sched.h>

#include "nic/executor.h"

namespace twin {
namespace {

// Members are destroyed last first, so the device lets go of memory before that is unmapped.
struct Rank {
  explicit Rank(Request& request) : program(request) {
    std::string gpu_library = request.text();
    std::string gpu_address = request.text();
    memory.emplace(program, gpu_library, gpu_address, request.word());
    device = open_device(request, program, *memory);
  }

  Program program;
  std::optional<Memory> memory;
  std::unique_ptr<Device> device;
  std::optional<Executor> executor;
};

Watch watch;
// Never destroyed at exit, when the executor's thread may still be using it.
Rank* rank = nullptr;

// Keeps this thread to its share of the nearby cores, so that no two ranks take turns on one. If the launcher allows
// none that is nearby, it shares out the others and returns false.
bool pin(const std::vector<int64_t>& nearby, size_t place, size_t ranks) {
  static const cpu_set_t allowed = [] {
    cpu_set_t initial;
    sched_getaffinity(0, sizeof initial, &initial);
    return initial;
  }();
  std::vector<int> cpus, others;
  for (int cpu = 0; cpu < CPU_SETSIZE; cpu++) {
    if (CPU_ISSET(cpu, &allowed)) (std::count(nearby.begin(), nearby.end(), cpu) ? cpus : others).push_back(cpu);
  }
  bool near = !cpus.empty();
  if (!near) cpus = others;
  cpu_set_t share;
  CPU_ZERO(&share);
  for (size_t i = 0; i < cpus.size(); i++) {
    if (cpus.size() < ranks || i % ranks == place) CPU_SET(cpus[i], &share);
  }
  sched_setaffinity(0, sizeof share, &share);
  return near;
}

}  // namespace

TWIN_ENTRY(nic_open, request, reply) {
  // First, so that memory comes from the nearby NUMA node.
  std::vector<int64_t> nearby = request.words();
  size_t place = request.word();
  reply.word(pin(nearby, place, request.word()));
  watch.set_stopped(false);
  rank = new Rank(request);
  reply.text(rank->device->summary());
  reply.word(rank->device->traits().defers);
  reply.words(rank->device->pipelines());
  rank->memory->describe_gpu(reply);
  Reply memory_card;
  rank->memory->describe(memory_card);
  reply.words(memory_card.all());
  reply.word(rank->program.links.size());
  for (size_t link = 0; link < rank->program.links.size(); link++) {
    Reply card;
    rank->device->describe(link, card);
    reply.words(card.all());
  }
}

// Takes each neighbour's memory card, then the card of each link's far end.
TWIN_ENTRY(nic_meet, request, reply) {
  for (int64_t neighbour : rank->program.neighbours) {
    Request card = request.nested();
    rank->memory->meet(neighbour, card);
  }
  for (size_t link = 0; link < rank->program.links.size(); link++) {
    Request card = request.nested();
    rank->device->meet(link, card);
  }
  rank->executor.emplace(rank->program, *rank->memory, *rank->device, watch);
}

TWIN_ENTRY(nic_measure, request, reply) {
  int spins = request.word();
  int warm_ups = request.word();
  rank->executor->measure(spins, warm_ups, request.word()).write(reply);
}

TWIN_ENTRY(nic_linger, request, reply) { rank->executor->linger(); }

TWIN_ENTRY(nic_close, request, reply) {
  delete rank;
  rank = nullptr;
}

// These two come from the watchdog's thread.
TWIN_ENTRY(nic_ticks, request, reply) { reply.word(watch.ticks()); }

TWIN_ENTRY(nic_stop, request, reply) { watch.set_stopped(true); }

}  // namespace twin
