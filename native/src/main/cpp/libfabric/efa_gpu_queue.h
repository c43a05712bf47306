// An EFA send queue that GPU blocks fill and ring, taken from the provider through its GDA operations.
#pragma once

#include <endian.h>

#include <functional>

#include "libfabric/domain.h"
#include "nic/device.h"

namespace twin {

// The provider never learns of these WQEs, so their endpoint has a completion queue of its own, which is read here in
// the device's format. That takes the place of the NIC's counters, which few builds of libfabric offer.
class EfaGpuQueue final : public GpuQueue {
 public:
  // The far end of a link, with the base and the key of one of its arenas.
  struct Remote {
    fi_addr_t address;
    uint64_t base, key;
  };
  using FindRemote = std::function<Remote(size_t link, Arena arena)>;

  // Call it before the endpoint is opened on completions(), and attach() after.
  EfaGpuQueue(const Domain& domain, const Memory& memory, FindRemote remote)
      : domain_(domain), memory_(memory), remote_(std::move(remote)), gda_(domain.gda()) {
    if (!gda_) throw lacking("has no GDA operations");
    completions_ = domain.open_completions(1);
    if (gda_->query_cq(completions_.get(), &ring_) != 0) throw lacking("cannot show its completion queue");
  }

  fid_cq* completions() const { return completions_.get(); }

  void attach(fid_ep* endpoint) {
    endpoint_ = endpoint;
    EfaWorkQueue receives{};
    if (gda_->query_qp_wqs(endpoint, &sends_, &receives) != 0) throw lacking("cannot show its send queue");
  }

  // Closing an endpoint makes the provider read its completions, from the first. It must find none.
  void detach() { ring_.buffer[kFlags] = 0; }

  Layout layout() const override { return {sends_.buffer, sends_.entries, sends_.entry_size, sends_.doorbell, sends_.max_batch}; }

  Target resolve(const Post& post) const override {
    const Remote remote = remote_(post.link, post.remote.arena());
    Target target{};
    fabric_call(gda_->query_addr(endpoint_, remote.address, &target.address_handle, &target.queue_pair, &target.queue_key),
                "look up a peer's queue pair");
    target.local_address = reinterpret_cast<uint64_t>(memory_.own(post.local.arena()) + post.local.offset());
    target.local_key = gda_->get_mr_lkey(domain_.region(post.local.arena()));
    target.remote_address = remote.base + post.remote.offset();
    target.remote_key = remote.key;
    target.bytes = post.bytes;
    return target;
  }

  // The provider treats immediate data as big-endian, and the device as little-endian.
  uint32_t on_wire(uint32_t immediate) const override { return be32toh(immediate); }

  std::optional<uint32_t> next_completion() override {
    const uint8_t* entry = ring_.buffer + read_ % ring_.entries * ring_.entry_size;
    const bool first_phase = read_ / ring_.entries % 2 == 0;
    if ((__atomic_load_n(entry + kFlags, __ATOMIC_ACQUIRE) & 1) != first_phase) return std::nullopt;
    read_++;
    if (entry[kStatus] != 0) {
      throw std::runtime_error(std::string("a transfer that the GPU posted failed on ") + domain_.info().domain_attr->name +
                               ": " + fi_cq_strerror(completions_.get(), entry[kStatus], nullptr, nullptr, 0));
    }
    return entry[0] | entry[1] << 8;
  }

 private:
  // A completion starts with the request's id, which a block sets to its slot. The lowest flag is the phase.
  static constexpr size_t kStatus = 2, kFlags = 3;

  static std::runtime_error lacking(const std::string& what) {
    return std::runtime_error("policy.posting is gpu-direct, but libfabric " + fabric_version() + " " + what +
                              " here; use libfabric 2.3 or later with a recent rdma-core, or --lanes host");
  }

  const Domain& domain_;
  const Memory& memory_;
  const FindRemote remote_;
  const EfaGdaOps* gda_;
  Owned<fid_cq> completions_;
  fid_ep* endpoint_ = nullptr;
  EfaWorkQueue sends_{};
  EfaCompletionQueue ring_{};
  uint64_t read_ = 0;
};

}  // namespace twin
