package io.fabrictwin.exec.release;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import io.fabrictwin.exec.Cli;
import io.fabrictwin.model.Api;
import io.fabrictwin.model.Internal;
import java.io.IOException;
import java.lang.reflect.Member;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ApiTest {
    private static final JavaClasses PRODUCT = new ClassFileImporter()
            .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
            .importPackages("io.fabrictwin");
    private static final Pattern OUR_TYPE = Pattern.compile("io\\.fabrictwin(\\.[a-z]+)+\\.[A-Z][\\w$]*");

    /** A line for each promised type and member. */
    static List<String> signatures() {
        List<Class<?>> types = PRODUCT.stream()
                .filter(type -> type.isAnnotatedWith(Api.class))
                .<Class<?>>map(JavaClass::reflect)
                .toList();
        Set<String> promised = types.stream().map(Class::getName).collect(Collectors.toSet());
        List<String> lines = new ArrayList<>(promised);
        for (Class<?> type : types) {
            for (String name : type.getAnnotation(Api.class).value()) {
                List<String> overloads = members(type, name)
                        .filter(line ->
                                OUR_TYPE.matcher(line).results().allMatch(used -> promised.contains(used.group())))
                        .toList();
                assertThat(overloads)
                        .as("%s of %s, using only public types", name, type)
                        .isNotEmpty();
                lines.addAll(overloads);
            }
        }
        return lines.stream()
                .map(line -> line.replaceAll(
                        "io\\.fabrictwin\\.|java\\.[a-z.]+\\.|public |synchronized |abstract |default ", ""))
                .sorted()
                .toList();
    }

    private static Stream<String> members(Class<?> type, String name) {
        Predicate<Member> named = member -> member.getName().equals(name);
        return name.equals("new")
                ? Stream.of(type.getConstructors()).map(member -> member.toGenericString())
                : Stream.concat(
                        Stream.of(type.getMethods())
                                .filter(named)
                                .filter(member -> member.getDeclaringClass() == type)
                                .map(member -> member.toGenericString()),
                        Stream.of(type.getFields()).filter(named).map(member -> member.toGenericString()));
    }

    @Test
    void whatWasPromisedIsStillThere() throws IOException {
        assertThat(signatures())
                .containsExactlyElementsOf(Files.readAllLines(Cli.ROOT.resolve("exec/src/test/resources/api.txt")));
    }

    @Test
    void everyPackageIsMarkedInternal() {
        assertThat(PRODUCT.stream().map(JavaClass::getPackage).distinct())
                .allSatisfy(each -> assertThat(each.isAnnotatedWith(Internal.class))
                        .as(each.getName())
                        .isTrue());
    }
}
