// The C library's calls through which libibverbs finds and commands a device.
#undef _FORTIFY_SOURCE
#include <dlfcn.h>
#include <fcntl.h>
#include <linux/netlink.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cstdarg>

#include "softnic.h"

#define REAL(name) [] { \
    static auto real = reinterpret_cast<decltype(&name)>(dlsym(RTLD_NEXT, #name)); \
    return real; \
  }()

using namespace softnic;

namespace {

// By descriptor. A device's is /dev/null's, whose numbers the made-up sysfs gives.
std::array<std::atomic<Driver*>, 4096> drivers;

Driver* driver_of(int descriptor) {
  return static_cast<size_t>(descriptor) < drivers.size() ? drivers[descriptor].load() : nullptr;
}

// -1 for any other path.
int nic_of(const char* path) {
  constexpr char kPrefix[] = "/dev/infiniband/uverbs";
  return strncmp(path, kPrefix, sizeof kPrefix - 1) == 0 ? atoi(path + sizeof kPrefix - 1) : -1;
}

int result_of(int error) { return error ? (errno = error, -1) : 0; }

__attribute__((constructor)) void start() { DeviceMemory::catch_stores(); }

}  // namespace

extern "C" {

// Without netlink, libibverbs reads the tree that SYSFS_PATH names.
int socket(int domain, int type, int protocol) {
  if (domain == AF_NETLINK && protocol == NETLINK_RDMA) return result_of(EPROTONOSUPPORT);
  return REAL(socket)(domain, type, protocol);
}

int stat(const char* path, struct stat* status) {
  return fstatat(AT_FDCWD, nic_of(path) < 0 ? path : "/dev/null", status, 0);
}

// What a library that was built for an older C library calls.
int __xstat(int, const char* path, struct stat* status) { return stat(path, status); }

int open(const char* path, int flags, ...) {
  va_list more;
  va_start(more, flags);
  mode_t mode = va_arg(more, mode_t);
  va_end(more);
  int nic = nic_of(path);
  int descriptor = REAL(open)(nic < 0 ? path : "/dev/null", flags, mode);
  if (nic >= 0 && descriptor >= 0) {
    std::lock_guard<std::mutex> held(lock);
    drivers.at(descriptor) = open_driver(nic).release();
  }
  return descriptor;
}

int close(int descriptor) {
  if (driver_of(descriptor)) {
    std::lock_guard<std::mutex> held(lock);
    delete drivers[descriptor].exchange(nullptr);
  }
  return REAL(close)(descriptor);
}

ssize_t write(int descriptor, const void* bytes, size_t count) {
  Driver* driver = driver_of(descriptor);
  if (!driver) return REAL(write)(descriptor, bytes, count);
  std::lock_guard<std::mutex> held(lock);
  int error = write_command(*driver, {static_cast<char*>(const_cast<void*>(bytes)), count});
  return error ? result_of(error) : static_cast<ssize_t>(count);
}

int ioctl(int descriptor, unsigned long request, void* argument) {
  if (!driver_of(descriptor)) return REAL(ioctl)(descriptor, request, argument);
  std::lock_guard<std::mutex> held(lock);
  return result_of(ioctl_command(argument));
}

void* mmap(void* wanted, size_t bytes, int protection, int flags, int descriptor, off_t offset) {
  if (!driver_of(descriptor)) return REAL(mmap)(wanted, bytes, protection, flags, descriptor, offset);
  std::lock_guard<std::mutex> held(lock);
  return DeviceMemory::map(offset, bytes);
}

// libionic matches only a driver id, which comes by netlink. As it registers, it is given a PCI id to match instead.
void verbs_register_driver_65(const void* provider) {
  struct Match {
    const void *data, *pattern;
    uint16_t vendor, device;
    uint8_t by_pci;
  };
  struct Provider {
    const char* name;
    uint32_t versions[2];
    const Match* matches;
    void* functions[6];
  };
  static const Match kPollara[] = {{nullptr, nullptr, 0x1dd8, 0x1002, 1}, {}};
  static Provider ionic;
  if (strcmp(static_cast<const Provider*>(provider)->name, "ionic") == 0) {
    ionic = *static_cast<const Provider*>(provider);
    ionic.matches = kPollara;
    provider = &ionic;
  }
  void* real = dlsym(dlopen("libibverbs.so.1", RTLD_LAZY | RTLD_NOLOAD), "verbs_register_driver_65");
  reinterpret_cast<void (*)(const void*)>(real)(provider);
}
}
