package io.fabrictwin.validation.fit;

import io.fabrictwin.model.config.Setting;
import io.fabrictwin.model.config.Settings;
import io.fabrictwin.model.study.Catalog;
import io.fabrictwin.validation.compare.ErrorSummary;
import io.fabrictwin.validation.pairing.Pairing;
import io.fabrictwin.validation.predict.Evidence;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A finished fit.
 *
 * @param pairing the measured rows, with the fit's warnings added
 * @param base the name of the profile that the fit started from
 * @param evidence what the calibrated profile records of it, the fitted values included
 */
public record Calibration(
        Pairing pairing,
        String base,
        Evidence evidence,
        List<CalibrationSummary.Fitted> fitted,
        List<CalibrationSummary.Undetermined> undetermined,
        ErrorSummary before,
        ErrorSummary after,
        @Nullable ErrorSummary holdOut,
        int logsHeldOut,
        List<String> outliers) {
    /** @param profile the file that it was saved in */
    public CalibrationSummary summary(Path profile) {
        return new CalibrationSummary(
                profile.toString(),
                base,
                evidence.sources(),
                fitted,
                undetermined,
                before,
                after,
                holdOut,
                logsHeldOut,
                outliers);
    }

    /** The measured rows on the saved profile. The fitted values win even where the study sets them. */
    public Pairing pairingOn(Path profile) {
        List<Setting> settings = new ArrayList<>();
        settings.add(
                Setting.stated(Catalog.PROFILE.name(), profile.toAbsolutePath().toString(), "--save"));
        Settings stated = pairing.points().get(0).settings();
        fitted.stream()
                .filter(each -> stated.setting(each.key())
                        .filter(own -> !own.inherited())
                        .isPresent())
                .forEach(each -> settings.add(Setting.stated(each.key(), each.value(), "the fit")));
        return pairing.with(settings);
    }
}
