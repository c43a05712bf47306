package io.fabrictwin.validation.inventory;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The GPUs that a built-in profile describes, and how a file names them. A name that holds another comes before it. */
enum GpuModel {
    GH200("gh200-slingshot", "GH200", "0x2342", "0x2348"),
    GB200("gb200-nvl72", "GB200", "0x2941"),
    GB300("gb200-nvl72", "GB300", "0x31c2"),
    A100("a100-slingshot", "A[18]00", "0x20b0", "0x20b2", "0x20b5", "0x20f1"),
    H100("h100-ib", "H[18]00", "0x2330", "0x2331", "0x2339"),
    H200("h200-ib", "H200", "0x2335"),
    B200("b200-ib", "B200", "0x2901"),
    B300("b300-roce", "B300", "0x3182"),
    MI300X("mi300x-roce", "MI300X", "0x74a1"),
    MI325X("mi325x-roce", "MI325X", "0x74a5"),
    MI355X("mi355x-pollara", "MI35[05]X", "0x75a0", "0x75a3");

    @SuppressWarnings("ImmutableEnumChecker")
    private final List<String> deviceIds;

    private final String profile;
    private final Pattern name;

    GpuModel(String profile, String name, String... deviceIds) {
        this.profile = profile;
        this.name = Pattern.compile("\\b" + name + "\\b");
        this.deviceIds = List.of(deviceIds);
    }

    static Optional<GpuModel> named(String text) {
        return Stream.of(values())
                .filter(model -> model.name.matcher(text).find())
                .findFirst();
    }

    static Optional<GpuModel> withDeviceId(String id) {
        return Stream.of(values())
                .filter(model -> model.deviceIds.contains(id.toLowerCase(Locale.ROOT)))
                .findFirst();
    }

    /**
     * The best known GPU of a generation.
     *
     * @param target a compute capability, as in 90, or an AMD target, as in gfx942
     * @param onGrace whether it is joined to its CPU by NVLink
     */
    static Optional<GpuModel> ofGeneration(String target, boolean onGrace) {
        return Optional.ofNullable(
                switch (target.replaceFirst(":.*", "")) {
                    case "80" -> A100;
                    case "90" -> onGrace ? GH200 : H100;
                    case "100" -> onGrace ? GB200 : B200;
                    case "103" -> onGrace ? GB300 : B300;
                    case "gfx942" -> MI300X;
                    case "gfx950" -> MI355X;
                    default -> null;
                });
    }

    /** The built-in profile that is nearest to this GPU with such NICs. */
    String profile(@Nullable NicKind nic) {
        if (nic == NicKind.EFA && (this == H100 || this == H200)) {
            return this == H100 ? "p5-efa" : "p5en-efa";
        }
        return profile;
    }
}
