#pragma once

#include <dlfcn.h>
#include <infiniband/verbs.h>

#include <cstring>
#include <stdexcept>
#include <string>

#include "program/program.h"

namespace twin {

// A Pollara's uDMA pipelines, through libionic. It is found at run time, as only rdma-core 61 and later have it.
class Ionic {
 public:
  Ionic() {
    if (!dlopen("libionic.so.1", RTLD_NOW | RTLD_GLOBAL)) {
      problem_ = dlerror();
      return;
    }
    find(count_, "ionic_dv_ctx_get_udma_count");
    find(set_mask_, "ionic_dv_pd_set_udma_mask");
    // Only AMD's own builds have these two.
    find(index_, "ionic_dv_qp_get_udma_idx");
    find(set_gda_, "ionic_dv_qp_set_gda");
    if (!count_ || !set_mask_) problem_ = "libionic.so.1 has no ionic_dv_pd_set_udma_mask";
  }

  // Why queue pairs cannot be bound; empty if they can.
  const std::string& problem() const { return problem_; }

  // 0 on other devices.
  int pipelines(ibv_context* context) const { return problem_.empty() ? count_(context) : 0; }

  // Sets the pipelines that the domain's next queue pair may use: one, or with kNone all.
  void allow(ibv_pd* domain, int64_t pipeline) const {
    int mask = pipeline == kNone ? (1 << pipelines(domain->context)) - 1 : 1 << pipeline;
    if (int error = set_mask_(domain, mask)) {
      throw std::runtime_error("libionic refuses the pipeline mask " + std::to_string(mask) + ": " + strerror(error));
    }
  }

  // Whether the library knows the options with which RCCL's IB-CAST makes its queue pairs.
  bool has_rccl_options() const { return set_gda_; }

  // RCCL passes them in sq_sig_all: bits 16 and 18, and 17 for a data pair. rdma-core's libionic would take any of them
  // to mean that every request is signalled.
  static int rccl_options(bool sends) { return 1 << 16 | sends << 17 | 1 << 18; }

  // RCCL's next step, for the receive side only.
  void enable_gda_receive(ibv_qp* queue_pair) const {
    if (int error = set_gda_(queue_pair, false, true)) {
      throw std::runtime_error(std::string("libionic refuses ionic_dv_qp_set_gda, which IB-CAST calls: ") +
                               strerror(std::abs(error)) + ". Install the libionic that came with the NIC's driver");
    }
  }

  // The driver's word where it gives one. Otherwise what was asked for, since the driver refuses a mask that it cannot meet.
  int64_t pipeline_of(ibv_qp* queue_pair, int64_t asked) const { return index_ ? index_(queue_pair) : asked; }

 private:
  template <typename Function>
  static void find(Function& function, const char* name) {
    function = reinterpret_cast<Function>(dlsym(RTLD_DEFAULT, name));
  }

  uint8_t (*count_)(ibv_context*) = nullptr;
  int (*set_mask_)(ibv_pd*, uint8_t) = nullptr;
  uint8_t (*index_)(ibv_qp*) = nullptr;
  int (*set_gda_)(ibv_qp*, bool send, bool receive) = nullptr;
  std::string problem_;
};

}  // namespace twin
