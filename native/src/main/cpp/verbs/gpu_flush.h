#pragma once

#include "nic/device.h"
#include "verbs/port.h"

namespace twin {

// Holds back a port's immediate data until the payload before it can be read on the GPU.
//
// A completion goes to host memory and its payload to the GPU's, and PCIe does not order writes to different targets.
// As NCCL does, the NIC therefore reads a byte back from the GPU, through a queue pair that is connected to itself.
// One read vouches for all that arrived before it was posted.
class GpuFlush {
 public:
  static constexpr uint64_t kRequestId = 1ULL << 62;

  GpuFlush(Port& port, const Memory& memory) : port_(port), queue_pair_(port.create_loopback()) {
    QueuePairAddress own = port.address_of(*queue_pair_);
    remote_ = own.base[kGpu];
    remote_key_ = own.keys[kGpu].at(0);
    target_ = {reinterpret_cast<uint64_t>(memory.own(kControl) + kScratchTarget), 1, port.control_key()};
    held_.reserve(port.completion_entries());
    covered_.reserve(port.completion_entries());
  }

  void hold(uint32_t immediate) { held_.push_back(immediate); }

  // Starts a read, if one is needed and none is under way.
  void start() {
    if (held_.empty() || !covered_.empty()) return;
    covered_.swap(held_);
    ibv_send_wr read{};
    read.wr_id = kRequestId;
    read.sg_list = &target_;
    read.num_sge = 1;
    read.opcode = IBV_WR_RDMA_READ;
    read.send_flags = IBV_SEND_SIGNALED;
    read.wr.rdma = {remote_, remote_key_};
    ibv_send_wr* refused = nullptr;
    if (int error = ibv_post_send(queue_pair_.get(), &read, &refused)) fail(strerror(error));
  }

  void finish(const ibv_wc& completion, Listener& listener) {
    if (completion.status != IBV_WC_SUCCESS) fail(ibv_wc_status_str(completion.status));
    for (uint32_t immediate : covered_) listener.arrived(immediate);
    covered_.clear();
  }

 private:
  [[noreturn]] void fail(const std::string& cause) const {
    throw std::runtime_error(port_.name() + " cannot flush by reading back from the GPU: " + cause +
                             "; see that PCIe ACS is off, or use --set workload.memory=host");
  }

  const Port& port_;
  Owned<ibv_qp> queue_pair_;
  ibv_sge target_;
  uint64_t remote_;
  uint32_t remote_key_;
  std::vector<uint32_t> held_, covered_;
};

}  // namespace twin
