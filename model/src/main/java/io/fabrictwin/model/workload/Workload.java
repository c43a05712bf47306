package io.fabrictwin.model.workload;

import io.fabrictwin.model.Api;
import io.fabrictwin.model.config.Key;
import io.fabrictwin.model.config.Settings;
import java.util.List;
import java.util.function.BiConsumer;

/** A kind of work, written once as ops so that every engine has it. */
@Api({"of", "kind", "keys", "compile"})
public interface Workload {
    /** The value of {@code workload.kind} that selects it. */
    String kind();

    /** The keys that only this workload reads, those for its own costs under {@code cluster} included. */
    List<Key<?>> keys();

    /** Starts of the names of hardware keys that cannot affect it, so that setting one gets a warning. */
    default List<String> ignores() {
        return List.of();
    }

    /** Adds one job with its buffers, flags, connections and lanes. */
    void compile(Settings settings, PlanBuilder plan);

    /** A workload with no keys of its own. */
    static Workload of(String kind, BiConsumer<Settings, PlanBuilder> compiler) {
        return new Workload() {
            @Override
            public String kind() {
                return kind;
            }

            @Override
            public List<Key<?>> keys() {
                return List.of();
            }

            @Override
            public void compile(Settings settings, PlanBuilder plan) {
                compiler.accept(settings, plan);
            }
        };
    }
}
