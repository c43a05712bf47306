// The benchmark's traffic under SimGrid (S4U), on the hardware of the `ideal` profile.
// Usage: simgrid_peer ring|all-to-all|hashed|incast RANKS BYTES STAGGER_SECONDS [SimGrid options]
// It prints the simulated time in microseconds. `hashed` is the all-to-all over the routes of uplinks.txt.
//
// Each pattern is driven in the fastest way we found. One actor starts all flows of the ring and the incast. The
// all-to-all has an actor for each rank, since SimGrid's time grows with the square of one actor's open flows.
#include <simgrid/s4u.hpp>

#include <cstdint>
#include <cstdio>
#include <fstream>
#include <map>
#include <sstream>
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

  // Each line has a sender, a receiver, and the id and rate of each uplink between them.
  Traffic(int ranks, std::istream& routes) {
    s4u::NetZone* zone = s4u::create_full_zone("fabric");
    std::vector<s4u::Link*> ports;
    for (int rank = 0; rank < ranks; ++rank) {
      nodes_.push_back(zone->create_host("node" + std::to_string(rank), 1.0));
      for (const char* way : {"tx", "rx"}) {
        ports.push_back(zone->create_link(way + std::to_string(rank), kPortRate)->set_latency(kHalfLatency));
      }
    }
    std::map<int, s4u::Link*> uplinks;
    for (std::string line; std::getline(routes, line);) {
      std::istringstream words(line);
      int from = 0;
      int to = 0;
      words >> from >> to;
      std::vector<s4u::LinkInRoute> way{s4u::LinkInRoute(ports[2 * from]), s4u::LinkInRoute(ports[2 * to + 1])};
      double rate = 0;
      for (int id = 0; words >> id >> rate;) {
        if (uplinks.count(id) == 0) uplinks[id] = zone->create_link("uplink" + std::to_string(id), rate);
        way.emplace_back(uplinks[id]);
      }
      zone->add_route(nodes_[from]->get_netpoint(), nodes_[to]->get_netpoint(), nullptr, nullptr, way, false);
    }
    zone->seal();
  }

  void ring(std::uint64_t bytes) {
    s4u::Actor::create("driver", nodes_.front(), [this, bytes] {
      for (std::size_t step = 0; step < 2 * (ranks() - 1); ++step) {
        for (std::size_t rank = 0; rank < ranks(); ++rank) send(rank, rank + 1, bytes / ranks());
        drain();
      }
    });
  }

  void all_to_all(std::uint64_t bytes) {
    for (const s4u::Host* node : nodes_) mailboxes_.push_back(s4u::Mailbox::by_name(node->get_name()));
    for (std::size_t rank = 0; rank < ranks(); ++rank) {
      s4u::Actor::create("rank", nodes_[rank], [this, rank, bytes] { exchange(rank, bytes / ranks()); });
    }
  }

  void incast(std::uint64_t bytes, double stagger) {
    s4u::Actor::create("driver", nodes_.front(), [this, bytes, stagger] {
      for (std::size_t rank = 1; rank < ranks(); ++rank) {
        s4u::this_actor::sleep_for(stagger);
        send(rank, 0, bytes);
      }
      drain();
    });
  }

 private:
  std::size_t ranks() const { return nodes_.size(); }

  void exchange(std::size_t rank, std::uint64_t bytes) {
    std::vector<s4u::CommPtr> flows;
    std::vector<Traffic*> received(ranks());
    for (std::size_t peer = 1; peer < ranks(); ++peer) flows.push_back(mailboxes_[rank]->get_async(&received[peer]));
    for (std::size_t ahead = 1; ahead < ranks(); ++ahead) {
      flows.push_back(mailboxes_[(rank + ahead) % ranks()]->put_async(this, bytes));
    }
    for (const s4u::CommPtr& flow : flows) flow->wait();
  }

  void send(std::size_t from, std::size_t to, std::uint64_t bytes) {
    flows_.push_back(s4u::Comm::sendto_async(nodes_[from], nodes_[to % ranks()], bytes));
  }

  void drain() {
    for (const s4u::CommPtr& flow : flows_) flow->wait();
    flows_.clear();
  }

  std::vector<s4u::Host*> nodes_;
  std::vector<s4u::Mailbox*> mailboxes_;
  std::vector<s4u::CommPtr> flows_;
};

}  // namespace

int main(int argc, char** argv) {
  s4u::Engine engine(&argc, argv);
  if (argc != 5) {
    std::fputs("usage: simgrid_peer ring|all-to-all|hashed|incast RANKS BYTES STAGGER_SECONDS\n", stderr);
    return 2;
  }
  const std::string pattern = argv[1];
  const int ranks = std::stoi(argv[2]);
  std::ifstream routes("uplinks.txt");
  Traffic traffic = pattern == "hashed" ? Traffic(ranks, routes) : Traffic(ranks);
  const std::uint64_t bytes = std::stoull(argv[3]);
  if (pattern == "ring") {
    traffic.ring(bytes);
  } else if (pattern == "all-to-all" || pattern == "hashed") {
    traffic.all_to_all(bytes);
  } else {
    traffic.incast(bytes, std::stod(argv[4]));
  }
  engine.run();
  std::printf("%.6f\n", s4u::Engine::get_clock() * 1e6);
}
