// The benchmark's traffic under SimGrid (S4U), on the hardware of the `ideal` profile.
// Usage: simgrid_peer ring|all-to-all|incast RANKS BYTES STAGGER_SECONDS [SimGrid options]
// It prints the simulated time in microseconds.
//
// One actor starts every flow, since an actor and a mailbox for each rank only slow SimGrid down.
#include <simgrid/s4u.hpp>

#include <cstdint>
#include <cstdio>
#include <string>
#include <vector>

namespace s4u = simgrid::s4u;

namespace {

constexpr double kPortRate = 50e9;
constexpr double kHalfLatency = 1e-6;

class Traffic {
 public:
  explicit Traffic(int ranks) {
    s4u::NetZone* star = s4u::create_star_zone("switch");
    for (int rank = 0; rank < ranks; ++rank) {
      s4u::Host* node = star->create_host("node" + std::to_string(rank), 1.0);
      s4u::Link* port = star->create_split_duplex_link("port" + std::to_string(rank), kPortRate);
      port->set_latency(kHalfLatency);
      star->add_route(node->get_netpoint(), nullptr, nullptr, nullptr, {{port, s4u::LinkInRoute::Direction::UP}}, true);
      nodes_.push_back(node);
    }
    star->seal();
  }

  s4u::Host* driver() const { return nodes_.front(); }

  void ring(std::uint64_t bytes) {
    for (std::size_t step = 0; step < 2 * (ranks() - 1); ++step) {
      for (std::size_t rank = 0; rank < ranks(); ++rank) send(rank, rank + 1, bytes / ranks());
      drain();
    }
  }

  void all_to_all(std::uint64_t bytes) {
    for (std::size_t rank = 0; rank < ranks(); ++rank) {
      for (std::size_t ahead = 1; ahead < ranks(); ++ahead) send(rank, rank + ahead, bytes / ranks());
    }
    drain();
  }

  void incast(std::uint64_t bytes, double stagger) {
    for (std::size_t rank = 1; rank < ranks(); ++rank) {
      s4u::this_actor::sleep_for(stagger);
      send(rank, 0, bytes);
    }
    drain();
  }

 private:
  std::size_t ranks() const { return nodes_.size(); }

  void send(std::size_t from, std::size_t to, std::uint64_t bytes) {
    flows_.push_back(s4u::Comm::sendto_async(nodes_[from], nodes_[to % ranks()], bytes));
  }

  void drain() {
    for (const s4u::CommPtr& flow : flows_) flow->wait();
    flows_.clear();
  }

  std::vector<s4u::Host*> nodes_;
  std::vector<s4u::CommPtr> flows_;
};

}  // namespace

int main(int argc, char** argv) {
  s4u::Engine engine(&argc, argv);
  if (argc != 5) {
    std::fputs("usage: simgrid_peer ring|all-to-all|incast RANKS BYTES STAGGER_SECONDS\n", stderr);
    return 2;
  }
  const std::string pattern = argv[1];
  Traffic traffic(std::stoi(argv[2]));
  const std::uint64_t bytes = std::stoull(argv[3]);
  const double stagger = std::stod(argv[4]);
  s4u::Actor::create("driver", traffic.driver(), [&] {
    if (pattern == "ring") {
      traffic.ring(bytes);
    } else if (pattern == "all-to-all") {
      traffic.all_to_all(bytes);
    } else {
      traffic.incast(bytes, stagger);
    }
  });
  engine.run();
  std::printf("%.6f\n", s4u::Engine::get_clock() * 1e6);
}
