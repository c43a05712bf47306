#include "nic/memory.h"

#include <dlfcn.h>
#include <fcntl.h>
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
  allocate_host(kHost, program.head.shares_memory);
  allocate_host(kControl, true);
  if (gpu_library.empty()) return;
  void* handle = dlopen(gpu_library.c_str(), RTLD_NOW);
  void* entry = handle ? dlsym(handle, "twin_gpu") : nullptr;
  if (!entry) throw std::runtime_error(std::string(dlerror()) + "; run `twin build-native`");
  gpu_ = reinterpret_cast<decltype(&twin_gpu)>(entry)();
  gpu_device_ = gpu_->select(pci_address, gpu_index);
  allocate_gpu(kGpu);
  allocate_gpu(kSignals);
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
  arenas_[program_.rank][arena] = {map(descriptor, bytes(arena)), bytes(arena)};
}

void Memory::allocate_gpu(Arena arena) {
  if (bytes(arena) == 0) return;
  arenas_[program_.rank][arena] = {gpu_->allocate(bytes(arena), program_.head.in_kernels), bytes(arena)};
  const int descriptor = own(arena) ? gpu_->export_dmabuf(own(arena), bytes(arena)) : -1;
  if (descriptor >= 0) descriptors_[arena] = closing(descriptor);
}

std::shared_ptr<char> Memory::for_kernels(int rank, Arena arena) const {
  const Mapping& mapping = arenas_[rank][arena];
  return on_gpu(arena) || !mapping.first ? mapping.first : gpu_->map_host(mapping.first.get(), mapping.bytes);
}

void Memory::describe_gpu(Reply& reply) const {
  if (gpu_) return gpu_->describe(gpu_device_, reply);
  reply.text("");
  reply.text("");
  reply.word(0);
}

void Memory::describe(Reply& card) const {
  for (Arena arena : {kHost, kControl}) {
    bool shared = descriptors_[arena] != nullptr;
    card.text(shared ? "/proc/" + std::to_string(getpid()) + "/fd/" + std::to_string(*descriptors_[arena]) : "");
    card.word(bytes(arena));
  }
  for (Arena arena : {kGpu, kSignals}) {
    char* first = arenas_[program_.rank][arena].first.get();
    const bool shared = first && (arena == kGpu ? program_.head.shares_memory : program_.head.shares_signals);
    const std::vector<uint8_t> handle = shared ? gpu_->export_ipc(first) : std::vector<uint8_t>();
    card.bytes(handle.data(), handle.size());
  }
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
    arenas_[rank][arena] = {map(*closing(descriptor), size), size};
  }
  for (Arena arena : {kGpu, kSignals}) {
    const std::vector<uint8_t> handle = card.bytes();
    if (!handle.empty()) arenas_[rank][arena].first = gpu_->open_ipc(handle);
  }
}

}  // namespace twin
