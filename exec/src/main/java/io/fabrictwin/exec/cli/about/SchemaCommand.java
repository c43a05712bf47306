package io.fabrictwin.exec.cli.about;

import io.fabrictwin.exec.cli.Console;
import io.fabrictwin.exec.cli.Exit;
import io.fabrictwin.model.reference.KeyReference;
import io.fabrictwin.model.reference.Schemas;
import io.fabrictwin.model.study.Catalog;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "schema",
        description = "Print the JSON Schema of studies or profiles, or the reference of every key.",
        footer = {"", "Example:", "  twin schema study > study.schema.json"})
public final class SchemaCommand implements Callable<Integer> {
    enum Subject {
        STUDY,
        PROFILE,
        KEYS
    }

    @Mixin
    Console console;

    @Parameters(arity = "0..1", paramLabel = "WHAT", description = "study (the default), profile or keys.")
    Subject subject = Subject.STUDY;

    @Override
    public Integer call() {
        Catalog catalog = Catalog.builtIn();
        console.out()
                .print(
                        switch (subject) {
                            case STUDY -> Schemas.study(catalog);
                            case PROFILE -> Schemas.profile(catalog);
                            case KEYS -> KeyReference.page(catalog);
                        });
        return Exit.OK;
    }
}
