#include "nic/memory.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <strings.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>

namespace twin {
namespace {

std::runtime_error system_failure(const std::string& what) {
  return std::runtime_error("cannot " + what + ": " + strerror(errno));
}

std::shared_ptr<int> closing(int descriptor) {
  return {new int(descriptor), [](int* open) {
            close(*open);
            delete open;
          }};
}

// Anonymous where `descriptor` is -1.
std::shared_ptr<char> map(int descriptor, size_t bytes) {
  int sharing = descriptor < 0 ? MAP_PRIVATE | MAP_ANONYMOUS : MAP_SHARED;
  void* first = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, sharing, descriptor, 0);
  if (first == MAP_FAILED) throw system_failure("map " + std::to_string(bytes) + " bytes");
  madvise(first, bytes, MADV_HUGEPAGE);
  return {static_cast<char*>(first), [bytes](char* mapped) { munmap(mapped, bytes); }};
}

}  // namespace

Memory::Memory(const Program& program, const std::string& gpu_library, const std::string& pci_address, int gpu_index)
    : program_(program) {
  int64_t last = program.rank;
  for (int64_t neighbour : program.neighbours) last = std::max(last, neighbour);
  arenas_.resize(last + 1);
  allocate_host(kHost, program.shares_memory);
  allocate_host(kControl, true);
  if (!gpu_library.empty()) allocate_gpu(gpu_library, pci_address, gpu_index);
}

void Memory::allocate_host(Arena arena, bool shared) {
  if (bytes(arena) == 0) return;
  int descriptor = -1;
  if (shared) {
    descriptor = memfd_create("twin", MFD_CLOEXEC);
    if (descriptor < 0) throw system_failure("make shared memory");
    descriptors_[arena] = closing(descriptor);
    if (ftruncate(descriptor, bytes(arena)) != 0) throw system_failure("size shared memory");
  }
  arenas_[program_.rank][arena] = map(descriptor, bytes(arena));
}

void Memory::allocate_gpu(const std::string& library, const std::string& pci_address, int index) {
  void* handle = dlopen(library.c_str(), RTLD_NOW);
  void* table = handle ? dlsym(handle, "twin_gpu_memory") : nullptr;
  if (!table) throw std::runtime_error(dlerror());
  gpu_ = reinterpret_cast<decltype(&twin_gpu_memory)>(table)();

  int devices = 0;
  gpu_call(gpu_->count(&devices));
  if (devices == 0) throw std::runtime_error("no GPU is visible; use --set workload.memory=host");
  gpu_device_ = index % devices;
  for (int device = 0; device < devices; device++) {
    char address[kPciAddressBytes] = {};
    gpu_call(gpu_->pci_address(device, address));
    if (strcasecmp(address, pci_address.c_str()) == 0) gpu_device_ = device;
  }
  gpu_call(gpu_->select(gpu_device_));
  if (bytes(kGpu) == 0) return;

  void* first = nullptr;
  gpu_call(gpu_->allocate(bytes(kGpu), &first));
  arenas_[program_.rank][kGpu] = {static_cast<char*>(first), gpu_->release};
  int descriptor = -1;
  if (!gpu_->export_dmabuf(first, bytes(kGpu), &descriptor)) descriptors_[kGpu] = closing(descriptor);
}

void Memory::describe(Reply& card) const {
  for (Arena arena : {kHost, kControl}) {
    bool shared = descriptors_[arena] != nullptr;
    card.text(shared ? "/proc/" + std::to_string(getpid()) + "/fd/" + std::to_string(*descriptors_[arena]) : "");
    card.word(bytes(arena));
  }
  std::vector<uint8_t> handle(program_.shares_memory && own(kGpu) ? kIpcHandleBytes : 0);
  if (!handle.empty()) gpu_call(gpu_->export_ipc(own(kGpu), handle.data()));
  card.bytes(handle.data(), handle.size());
}

void Memory::meet(int rank, Request& card) {
  for (Arena arena : {kHost, kControl}) {
    std::string path = card.text();
    size_t size = card.word();
    if (path.empty()) continue;
    int descriptor = open(path.c_str(), O_RDWR | O_CLOEXEC);
    if (descriptor < 0) {
      throw system_failure("open the memory of rank " + std::to_string(rank) +
                           ", which must run in the same container");
    }
    arenas_[rank][arena] = map(*closing(descriptor), size);
  }
  std::vector<uint8_t> handle = card.bytes();
  if (!handle.empty()) {
    void* first = nullptr;
    gpu_call(gpu_->open_ipc(handle.data(), &first));
    arenas_[rank][kGpu] = {static_cast<char*>(first), gpu_->close_ipc};
  }
}

}  // namespace twin
