// The Device behind the efa, tcp and shm transports.
#include <rdma/fi_cm.h>
#include <rdma/fi_endpoint.h>
#include <rdma/fi_rma.h>

#include <deque>
#include <map>

#include "libfabric/efa_gpu_queue.h"

namespace twin {
namespace {

constexpr size_t kCompletionsAtOnce = 64;

std::string name_of(const fi_info& info) {
  std::string provider = info.fabric_attr->prov_name;
  return "libfabric " + fabric_version() + " " + (provider == "efa" ? info.fabric_attr->name : provider);
}

struct Endpoint;

// What libfabric keeps until a post completes.
struct Context {
  fi_context2 provider_scratch;
  Endpoint* endpoint;
  int peer;
  Receipt receipt;
};

// A send queue of the provider's, with a doorbell of its own.
struct Endpoint {
  size_t nic;
  std::vector<Context> sends, receives;
  std::vector<Context*> unused;
  // Null unless blocks post here.
  std::unique_ptr<EfaGpuQueue> gpu_queue;
  // Last, so that it closes before the contexts go.
  FabricEndpoint handle;
};

struct Link {
  Endpoint* endpoint;
  int peer;
  fi_addr_t address = FI_ADDR_NOTAVAIL;
  std::array<uint64_t, kArenas> base{}, key{};
};

class FabricDevice final : public Device {
 public:
  FabricDevice(Request& settings, const Program& program, const Memory& memory) : choice_(settings), memory_(memory) {
    std::map<std::pair<int64_t, int64_t>, Endpoint*> endpoints;
    for (const LinkSpec& link : program.links) endpoints[{link.nic, link.endpoint}] = nullptr;
    for (int64_t nic = 0, nics = settings.word(); nic < nics; nic++) {
      size_t on_nic =
          std::count_if(endpoints.begin(), endpoints.end(), [&](auto& entry) { return entry.first.first == nic; });
      domains_.emplace_back(choice_, settings.text(), memory, std::max<size_t>(on_nic, 1));
    }
    defers_ = choice_.defers && (choice_.provider != "efa" || domains_[0].has_direct_data_path());
    for (const LinkSpec& link : program.links) {
      Endpoint*& endpoint = endpoints[{link.nic, link.endpoint}];
      if (!endpoint) endpoint = link.gpu_posts ? &open_for_gpu(link.nic) : &open_endpoint(link.nic);
      links_.push_back({endpoint, static_cast<int>(link.peer)});
    }
  }

  ~FabricDevice() override {
    for (Endpoint& endpoint : endpoints_) {
      if (endpoint.gpu_queue) endpoint.gpu_queue->detach();
    }
  }

  GpuQueue& gpu_queue(size_t link) override { return *links_[link].endpoint->gpu_queue; }

  Traits traits() const override {
    // efa-direct refuses a larger write, and the size that it reports may be that of a send.
    constexpr size_t kEfaMaxRma = 1 << 30;
    return {defers_, choice_.ordered,
            choice_.provider == "efa" ? kEfaMaxRma : domains_[0].info().ep_attr->max_msg_size};
  }

  std::string summary() const override {
    std::string text = name_of(domains_[0].info());
    if (memory_.own(kGpu)) text += domains_[0].used_dmabuf() ? " with dma-buf" : " with FI_HMEM";
    return text;
  }

  std::vector<int64_t> pipelines() const override { return std::vector<int64_t>(links_.size(), kNone); }

  void describe(size_t link, Reply& card) const override {
    const Endpoint& endpoint = *links_[link].endpoint;
    char name[FI_NAME_MAX * 4];
    size_t length = sizeof name;
    fabric_call(fi_getname(&endpoint.handle.get()->fid, name, &length), "read an endpoint's name");
    card.bytes(name, length);
    for (Arena arena : {kHost, kGpu, kControl}) {
      card.word(domains_[endpoint.nic].base(arena));
      card.word(domains_[endpoint.nic].key(arena));
    }
  }

  // Receiving ends learn their peer's address too, since efa-direct drops writes from strangers.
  void meet(size_t index, Request& card) override {
    Link& link = links_[index];
    link.address = link.endpoint->handle.address_of(card.bytes());
    for (Arena arena : {kHost, kGpu, kControl}) {
      link.base[arena] = card.word();
      link.key[arena] = card.word();
    }
  }

  bool post(const Post& post) override {
    const Link& link = links_[post.link];
    Endpoint& endpoint = *link.endpoint;
    if (endpoint.unused.empty()) return false;
    Context* context = endpoint.unused.back();
    context->peer = link.peer;
    context->receipt = post.receipt;

    // An empty write moves one byte of scratch: shm before 2.0 and efa-direct before 2.5 mishandle a write of none.
    size_t bytes = std::max<size_t>(post.bytes, 1);
    Arena here = post.local.arena(), there = post.remote.arena();
    iovec local{memory_.own(here) + post.local.offset(), bytes};
    void* descriptor = domains_[endpoint.nic].descriptor(here);
    fi_rma_iov remote{link.base[there] + post.remote.offset(), bytes, link.key[there]};
    fi_msg_rma message{&local, &descriptor, 1, link.address, &remote, 1, context, post.immediate.value_or(0)};
    // With the last context in use, no later post could ring.
    uint64_t flags = FI_COMPLETION | (defers_ && post.more && endpoint.unused.size() > 1 ? FI_MORE : 0);
    ssize_t result = post.verb == Post::kRead
                         ? fi_readmsg(endpoint.handle.get(), &message, flags)
                         : fi_writemsg(endpoint.handle.get(), &message,
                                       flags | FI_DELIVERY_COMPLETE | (post.immediate ? FI_REMOTE_CQ_DATA : 0));
    if (result == -FI_EAGAIN) return false;
    if (result < 0) fabric_call(result, "post to rank " + std::to_string(link.peer));
    endpoint.unused.pop_back();
    return true;
  }

  bool poll(Listener& listener) override {
    bool happened = false;
    for (const Domain& domain : domains_) {
      fi_cq_data_entry entries[kCompletionsAtOnce];
      ssize_t count = fi_cq_read(domain.completions(), entries, kCompletionsAtOnce);
      if (count == -FI_EAGAIN) continue;
      if (count == -FI_EAVAIL) throw completion_error(domain);
      if (count < 0) fabric_call(count, "read completions");
      for (ssize_t i = 0; i < count; i++) handle(entries[i], domain, listener);
      happened |= count > 0;
    }
    return happened;
  }

 private:
  // It only sends: peers write to the rank's ordinary endpoint.
  Endpoint& open_for_gpu(size_t nic) {
    auto queue = std::make_unique<EfaGpuQueue>(domains_.at(nic), memory_, [this](size_t link, Arena arena) {
      return EfaGpuQueue::Remote{links_[link].address, links_[link].base[arena], links_[link].key[arena]};
    });
    FabricEndpoint handle = domains_[nic].open_endpoint(queue->completions());
    queue->attach(handle.get());
    return endpoints_.emplace_back(Endpoint{nic, {}, {}, {}, std::move(queue), std::move(handle)});
  }

  Endpoint& open_endpoint(size_t nic) {
    const fi_info& info = domains_.at(nic).info();
    Endpoint& endpoint = endpoints_.emplace_back(Endpoint{nic, {}, {}, {}, nullptr, domains_[nic].open_endpoint(domains_[nic].completions())});
    endpoint.sends.assign(std::min(info.tx_attr->size, kMostInFlight), {{}, &endpoint, 0, {}});
    for (Context& context : endpoint.sends) endpoint.unused.push_back(&context);
    // In this mode each write with immediate data uses up a receive.
    if (info.mode & FI_RX_CQ_DATA)
      endpoint.receives.assign(std::min(info.rx_attr->size, kMostInFlight), {{}, &endpoint, 0, {}});
    for (Context& context : endpoint.receives) receive(context);
    return endpoint;
  }

  void receive(Context& context) {
    const Endpoint& endpoint = *context.endpoint;
    ssize_t result = fi_recv(endpoint.handle.get(), memory_.own(kControl) + kScratchTarget, 1,
                             domains_[endpoint.nic].descriptor(kControl), FI_ADDR_UNSPEC, &context);
    if (result < 0) fabric_call(result, "post a receive");
  }

  void handle(const fi_cq_data_entry& entry, const Domain& domain, Listener& listener) {
    auto context = static_cast<Context*>(entry.op_context);
    // From libfabric 2.0 to 2.3, shm marks an incoming write with FI_REMOTE_CQ_DATA alone.
    if (!context || (entry.flags & FI_REMOTE_WRITE)) {
      if (entry.flags & FI_REMOTE_CQ_DATA) listener.arrived(entry.data);
      if (context && (domain.info().mode & FI_RX_CQ_DATA)) receive(*context);
    } else {
      listener.completed(context->receipt);
      context->endpoint->unused.push_back(context);
    }
  }

  static std::runtime_error completion_error(const Domain& domain) {
    fi_cq_err_entry error{};
    fabric_call(fi_cq_readerr(domain.completions(), &error, 0), "read a failed completion");
    auto context = static_cast<const Context*>(error.op_context);
    char detail[256] = {};
    const char* cause = fi_cq_strerror(domain.completions(), error.prov_errno, error.err_data, detail, sizeof detail);
    return std::runtime_error("a transfer" + (context ? " with rank " + std::to_string(context->peer) : "") +
                              " failed on " + domain.info().domain_attr->name + ": " +
                              fi_strerror(std::abs(error.err)) +
                              (cause && error.prov_errno ? std::string(" (") + cause + ")" : ""));
  }

  const ProviderChoice choice_;
  const Memory& memory_;
  // Where FI_MORE would deadlock the provider, SendQueues holds deferred posts instead.
  bool defers_;
  std::deque<Domain> domains_;
  std::deque<Endpoint> endpoints_;
  std::vector<Link> links_;
};

}  // namespace

std::unique_ptr<Device> open_device(Request& settings, const Program& program, const Memory& memory) {
  return std::make_unique<FabricDevice>(settings, program, memory);
}

// The library's version and its name for the provider. No device is opened.
TWIN_ENTRY(fabric_probe, request, reply) {
  ProviderChoice choice(request);
  Owned<fi_info> info = find_provider(choice, "");
  if (!info) throw std::runtime_error(missing_provider(choice, ""));
  reply.text(name_of(*info));
}

}  // namespace twin
