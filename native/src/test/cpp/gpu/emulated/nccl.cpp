// A stand-in for NCCL on the emulated GPU. Ranks send each other files in the folder STANDIN_DIR, so it proves calls,
// offsets and checks, and nothing about the real library. It logs the NCCL_ALGO and NCCL_PROTO that it first saw.
// STANDIN_FAULT=wrong spoils a byte of each received message, and STANDIN_FAULT=hang never receives one.
#include <fstream>
#include <iterator>
#include <thread>

#include "nic/elements.h"
#include "runtime_api.h"

namespace {

using twin::gpu::emulated::Stream_t;
using Message = std::vector<char>;

std::string variable(const char* name, const char* otherwise) {
  const char* value = getenv(name);
  return value ? value : otherwise;
}

const std::string kChoice = "Algo " + variable("NCCL_ALGO", "RING") + " proto " + variable("NCCL_PROTO", "SIMPLE");

struct UniqueId {
  char path[128];
};

struct Comm {
  std::string path;
  int ranks, rank;
  std::map<int, int> sent, received;

  std::string file(int from, int to, int number) const {
    return path + "-" + std::to_string(from) + "-" + std::to_string(to) + "-" + std::to_string(number);
  }

  void send(int peer, const void* first, size_t bytes, Stream_t stream) {
    stream->push([first, bytes, name = file(rank, peer, sent[peer]++)] {
      std::ofstream(name + ".new").write(static_cast<const char*>(first), bytes);
      std::rename((name + ".new").c_str(), name.c_str());
    });
  }

  void receive(int peer, Stream_t stream, std::function<void(const Message&)> use) {
    stream->push([use, name = file(peer, rank, received[peer]++)] {
      const std::string fault = variable("STANDIN_FAULT", "");
      while (fault == "hang" || access(name.c_str(), R_OK) != 0) std::this_thread::sleep_for(std::chrono::milliseconds(1));
      std::ifstream in(name);
      Message message{std::istreambuf_iterator<char>(in), {}};
      unlink(name.c_str());
      if (fault == "wrong") message.back() ^= 0x10;
      use(message);
    });
  }

  void receive(int peer, void* first, Stream_t stream) {
    receive(peer, stream, [first](const Message& message) { std::memcpy(first, message.data(), message.size()); });
  }

  void log(const char* call, size_t bytes) const {
    if (rank != 0 || variable("NCCL_DEBUG", "") != "INFO") return;
    std::ofstream(variable("NCCL_DEBUG_FILE", "/dev/stdout"), std::ios::app)
        << "host:1:1 [0] NCCL INFO " << call << ": " << bytes << " Bytes -> " << kChoice << " channel{Lo..Hi}={0..2}\n";
  }
};

size_t size_of(int type) { return type == 7 ? 4 : type == 6 || type == 9 ? 2 : 1; }

// Rounds after every addition, as the real library may.
template <class Element>
void add(void* total, const Message& message, bool first) {
  auto into = static_cast<typename Element::Bits*>(total);
  auto from = reinterpret_cast<const typename Element::Bits*>(message.data());
  for (size_t i = 0; i < message.size() / sizeof *into; i++) {
    into[i] = Element::encode(Element::decode(from[i]) + (first ? 0 : Element::decode(into[i])));
  }
}

// Each rank sends `stride` further into its input to the next. With a root, only that rank receives.
int reduce(const char* input, size_t stride, void* output, size_t count, int type, int root, Comm& comm, Stream_t stream) {
  const auto adder = type == 7 ? add<twin::Fp32> : type == 9 ? add<twin::Bf16> : type == 6 ? add<twin::Fp16> : add<twin::Fp8>;
  for (int peer = 0; peer < comm.ranks; peer++) {
    if (root < 0 || peer == root) comm.send(peer, input + peer * stride, count * size_of(type), stream);
  }
  for (int peer = 0; peer < comm.ranks && (root < 0 || root == comm.rank); peer++) {
    comm.receive(peer, stream, [=](const Message& message) { adder(output, message, peer == 0); });
  }
  return 0;
}

// A group's receives follow all its sends.
thread_local std::vector<std::function<void()>> grouped;
thread_local bool in_group;

}  // namespace

extern "C" {

int ncclGetVersion(int* version) { return *version = 22809, 0; }
const char* ncclGetErrorString(int) { return "invalid usage"; }
const char* ncclGetLastError(Comm*) { return "STANDIN_DIR is not set"; }
int ncclCommGetAsyncError(Comm*, int* result) { return *result = 0; }

int ncclGetUniqueId(UniqueId* id) {
  static int made = 0;
  if (!getenv("STANDIN_DIR")) return 5;
  std::snprintf(id->path, sizeof id->path, "%s/%d-%d", getenv("STANDIN_DIR"), getpid(), made++);
  return 0;
}

int ncclCommInitRank(Comm** comm, int ranks, UniqueId id, int rank) { return *comm = new Comm{id.path, ranks, rank, {}, {}}, 0; }

int ncclGroupStart() { return in_group = true, 0; }

int ncclGroupEnd() {
  in_group = false;
  for (auto& receive : grouped) receive();
  grouped.clear();
  return 0;
}

int ncclSend(const void* input, size_t count, int type, int peer, Comm* comm, Stream_t stream) {
  return comm->send(peer, input, count * size_of(type), stream), 0;
}

int ncclRecv(void* output, size_t, int, int peer, Comm* comm, Stream_t stream) {
  grouped.push_back([=] { comm->receive(peer, output, stream); });
  return in_group ? 0 : ncclGroupEnd();
}

int ncclAllReduce(const char* input, void* output, size_t count, int type, int, Comm* comm, Stream_t stream) {
  comm->log("AllReduce", count * size_of(type));
  return reduce(input, 0, output, count, type, -1, *comm, stream);
}

int ncclReduceScatter(const char* input, void* output, size_t count, int type, int, Comm* comm, Stream_t stream) {
  comm->log("ReduceScatter", count * size_of(type));
  return reduce(input, count * size_of(type), output, count, type, -1, *comm, stream);
}

int ncclReduce(const char* input, void* output, size_t count, int type, int, int root, Comm* comm, Stream_t stream) {
  comm->log("Reduce", count * size_of(type));
  return reduce(input, 0, output, count, type, root, *comm, stream);
}

int ncclAllGather(const void* input, char* output, size_t count, int type, Comm* comm, Stream_t stream) {
  const size_t bytes = count * size_of(type);
  comm->log("AllGather", bytes);
  for (int peer = 0; peer < comm->ranks; peer++) comm->send(peer, input, bytes, stream);
  for (int peer = 0; peer < comm->ranks; peer++) comm->receive(peer, output + peer * bytes, stream);
  return 0;
}

int ncclBroadcast(const void* input, void* output, size_t count, int type, int root, Comm* comm, Stream_t stream) {
  comm->log("Broadcast", count * size_of(type));
  for (int peer = 0; peer < comm->ranks && comm->rank == root; peer++) comm->send(peer, input, count * size_of(type), stream);
  return comm->receive(root, output, stream), 0;
}
}
