package io.fabrictwin.validation.inventory;

import java.util.Optional;

/** The kinds of NIC, each with the built-in profile that describes one. */
enum NicKind {
    INFINIBAND("h100-ib"),
    MLX5_ROCE("b300-roce"),
    OTHER_ROCE("mi300x-roce"),
    POLLARA("mi355x-pollara"),
    EFA("p5-efa"),
    SLINGSHOT("gh200-slingshot");

    private final String profile;

    NicKind(String profile) {
        this.profile = profile;
    }

    String profile() {
        return profile;
    }

    /**
     * @param device the RDMA device's name, or libfabric's provider; may be empty
     * @param vendor its PCI vendor; may be empty
     */
    static Optional<NicKind> of(String device, String vendor, boolean infiniband) {
        if (device.startsWith("efa") || device.startsWith("rdmap") || vendor.equals("0x1d0f")) {
            return Optional.of(EFA);
        }
        if (device.startsWith("cxi") || vendor.equals("0x17db")) {
            return Optional.of(SLINGSHOT);
        }
        if (device.startsWith("ionic") || vendor.equals("0x1dd8")) {
            return Optional.of(POLLARA);
        }
        if (infiniband) {
            return Optional.of(INFINIBAND);
        }
        if (device.startsWith("mlx5") || vendor.equals("0x15b3")) {
            return Optional.of(MLX5_ROCE);
        }
        return device.isEmpty() ? Optional.empty() : Optional.of(OTHER_ROCE);
    }
}
