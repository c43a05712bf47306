// A doorbell is a store to a read-only page. The fault opens the page for one instruction, so no ring is ever lost.
#include <signal.h>
#include <sys/mman.h>
#include <ucontext.h>
#include <unistd.h>

#include "softnic.h"

namespace softnic {
namespace {

constexpr greg_t kSingleStep = 0x100;

auto& by_key = *new std::map<uint64_t, DeviceMemory*>;
auto& by_watched_page = *new std::map<char*, DeviceMemory*>;

}  // namespace

DeviceMemory::DeviceMemory(size_t bytes, OnStore on_store)
    : bytes_((bytes + kPage - 1) / kPage * kPage), on_store_(std::move(on_store)) {
  static uint64_t keys = 0;
  key_ = keys += kPage;
  file_ = memfd_create("softnic", MFD_CLOEXEC);
  if (file_ < 0 || ftruncate(file_, bytes_) != 0) abort();
  own_ = static_cast<char*>(mmap(nullptr, bytes_, PROT_READ | PROT_WRITE, MAP_SHARED, file_, 0));
  by_key[key_] = this;
}

DeviceMemory::~DeviceMemory() {
  by_key.erase(key_);
  if (on_store_) by_watched_page.erase(mapped_);
  munmap(own_, bytes_);
  close(file_);
}

void* DeviceMemory::map(uint64_t key, size_t bytes) {
  auto found = by_key.find(key);
  if (found == by_key.end() || bytes > found->second->bytes_) return errno = EINVAL, MAP_FAILED;
  DeviceMemory& memory = *found->second;
  void* mapped = mmap(nullptr, bytes, PROT_READ | (memory.on_store_ ? 0 : PROT_WRITE), MAP_SHARED, memory.file_, 0);
  memory.mapped_ = static_cast<char*>(mapped);
  if (memory.on_store_) by_watched_page[memory.mapped_] = &memory;
  return mapped;
}

// Both handlers interrupt only a provider's store, never the C library, so they may lock and allocate. The lock is held
// from the first to the second.
struct StoreTrap {
  static inline DeviceMemory* memory = nullptr;
  static inline size_t offset = 0;

  static greg_t& flags(void* context) { return static_cast<ucontext_t*>(context)->uc_mcontext.gregs[REG_EFL]; }

  static void before(int, siginfo_t* fault, void* context) {
    char* address = static_cast<char*>(fault->si_addr);
    size_t within = reinterpret_cast<uintptr_t>(address) % kPage;
    // A crash of this library's own would otherwise wait for itself.
    for (int tries = 0; tries < 100'000; tries++, usleep(100)) {
      if (!lock.try_lock()) continue;
      auto found = by_watched_page.find(address - within);
      if (found == by_watched_page.end()) break;
      memory = found->second;
      offset = within;
      mprotect(memory->mapped_, kPage, PROT_READ | PROT_WRITE);
      flags(context) |= kSingleStep;
      return;
    }
    signal(SIGSEGV, SIG_DFL);
  }

  static void after(int, siginfo_t*, void* context) {
    flags(context) &= ~kSingleStep;
    mprotect(memory->mapped_, kPage, PROT_READ);
    memory->on_store_(offset);
    lock.unlock();
  }
};

void DeviceMemory::catch_stores() {
  struct sigaction action {};
  action.sa_flags = SA_SIGINFO;
  action.sa_sigaction = StoreTrap::before;
  sigaction(SIGSEGV, &action, nullptr);
  action.sa_sigaction = StoreTrap::after;
  sigaction(SIGTRAP, &action, nullptr);
}

}  // namespace softnic
