package io.fabrictwin.exec;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    private static final JavaClasses PRODUCT = new ClassFileImporter()
            .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
            .importPackages("io.fabrictwin");

    @Test
    void modulesImportOnlyWhatTheDesignAllows() {
        var rule = layeredArchitecture().consideringOnlyDependenciesInLayers();
        for (String module : new String[] {"model", "sim", "hardware", "validation", "reports", "exec"}) {
            rule.layer(module).definedBy("io.fabrictwin." + module + "..");
        }
        rule.whereLayer("model").mayNotAccessAnyLayer();
        rule.whereLayer("sim").mayOnlyAccessLayers("model");
        rule.whereLayer("hardware").mayOnlyAccessLayers("model");
        rule.whereLayer("validation").mayOnlyAccessLayers("model");
        rule.whereLayer("reports").mayOnlyAccessLayers("model", "validation");
        rule.check(PRODUCT);
    }

    @Test
    void packagesFormNoCycle() {
        slices().matching("io.fabrictwin.(**)").should().beFreeOfCycles().check(PRODUCT);
    }

    @Test
    void noTwoClassesShareAName() {
        assertThat(PRODUCT.stream().filter(JavaClass::isTopLevelClass).map(JavaClass::getSimpleName))
                .filteredOn(name -> !name.equals("package-info"))
                .doesNotHaveDuplicates();
    }

    @Test
    void noEngineKnowsAWorkload() {
        noClasses()
                .that()
                .resideInAnyPackage("io.fabrictwin.sim..", "io.fabrictwin.hardware..")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("io.fabrictwin.model.workload..")
                .check(PRODUCT);
    }
}
