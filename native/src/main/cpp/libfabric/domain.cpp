#include "libfabric/domain.h"

#include <rdma/fi_cm.h>
#include <rdma/fi_endpoint.h>
#include <unistd.h>

#include "bridge/signal_keeper.h"

namespace twin {
namespace {

char* copy_or_null(const std::string& text) { return text.empty() ? nullptr : strdup(text.c_str()); }

// With the mend for a libfabric that cannot use it.
std::string gpu_memory(const ProviderChoice& choice) {
  return "GPU memory (use a libfabric built with FI_HMEM for " + choice.gpu + ", or --set workload.memory=host)";
}

Owned<fi_info> hints_for(const ProviderChoice& choice, const std::string& fabric, const std::string& nic) {
  Owned<fi_info> hints(fi_allocinfo());
  hints->caps = FI_MSG | FI_RMA | (choice.gpu.empty() ? 0 : FI_HMEM);
  hints->mode = FI_CONTEXT | FI_CONTEXT2 | FI_RX_CQ_DATA;
  hints->ep_attr->type = FI_EP_RDM;
  hints->fabric_attr->prov_name = copy_or_null(choice.provider);
  hints->fabric_attr->name = copy_or_null(fabric);
  hints->domain_attr->name = copy_or_null(nic);
  hints->domain_attr->threading = FI_THREAD_DOMAIN;
  hints->domain_attr->cq_data_size = sizeof(uint32_t);
  hints->domain_attr->mr_mode =
      FI_MR_LOCAL | FI_MR_VIRT_ADDR | FI_MR_ALLOCATED | FI_MR_PROV_KEY | (choice.gpu.empty() ? 0 : FI_MR_HMEM);
  // In the model a completion follows the peer's acknowledgement. By default the TCP providers' comes sooner.
  hints->tx_attr->op_flags = FI_DELIVERY_COMPLETE;
  if (choice.ordered) hints->tx_attr->msg_order = hints->rx_attr->msg_order = FI_ORDER_RMA_WAW | FI_ORDER_RMA_RAW;
  return hints;
}

}  // namespace

void fabric_call(ssize_t result, const std::string& what) {
  if (result < 0) throw std::runtime_error("libfabric cannot " + what + ": " + fi_strerror(-result));
}

ProviderChoice::ProviderChoice(Request& settings)
    : provider(settings.text()), wanted(settings.text()), fabrics(settings.word()) {
  for (std::string& fabric : fabrics) fabric = settings.text();
  source = settings.text();
  defers = settings.word();
  ordered = settings.word();
  gpu = settings.text();
}

Owned<fi_info> find_provider(const ProviderChoice& choice, const std::string& nic) {
  // The first call starts the providers. Naming ours keeps the others from probing their devices.
  SignalKeeper keeper;
  setenv("FI_PROVIDER", choice.wanted.c_str(), 1);
  // These size buffers for sends, which we never post; the defaults cost each rank 70 MB and a slow start.
  setenv("FI_OFI_RXM_BUFFER_SIZE", "512", 0);
  setenv("FI_OFI_RXM_MSG_RX_SIZE", "128", 0);
  uint32_t version = std::min<uint32_t>(fi_version(), FI_VERSION(FI_MAJOR_VERSION, FI_MINOR_VERSION));
  const char* source = choice.source.empty() ? nullptr : choice.source.c_str();
  for (const std::string& fabric : choice.fabrics) {
    fi_info* found = nullptr;
    Owned<fi_info> hints = hints_for(choice, fabric, nic);
    if (fi_getinfo(version, source, nullptr, source ? FI_SOURCE : 0, hints.get(), &found) == 0)
      return Owned<fi_info>(found);
  }
  return nullptr;
}

Domain::Domain(const ProviderChoice& choice, const std::string& nic, const Memory& memory, size_t endpoints)
    : memory_(memory), info_(find_provider(choice, nic)) {
  if (!info_) {
    throw std::runtime_error(
        "libfabric has no " + choice.provider + " provider for one-sided writes" + (nic.empty() ? "" : " on " + nic) +
        (choice.gpu.empty() ? "; `twin doctor` lists what it has" : " from " + gpu_memory(choice)));
  }
  SignalKeeper keeper;
  fid_fabric* fabric = nullptr;
  fabric_call(fi_fabric(info_->fabric_attr, &fabric, nullptr), "open the fabric");
  fabric_.reset(fabric);
  fid_domain* domain = nullptr;
  fabric_call(fi_domain(fabric, info_.get(), &domain, nullptr), "open the domain");
  domain_.reset(domain);

  // efa does not guard against overrun, so there is an entry for all that each endpoint can have outstanding.
  fi_cq_attr queue{};
  queue.format = FI_CQ_FORMAT_DATA;
  queue.size = endpoints * (std::min<size_t>(info_->tx_attr->size, kMostInFlight) +
                            std::min<size_t>(info_->rx_attr->size, kMostInFlight));
  fid_cq* completions = nullptr;
  fabric_call(fi_cq_open(domain, &queue, &completions, nullptr), "open a completion queue");
  completions_.reset(completions);

  fi_av_attr table{};
  table.type = FI_AV_TABLE;
  fid_av* addresses = nullptr;
  fabric_call(fi_av_open(domain, &table, &addresses, nullptr), "open an address vector");
  addresses_.reset(addresses);

  for (Arena arena : {kHost, kGpu, kControl}) {
    if (memory.own(arena)) register_arena(arena, choice);
  }
}

void Domain::register_arena(Arena arena, const ProviderChoice& choice) {
  iovec whole{memory_.own(arena), memory_.bytes(arena)};
  fi_mr_attr region{};
  region.mr_iov = &whole;
  region.iov_count = 1;
  region.access = FI_READ | FI_WRITE | FI_REMOTE_READ | FI_REMOTE_WRITE | FI_SEND | FI_RECV;
  region.requested_key = arena + 1;
  fid_mr* registered = nullptr;
  if (arena == kGpu) {
    region.iface = choice.gpu == "cuda" ? FI_HMEM_CUDA : FI_HMEM_ROCR;
    region.device.cuda = memory_.gpu_device();
#ifdef FI_MR_DMABUF
    fi_mr_dmabuf dmabuf{memory_.dmabuf(), 0, whole.iov_len, whole.iov_base};
    fi_mr_attr exported = region;
    exported.dmabuf = &dmabuf;
    used_dmabuf_ = dmabuf.fd >= 0 && fi_mr_regattr(domain_.get(), &exported, FI_MR_DMABUF, &registered) == 0;
#endif
  }
  if (arena != kGpu || !used_dmabuf_) {
    fabric_call(fi_mr_regattr(domain_.get(), &region, 0, &registered),
                "register " + std::to_string(whole.iov_len) + " bytes of " +
                    (arena == kGpu ? gpu_memory(choice) : "host memory (see `ulimit -l`)"));
  }
  regions_[arena].reset(registered);
  descriptors_[arena] = fi_mr_desc(registered);
}

Owned<fid_ep> Domain::open_endpoint() {
  SignalKeeper keeper;
  fid_ep* opened = nullptr;
  fabric_call(fi_endpoint(domain_.get(), info_.get(), &opened, nullptr), "open an endpoint");
  Owned<fid_ep> endpoint(opened);
  if (std::string(info_->fabric_attr->prov_name) == "shm") {
    // The name is a file in /dev/shm, which can then be found and removed if this rank is killed.
    static int opened_so_far = 0;
    std::string name = "fabric-twin-" + std::to_string(getpid()) + "-" + std::to_string(opened_so_far++);
    fabric_call(fi_setname(&opened->fid, name.data(), name.size() + 1), "name an endpoint");
  }
  fabric_call(fi_ep_bind(opened, &addresses_->fid, 0), "bind an address vector");
  fabric_call(fi_ep_bind(opened, &completions_->fid, FI_TRANSMIT | FI_RECV), "bind a completion queue");
  fabric_call(fi_enable(opened), "enable an endpoint");
  return endpoint;
}

fi_addr_t Domain::address_of(const std::vector<uint8_t>& name) {
  auto [entry, fresh] = known_.try_emplace(name, FI_ADDR_NOTAVAIL);
  if (fresh) {
    int inserted = fi_av_insert(addresses_.get(), name.data(), 1, &entry->second, 0, nullptr);
    fabric_call(inserted == 0 ? -FI_EADDRNOTAVAIL : inserted, "add a peer's address");
  }
  return entry->second;
}

uint64_t Domain::base(Arena arena) const {
  return info_->domain_attr->mr_mode & FI_MR_VIRT_ADDR ? reinterpret_cast<uint64_t>(memory_.own(arena)) : 0;
}

}  // namespace twin
