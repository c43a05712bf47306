package io.fabrictwin.hardware.nic;

import io.fabrictwin.hardware.bootstrap.RankGroup;
import io.fabrictwin.hardware.bootstrap.RankTeam;
import io.fabrictwin.hardware.method.Repeats;
import io.fabrictwin.hardware.program.Survey;
import io.fabrictwin.model.HostException;
import io.fabrictwin.model.engine.Engine;
import io.fabrictwin.model.plan.Plan;
import io.fabrictwin.model.result.Outcome;

/** Executes plans on a group's NICs, one at a time. After a {@link HostException} it can go on, unless a rank has died. */
public final class NicEngine implements Engine {
    private final RankGroup group;
    private final Procedure procedure;
    private final DeviceRequirements requirements;

    public NicEngine(RankGroup group, Procedure procedure, DeviceRequirements requirements) {
        this.group = group;
        this.procedure = procedure;
        this.requirements = requirements;
    }

    @Override
    public String name() {
        return Repeats.ENGINE;
    }

    @Override
    public Outcome evaluate(Plan plan) {
        Survey survey = procedure.survey(plan, requirements.gpu().isPresent());
        try {
            return new NicTrial(group, procedure, requirements, survey).run();
        } catch (RankTeam.Lost e) {
            throw new HostException(String.valueOf(e.getMessage()), e);
        }
    }
}
