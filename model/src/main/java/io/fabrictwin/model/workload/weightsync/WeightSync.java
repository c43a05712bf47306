package io.fabrictwin.model.workload.weightsync;

import io.fabrictwin.model.config.Key;
import io.fabrictwin.model.config.Settings;
import io.fabrictwin.model.config.Types;
import io.fabrictwin.model.library.Library;
import io.fabrictwin.model.llm.ModelFiles;
import io.fabrictwin.model.llm.tensors.Model;
import io.fabrictwin.model.plan.Job;
import io.fabrictwin.model.result.Column;
import io.fabrictwin.model.result.Columns;
import io.fabrictwin.model.units.Numbers;
import io.fabrictwin.model.workload.PlanBuilder;
import io.fabrictwin.model.workload.Workload;
import io.fabrictwin.model.workload.WorkloadKeys;
import io.fabrictwin.model.workload.weightsync.layouts.Roles;
import io.fabrictwin.model.workload.weightsync.layouts.Shards;
import io.fabrictwin.model.workload.weightsync.methods.SyncKeys;
import io.fabrictwin.model.workload.weightsync.methods.SyncMethod;
import io.fabrictwin.model.workload.weightsync.methods.SyncMethods;
import java.util.List;
import java.util.stream.Stream;

/** An RL trainer hands a model's weights to inference workers that shard it another way. */
public final class WeightSync implements Workload {

    /** What workers receive and then drop, because it is not in their shard. */
    private static final Column<Long> WASTED_BYTES = Column.count("wasted_bytes");

    @Override
    public String kind() {
        return "weight-sync";
    }

    @Override
    public List<Key<?>> keys() {
        return Stream.of(ModelFiles.KEYS, Roles.KEYS, SyncKeys.all(), Library.keys())
                .flatMap(List::stream)
                .toList();
    }

    @Override
    public void compile(Settings settings, PlanBuilder plan) {
        ModelFiles files = ModelFiles.read(settings);
        Roles roles = Roles.from(settings, plan.cluster(), files);
        Model model = roles.model();
        plan.note("The model has " + Numbers.grouped(model.parameters()) + " parameters in "
                + Numbers.grouped(model.tensors()) + " tensors, which travel as " + model.types() + ". Trainers are on "
                + ranks(roles.trainers())
                + ", inference workers on " + ranks(roles.workers()) + ".");
        roles.conversion()
                .ifPresent(conversion -> plan.note("The " + Types.word(conversion.by()) + " converts, and keeps "
                        + conversion.heldModel().types() + "."));
        files.notes().forEach(plan::note);
        SyncMethod method = SyncMethods.add(settings, plan, roles);
        int job = plan.job(Job.of(roles.gpus(), model.bytes())
                .with(Columns.BACKEND, method.backend())
                .with(Columns.MODEL_BYTES, model.bytes())
                .with(Columns.DELIVERED_BYTES, method.deliveredBytes())
                .with(WASTED_BYTES, method.deliveredBytes() - roles.workers().totalBytes())
                .with(Columns.PARAMETERS, model.parameters())
                .with(Columns.BOUND_US, method.bound().micros())
                .withCallsInLockStep(method.callsInLockStep(settings))
                .withMilestones(SyncMethod.STALLS));
        method.start(plan, job);
        plan.repeat(settings.get(WorkloadKeys.ROUNDS));
    }

    private static String ranks(Shards role) {
        return role.count() == 1
                ? "rank " + role.first()
                : "ranks " + role.first() + " to " + (role.first() + role.count() - 1);
    }
}
