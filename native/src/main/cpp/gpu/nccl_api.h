// The calls of NCCL and RCCL that `run` makes. They are found at run time, so no header or library is needed to build.
#pragma once

#include <dlfcn.h>

#include "gpu/runtime.h"

namespace twin::gpu {

struct NcclApi {
  using Comm = void*;
  using Stream = GPU(Stream_t);

  struct UniqueId {
    char bytes[128];
  };

  // ncclDataType_t, ncclRedOp_t and ncclResult_t.
  static constexpr int kUint8 = 1, kFloat16 = 6, kFloat32 = 7, kBfloat16 = 9, kFloat8e4m3 = 10;
  static constexpr int kSum = 0;
  static constexpr int kInProgress = 7;

  explicit NcclApi(const std::string& file) : library(dlopen(file.c_str(), RTLD_NOW)) {
    if (!library) {
      throw std::runtime_error(std::string(dlerror()) + "; install the library, or add its folder to LD_LIBRARY_PATH");
    }
    find(get_version, "ncclGetVersion");
    find(get_error_string, "ncclGetErrorString");
    find(get_last_error, "ncclGetLastError");
    find(get_unique_id, "ncclGetUniqueId");
    find(comm_init_rank, "ncclCommInitRank");
    find(comm_get_async_error, "ncclCommGetAsyncError");
    find(group_start, "ncclGroupStart");
    find(group_end, "ncclGroupEnd");
    find(all_reduce, "ncclAllReduce");
    find(all_gather, "ncclAllGather");
    find(reduce_scatter, "ncclReduceScatter");
    find(broadcast, "ncclBroadcast");
    find(reduce, "ncclReduce");
    find(send, "ncclSend");
    find(recv, "ncclRecv");
  }

  // Throws the library's own words for a failure.
  void check(int result, const char* doing) const {
    if (result == 0 || result == kInProgress) return;
    const std::string detail = get_last_error(nullptr);
    throw std::runtime_error(std::string("the library failed to ") + doing + ": " + get_error_string(result) +
                             (detail.empty() ? "" : " (" + detail + ")"));
  }

  template <class Function>
  void find(Function& function, const char* name) {
    function = reinterpret_cast<Function>(dlsym(library, name));
    if (!function) throw std::runtime_error(std::string(dlerror()) + "; use release 2.13 or later");
  }

  void* library;
  int (*get_version)(int*);
  const char* (*get_error_string)(int);
  const char* (*get_last_error)(Comm);
  int (*get_unique_id)(UniqueId*);
  int (*comm_init_rank)(Comm*, int ranks, UniqueId, int rank);
  int (*comm_get_async_error)(Comm, int*);
  int (*group_start)();
  int (*group_end)();
  int (*all_reduce)(const void*, void*, size_t count, int type, int op, Comm, Stream);
  int (*all_gather)(const void*, void*, size_t count, int type, Comm, Stream);
  int (*reduce_scatter)(const void*, void*, size_t count, int type, int op, Comm, Stream);
  int (*broadcast)(const void*, void*, size_t count, int type, int root, Comm, Stream);
  int (*reduce)(const void*, void*, size_t count, int type, int op, int root, Comm, Stream);
  int (*send)(const void*, size_t count, int type, int peer, Comm, Stream);
  int (*recv)(void*, size_t count, int type, int peer, Comm, Stream);
};

}  // namespace twin::gpu
