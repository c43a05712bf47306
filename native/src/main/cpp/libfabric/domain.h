#pragma once

#include <rdma/fabric.h>
#include <rdma/fi_domain.h>

#include <map>

#include "libfabric/efa_gda.h"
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
  // The address to bind to; empty where the provider needs none.
  std::string source;
  bool defers;
  bool ordered;
  // "cuda", "hip", or empty for host memory.
  std::string gpu;
};

// What the provider offers on a NIC, or null. An empty `nic` takes any.
Owned<fi_info> find_provider(const ProviderChoice& choice, const std::string& nic);

// As in "2.6".
std::string fabric_version();
// Why find_provider finds nothing, with the mend.
std::string missing_provider(const ProviderChoice& choice, const std::string& nic);

// Before libfabric 2.2, efa allows one endpoint for each address vector, so each has its own.
class FabricEndpoint {
 public:
  FabricEndpoint(fid_domain* domain, fi_info* info, fid_cq* completions);

  fid_ep* get() const { return endpoint_.get(); }
  // Adds a peer's endpoint to the address vector, unless it is there.
  fi_addr_t address_of(const std::vector<uint8_t>& name);

 private:
  Owned<fid_av> addresses_;
  Owned<fid_ep> endpoint_;
  std::map<std::vector<uint8_t>, fi_addr_t> known_;
};

// One NIC, with the rank's arenas registered and one completion queue for all its endpoints.
class Domain {
 public:
  Domain(const ProviderChoice& choice, const std::string& nic, const Memory& memory, size_t endpoints);

  // With room for all that so many endpoints can have outstanding.
  Owned<fid_cq> open_completions(size_t endpoints) const;
  FabricEndpoint open_endpoint(fid_cq* completions) { return {domain_.get(), info_.get(), completions}; }
  // Whether efa writes WQEs itself. Otherwise it posts through libibverbs, which holds the send queue's lock from the
  // first FI_MORE until the doorbell, and takes it again to read a completion.
  bool has_direct_data_path() const;
  const EfaGdaOps* gda() const { return EfaGdaOps::of(domain_.get()); }

  const fi_info& info() const { return *info_; }
  fid_cq* completions() const { return completions_.get(); }
  fid_mr* region(Arena arena) const { return regions_[arena].get(); }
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
  std::array<Owned<fid_mr>, kArenas> regions_;
  std::array<void*, kArenas> descriptors_{};
  bool used_dmabuf_ = false;
};

}  // namespace twin
