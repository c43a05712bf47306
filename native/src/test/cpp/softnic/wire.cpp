// The NIC's engine and the network: one thread a process, which turns rung WQEs into datagrams and serves its peers'.
// FOLDER/qp/NUMBER is a link to the socket of the process that has that queue pair. Only the owner touches its memory.
#include <infiniband/verbs.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <chrono>
#include <deque>
#include <random>
#include <thread>
#include <vector>

#include "softnic.h"

namespace softnic {
namespace {

constexpr uint32_t kPayloadBytes = 64 << 10;
constexpr uint64_t kPollMicros = 100;

struct Header {
  Wqe wqe;
  int from_nic;
  uint32_t from_number;
  // Of this packet, within the WQE's bytes.
  uint32_t offset;
  bool is_reply = false;
  Status status = Status::kOk;

  uint32_t length() const { return std::min(kPayloadBytes, wqe.bytes - offset); }
  bool is_last() const { return offset + length() == wqe.bytes; }
};

struct Packet {
  Header header;
  std::vector<char> payload = {};
};

// Every access to registered memory. A real GPU's would need its own copy call here.
void dma(char* target, const char* source, size_t bytes) {
  std::copy_n(source, bytes, target);
  __atomic_thread_fence(__ATOMIC_SEQ_CST);
}

uint64_t micros() {
  return std::chrono::duration_cast<std::chrono::microseconds>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

sockaddr_un address_of(const std::string& name) {
  sockaddr_un address{AF_UNIX, {}};
  (folder() + "/qp/" + name).copy(address.sun_path, sizeof address.sun_path - 1);
  return address;
}

class Wire {
 public:
  Wire() : socket_(socket(AF_UNIX, SOCK_DGRAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0)), wakeup_(eventfd(0, EFD_NONBLOCK | EFD_CLOEXEC)) {
    int room = 8 << 20;
    setsockopt(socket_, SOL_SOCKET, SO_SNDBUF, &room, sizeof room);
    unlink(own_.sun_path);
    if (bind(socket_, reinterpret_cast<const sockaddr*>(&own_), sizeof own_) != 0) perror("softnic"), abort();
    std::thread([this] { run(); }).detach();
  }

  uint32_t claim() {
    for (;;) {
      number_ = number_ % (kMaxQueuePairs - 1) + 1;
      if (symlink(own_.sun_path, address_of(std::to_string(number_)).sun_path) == 0) return number_;
      if (errno != EEXIST) perror("softnic"), abort();
    }
  }

  void wake() const { eventfd_write(wakeup_, 1); }

 private:
  void run() {
    for (;;) {
      bool waiting;
      {
        std::lock_guard<std::mutex> held(lock);
        eventfd_t wakeups;
        eventfd_read(wakeup_, &wakeups);
        receive();
        bool any = false;
        for_each_queue_pair([&](QueuePair& queue_pair) { any = true, schedule(queue_pair); });
        transmit();
        waiting = (settings.poll && any) || !departures_.empty() || !outbox_.empty() || !not_ready_.empty();
      }
      pollfd sources[] = {{socket_, POLLIN, 0}, {wakeup_, POLLIN, 0}};
      timespec soon{0, kPollMicros * 1000};
      ppoll(sources, 2, waiting ? &soon : nullptr, nullptr);
    }
  }

  void schedule(QueuePair& queue_pair) {
    while (std::optional<Wqe> wqe = queue_pair.fetch()) {
      uint64_t departure = micros() + settings.delay_us + random_() % (settings.jitter_us + 1);
      if (queue_pair.ordered()) departure = queue_pair.last_departure = std::max(departure, queue_pair.last_departure);
      queue_pair.reads += wqe->verb == Verb::kRead;
      // An unknown key makes the peer refuse it.
      if (++queue_pair.wqes == settings.fail) wqe->remote_key = 0;
      departures_.emplace(departure, Header{*wqe, queue_pair.driver->nic, queue_pair.number, 0});
    }
  }

  // A source is read only as its packet leaves.
  void transmit() {
    while (flush() && !departures_.empty() && departures_.begin()->first <= micros()) {
      Header& next = departures_.begin()->second;
      if (!depart(next) || next.is_last()) {
        departures_.erase(departures_.begin());
      } else {
        next.offset += kPayloadBytes;
      }
    }
  }

  // False if the WQE is over.
  bool depart(const Header& header) {
    QueuePair* sender = find_queue_pair(header.from_number);
    if (!sender) return false;
    const Wqe& wqe = header.wqe;
    char* local = translate(*sender, wqe.local_key, wqe.local, wqe.bytes, wqe.verb == Verb::kWrite ? 0 : IBV_ACCESS_LOCAL_WRITE);
    bool reaches = settings.rails == 0 || header.from_nic % settings.rails == wqe.peer_nic % settings.rails;
    Status status = wqe.verb == Verb::kUnsupported ? Status::kUnsupported
                    : wqe.bytes > 0 && !local      ? Status::kLocalKey
                    : !reaches                     ? Status::kUnreachable
                                                   : Status::kOk;
    if (status != Status::kOk) return sender->complete(wqe, status), false;
    Packet& packet = outbox_.emplace_back(Packet{header});
    if (wqe.verb == Verb::kWrite && local) {
      packet.payload.resize(header.length());
      dma(packet.payload.data(), local + header.offset, header.length());
    }
    return true;
  }

  // Whether the outbox is empty.
  bool flush() {
    for (; !outbox_.empty(); outbox_.pop_front()) {
      auto& [header, payload] = outbox_.front();
      sockaddr_un to = address_of(std::to_string(header.is_reply ? header.from_number : header.wqe.peer_number));
      iovec parts[] = {{&header, sizeof header}, {payload.data(), payload.size()}};
      msghdr message{&to, sizeof to, parts, 2, nullptr, 0, 0};
      if (sendmsg(socket_, &message, MSG_NOSIGNAL) >= 0) continue;
      if (errno == EAGAIN) return false;
      QueuePair* sender = find_queue_pair(header.from_number);
      if (sender && !header.is_reply && header.is_last()) sender->complete(header.wqe, Status::kUnreachable);
    }
    return true;
  }

  void receive() {
    for (Header header;;) {
      iovec parts[] = {{&header, sizeof header}, {buffer_, sizeof buffer_}};
      msghdr message{nullptr, 0, parts, 2, nullptr, 0, 0};
      ssize_t bytes = recvmsg(socket_, &message, 0);
      if (bytes < 0) break;
      Packet packet{header, {buffer_, buffer_ + bytes - sizeof header}};
      if (header.is_reply) {
        finish(packet);
      } else {
        not_ready_[header.wqe.peer_number].push_back(std::move(packet));
      }
    }
    // A packet that finds no receive is tried again for ever, and holds up those behind it.
    for (auto queue = not_ready_.begin(); queue != not_ready_.end();) {
      while (!queue->second.empty() && serve(queue->second.front())) queue->second.pop_front();
      queue = queue->second.empty() ? not_ready_.erase(queue) : std::next(queue);
    }
  }

  // False if the target has no receive for it yet.
  bool serve(const Packet& packet) {
    Packet reply{packet.header};
    Header& header = reply.header;
    const Wqe& wqe = header.wqe;
    QueuePair* target = find_queue_pair(wqe.peer_number);
    uint32_t access = wqe.verb == Verb::kWrite  ? IBV_ACCESS_REMOTE_WRITE
                      : wqe.verb == Verb::kRead ? IBV_ACCESS_REMOTE_READ
                                                : IBV_ACCESS_REMOTE_ATOMIC;
    char* remote = target ? translate(*target, wqe.remote_key, wqe.remote, wqe.bytes, access) : nullptr;
    if (!target || target->driver->nic != wqe.peer_nic || target->path.qkey != wqe.qkey ||
        (target->ordered() && target->path.peer_number != header.from_number)) {
      header.status = Status::kUnreachable;
    } else if (!target->driver->knows(header.from_nic)) {
      header.status = Status::kUnknownPeer;
    } else if (!remote && (wqe.bytes > 0 || !target->ordered())) {
      header.status = Status::kRemoteAccess;
    } else if (wqe.verb == Verb::kWrite) {
      if (remote) dma(remote + header.offset, packet.payload.data(), packet.payload.size());
      bool announces = header.is_last() && wqe.immediate;
      if (announces && !target->arrive(*wqe.immediate, wqe.bytes, header.from_nic, header.from_number)) return false;
    } else if (remote) {
      reply.payload.resize(header.length());
      dma(reply.payload.data(), remote + header.offset, header.length());
      // Like a NIC's, this atomic is not atomic with a processor's.
      uint64_t sum = Fields{reply.payload.data(), reply.payload.size()}.get<uint64_t>(0) + wqe.addend;
      if (wqe.verb == Verb::kFetchAdd) dma(remote, reinterpret_cast<char*>(&sum), sizeof sum);
    }
    header.is_reply = true;
    if (header.is_last() || !reply.payload.empty()) outbox_.push_back(std::move(reply));
    return true;
  }

  static void finish(const Packet& reply) {
    const Wqe& wqe = reply.header.wqe;
    QueuePair* sender = find_queue_pair(reply.header.from_number);
    if (!sender) return;
    if (char* local = translate(*sender, wqe.local_key, wqe.local, wqe.bytes, 0)) {
      dma(local + reply.header.offset, reply.payload.data(), reply.payload.size());
    }
    if (reply.header.is_last()) sender->complete(wqe, reply.header.status);
  }

  const int socket_, wakeup_;
  const sockaddr_un own_ = address_of("of-" + std::to_string(getpid()));
  // Far from other processes' numbers, so that a late packet seldom finds a new owner.
  uint32_t number_ = getpid() * 977 % kMaxQueuePairs;
  std::minstd_rand random_;
  std::multimap<uint64_t, Header> departures_;
  std::deque<Packet> outbox_;
  std::map<uint32_t, std::deque<Packet>> not_ready_;
  char buffer_[kPayloadBytes];
};

Wire& wire() {
  static Wire& only = *new Wire;
  return only;
}

}  // namespace

uint32_t claim_number() {
  wake_wire();
  return wire().claim();
}

void release_number(uint32_t number) { unlink(address_of(std::to_string(number)).sun_path); }

void wake_wire() { wire().wake(); }

}  // namespace softnic
