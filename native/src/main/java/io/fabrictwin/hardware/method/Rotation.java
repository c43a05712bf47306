package io.fabrictwin.hardware.method;

import io.fabrictwin.model.study.Point;
import java.util.ArrayList;
import java.util.List;

/** The order of measurements. Rival arms run close together, and each repeat starts with the next, so that drift favours none. */
public final class Rotation {
    /** One repeat of one point; repeats count from 0. */
    public record Turn(Point point, int repeat) {}

    private Rotation() {}

    /** @param points arm by arm, as a study lists them */
    public static List<Turn> of(List<Point> points, int repeats) {
        int arms = (int) points.stream().map(Point::arm).distinct().count();
        int combinations = points.size() / arms;
        List<Turn> turns = new ArrayList<>();
        for (int combination = 0; combination < combinations; combination++) {
            for (int repeat = 0; repeat < repeats; repeat++) {
                for (int arm = 0; arm < arms; arm++) {
                    turns.add(new Turn(points.get((arm + repeat) % arms * combinations + combination), repeat));
                }
            }
        }
        return turns;
    }
}
