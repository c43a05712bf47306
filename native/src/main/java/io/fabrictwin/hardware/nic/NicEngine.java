package io.fabrictwin.hardware.nic;

import io.fabrictwin.hardware.meeting.Crew;
import io.fabrictwin.hardware.meeting.Team;
import io.fabrictwin.hardware.method.Repeats;
import io.fabrictwin.hardware.program.Survey;
import io.fabrictwin.model.HostException;
import io.fabrictwin.model.engine.Engine;
import io.fabrictwin.model.plan.Plan;
import io.fabrictwin.model.result.Outcome;

/** Executes plans on a crew's NICs, one at a time. After a {@link HostException} it can go on, unless a rank has died. */
public final class NicEngine implements Engine {
    private final Crew crew;
    private final Procedure procedure;
    private final Wishes wishes;

    public NicEngine(Crew crew, Procedure procedure, Wishes wishes) {
        this.crew = crew;
        this.procedure = procedure;
        this.wishes = wishes;
    }

    @Override
    public String name() {
        return Repeats.ENGINE;
    }

    @Override
    public Outcome evaluate(Plan plan) {
        Survey survey = new Survey(plan, procedure.traits(), wishes.gpu().isPresent());
        try {
            return new Trial(crew, procedure, wishes, survey).run();
        } catch (Team.Lost e) {
            throw new HostException(String.valueOf(e.getMessage()), e);
        }
    }
}
