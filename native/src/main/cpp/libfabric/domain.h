#pragma once

#include <rdma/fabric.h>
#include <rdma/fi_domain.h>

#include <map>

#include "nic/memory.h"

namespace twin {

// The most posts that one endpoint is given at a time.
constexpr size_t kMostInFlight = 8192;

struct CloseFid {
  template <typename Object>
  void operator()(Object* object) const {
    fi_close(&object->fid);
  }
  void operator()(fi_info* info) const { fi_freeinfo(info); }
};

template <typename Object>
using Owned = std::unique_ptr<Object, CloseFid>;

// Throws libfabric's words for a negative result.
void fabric_call(ssize_t result, const std::string& what);

// As io.fabrictwin.hardware.rank.DeviceSettings writes it.
struct ProviderChoice {
  explicit ProviderChoice(Request& settings);

  std::string provider;
  // All that this process will ask for, with commas between.
  std::string wanted;
  // Fabric names, best first. An empty one takes any.
  std::vector<std::string> fabrics;
  // The address to bind to; empty where the provider needs none.
  std::string source;
  bool defers;
  bool ordered;
  // "cuda", "hip", or empty for host memory.
  std::string gpu;
};

// What the provider offers on a NIC, or null. An empty `nic` takes any.
Owned<fi_info> find_provider(const ProviderChoice& choice, const std::string& nic);

// One NIC, with the rank's arenas registered and one completion queue for all its endpoints.
class Domain {
 public:
  Domain(const ProviderChoice& choice, const std::string& nic, const Memory& memory, size_t endpoints);

  Owned<fid_ep> open_endpoint();
  // Adds a peer's endpoint to the address vector, unless it is there.
  fi_addr_t address_of(const std::vector<uint8_t>& name);

  const fi_info& info() const { return *info_; }
  fid_cq* completions() const { return completions_.get(); }
  void* descriptor(Arena arena) const { return descriptors_[arena]; }
  uint64_t key(Arena arena) const { return regions_[arena] ? fi_mr_key(regions_[arena].get()) : 0; }
  // What a peer adds to an offset in the arena.
  uint64_t base(Arena arena) const;
  bool used_dmabuf() const { return used_dmabuf_; }

 private:
  void register_arena(Arena arena, const ProviderChoice& choice);

  const Memory& memory_;
  Owned<fi_info> info_;
  Owned<fid_fabric> fabric_;
  Owned<fid_domain> domain_;
  Owned<fid_cq> completions_;
  Owned<fid_av> addresses_;
  std::array<Owned<fid_mr>, kArenas> regions_;
  std::array<void*, kArenas> descriptors_{};
  std::map<std::vector<uint8_t>, fi_addr_t> known_;
  bool used_dmabuf_ = false;
};

}  // namespace twin
